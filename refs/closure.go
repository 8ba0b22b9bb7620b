package refs

import (
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Closure is a function from A to R with a capture list. As in Swift it is an
// object, which owns what it captures: stored in an object that it captures
// strongly, it makes a cycle. The zero Closure refers to nothing.
type Closure[A, R any] struct {
	_   [0]func(A) R
	ref object.Strong `arc:"."`
}

// A closure is the object behind a [Closure] or an [Action].
type closure[F, C any] struct {
	call     F // first, so that a caller finds it without knowing C
	_        mark.Closure
	captures C `arc:"."`
}

func newClosure[F, C any](op string, captures C, hasBody bool, bind func(*C) F) object.Strong {
	ref := object.New(closure[F, C]{captures: captures})
	if !hasBody {
		ref.Release()
		panic(nilFunction(op))
	}
	c := (*closure[F, C])(ref.Payload()) // SAFETY: just made as one
	c.call = bind(&c.captures)
	return ref
}

func nilFunction(op string) *lifecycle.Fault { return badArgument(op, "the function is nil") }

func badArgument(op, detail string) *lifecycle.Fault {
	return lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrBadArgument, Op: op, Detail: detail})
}

// NewClosure makes a closure, and consumes the handles in captures. That is the
// capture list: one handle of any kind, or a struct of handles and other values.
// body borrows it on each call, and must reach handles only through it, because the
// runtime cannot see what a func literal captures.
func NewClosure[C, A, R any](captures C, body func(captures *C, arg A) R) Closure[A, R] {
	return Closure[A, R]{ref: newClosure("NewClosure", captures, body != nil, func(c *C) func(A) R {
		return func(arg A) R { return body(c, arg) }
	})}
}

// Call runs the closure. It keeps the captures until the body returns, even if the
// body releases the last other reference to the closure.
func (c Closure[A, R]) Call(arg A) R {
	held := c.ref.Retain()
	defer held.Release()
	return (*(*func(A) R)(held.Payload()))(arg) // SAFETY: NewClosure made the object with that F
}

// Retain returns another reference to the closure.
func (c Closure[A, R]) Retain() Closure[A, R] { return Closure[A, R]{ref: c.ref.Retain()} }

// Release gives up the reference and empties the variable. The last release releases the captures.
func (c *Closure[A, R]) Release() { c.ref.Release() }

// Take moves the reference out of the variable, which it leaves zero.
func (c *Closure[A, R]) Take() Closure[A, R] { return Closure[A, R]{ref: c.ref.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (c *Closure[A, R]) Set(other Closure[A, R]) { c.ref.Set(other.ref) }

// ID returns the closure's identity, or 0 for the zero Closure.
func (c Closure[A, R]) ID() lifecycle.ID { return c.ref.ID() }

// IsZero reports whether c refers to nothing.
func (c Closure[A, R]) IsZero() bool { return c.ref.IsZero() }

// String describes the closure's object. It never faults.
func (c Closure[A, R]) String() string { return c.ref.String() }

// An Action is a [Closure] with no argument and no result: Swift's () -> Void.
type Action struct {
	ref object.Strong `arc:"."`
}

// NewAction is [NewClosure] for an Action.
func NewAction[C any](captures C, body func(captures *C)) Action {
	return Action{newClosure("NewAction", captures, body != nil, func(c *C) func() {
		return func() { body(c) }
	})}
}

// Call runs the action, and keeps the captures until the body returns.
func (a Action) Call() {
	held := a.ref.Retain()
	defer held.Release()
	(*(*func())(held.Payload()))() // SAFETY: NewAction made the object with that F
}

// Retain returns another reference to the action.
func (a Action) Retain() Action { return Action{a.ref.Retain()} }

// Release gives up the reference and empties the variable. The last release releases the captures.
func (a *Action) Release() { a.ref.Release() }

// Take moves the reference out of the variable, which it leaves zero.
func (a *Action) Take() Action { return Action{a.ref.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (a *Action) Set(other Action) { a.ref.Set(other.ref) }

// ID returns the action's identity, or 0 for the zero Action.
func (a Action) ID() lifecycle.ID { return a.ref.ID() }

// IsZero reports whether a refers to nothing.
func (a Action) IsZero() bool { return a.ref.IsZero() }

// String describes the action's object. It never faults.
func (a Action) String() string { return a.ref.String() }
