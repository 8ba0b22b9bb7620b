package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/track"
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

// With is as [Container.With]. f gets a pointer to the value, for a type switch.
func (a *Any) With(f func(any)) {
	checkFunc("With", f == nil)
	a.read(func(value unsafe.Pointer) { f(a.typ.pointerTo(value)) })
}

// Mutate is as [Container.Mutate]. f gets a pointer to the value, for a type switch.
func (a *Any) Mutate(f func(any)) {
	checkFunc("Mutate", f == nil)
	a.modify(func(value unsafe.Pointer) { f(a.typ.pointerTo(value)) })
}

// Get returns a pointer to the value, for a type switch. It is a projection, as from
// [Container.Get].
func (a *Any) Get() any {
	value := a.address(readable)
	return a.typ.pointerTo(value)
}

// Mutable is [Any.Get] for writing: it unshares a box first.
func (a *Any) Mutable() any {
	value := a.address(writable)
	return a.typ.pointerTo(value)
}

// address returns where the value is. Calling a parameter costs less of the inlining
// budget than calling a function does.
func (a *Any) address(elsewhere func(*Any) unsafe.Pointer) unsafe.Pointer {
	if uintptr(a.typ.p)&inlineBit != 0 {
		return unsafe.Pointer(a) // SAFETY: the buffer comes first
	}
	return elsewhere(a)
}

func (w typeWord) pointerTo(value unsafe.Pointer) any {
	// SAFETY: the first word of an any is its type, which serves as its table.
	return project[any]((*projection)(unsafe.Pointer(&w.metadata().pointer)).table, value)
}

// Copy is as [Container.Copy].
func (a Any) Copy() Any {
	if uintptr(a.typ.p)&referencesBit != 0 {
		return a.retained("Copy")
	}
	return a
}

// retained is Copy for a container that has referencesBit.
func (a Any) retained(op string) Any {
	if a.typ.has(cellBit) {
		return a.typ.cell().enter(op).copied(op)
	}
	if !a.isPlain() {
		a.vet(op, sharing)
	}
	a.buffer.ref = a.buffer.ref.Retain()
	return a
}

// Release gives up the value and leaves the variable empty.
func (a *Any) Release() { a.Set(Any{}) }

// Take moves the value out of the variable, which it leaves empty.
func (a *Any) Take() Any {
	a.check("Take")
	taken := *a
	*a = Any{}
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (a *Any) Set(other Any) {
	if a.typ.has(referencesBit) {
		a.replace(other, func() {})
	} else {
		*a = other
	}
}

// replace is Set for a container that has referencesBit. Unless it refuses, it calls
// storeTables before any Deinit can run.
func (a *Any) replace(other Any, storeTables func()) {
	op := "Set"
	if other.IsZero() {
		op = "Release"
	}
	old := *a
	if old.typ.has(cellBit) && old.typ.cell().modifying {
		defer other.Release()
		panic(overlap(op, old.Type()))
	}
	*a = other
	storeTables()
	if track.RateInEffect() == 1 {
		defer a.watchReplaced(old)()
	}
	old.destroy(op)
}

// destroy releases what a container holds, once no variable has it.
func (a Any) destroy(op string) {
	switch ref := a.buffer.ref; {
	case a.typ.has(cellBit):
		a.typ.cell().destroy(op)
	case a.isPlain():
		ref.Release()
	case !ref.IsZero(): // as it is after the value witnesses have destroyed it
		a.releaseTracked()
	}
}

// IsZero reports whether a is empty.
func (a Any) IsZero() bool { return a.typ.p == nil }

// IsInline is as [Container.IsInline].
func (a Any) IsInline() bool { return !a.IsZero() && a.typ.metadata().storage != Boxed }

// Type is as [Container.Type].
func (a Any) Type() *object.Type {
	if a.IsZero() {
		return nil
	}
	return a.typ.metadata().value
}

// ID is as [Container.ID].
func (a Any) ID() lifecycle.ID {
	if bare := a.bare(); !bare.IsZero() && !bare.typ.has(inlineBit) && bare.isIntact() {
		return bare.buffer.ref.ID()
	}
	return 0
}

// String gives the value's type and where it lies. It never faults.
func (a Any) String() string { return a.summary("Any") }

func (a Any) opened() Any { return a }

func (*Any) tablesFor(*metadata) ([2]table, bool) { return [2]table{}, true }
