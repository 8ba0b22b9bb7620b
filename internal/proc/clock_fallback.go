//go:build purego

package proc

import "time"

var start = time.Now()

// Now reads the monotonic clock, or inside a bubble of testing/synctest the bubble's.
func Now() time.Duration { return time.Since(start) }
