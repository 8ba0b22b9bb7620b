package proc

import (
	"reflect"
	"runtime"
	"slices"
)

// IsWithin reports whether the goroutine is inside a call of function, which must be
// declared at the top level and not be generic. It is how an operation that runs
// Deinit methods knows that one of them has called it again. Goroutines have no
// identity to compare, so it looks through the stack, in time proportional to its depth.
func IsWithin[F any](function F) bool {
	want := runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name()
	isWanted := func(pc uintptr) bool { return runtime.FuncForPC(pc-1).Name() == want }
	for size := 64; ; size *= 4 {
		pcs := make([]uintptr, size)
		if n := runtime.Callers(2, pcs); n < size {
			return slices.ContainsFunc(pcs[:n], isWanted)
		}
	}
}
