package refs

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Weak refers to an object without keeping it Live, and reads as empty from the
// moment its Deinit starts. It holds only the object's side table, and must be
// released like any handle. The zero Weak refers to nothing.
type Weak[T any] struct {
	_   [0]func(*T)
	ref object.Weak `arc:"."`
}

// Load returns a strong reference if the object is Live.
func (w Weak[T]) Load() (Strong[T], bool) {
	ref, ok := w.ref.Load()
	return Strong[T]{ref: ref}, ok
}

// With calls f with the object's value if the object is Live, keeps it so until f
// returns, and reports whether it did.
func (w Weak[T]) With(f func(*T)) bool {
	s, ok := w.Load()
	if ok {
		defer s.Release()
		f(s.Get())
	}
	return ok
}

// Retain returns another weak reference. As in Swift, it is zero if the object is past Live.
func (w Weak[T]) Retain() Weak[T] { return Weak[T]{ref: w.ref.Retain()} }

// Release gives up the reference and empties the variable.
func (w *Weak[T]) Release() { w.ref.Release() }

// Take moves the reference out of the variable, which it leaves zero.
func (w *Weak[T]) Take() Weak[T] { return Weak[T]{ref: w.ref.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (w *Weak[T]) Set(other Weak[T]) { w.ref.Set(other.ref) }

// ID returns the identity of the object, in whatever state, or 0 for the zero Weak.
func (w Weak[T]) ID() lifecycle.ID { return w.ref.ID() }

// IsZero reports whether w refers to nothing. It stays false after the object has
// gone: [Weak.Load] is the test for that.
func (w Weak[T]) IsZero() bool { return w.ref.IsZero() }

// String gives the object's type, ID, state and counts. It never faults.
func (w Weak[T]) String() string { return w.ref.String() }
