//go:build !purego

package proc

import (
	"time"
	_ "unsafe" // for go:linkname
)

// Now reads the monotonic clock. Unlike package time, it reads the real one inside a
// bubble of testing/synctest, so any two readings can be subtracted.
func Now() time.Duration { return time.Duration(nanotime()) }

//go:linkname nanotime runtime.nanotime
func nanotime() int64
