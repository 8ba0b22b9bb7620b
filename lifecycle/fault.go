package lifecycle

import (
	"fmt"
	"io"
	"strings"

	"github.com/pkg/errors"
)

// A FaultKind is a class of misuse. It is an error, so that
// errors.Is(err, lifecycle.ErrStale) asks whether err is a [Fault] of that kind.
type FaultKind uint8

const (
	ErrZeroHandle        FaultKind = iota + 1 // the handle is empty: never set, released or taken
	ErrStale                                  // the reference was already released, through a copy of the handle
	ErrNotLive                                // an unowned reference or a token was loaded past Live
	ErrOverRelease                            // more releases than retains
	ErrOverflow                               // a count or the heap is at its limit
	ErrEscaped                                // a strong reference outlived the object's Deinit
	ErrBadType                                // the Go type cannot be used that way, such as one whose Deinit would not run
	ErrNotCopyable                            // the type has a Deinit or a sole owner, so it can only be moved
	ErrWrongType                              // the object is not of the type asked for
	ErrBadToken                               // the token is zero, or the runtime never issued it
	ErrBadArgument                            // an argument that can never be right, such as a nil function
	ErrOutOfRange                             // an index or a range lies outside a collection or a buffer
	ErrSharedWrite                            // a value that copies share was changed in place
	ErrNotIsolated                            // something outside refers into a graph that must be isolated
	ErrOverlappingAccess                      // a value was used while something else had the sole right to change it
)

func (k FaultKind) Error() string {
	return name("FaultKind", k, "zero handle", "stale handle", "object is not live", "over-release",
		"overflow", "reference escaped Deinit", "unusable type", "not copyable", "wrong type", "bad token",
		"bad argument", "out of range", "write to a shared value", "not isolated", "overlapping access")
}

// A Fault reports misuse of the runtime. Operations with an error result return
// one, and the others panic with one. Print it with %+v to see its stacks.
type Fault struct {
	Kind   FaultKind
	Op     string // what was attempted, such as "Unowned.Load"
	Type   string // the object's type, if known
	ID     ID     // the object, if there is one
	State  State  // its state at the fault, if there is one
	Detail string // what was wrong, and what to do

	// For a tracked object: where it was made, and where it (or the reference
	// that was used) was released. Each starts at the caller of the runtime.
	MadeAt, ReleasedAt errors.StackTrace

	stack errors.StackTrace
}

// NewFault returns a copy of f that carries the caller's stack.
func NewFault(f Fault) *Fault {
	var traced interface{ StackTrace() errors.StackTrace }
	if errors.As(errors.WithStack(f.Kind), &traced) {
		f.stack = traced.StackTrace()[1:]
	}
	return &f
}

func (f *Fault) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "swiftarc: %s: %s", f.Op, f.Kind)
	if f.Type != "" {
		b.WriteString(": " + f.Type)
	}
	if f.ID != 0 {
		fmt.Fprintf(&b, " %s is %s", f.ID, f.State)
	}
	if f.Detail != "" {
		b.WriteString(": " + f.Detail)
	}
	if len(f.MadeAt) > 0 {
		fmt.Fprintf(&b, "; made at %v", f.MadeAt[0])
	}
	if len(f.ReleasedAt) > 0 {
		fmt.Fprintf(&b, "; released at %v", f.ReleasedAt[0])
	}
	return b.String()
}

// Unwrap returns the fault's kind.
func (f *Fault) Unwrap() error { return f.Kind }

// StackTrace returns where the fault was raised, as errors of github.com/pkg/errors do.
func (f *Fault) StackTrace() errors.StackTrace { return f.stack }

// Format prints the message, and for %+v the stacks as well.
func (f *Fault) Format(s fmt.State, verb rune) {
	if verb != 'v' || !s.Flag('+') {
		fmt.Fprintf(s, fmt.FormatString(s, verb), f.Error())
		return
	}
	io.WriteString(s, f.Error())
	f.stack.Format(s, verb)
	if len(f.MadeAt) > 0 {
		fmt.Fprintf(s, "\n\nmade at:%+v", f.MadeAt)
	}
	if len(f.ReleasedAt) > 0 {
		fmt.Fprintf(s, "\n\nreleased at:%+v", f.ReleasedAt)
	}
}
