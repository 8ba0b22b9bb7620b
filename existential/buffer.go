package existential

import (
	"sync"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/object"
)

// A buffer holds an inline value, or else a strong reference and its seal.
type buffer struct {
	ref object.Strong
	// seal is made from the object's ID and the type word. A stale projection of an
	// inline value can overwrite ref, so nothing follows ref unless the seal agrees.
	seal uint64
	last uint64 // only an inline value uses it
}

const bufferSize = 24

// variant tells the value witnesses of package object what a container holds, so
// that they copy, destroy and trace through it. See mark.Memory.
type variant struct{}

func (variant) Holds(at mark.Memory) *object.Type {
	a := (*Any)(at.At) // SAFETY: only Any has the mark
	if m := a.typ.metadata(); m != nil && (m.storage == Inline || a.isIntact()) {
		return m.buffer
	}
	return nil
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
