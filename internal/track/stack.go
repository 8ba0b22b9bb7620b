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

// A Stack is where something happened. Equal stacks are usually, but not always,
// the same pointer.
type Stack struct {
	pcs      []uintptr
	ticketed atomic.Bool
}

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
		s = &Stack{pcs: append([]uintptr(nil), pcs...)}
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

// IssuesTickets reports whether a ticket was made at s. A stack starts inside the
// runtime, so a retain at any other was made for a token.
func (s *Stack) IssuesTickets() bool { return s != nil && s.ticketed.Load() }

// Trace returns [Stack.PCs] in the form that faults carry.
func (s *Stack) Trace() (trace errors.StackTrace) {
	for _, pc := range s.PCs() {
		trace = append(trace, errors.Frame(pc))
	}
	return trace
}

var module = strings.TrimSuffix(reflect.TypeFor[Stack]().PkgPath(), "internal/track")

// helpers are the packages of Go's through which this library calls itself.
var helpers = []string{"runtime.", "iter.", "maps.", "reflect.", "slices.", "sync."}

// verdicts remembers isUsers for recent calls, each as pc<<1 plus 1 for yes.
var verdicts [1 << 10]atomic.Uint64

// isUsers reports whether a call is outside this library and its helpers.
func isUsers(pc uintptr) bool {
	slot := &verdicts[pc%uintptr(len(verdicts))]
	if known := slot.Load(); known>>1 == uint64(pc) {
		return known&1 == 1
	}
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	verdict := uint64(pc) << 1
	if isUsersFrame(frame) {
		verdict++
	}
	slot.Store(verdict)
	return verdict&1 == 1
}

func isUsersFrame(frame runtime.Frame) bool {
	name, ours := strings.CutPrefix(frame.Function, module)
	if ours {
		return strings.HasPrefix(name, "examples/") || strings.HasSuffix(frame.File, "_test.go")
	}
	return !slices.ContainsFunc(helpers, func(helper string) bool { return strings.HasPrefix(name, helper) })
}
