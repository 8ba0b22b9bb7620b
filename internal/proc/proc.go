// Package proc tells what Go knows of the running goroutine: its processor, its
// number, its profiler label and its callers. It also prefetches and reads the clock.
// All the linknames and assembly of the module
// are here, each with a fallback behind the purego tag. Go promises to keep the
// linknames: see go.dev/issue/67401.
package proc

import "unsafe"

// A Label identifies one call of pprof.SetGoroutineLabels. Labels can only be
// compared; the zero Label stands for a goroutine that has none.
type Label struct {
	set unsafe.Pointer // SAFETY: never dereferenced; it keeps the address from being reused
}
