//go:build (amd64 || arm64) && !purego

package proc

import "runtime"

// Callers fills pcs with where each call of the goroutine will return to, starting
// in its own caller, and returns how many it wrote. [Frames] says what they stand for.
//
// It follows frame pointers, as Go's execution tracer does, which costs a load or two
// a call where runtime.Callers decodes tables. It may stop at a call from C.
//
//go:noinline
func Callers(pcs []uintptr) int { return followFramePointers(pcs) }

// followFramePointers is in assembly so that the stack cannot move under it. It reads
// only between its own frame and the top of the goroutine's stack, which is the second
// word of the runtime's g: runtime/cgo depends on that offset too.
//
//go:noescape
func followFramePointers(pcs []uintptr) int

// Frames returns the calls that one result of [Callers] stands for, innermost first:
// those that were inlined, then the function that they are in.
func Frames(pc uintptr) (frames []runtime.Frame) {
	// CallersFrames fills in the outer calls only for a counter that is not the last.
	for all := runtime.CallersFrames([]uintptr{pc, pc}); ; {
		frame, more := all.Next()
		if !more {
			return frames
		}
		frames = append(frames, frame)
	}
}
