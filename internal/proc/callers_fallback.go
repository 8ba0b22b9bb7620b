//go:build !(amd64 || arm64) || purego

package proc

import "runtime"

// Callers fills pcs with the goroutine's calls, starting in its own caller, and
// returns how many it wrote. [Frames] says what they stand for.
func Callers(pcs []uintptr) int { return runtime.Callers(2, pcs) }

// Frames returns the one call that a result of [Callers] stands for.
func Frames(pc uintptr) []runtime.Frame {
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return []runtime.Frame{frame}
}
