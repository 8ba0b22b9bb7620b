package refs

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Strong keeps an object Live. The zero Strong refers to nothing.
type Strong[T any] struct {
	_   [0]func(*T)   // forbids conversion to a handle of another type
	ref object.Strong `arc:"."`
}

// Get returns the object's value, which is borrowed until s is released. It faults
// if s is zero or stale.
func (s Strong[T]) Get() *T {
	// SAFETY: a Strong[T] is only made for an object that is a T or starts with one.
	return (*T)(s.ref.Payload())
}

// Retain returns another strong reference to the object.
func (s Strong[T]) Retain() Strong[T] { return Strong[T]{ref: s.ref.Retain()} }

// Release gives up the reference and empties the variable. The last release runs
// Deinit, whose error goes to [object.SetErrorHandler].
func (s *Strong[T]) Release() { s.ref.Release() }

// RetainNonatomic is [Strong.Retain] without the atomic instruction, as Swift's
// swift_nonatomic_retain. It is for a graph that one goroutine owns, as [Isolate] proves.
//
// While it runs, no other goroutine may change any count of the object, through any kind
// of reference. Otherwise an update is lost, and the object leaks or goes too early. That
// includes a teardown on another goroutine that releases a field: one on an [Executor], or
// of a cycle that package cycles frees. The race detector reports such a change.
//
// The result is an ordinary reference, which either kind of release can end.
//
// An object that has a side table, or is tracked or observed, is counted atomically all the same.
func (s Strong[T]) RetainNonatomic() Strong[T] { return Strong[T]{ref: s.ref.RetainNonatomic()} }

// ReleaseNonatomic is [Strong.Release] on the terms of [Strong.RetainNonatomic].
func (s *Strong[T]) ReleaseNonatomic() { s.ref.ReleaseNonatomic() }

// Close is [Strong.Release], except that it returns the joined errors of the Deinit
// methods that it causes to run, and returns faults where Release panics.
func (s *Strong[T]) Close() error { return s.ref.Close() }

// Take moves the reference out of the variable, which it leaves zero.
func (s *Strong[T]) Take() Strong[T] { return Strong[T]{ref: s.ref.Take()} }

// Set consumes other and stores it, then releases what the variable held. So
// s.Set(s.Get().next.Retain()) is safe.
func (s *Strong[T]) Set(other Strong[T]) { s.ref.Set(other.ref) }

// Weak returns a weak reference. The first gives the object a side table. During
// Deinit it returns zero.
func (s Strong[T]) Weak() Weak[T] { return Weak[T]{ref: s.ref.Weak()} }

// Unowned returns an unowned reference.
func (s Strong[T]) Unowned() Unowned[T] { return Unowned[T]{ref: s.ref.Unowned()} }

// UnownedUnsafe returns a reference that touches no count.
func (s Strong[T]) UnownedUnsafe() UnownedUnsafe[T] {
	return UnownedUnsafe[T]{ref: s.ref.UnownedUnsafe()}
}

// IsUnique reports whether this is the only strong reference, as Swift's
// isKnownUniquelyReferenced does. Weak and unowned references do not count.
func (s Strong[T]) IsUnique() bool { return s.ref.IsUnique() }

// ID returns the object's identity, or 0 for the zero Strong.
func (s Strong[T]) ID() lifecycle.ID { return s.ref.ID() }

// IsZero reports whether s refers to nothing.
func (s Strong[T]) IsZero() bool { return s.ref.IsZero() }

// String gives the object's type, ID, state and counts. It never faults.
func (s Strong[T]) String() string { return s.ref.String() }
