package refs

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Atomic is a strong reference in a slot that goroutines share. Its operations
// are linearizable, and a load counts its reference before any store can release
// the slot's. Only cycles of Atomic fields can be freed by package cycles.
//
// The zero Atomic is empty. It must not be copied, so an object that starts with a
// full one is made by [Init].
type Atomic[T any] struct {
	_   [0]func(*T)
	ref object.Atomic `arc:"."`
}

// Load returns a new strong reference to what the slot holds, or false if it is empty.
func (a *Atomic[T]) Load() (Strong[T], bool) {
	ref, ok := a.ref.Load()
	return Strong[T]{ref: ref}, ok
}

// Store consumes s and stores it, then releases what the slot held.
func (a *Atomic[T]) Store(s Strong[T]) { a.ref.Store(s.ref) }

// Swap consumes s and stores it, and returns the reference that the slot held.
func (a *Atomic[T]) Swap(s Strong[T]) Strong[T] { return Strong[T]{ref: a.ref.Swap(s.ref)} }

// CompareAndSwap stores updated if the slot refers to the same object as old, or
// both are zero, and then releases what the slot held. It borrows old, and consumes
// updated whether or not it succeeds.
func (a *Atomic[T]) CompareAndSwap(old, updated Strong[T]) (swapped bool) {
	return a.ref.CompareAndSwap(old.ref, updated.ref)
}

// Release empties the slot and releases what it held.
func (a *Atomic[T]) Release() { a.ref.Release() }

// ID returns the identity of the object in the slot, or 0 if it is empty.
func (a *Atomic[T]) ID() lifecycle.ID { return a.ref.ID() }

// IsZero reports whether the slot is empty.
func (a *Atomic[T]) IsZero() bool { return a.ref.IsZero() }

// String gives the type, ID, state and counts of the object in the slot. It never faults.
func (a *Atomic[T]) String() string { return a.ref.String() }
