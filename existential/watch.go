package existential

import (
	"fmt"
	"hash/maphash"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Under full tracking every value is in a cell or a box, so a write through a projection
// of a replaced value harms nothing. It is still lost, so Set has the next value's
// cell watch the dead bytes, and each use of the container compares them.

// A replaced is the remains of a value that Set has destroyed.
type replaced struct {
	typ      *object.Type
	bytes    []byte
	sum      uint64
	setAt    *track.Stack
	reported atomic.Bool // goroutines may read one container together
}

// watchReplaced is called once a has its new value. The function that it returns starts
// the watch, and is for after old has been destroyed.
func (a *Any) watchReplaced(old Any) (start func()) {
	var value unsafe.Pointer
	m, box := old.typ.metadata(), old.ID()
	switch bare := old.bare(); {
	case a.IsZero():
	case m.storage == Inline:
		value = unsafe.Pointer(old.typ.cell()) // SAFETY: with referencesBit it has a cell, and starts it
	case m.storage == Boxed && object.Inspect(box).Strong == 1:
		value = bare.buffer.ref.Payload()
	}
	if value == nil {
		return func() {}
	}
	c := a.ownCell()
	return func() {
		// A box that is released inside a Deinit may be torn down only later.
		if box == 0 || object.Inspect(box).State == lifecycle.Dead {
			// SAFETY: value is the address of an m.value, which this slice keeps in memory.
			bytes := unsafe.Slice((*byte)(value), m.value.Size())
			c.replaced = &replaced{typ: m.value, bytes: bytes, sum: maphash.Bytes(seed, bytes), setAt: track.Here()}
		}
	}
}

// verify returns a fault, once, if the remains have changed. r may be nil.
func (r *replaced) verify(op string) *lifecycle.Fault {
	if r == nil || maphash.Bytes(seed, r.bytes) == r.sum || r.reported.Swap(true) {
		return nil
	}
	set := "Set"
	if trace := r.setAt.Trace(); len(trace) > 0 {
		set = fmt.Sprintf("the Set at %v", trace[0])
	}
	return fault(op, lifecycle.ErrOverlappingAccess, r.typ, "it was written through a projection after "+set+
		" had replaced it; call its methods inside With or Mutate")
}
