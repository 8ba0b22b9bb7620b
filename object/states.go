package object

import (
	"fmt"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// advance takes one row of the transition table, and tells whoever is listening.
func (o instance) advance(from lifecycle.State, cause lifecycle.Cause, hasSideTable bool, at *track.Stack) lifecycle.State {
	to, ok := lifecycle.Next(from, cause, hasSideTable)
	if !ok {
		panic(fmt.Sprintf("swiftarc: bug: the transition table has no row for %s when %s", from, cause))
	}
	if o.isNoted() {
		o.announce(lifecycle.Event{Kind: lifecycle.StateChanged, Cause: cause, State: to}, at)
	}
	return to
}

// isAlone reports whether a Deiniting object has no reference or observer that could
// see the states before Dead.
func (o instance) isAlone() bool {
	return o.word() == freshWord|deinitingBit && atomic.LoadUint64(&o.header.ID) == uint64(o.id)
}

// bury takes an object that is alone from the end of Deiniting straight to Dead. The
// caller gives its cell back to the heap.
func (o instance) bury(t *Type) {
	heap.Publish(&o.header.ID, uint64(o.id)|heap.Gone)
	t.erase(o.header.Payload())
	o.leaveAnnex(t)
}

// leaveAnnex follows the store that closes the header.
func (o instance) leaveAnnex(t *Type) {
	if t.class.Detours()&heap.Annexed != 0 {
		atomic.OrUint64(&o.header.ID, heap.Closed) // orders that store before the reads below
		annex.Deinited(lifecycle.ID(o.id))
	}
}

// finish ends Deiniting, once Deinit has run and the fields are released. It
// returns a fault if a strong reference is left.
func (o instance) finish(t *Type) (escaped *lifecycle.Fault) {
	if o.isAlone() {
		o.bury(t)
		t.class.Recycle(o.id)
		return nil
	}
	w := o.word()
	strong, side := w.Strong(), noTable
	if w.HasSideTable() {
		side = o.table(w)
		strong = side.Strong()
	}
	if strong > 1 {
		escaped = fault("Deinit", o.id, lifecycle.ErrEscaped)
	}
	o.tags = o.refreshed().tags&heap.Tracked | heap.Closed // tracking may have begun since o was found
	heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
	if t.plan.GoPointers {
		t.erasePointers(o.header.Payload())
	}
	o.advance(lifecycle.Deiniting, lifecycle.DeinitFinished, w.HasSideTable(), nil)
	o.leaveAnnex(t)
	if w.HasSideTable() {
		if side.FinishDeinit() {
			o.free(t, side)
		}
	} else if o.dropOwnUnowned() {
		o.free(t, o.findTable())
	}
	return escaped
}

// free gives up the storage of a Deinited object that has no unowned references.
func (o instance) free(t *Type, side *table) {
	o.tags |= heap.Gone
	heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
	t.erase(o.header.Payload())
	if o.advance(lifecycle.Deinited, lifecycle.LastUnownedReleased, side != noTable, nil) == lifecycle.Dead {
		o.giveUp(t)
		return
	}
	if !t.class.IsSmall() {
		annex.SetSideTable(lifecycle.ID(o.id), side.handle())
		t.class.Free(o.id)
	}
	if side.FinishFree() {
		o.die(side)
	}
}

// die gives up the side table of a Freed object that has no weak references, and
// whatever led to it.
func (o instance) die(side *table) {
	t := typeAt(o.id)
	side.free()
	o.advance(lifecycle.Freed, lifecycle.LastWeakReleased, true, nil)
	if t.class.IsSmall() {
		o.giveUp(t)
	} else {
		annex.SetSideTable(lifecycle.ID(o.id), 0)
	}
}

// giveUp ends the use of the object's cell. A tracked one's is never reused, so that
// faults can tell of it for longer.
func (o instance) giveUp(t *Type) {
	if o.isTracked() {
		t.class.Free(o.id)
	} else {
		t.class.Recycle(o.id)
	}
}
