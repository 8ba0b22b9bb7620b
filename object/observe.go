package object

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

type observer struct{ call func(lifecycle.Event) }

var (
	observers   atomic.Pointer[[]*observer] // nil if there are none; replaced, never changed
	observersMu sync.Mutex                  // held to replace it, and to retag the heap
)

// Observe calls f for each event of every object, those that exist already
// included, until stop is called.
//
// f runs on the goroutine that caused the event, under no lock, so it must be safe
// for concurrent use. It may inspect objects; what it retains or releases causes
// events in turn. A panic in f goes to the error handler. Events that other
// goroutines cause while Observe or stop runs may or may not be reported.
//
// Retains and releases never test for observers. Instead the first Observe and the
// last stop each walk the heap, to take every object off the fast path and put it back.
func Observe(f func(lifecycle.Event)) (stop func()) {
	if f == nil {
		panic(lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrBadArgument, Op: "Observe", Detail: "the function is nil"}))
	}
	added := &observer{f}
	editObservers(func(all []*observer) []*observer { return append(all, added) })
	return func() {
		editObservers(func(all []*observer) []*observer {
			return slices.DeleteFunc(all, func(o *observer) bool { return o == added })
		})
	}
}

func editObservers(edit func([]*observer) []*observer) {
	observersMu.Lock()
	defer observersMu.Unlock()
	var before []*observer
	if all := observers.Load(); all != nil {
		before = *all
	}
	after := edit(slices.Clone(before))
	if len(after) == 0 {
		observers.Store(nil)
	} else {
		observers.Store(&after)
	}
	if (len(before) == 0) == (len(after) == 0) {
		return
	}
	for o := range instances {
		if len(after) > 0 {
			o.retag(heap.Slow, 0)
		} else if !o.isTracked() && o.word().extra() >= 0 {
			o.retag(0, heap.Slow)
		}
	}
}

// isNoted reports whether anything listens to the object's events.
func (o instance) isNoted() bool { return o.isTracked() || observers.Load() != nil }

// here returns the caller's stack if the object is tracked.
func (o instance) here() *track.Stack {
	if !o.isTracked() || o.tags == missing && track.Find(lifecycle.ID(o.id)) == nil {
		return nil
	}
	return track.Here()
}

// note tells whoever is listening of an event other than a change of state.
func (o instance) note(kind lifecycle.EventKind, ref lifecycle.RefKind, at *track.Stack) {
	if o.isNoted() {
		o.announce(lifecycle.Event{Kind: kind, Ref: ref}, at)
	}
}

// announce completes an event from the object, and reports it.
func (o instance) announce(e lifecycle.Event, at *track.Stack) {
	info := Inspect(lifecycle.ID(o.id))
	if e.Kind != lifecycle.StateChanged {
		e.State = info.State
	} else if e.State == lifecycle.Deinited {
		info.Unowned-- // its own 1 goes next: until then no later event can overtake this one
	}
	e.ID, e.Type = info.ID, info.Type.name
	e.Strong, e.Unowned, e.Weak, e.HasSideTable = info.Strong, info.Unowned, info.Weak, info.HasSideTable
	if o.isTracked() {
		track.Log(e, at)
	}
	if all := observers.Load(); all != nil {
		for _, each := range *all {
			each.tell(e)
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
	at := o.here()
	o.announce(lifecycle.Event{Kind: lifecycle.Retained, Ref: kind}, at)
	return o.ticket(kind, at)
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
	o := open(h)
	if !o.isTracked() {
		return o, nil
	}
	at := o.here()
	if o.id != h && at != nil {
		if ticket := track.Lookup(h); ticket == nil || !ticket.Spend(h, at) {
			return instance{o.header, h, missing}, nil
		}
	}
	return o, at
}
