package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A cell is where a container keeps its contents when its own buffer will not do.
//
// A Go pointer cannot be taken back, so a projection of the buffer may outlast the value
// and meet the next one. Hence the rule: the only handle that ever lies in a container's
// own buffer is a sealed reference. An inline value that has handles lies in a cell, which
// serves no other value, so a stale projection finds its own handles, zeroed.
//
// A container also has a cell during Mutate, and under full tracking for what watch.go
// checks. A cell belongs to one container and is plain Go memory, not an object, so the
// counts, edges and objects of a program are the same as if the value were in the buffer.
type cell struct {
	value     Any       // never empty, and never has a cell of its own
	replaced  *replaced // the value before this one, if it is watched
	modifying bool      // Mutate is running
	released  bool
}

// cellFlags makes the word of a container with a cell take every slow path.
const cellFlags = cellBit | referencesBit

func (c *cell) container() Any {
	return Any{typ: typeWord{unsafe.Add(unsafe.Pointer(c), cellFlags)}} // SAFETY: a cell is larger than that
}

// cell undoes cell.container.
// SAFETY: callers have seen cellBit.
func (w typeWord) cell() *cell { return (*cell)(unsafe.Add(w.p, -cellFlags)) }

// bare returns the contents of a container's cell, or the container if it has none.
func (a *Any) bare() *Any {
	if a.typ.has(cellBit) {
		return &a.typ.cell().value
	}
	return a
}

// needsCell reports whether a value with that word must stay out of a container's buffer.
func (w typeWord) needsCell() bool {
	return w.has(inlineBit) && (w.has(referencesBit) || track.RateInEffect() == 1)
}

// housed returns a container for a bare value.
func housed(value Any) Any {
	if value.typ.needsCell() {
		return (&cell{value: value}).container()
	}
	return value
}

// ownCell returns the cell of a container that is not empty, and makes one if need be.
func (a *Any) ownCell() *cell {
	if !a.typ.has(cellBit) {
		*a = (&cell{value: *a}).container()
	}
	return a.typ.cell()
}

// check faults if the container cannot be used now.
func (a *Any) check(op string) {
	if a.typ.has(cellBit) {
		a.typ.cell().enter(op)
	}
}

// enter returns c, or faults if its container cannot be used now.
func (c *cell) enter(op string) *cell {
	if c.modifying || c.released || c.replaced != nil {
		if refusal := c.refusal(op); refusal != nil {
			panic(refusal)
		}
	}
	return c
}

func (c *cell) refusal(op string) *lifecycle.Fault {
	switch {
	case c.modifying:
		return overlap(op, c.value.Type())
	case c.released:
		return fault(op, lifecycle.ErrStale, c.value.Type(), "the value was released through a container "+
			"that was copied by assignment; use Copy or Take")
	}
	return c.replaced.verify(op)
}

// copied returns a container with a copy of the contents.
func (c *cell) copied(op string) Any {
	if !c.value.typ.has(inlineBit) {
		return c.value.retained(op)
	}
	copied := housed(c.value)
	if t := c.value.typ.metadata().buffer; t != nil {
		at := unsafe.Pointer(copied.typ.cell()) // SAFETY: a value with handles has a cell, and starts it
		t.Copy(at, at, 1)
	}
	return copied
}

// destroy releases the contents in place, even if it faults for a watched value.
func (c *cell) destroy(op string) {
	if c.released {
		panic(c.refusal(op))
	}
	defer func() { c.released = true }()
	late := c.replaced.verify(op)
	c.replaced = nil // or the watch on this cell would keep every earlier one in memory
	if !c.value.typ.has(inlineBit) {
		c.value.destroy(op)
	} else if t := c.value.typ.metadata().buffer; t != nil {
		t.Destroy(unsafe.Pointer(c), 1) // SAFETY: the cell starts with a t
	}
	if late != nil {
		panic(late)
	}
}
