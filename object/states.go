package object

import (
	"fmt"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/obituary"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// advance takes one row of the transition table, and tells whoever is listening.
func (o instance) advance(from lifecycle.State, cause lifecycle.Cause, hasSideTable bool, at *track.Stack) lifecycle.State {
	to, ok := lifecycle.Next(from, cause, hasSideTable)
	if !ok {
		panic(fmt.Sprintf("swiftarc: bug: the transition table has no row for %s when %s", from, cause))
	}
	o.note(lifecycle.Event{Kind: lifecycle.StateChanged, Cause: cause, State: to}, at)
	return to
}

// finish ends Deiniting, once Deinit has run and the fields are released. It
// returns a fault if a strong reference is left.
func (o instance) finish(t *Type) (escaped *lifecycle.Fault) {
	w := o.word()
	if w == freshWord|deinitingBit && atomic.LoadUint64(&o.header.ID) == uint64(o.id) {
		// No reference or observer exists that could see the states before Dead.
		heap.Publish(&o.header.ID, uint64(o.id)|heap.Gone)
		t.erase(o.header.Payload())
		t.giveUp(o.id, true)
		return nil
	}

	strong := w.Strong()
	if w.HasSideTable() {
		strong = o.table(w).Counts().Strong
	}
	if strong > 1 {
		escaped = fault("Deinit", o.id, lifecycle.ErrEscaped)
	}
	o.tags = o.tags&heap.Tracked | heap.Closed
	heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
	if t.plan.goPointers {
		t.erasePointers(o.header.Payload())
	}
	o.advance(lifecycle.Deiniting, lifecycle.DeinitFinished, w.HasSideTable(), nil)
	if w.HasSideTable() {
		obituary.Publish(lifecycle.ID(o.id))
	}
	if o.dropOwnUnowned() {
		o.free(t)
	}
	return escaped
}

// free gives up the storage of a Deinited object that has no unowned references.
func (o instance) free(t *Type) {
	side := o.findTable()
	o.tags |= heap.Gone
	heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
	t.erase(o.header.Payload())
	state := o.advance(lifecycle.Deinited, lifecycle.LastUnownedReleased, side != noTable, nil)
	if state == lifecycle.Freed && side.FinishFree() {
		o.die(side)
	}
	// Weak references find the table through the header, so such a cell is not reused.
	t.giveUp(o.id, state == lifecycle.Dead && !o.isTracked())
}

// die gives up the side table of a Freed object that has no weak references.
func (o instance) die(side *table) {
	side.free()
	o.advance(lifecycle.Freed, lifecycle.LastWeakReleased, true, nil)
}

func (t *Type) giveUp(id heap.Handle, reusable bool) {
	if reusable && t.class.Recycles() && !track.On() {
		t.class.Recycle(id)
	} else {
		t.class.Free(id)
	}
}
