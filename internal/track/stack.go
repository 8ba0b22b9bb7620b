package track

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// maxDepth is the number of calls that a stack keeps, the runtime's own included.
const maxDepth = 32

// A Stack is where something happened. Equal stacks are usually, but not always,
// the same pointer.
type Stack struct {
	returns  []uintptr // from proc.Callers; looked up only for a report
	hash     uint32
	ticketed atomic.Bool
}

// recent shares equal stacks. It is a cache, because a recursive program has no
// end of different ones.
var recent [1 << 12]atomic.Pointer[Stack]

// Here returns the stack of its caller.
//
//go:noinline
func Here() *Stack {
	var buffer [1 + maxDepth]uintptr
	returns := buffer[1:max(1, proc.Callers(buffer[:]))]
	var mixed uint64
	for _, pc := range returns {
		mixed = (mixed ^ mixed>>29 ^ uint64(pc)) * 0x9e3779b97f4a7c15
	}
	hash := uint32(mixed >> 32)
	slot := &recent[hash%uint32(len(recent))]
	s := slot.Load()
	if s == nil || s.hash != hash || !slices.Equal(s.returns, returns) {
		s = &Stack{returns: append([]uintptr(nil), returns...), hash: hash}
		slot.Store(s)
	}
	return s
}

// calls yields the calls that runtime.Callers would have, innermost first.
func (s *Stack) calls() iter.Seq[call] {
	return func(yield func(call) bool) {
		var callee string
		for _, pc := range s.returns {
			for _, c := range callsAt(pc) {
				if !c.isWrapperOf(callee) && !yield(c) {
					return
				}
				callee = c.function
			}
		}
	}
}

// ownCalls returns the number of calls before the user's, or 0 if none is the user's.
func (s *Stack) ownCalls() (n int) {
	for c := range s.calls() {
		if c.isUsers {
			return n
		}
		n++
	}
	return 0
}

// PCs returns the stack from the user's call outwards, as runtime.Callers would. A nil
// stack has none.
func (s *Stack) PCs() (pcs []uintptr) {
	if s == nil {
		return nil
	}
	for c := range s.calls() {
		pcs = append(pcs, c.pc)
	}
	return pcs[s.ownCalls():]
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
