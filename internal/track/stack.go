package track

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pkg/errors"
)

// maxDepth is the number of calls that a stack keeps, the runtime's own included.
const maxDepth = 32

// A Stack is where something happened. It never changes. Equal stacks are
// usually, but not always, the same pointer.
type Stack struct{ pcs []uintptr }

// recent shares equal stacks. It is a cache, because a recursive program has no
// end of different ones.
var recent [1 << 12]atomic.Pointer[Stack]

// Here returns the stack of its caller's caller.
func Here() *Stack {
	var buffer [maxDepth]uintptr
	pcs := buffer[:runtime.Callers(3, buffer[:])]
	var hash uint64
	for _, pc := range pcs {
		hash = (hash ^ hash>>29 ^ uint64(pc)) * 0x9e3779b97f4a7c15
	}
	slot := &recent[hash>>32%uint64(len(recent))]
	s := slot.Load()
	if s == nil || !slices.Equal(s.pcs, pcs) {
		s = &Stack{append([]uintptr(nil), pcs...)}
		slot.Store(s)
	}
	return s
}

// PCs returns the stack from the user's call outwards, as runtime.Callers would.
// The caller must not change it. A nil stack has none.
func (s *Stack) PCs() []uintptr {
	if s == nil {
		return nil
	}
	if i := slices.IndexFunc(s.pcs, isUsers); i >= 0 {
		return s.pcs[i:]
	}
	return s.pcs
}

// Trace returns [Stack.PCs] in the form that faults carry.
func (s *Stack) Trace() (trace errors.StackTrace) {
	for _, pc := range s.PCs() {
		trace = append(trace, errors.Frame(pc))
	}
	return trace
}

var module = strings.TrimSuffix(reflect.TypeFor[Stack]().PkgPath(), "internal/track")

// isUsers reports whether a call is outside this library and Go's runtime.
func isUsers(pc uintptr) bool {
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	name, ours := strings.CutPrefix(frame.Function, module)
	if ours {
		return strings.HasPrefix(name, "examples/") || strings.HasSuffix(frame.File, "_test.go")
	}
	return !strings.HasPrefix(name, "runtime.")
}
