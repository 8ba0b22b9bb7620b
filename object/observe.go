package object

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

type observer struct {
	call       func(lifecycle.Event)
	wantsFails bool // it hears of failed loads
}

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
//
// A load that fails changes nothing, and f does not hear of it: see [ObserveAll].
func Observe(f func(lifecycle.Event)) (stop func()) { return observe("Observe", &observer{call: f}) }

// ObserveAll is [Observe] for every kind of event, which adds [lifecycle.LoadFailed].
// Later releases may add more, so f must pass over the kinds that it does not know.
func ObserveAll(f func(lifecycle.Event)) (stop func()) {
	return observe("ObserveAll", &observer{call: f, wantsFails: true})
}

func observe(op string, added *observer) (stop func()) {
	if added.call == nil {
		panic(lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrBadArgument, Op: op, Detail: "the function is nil"}))
	}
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
	heap.SetDetourOfAll(heap.Observed, len(after) > 0)
	heap.Settle() // an object that is being made either sees the detour, or is found below
	for o := range instances {
		if len(after) > 0 {
			o.retag(heap.Slow, 0)
		} else if !o.isTracked() && o.word().extra() >= 0 {
			o.retag(0, heap.Slow)
		}
	}
}

// Track tags the object and then checks that it is still Live. A teardown claims the
// object and then reads its tags, so one of the two sees the other.
func (internals) Track(id heap.Handle) error {
	observersMu.Lock()
	defer observersMu.Unlock()
	info := Inspect(lifecycle.ID(id))
	switch {
	case info.Immortal:
		return info.Type.fault("Track", lifecycle.ErrBadArgument, "the object is immortal, so its references are not counted")
	case info.State == lifecycle.Live && info.Tracked:
		return nil
	case info.State == lifecycle.Live:
		record := track.Attach(info.ID)
		find(id).retag(heap.Slow|heap.Tracked, 0)
		if Inspect(info.ID).State == lifecycle.Live {
			return nil
		}
		record.Detach()
	}
	f := fault("Track", id, lifecycle.ErrNotLive)
	f.Detail = "tracking can start only while an object is Live"
	return f
}

func (internals) Untrack(id heap.Handle) {
	observersMu.Lock()
	defer observersMu.Unlock()
	record := track.Find(lifecycle.ID(id))
	if record == nil {
		return
	}
	if o := find(id); !o.isClosed() && observers.Load() == nil && o.word().extra() >= 0 {
		o.retag(0, heap.Slow|heap.Tracked)
	} else {
		o.retag(0, heap.Tracked)
	}
	record.Detach()
}
