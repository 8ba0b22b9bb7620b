package refs

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Unowned refers to an object that is expected to outlive it. It needs no side
// table, but holds the object's storage: if the object goes first, it stays in
// memory as a zombie until this is released. The zero Unowned refers to nothing.
type Unowned[T any] struct {
	_   [0]func(*T)
	ref object.Unowned `arc:"."`
}

// Load returns a strong reference. It faults unless the object is Live.
func (u Unowned[T]) Load() Strong[T] { return Strong[T]{ref: u.ref.Load()} }

// TryLoad is [Unowned.Load], except that it returns the fault.
func (u Unowned[T]) TryLoad() (Strong[T], error) {
	ref, err := u.ref.TryLoad()
	return Strong[T]{ref: ref}, err
}

// With calls f with the object's value, and keeps the object Live until f returns.
// It faults unless the object is Live.
func (u Unowned[T]) With(f func(*T)) {
	s := u.Load()
	defer s.Release()
	f(s.Get())
}

// Retain returns another unowned reference, even to a zombie.
func (u Unowned[T]) Retain() Unowned[T] { return Unowned[T]{ref: u.ref.Retain()} }

// Release gives up the reference and empties the variable. The last release of a
// zombie frees its storage.
func (u *Unowned[T]) Release() { u.ref.Release() }

// Take moves the reference out of the variable, which it leaves zero.
func (u *Unowned[T]) Take() Unowned[T] { return Unowned[T]{ref: u.ref.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (u *Unowned[T]) Set(other Unowned[T]) { u.ref.Set(other.ref) }

// ID returns the identity of the object, in whatever state, or 0 for the zero Unowned.
func (u Unowned[T]) ID() lifecycle.ID { return u.ref.ID() }

// IsZero reports whether u refers to nothing.
func (u Unowned[T]) IsZero() bool { return u.ref.IsZero() }

// String gives the object's type, ID, state and counts. It never faults.
func (u Unowned[T]) String() string { return u.ref.String() }

// An UnownedUnsafe is Swift's unowned(unsafe): it touches no count and delays
// nothing, so it is copied and dropped freely. The caller must know that something
// else keeps the object Live while it is used. Where Swift's would dangle, it
// faults. The zero UnownedUnsafe refers to nothing.
type UnownedUnsafe[T any] struct {
	_   [0]func(*T)
	ref object.UnownedUnsafe `arc:"."`
}

// Get returns the object's value. It faults once the object is Deinited.
func (u UnownedUnsafe[T]) Get() *T {
	return (*T)(u.ref.Payload()) // SAFETY: as in Strong.Get, from which u was made
}

// Load returns a strong reference. Unlike an unowned load, it also works during
// Deinit, which must then release the result. It faults once the object is Deinited.
func (u UnownedUnsafe[T]) Load() Strong[T] { return Strong[T]{ref: u.ref.Load()} }

// ID returns the identity of the object, in whatever state, or 0 if u is zero.
func (u UnownedUnsafe[T]) ID() lifecycle.ID { return u.ref.ID() }

// IsZero reports whether u refers to nothing.
func (u UnownedUnsafe[T]) IsZero() bool { return u.ref.IsZero() }

// String gives the object's type, ID, state and counts. It never faults.
func (u UnownedUnsafe[T]) String() string { return u.ref.String() }
