package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Any holds a value of any type in four words, and has no protocol: use [As] to
// get at the value. The zero Any is empty.
type Any struct {
	_      variant
	buffer buffer
	typ    typeWord
}

// NewAny is [New] for an Any.
func NewAny[T any](value *T) Any { return moveIn(admit("NewAny", value), value) }

// Get returns a pointer to the value, for a type switch. It is a projection, as from
// [Container.Get].
func (a *Any) Get() any { return a.pointerTo(a.address(readable)) }

// Mutable is [Any.Get] for writing: it unshares a box first.
func (a *Any) Mutable() any { return a.pointerTo(a.address(writable)) }

// address returns where the value is. Calling a parameter costs less of the inlining
// budget than calling a function does.
func (a *Any) address(elsewhere func(*Any) unsafe.Pointer) unsafe.Pointer {
	if a.typ&inlineBit != 0 {
		return unsafe.Pointer(a) // SAFETY: the buffer comes first
	}
	return elsewhere(a)
}

func (a *Any) pointerTo(value unsafe.Pointer) any {
	// SAFETY: the first word of an any is its type, which serves as its table.
	return project[any]((*projection)(unsafe.Pointer(&a.typ.metadata().pointer)).table, value)
}

// Copy is as [Container.Copy].
func (a Any) Copy() Any {
	if a.typ&referencesBit != 0 {
		return a.retained()
	}
	return a
}

// retained is Copy for a buffer that holds references.
func (a Any) retained() Any {
	if a.typ&inlineBit != 0 {
		return Any{buffer: copyInline(a.typ.metadata().buffer, a.buffer), typ: a.typ}
	}
	if !a.isPlain() {
		a.vet("Copy", sharing)
	}
	a.buffer.ref = a.buffer.ref.Retain()
	return a
}

// Release gives up the value and leaves the variable empty.
func (a *Any) Release() { a.Set(Any{}) }

// Take moves the value out of the variable, which it leaves empty.
func (a *Any) Take() Any {
	taken := *a
	*a = Any{}
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (a *Any) Set(other Any) {
	old := *a
	*a = other
	if old.typ&referencesBit != 0 {
		old.destroy()
	}
}

// destroy releases the references in the buffer of a container that no variable holds any more.
func (a Any) destroy() {
	switch ref := a.buffer.ref; {
	case a.typ&inlineBit != 0:
		destroyInline(a.typ.metadata().buffer, a.buffer)
	case a.isPlain():
		ref.Release()
	case !ref.IsZero(): // as it is after the value witnesses have destroyed it
		a.releaseTracked()
	}
}

// IsZero reports whether a is empty.
func (a Any) IsZero() bool { return a.typ == 0 }

// IsInline is as [Container.IsInline].
func (a Any) IsInline() bool { return a.typ != 0 && a.typ.metadata().storage != Boxed }

// Type is as [Container.Type].
func (a Any) Type() *object.Type {
	if a.typ == 0 {
		return nil
	}
	return a.typ.metadata().value
}

// ID is as [Container.ID].
func (a Any) ID() lifecycle.ID {
	if a.typ == 0 || a.typ&inlineBit != 0 || !a.isIntact() {
		return 0
	}
	return a.buffer.ref.ID()
}

// String gives the value's type and where it lies. It never faults.
func (a Any) String() string { return a.summary("Any") }

func (a Any) opened() Any { return a }

func (*Any) tablesFor(*metadata) ([2]table, bool) { return [2]table{}, true }
