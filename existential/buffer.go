package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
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

// variant tells the value witnesses of package object what a container holds and
// where, so that they copy, destroy and trace through it. See mark.Memory.
//
// SAFETY: for its methods, only Any has the mark.
type variant struct{}

var _ mark.Indirect = variant{}

func (variant) Holds(at mark.Memory) *object.Type {
	a := (*Any)(at.At).bare()
	if m := a.typ.metadata(); m != nil && (m.storage == Inline || a.isIntact()) {
		return m.buffer
	}
	return nil
}

func (variant) Locate(at mark.Memory) unsafe.Pointer {
	return unsafe.Pointer((*Any)(at.At).bare())
}

func (variant) Detach(at mark.Memory) *lifecycle.Fault {
	a := (*Any)(at.At)
	if !a.typ.has(cellBit) {
		return nil
	}
	c := a.typ.cell()
	if refusal := c.refusal("Copy"); refusal != nil {
		*a = Any{}
		return refusal
	}
	*a = housed(c.value)
	return nil
}
