package object

import (
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/sidetable"
)

// This file tells observers and package track what happens to an object. Only the slow
// paths lead here.

// isNoted reports whether anything listens to the object's events.
func (o instance) isNoted() bool { return o.isTrackedNow() || observers.Load() != nil }

// isTrackedNow is isTracked, or true if tracking has begun since o was found.
func (o instance) isTrackedNow() bool {
	if step.Fine {
		step.At("load", &o.header.ID)
	}
	return (o.tags|atomic.LoadUint64(&o.header.ID))&heap.Tracked != 0
}

// here returns the caller's stack if the object is tracked.
func (o instance) here() *track.Stack {
	if !o.isTracked() || o.tags == missing && track.FindUnlessDead(lifecycle.ID(o.id)) == nil {
		return nil
	}
	return track.Here()
}

// introduce returns the first reference to a new object of type t. If the object is to be
// tracked or observed, it takes it off the fast paths and announces it.
func (o instance) introduce(t *Type) Strong {
	if tracked := track.Samples(o.id) || t.class.Detours()&heap.TypeTracked != 0; tracked || observers.Load() != nil {
		return o.introduceNoted(tracked)
	}
	return Strong{strong: o.id}
}

func (o instance) introduceNoted(tracked bool) Strong {
	first := o.id
	if o.tags = heap.Slow; tracked {
		o.tags, first = heap.Slow|heap.Tracked, track.Begin(lifecycle.ID(o.id))
	}
	o.retag(o.tags, 0)
	if all := observers.Load(); all != nil {
		o.tell(*all, &track.Event{Kind: lifecycle.Created})
	}
	return Strong{strong: first}
}

// note tells whoever is listening of an event that makes no handle and changes no state.
func (o instance) note(kind lifecycle.EventKind, ref lifecycle.RefKind, at *track.Stack) {
	if o.isNoted() {
		o.record(&track.Event{At: at, Kind: kind, Ref: ref, ForToken: kind == lifecycle.Retained})
	}
}

// record completes an event from the object, and reports it.
func (o instance) record(e *track.Event) {
	if o.isTrackedNow() {
		o.complete(e)
		track.Log(lifecycle.ID(o.id), e)
	}
	if all := observers.Load(); all != nil {
		o.tell(*all, e)
	}
}

// complete adds the goroutine, and the object's state and counts.
func (o instance) complete(e *track.Event) (immortal bool) {
	e.Goroutine = proc.GoroutineID()
	changed := e.Kind == lifecycle.StateChanged
	state := lifecycle.Dead
	if changed && e.State == lifecycle.Dead {
		return false
	} else if w := o.word(); o.tags != missing && w.extra() >= 0 && w.Unowned() > 0 && o.refreshed().tags == o.tags && !o.isGone() {
		c := o.inlineCounts(w) // the usual case, at a fraction of Inspect's cost
		state, e.Strong, e.Unowned, e.Weak = c.State, c.Strong, c.Unowned, c.Weak
	} else {
		info := Inspect(lifecycle.ID(o.id))
		state, e.Strong, e.Unowned, e.Weak = info.State, info.Strong, info.Unowned, info.Weak
		e.HasSideTable, immortal = info.HasSideTable, info.Immortal
	}
	if !changed {
		e.State = state
	} else if e.State == lifecycle.Deinited {
		e.Unowned-- // see beingAnnounced
	}
	return immortal
}

// beingAnnounced holds the IDs of the objects whose observers are hearing that they are
// Deinited. Such an object keeps its own unowned reference until they have, so that no
// later event can overtake that one. The event and Inspect both leave the reference out.
var beingAnnounced sync.Map

// discountOwnUnowned corrects what was read of a closed object: see beingAnnounced.
func (o instance) discountOwnUnowned(c *sidetable.Counts, w *Word) {
	if observers.Load() == nil {
		return
	}
	if _, ok := beingAnnounced.Load(o.id); ok && c.Unowned > 0 {
		if c.Unowned--; !w.HasSideTable() {
			*w -= unownedOne
		}
	}
}

func (o instance) tell(all []*observer, e *track.Event) {
	immortal := e.Goroutine == 0 && o.complete(e)
	if e.Kind == lifecycle.StateChanged && e.State == lifecycle.Deinited {
		beingAnnounced.Store(o.id, nil)
		defer beingAnnounced.Delete(o.id)
	}
	event := lifecycle.Event{
		Kind: e.Kind, ID: lifecycle.ID(o.id), Type: typeAt(o.id).name, Ref: e.Ref, From: e.From, Cause: e.Cause, Goroutine: e.Goroutine,
		State: e.State, Strong: e.Strong, Unowned: e.Unowned, Weak: e.Weak, HasSideTable: e.HasSideTable, Immortal: immortal,
	}
	for _, each := range all {
		if each.wantsFails || e.Kind != lifecycle.LoadFailed {
			each.tell(event)
		}
	}
}

func (o *observer) tell(e lifecycle.Event) {
	defer func() {
		if value := recover(); value != nil {
			reportPanic("an observer", value)
		}
	}()
	o.call(e)
}

// issue returns the handle for a reference that has just been counted.
func (o instance) issue(kind lifecycle.RefKind) heap.Handle {
	if !o.isNoted() {
		return o.id
	}
	return o.issueNoted(kind, 0)
}

// loaded is issue for the strong reference that a load through another has counted.
func (o instance) loaded(from lifecycle.RefKind) heap.Handle {
	if !o.isNoted() {
		return o.id
	}
	return o.issueNoted(lifecycle.Strong, from)
}

func (o instance) issueNoted(kind, from lifecycle.RefKind) heap.Handle {
	at := o.here()
	h := o.ticket(kind, at)
	o.record(&track.Event{At: at, Kind: lifecycle.Retained, Ref: kind, From: from})
	return h
}

// loadFailed tells whoever is listening that a load found the object past Live.
func (o instance) loadFailed(from lifecycle.RefKind) {
	if o.isNoted() && typeAt(o.id) != nil { // a zero handle or a spent ticket has no type
		o.record(&track.Event{At: o.here(), Kind: lifecycle.LoadFailed, Ref: lifecycle.Strong, From: from})
	}
}

// loadsAs returns what a load through the token is like. A strong one need hold nothing.
func (h holding) loadsAs() lifecycle.RefKind {
	if h.kind == lifecycle.Strong {
		return lifecycle.UnownedUnsafe
	}
	return h.kind
}

// ticket returns a ticket made at a stack, or the ID if there is no stack.
func (o instance) ticket(kind lifecycle.RefKind, at *track.Stack) heap.Handle {
	if at == nil {
		return o.id
	}
	return track.Issue(lifecycle.ID(o.id), kind, at)
}

// spend is open for a reference that is about to be released. For a tracked
// object it also returns the caller's stack.
func spend(h heap.Handle) (instance, *track.Stack) {
	o := find(h)
	if !o.isClosed() {
		return o, o.here()
	}
	ticket := track.Lookup(h) // which outlasts the tracking of its object
	if ticket == nil {
		return o, o.here()
	}
	owner := find(heap.Handle(ticket.Object))
	if at := owner.here(); ticket.Spend(h, at) {
		return owner, at
	}
	return instance{o.header, h, missing}, nil
}

// claimTracked is a shortcut for releasing a field that holds the only reference that a
// tracked object has ever had. If it returns false, it has changed nothing.
func (t *teardown) claimTracked(h heap.Handle) (o instance, claimed bool) {
	record := track.LookupFirst(h)
	if record == nil || observers.Load() != nil {
		return o, false
	}
	if o = find(heap.Handle(record.Object)); o.tags != heap.Slow|heap.Tracked || o.word() != freshWord {
		return o, false
	}
	if t.at == nil {
		t.at = track.Here()
	}
	return o, record.SpendOnly(t.at, func() bool { return o.claim(freshWord, 0) })
}

// Held returns how many references the object really has, without Swift's extra 1s.
func (i Info) Held() lifecycle.Held {
	return lifecycle.Event{State: i.State, Strong: i.Strong, Unowned: i.Unowned, Weak: i.Weak, Immortal: i.Immortal}.Held()
}
