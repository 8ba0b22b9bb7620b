package cow

import (
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A Box holds one value behind one word, so a large value is cheap to copy and a
// type can contain itself, as with Swift's indirect. The zero Box reads as the zero T.
type Box[T any] struct {
	_   [0]func(*T)   // forbids conversion to a Box of another type
	buf object.Strong `arc:"."` // zero, or a boxStorage[T]
}

type boxStorage[T any] struct {
	_     mark.Storage
	value T `arc:"."`
}

// NewBox returns a box of value. It consumes value.
func NewBox[T any](value T) Box[T] {
	prepare(value, func() { witnesses[T]("NewBox") })
	return Box[T]{buf: object.New(boxStorage[T]{value: value})}
}

func (b Box[T]) value() *T {
	return &(*boxStorage[T])(b.buf.Payload()).value // SAFETY: see the field
}

// Get returns the value, which is borrowed and must not be changed.
func (b Box[T]) Get() (value T) {
	if b.buf.IsZero() {
		return value
	}
	return *b.value()
}

// Load returns a copy of the value, which the caller owns.
func (b Box[T]) Load() (value T) {
	if b.buf.IsZero() {
		return value
	}
	return refs.Copy(b.value())
}

// Mutable unshares the box and returns the address of its value, which is borrowed
// until the box is next copied, stored to or released.
func (b *Box[T]) Mutable() *T {
	if p, ok := tryWrite(b.buf); ok {
		return &(*boxStorage[T])(p).value // SAFETY: see the field
	}
	if !b.buf.IsUnique() {
		witnesses[T]("Box.Mutable")
		b.buf.Set(object.New(boxStorage[T]{value: b.Load()}))
	}
	return b.value()
}

// Update unshares the box and lends its value to change, which may read b but must
// not change it or keep a copy of it.
func (b *Box[T]) Update(change func(*T)) {
	checkFunc("Box.Update", change == nil)
	value := b.Mutable()
	lend("Box.Update", &b.buf, func() { change(value) })
}

// Store consumes value and puts it in the box, then releases the old value.
func (b *Box[T]) Store(value T) {
	var unique bool
	prepare(value, func() { unique = b.buf.IsUnique() })
	if unique {
		refs.Assign(b.value(), value)
	} else {
		b.Set(NewBox(value))
	}
}

// Copy returns an independent box, for the cost of one retain.
func (b Box[T]) Copy() Box[T] { return Box[T]{buf: b.buf.Retain()} }

// Release gives up the value and leaves the variable zero.
func (b *Box[T]) Release() { b.buf.Release() }

// Take moves the box out of the variable, which it leaves zero.
func (b *Box[T]) Take() Box[T] { return Box[T]{buf: b.buf.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (b *Box[T]) Set(other Box[T]) { b.buf.Set(other.buf) }

// IsZero reports whether b has no buffer, as at the end of a recursive type.
func (b Box[T]) IsZero() bool { return b.buf.IsZero() }

// IsUnique reports whether b has a buffer that it shares with nothing.
func (b Box[T]) IsUnique() bool { return b.buf.IsUnique() }

// ID returns the identity of the buffer, or 0 if there is none.
func (b Box[T]) ID() lifecycle.ID { return b.buf.ID() }
