package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Scoped access. Neither form lends out the container's own buffer, so nothing that
// the function does to the container, or later with its argument, reaches another value.

// read calls f with the address of a copy of the value, as Swift calls a method that
// is not mutating. It does not write to the container, so goroutines may read together.
func (a *Any) read(f func(value unsafe.Pointer)) {
	const op = "With"
	a.mustBeSet(op)
	copied := *a
	if copied.typ.has(referencesBit) {
		copied = copied.retained(op)
	}
	if copied.typ.metadata().storage != Inline {
		defer copied.destroy(op)
		f(copied.payload(op))
		return
	}
	c := copied.ownCell()
	defer c.destroy(op)
	before := c.value.buffer
	f(unsafe.Pointer(c)) // SAFETY: the cell starts with the value
	if before.words() != c.value.buffer.words() {
		panic(fault(op, lifecycle.ErrSharedWrite, c.value.Type(), "the function changed a copy that was lent for reading; call Mutate to write"))
	}
}

func (b *buffer) words() [3]uint64 {
	return *(*[3]uint64)(unsafe.Pointer(b)) // SAFETY: a buffer is three words with no Go pointer
}

// modify calls f with the address of the value, which nothing else may use meanwhile.
func (a *Any) modify(f func(value unsafe.Pointer)) {
	const op = "Mutate"
	a.mustBeSet(op)
	c := a.ownCell().enter(op)
	word := a.typ
	c.modifying = true
	defer func() {
		c.modifying = false
		if a.typ == word && c.replaced == nil && !c.value.typ.needsCell() {
			*a = c.value
		}
	}()
	f(c.value.address(writable))
	// An assignment or a move in plain Go cannot be stopped, but it shows.
	if a.typ != word {
		panic(fault(op, lifecycle.ErrOverlappingAccess, c.value.Type(),
			"the container was assigned, moved or destroyed while the function was changing its value"))
	}
}

func (a *Any) mustBeSet(op string) {
	if a.IsZero() {
		a.mustBeIntact(op)
	}
}

func overlap(op string, t *object.Type) *lifecycle.Fault {
	return fault(op, lifecycle.ErrOverlappingAccess, t, "Mutate has exclusive access to the container; "+
		"use it after Mutate returns, or call the method inside With if it does not change the value")
}

func checkFunc(op string, isNil bool) {
	if isNil {
		panic(fault(op, lifecycle.ErrBadArgument, nil, "the function is nil"))
	}
}
