package arctest

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
)

// This file recognises a call of Check that comes too late to see anything.

const calledLate = prefix + "Check was called as the test ended, so it has seen none of the test's objects. Call it first, without defer or Cleanup"

// isDeferred reports whether a defer or go statement called its caller. The compiler puts a
// function of its own between, which is on the stack, and which runtime.Callers leaves out.
// Where proc.Callers is runtime.Callers, it cannot tell.
//
//go:noinline
func isDeferred() bool {
	var actual [3]uintptr // in this function, in its caller, and in that one's
	var shown [1]uintptr
	if proc.Callers(actual[:]) < len(actual) || runtime.Callers(len(actual), shown[:]) < len(shown) {
		return false
	}
	return proc.Frames(actual[2])[0].Entry != proc.Frames(shown[0])[0].Entry
}

// hasEnded reports whether t has begun its cleanups.
func hasEnded(t CleanupT) bool {
	test, ok := t.(interface{ Context() context.Context })
	return ok && test.Context() != nil && test.Context().Err() != nil
}

// exitLine matches a line that can call nothing but deferred functions, or that defers Check.
var exitLine = regexp.MustCompile(`^\s*(}|return\b)[^(]*(//.*)?$|\bdefer (func\(\) *{ *)?arctest\.Check\(`)

// isReturning reports whether a function on the stack is running its deferred calls. A
// deferred closure leaves no trace of that but the line, which is where the function ends.
// So this needs the source, which a test usually has.
func isReturning(stack *track.Stack) bool {
	return slices.ContainsFunc(stack.Frames(), func(frame runtime.Frame) bool {
		// A function that defers is never inlined.
		if frame.Func == nil || strings.HasPrefix(frame.Function, "testing.") || !track.IsUsers(frame.File, frame.Function) {
			return false
		}
		_, first := frame.Func.FileLine(frame.Entry)
		lines := strings.Split(sourceOf(frame.File), "\n")
		if first < 1 || first > frame.Line || frame.Line > len(lines) {
			return false
		}
		// The file may have changed since the build, so a brace alone proves nothing.
		now, start := lines[frame.Line-1], lines[first-1]
		indent := start[:len(start)-len(strings.TrimLeft(start, "\t"))]
		return (exitLine.MatchString(now) || strings.HasPrefix(now, indent+"}")) && // its own brace, whatever follows
			slices.ContainsFunc(lines[first-1:frame.Line], func(line string) bool { return strings.Contains(line, "defer ") })
	})
}

// packageDirectory is where a test starts.
var packageDirectory, _ = os.Getwd()

// sourceOf returns the text of a frame's file, or "".
func sourceOf(file string) string {
	if !filepath.IsAbs(file) && strings.HasSuffix(file, "_test.go") { // -trimpath
		file = filepath.Join(packageDirectory, filepath.Base(file))
	}
	source, _ := os.ReadFile(file)
	return string(source)
}
