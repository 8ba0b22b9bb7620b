package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/direct"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// This file is for containers whose buffer refers to a box or a class instance.

// A box holds a value that cannot lie inline.
type box[T any] struct {
	_     mark.Storage
	value T `arc:"."`
}

// cloneBox returns a new box with a copy of a value.
// SAFETY: value is the address of a T.
func cloneBox[T any](value unsafe.Pointer) object.Strong {
	t := object.TypeOf[T]()
	if t.IsTrivial() {
		return object.New(box[T]{value: *(*T)(value)})
	}
	s, err := object.Init(func(b *box[T]) error {
		t.Copy(unsafe.Pointer(&b.value), value, 1)
		return nil
	})
	if err != nil {
		panic(err)
	}
	return s
}

// referTo consumes a reference to a box or a class instance whose metadata is m.
func referTo(m *metadata, s object.Strong) Any {
	if m == nil {
		return Any{}
	}
	return Any{buffer: buffer{ref: s, seal: m.word().seal(heap.Handle(s.ID()))}, typ: m.word()}
}

// seal multiplies so that swapping or stepping both words does not keep them in agreement.
func (w typeWord) seal(id heap.Handle) uint64 { return uint64(id)*0x2f0b4c47 + uint64(uintptr(w.p)) }

// isPlain reports whether the reference is the very ID that was sealed. One to a
// tracked object is not, because it is a ticket.
func (a Any) isPlain() bool {
	return a.typ.p != nil && a.typ.seal(direct.Handle(a.buffer.ref)) == a.buffer.seal
}

// isIntact reports whether the reference is to the object that was sealed.
func (a Any) isIntact() bool {
	return a.isPlain() || heap.Find(direct.Handle(a.buffer.ref)) != nil && a.typ.seal(heap.Handle(a.buffer.ref.ID())) == a.buffer.seal
}

// readable returns the address of a value that is not in the container's own buffer.
func readable(a *Any) unsafe.Pointer {
	if a.isPlain() {
		return a.buffer.ref.Payload()
	}
	if a.typ.has(cellBit) {
		if a = &a.typ.cell().enter("Get").value; a.typ.has(inlineBit) {
			return unsafe.Pointer(a) // SAFETY: the buffer comes first
		}
	}
	return a.payload("Get")
}

// payload returns the address of the box's value or of the class instance, for reading.
func (a *Any) payload(op string) unsafe.Pointer {
	if !a.isPlain() {
		a.vet(op, reading)
	}
	return a.buffer.ref.Payload()
}

// writable is readable, after giving a shared box's value a box of its own.
func writable(a *Any) unsafe.Pointer {
	if a.typ.has(cellBit) {
		return a.typ.cell().enter("Mutable").value.address(writable)
	}
	plain := a.isPlain()
	if !plain {
		a.mustBeIntact("Mutable")
	} else if p, ok := direct.UniquePayload(direct.Handle(a.buffer.ref)); ok {
		return p
	}
	// Ordering: ask before the audit. Otherwise it could keep a fingerprint of a box
	// that another goroutine then lets go of, and the write in place would be reported.
	m := a.typ.metadata()
	shared := m.storage == Boxed && !a.buffer.ref.IsUnique()
	if !plain {
		a.vet("Mutable", writing)
	}
	if shared {
		old := *a
		*a = referTo(m, m.clone(a.buffer.ref.Payload()))
		old.destroy("Mutable")
	}
	return a.buffer.ref.Payload()
}

// releaseTracked gives up a reference that is not plain, even if the audit faults.
func (a Any) releaseTracked() {
	a.mustBeIntact("Release")
	defer a.buffer.ref.Release()
	a.vet("Release", leaving)
}

// vet faults unless a reference that is not plain is a good ticket.
func (a Any) vet(op string, u use) {
	a.mustBeIntact(op)
	if m := a.typ.metadata(); m.storage == Boxed {
		audit(op, u, a.buffer.ref, m.value)
	}
}

func (a Any) mustBeIntact(op string) {
	if a.IsZero() || a.buffer.ref.IsZero() {
		panic(fault(op, lifecycle.ErrZeroHandle, nil, "the container is empty: it was never set, or was released or taken"))
	}
	if !a.isIntact() {
		panic(fault(op, lifecycle.ErrStale, a.Type(), "the container's reference was overwritten through a projection "+
			"of an earlier value, or released long ago; call its methods inside With or Mutate"))
	}
}
