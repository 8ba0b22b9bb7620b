package object

import (
	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file has every change of state, one function for each arrow:
//
//	     startDeinit          finishDeinit          freeStorage        freeSideTable
//	Live -----------> Deiniting ----------> Deinited -----------> Freed -------------> Dead
//	                      |                    |                                         ^
//	                      |                    +------ freeStorage, with no side table --+
//	                      +--- dieUnseen: all the rest at once, when nothing can tell ---+
//
// The caller of each is the one goroutine that took a count to its end. Two shortcuts have
// dieUnseen written out, so most objects never come here: releaseSlow and teardown.dismantle.

// startDeinit follows a claim, which is the moment at which Live ends.
func (o instance) startDeinit(cause lifecycle.Cause, at *track.Stack) {
	if o.isNoted() {
		o.became(lifecycle.Deiniting, cause, at)
	}
	if o.isTracked() {
		o.finalAudit()
	}
}

// finishDeinit ends Deiniting, once Deinit has run and the fields are released. It
// returns a fault if a strong reference is left.
func (o instance) finishDeinit(t *Type) (escaped *lifecycle.Fault) {
	if o.isAlone() {
		o.dieUnseen(t)
		return nil
	}
	if o.isOnlyTracked() {
		o.dieTracked(t)
		return nil
	}
	w := o.word()
	strong, side := w.Strong(), noTable
	if w.HasSideTable() {
		side = o.table(w)
		strong = side.Strong()
	}
	if strong > 1 {
		escaped = o.escape(strong - 1)
	}
	o.tags = step.Load(&o.header.ID)&heap.Tracked | heap.Closed
	heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
	if t.plan.GoPointers {
		t.erasePointers(o.header.Payload())
	}
	if o.isNoted() {
		o.became(lifecycle.Deinited, lifecycle.DeinitFinished, nil)
	}
	var notices *annex.Notice
	if t.class.Detours()&heap.Annexed != 0 {
		notices = annex.Closed(o.header, o.id)
	}

	// The object's own unowned reference has kept the storage until now.
	if w.HasSideTable() {
		if side.FinishDeinit() {
			o.freeStorage(t, side)
		}
	} else if o.dropOwnUnowned() {
		o.freeStorage(t, o.findTable())
	}
	notices.Tell() // last, so that one who waits does not wake to find a zombie
	return escaped
}

// freeStorage gives up the payload of a Deinited object that has no unowned references.
func (o instance) freeStorage(t *Type, side *table) {
	o.tags |= heap.Gone
	heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
	if !t.erasePlain(o.header.Payload()) {
		t.zero(o.header.Payload())
	}
	if side == noTable {
		if o.isNoted() {
			o.became(lifecycle.Dead, lifecycle.LastUnownedReleased, nil)
		}
		o.freeCell(t)
		return
	}
	if o.isNoted() {
		o.became(lifecycle.Freed, lifecycle.LastUnownedReleased, nil)
	}
	if !t.class.IsSmall() {
		annex.SetSideTable(lifecycle.ID(o.id), side.handle())
		t.class.Free(o.id)
	}
	// The object's own weak reference has kept the side table until now.
	if side.FinishFree() {
		o.freeSideTable(side)
	}
}

// freeSideTable gives up the side table of a Freed object that has no weak references,
// and whatever led to it.
func (o instance) freeSideTable(side *table) {
	side.free()
	if o.isNoted() {
		o.became(lifecycle.Dead, lifecycle.LastWeakReleased, nil)
	}
	if t := typeOf(o.id); t.class.IsSmall() {
		o.freeCell(t)
	} else {
		annex.SetSideTable(lifecycle.ID(o.id), 0)
	}
}

// isAlone reports whether a Deiniting object has no reference or observer that could
// see the states before Dead.
func (o instance) isAlone() bool {
	return o.word() == freshWord|deinitingBit && step.Load(&o.header.ID) == uint64(o.id)
}

// dieUnseen takes an object that is alone from the end of Deiniting straight to Dead.
func (o instance) dieUnseen(t *Type) {
	heap.Publish(&o.header.ID, uint64(o.id)|heap.Gone)
	if !t.erasePlain(o.header.Payload()) || t.class.Detours()&heap.Annexed != 0 {
		o.vacate(t)
	}
	t.class.Recycle(o.id)
}

// isOnlyTracked reports whether a Deiniting object would be alone but for its tracking.
func (o instance) isOnlyTracked() bool {
	return o.word() == freshWord|deinitingBit && o.isTrackedNow() && observers.Load() == nil
}

// dieTracked is dieUnseen for such an object. Its history gets the states between.
func (o instance) dieTracked(t *Type) {
	o.tags = heap.Gone | heap.Tracked
	heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
	o.vacate(t)
	track.LogEnd(lifecycle.ID(o.id))
	o.freeCell(t)
}

// vacate is the part of dieUnseen that a small payload without Go pointers can skip.
func (o instance) vacate(t *Type) {
	t.zero(o.header.Payload())
	if t.class.Detours()&heap.Annexed != 0 {
		annex.Closed(o.header, o.id).Tell()
	}
}

// became tells of a change of state. The caller has found that something listens.
func (o instance) became(state lifecycle.State, cause lifecycle.Cause, at *track.Stack) {
	o.record(&track.Event{At: at, Kind: lifecycle.StateChanged, Cause: cause, State: state})
}

// freeCell ends the use of the object's cell. A tracked one's is never reused, so that
// faults can tell of it for longer.
func (o instance) freeCell(t *Type) {
	if o.isTracked() {
		t.class.Free(o.id)
	} else {
		t.class.Recycle(o.id)
	}
}

func (o instance) finalAudit() {
	if audit := annex.AuditOf(lifecycle.ID(o.id)); audit != nil {
		if err := audit.Final(lifecycle.ID(o.id)); err != nil {
			report(err)
		}
	}
}
