//go:build !arcsteps

package step

import (
	"sync"
	"sync/atomic"
)

// Fine reports whether the build has a point at each atomic step.
const Fine = false

// Under the build tag, the methods of these are points.
type (
	Int32          = atomic.Int32
	Int64          = atomic.Int64
	Uint32         = atomic.Uint32
	Uint64         = atomic.Uint64
	Pointer[T any] = atomic.Pointer[T]
	Mutex          = sync.Mutex
)

// AwaitChange is the point in a loop that spins for as long as x holds seen.
func AwaitChange(x *Uint64, seen uint64) {}
