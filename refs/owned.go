package refs

import (
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Owned is the one owning reference to an object. It is made only with the
// object, and is moved and never copied: it has no Retain, [Copy] refuses a value
// that holds one, and arcvet reports an assignment that copies one.
//
// Ordinary references can be made from it, and a Strong among them keeps the object
// Live after the owner has gone. The zero Owned refers to nothing.
type Owned[T any] struct {
	_   [0]func(*T)
	_   mark.MoveOnly
	ref object.Strong `arc:"."`
}

// NewOwned is [New] for an object with one owner.
func NewOwned[T any](value T) Owned[T] { return Owned[T]{ref: object.New(value)} }

// InitOwned is [Init] for an object with one owner.
func InitOwned[T any](build func(*T) error) (Owned[T], error) {
	ref, err := object.Init(build)
	return Owned[T]{ref: ref}, err
}

// borrow returns the owner's own reference as a Strong, without counting it.
func (o Owned[T]) borrow() Strong[T] { return Strong[T]{ref: o.ref} }

// Get returns the object's value, which is borrowed until o is released.
func (o Owned[T]) Get() *T {
	return (*T)(o.ref.Payload()) // SAFETY: an Owned[T] is only made for a T
}

// Strong returns an ordinary strong reference.
func (o Owned[T]) Strong() Strong[T] { return o.borrow().Retain() }

// Weak returns a weak reference.
func (o Owned[T]) Weak() Weak[T] { return o.borrow().Weak() }

// Unowned returns an unowned reference.
func (o Owned[T]) Unowned() Unowned[T] { return o.borrow().Unowned() }

// IsUnique reports whether the object has no ordinary strong references.
func (o Owned[T]) IsUnique() bool { return o.ref.IsUnique() }

// Release gives up the reference and empties the variable.
func (o *Owned[T]) Release() { o.ref.Release() }

// Close is to [Owned.Release] as [Strong.Close] is to [Strong.Release].
func (o *Owned[T]) Close() error { return o.ref.Close() }

// Take moves the reference out of the variable, which it leaves zero.
func (o *Owned[T]) Take() Owned[T] { return Owned[T]{ref: o.ref.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (o *Owned[T]) Set(other Owned[T]) { o.ref.Set(other.ref) }

// ID returns the object's identity, or 0 for the zero Owned.
func (o Owned[T]) ID() lifecycle.ID { return o.ref.ID() }

// IsZero reports whether o refers to nothing.
func (o Owned[T]) IsZero() bool { return o.ref.IsZero() }

// String gives the object's type, ID, state and counts. It never faults.
func (o Owned[T]) String() string { return "Owned" + o.ref.String()[len("Strong"):] }
