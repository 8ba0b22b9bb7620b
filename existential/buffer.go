package existential

import (
	"sync"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A buffer holds an inline value, or else a strong reference and its seal.
type buffer struct {
	ref object.Strong
	// seal is the object's ID xor the type word. A stale projection can overwrite
	// ref, so the object is taken to be of the container's type only if the seal
	// agrees, or the object itself says so.
	seal uint64
	last uint64 // only an inline value uses it
}

const bufferSize = 24

// variant tells the value witnesses of package object what a container holds, so
// that they copy, destroy and trace through it. See mark.Memory.
type variant struct{}

func (variant) Holds(at mark.Memory) *object.Type {
	if m := (*Any)(at.At).typ.metadata(); m != nil { // SAFETY: only Any has the mark
		return m.buffer
	}
	return nil
}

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
	return Any{buffer: buffer{ref: s, seal: uint64(s.ID()) ^ uint64(m.word())}, typ: m.word()}
}

// isSealed reports whether ref is the very word that referTo sealed. A tracked
// object's is not, because it is a ticket.
func (a *Any) isSealed() bool {
	return *(*uint64)(unsafe.Pointer(&a.buffer.ref))^a.buffer.seal == uint64(a.typ) // SAFETY: a handle is one word
}

// readable returns the address of a value that is not inline.
func readable(a *Any) unsafe.Pointer {
	if p, ok := a.buffer.ref.TryPayload(); ok && a.isSealed() {
		return p
	}
	p := a.payload("Get")
	a.audit("Get", 0)
	return p
}

// writable is readable, after giving a shared box's value a box of its own.
func writable(a *Any) unsafe.Pointer {
	if p, ok := a.buffer.ref.TryUniquePayload(); ok && a.isSealed() {
		return p
	}
	p := a.payload("Mutable")
	m := a.typ.metadata()
	if m.storage == Reference {
		return p
	}
	if a.buffer.ref.IsUnique() {
		a.audit("Mutable", 0)
		return p
	}
	a.Set(referTo(m, m.clone(p)))
	return a.buffer.ref.Payload()
}

// payload returns the address of a value that is not inline, with every check.
func (a *Any) payload(op string) unsafe.Pointer {
	m := a.typ.metadata()
	if m == nil || a.buffer.ref.IsZero() {
		panic(fault(op, lifecycle.ErrZeroHandle, nil, "the container is empty: it was never set, or was released or taken"))
	}
	p := a.buffer.ref.Payload()
	if !a.isSealed() && a.buffer.ref.Type() != m.object {
		panic(fault(op, lifecycle.ErrWrongType, m.value,
			"its reference was overwritten through a projection of an earlier value; call Get or Mutable for each use"))
	}
	return p
}

// scratch lends buffers on the Go heap to the value witnesses, which would otherwise
// make every container that is copied or released escape there.
var scratch = sync.Pool{New: func() any { return new(buffer) }}

// copyInline returns a copy of the inline value of type t in b.
func copyInline(t *object.Type, b buffer) buffer {
	lent := scratch.Get().(*buffer)
	*lent = b
	t.Copy(unsafe.Pointer(lent), unsafe.Pointer(lent), 1) // SAFETY: it holds a t
	b = *lent
	scratch.Put(lent)
	return b
}

// destroyInline releases the references in the inline value of type t in b.
func destroyInline(t *object.Type, b buffer) {
	lent := scratch.Get().(*buffer)
	*lent = b
	t.Destroy(unsafe.Pointer(lent), 1) // SAFETY: it holds a t
	scratch.Put(lent)
}
