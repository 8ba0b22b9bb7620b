package object

import (
	"runtime"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Atomic is a strong reference to an object of any type, in a slot that
// goroutines share. The zero Atomic is empty. It must not be copied.
type Atomic struct {
	_    mark.Atomic
	slot step.Uint64 // a handle, plus loading
}

// loading is set for the few instructions in which a load counts its reference.
// Nothing replaces the handle meanwhile, so the object cannot die in between.
const loading = 1

// settled waits until no load is in progress and returns the handle.
func (a *Atomic) settled() heap.Handle {
	for spins := 0; ; spins++ {
		if word := a.slot.Load(); word&loading == 0 {
			return heap.Handle(word)
		} else if step.Fine {
			step.AwaitChange(&a.slot, word)
		}
		if spins > 32 {
			runtime.Gosched()
		}
	}
}

func (a *Atomic) peek() heap.Handle { return heap.Handle(a.slot.Load() &^ loading) }

// Load returns a new strong reference to what the slot holds, or false if it is empty.
func (a *Atomic) Load() (Strong, bool) {
	step.On("Atomic.Load", heap.Handle(0))
	for {
		h := a.settled()
		if h == 0 {
			return Strong{}, false
		}
		if !a.slot.CompareAndSwap(uint64(h), uint64(h)|loading) {
			continue
		}
		o := open(h)
		counted, err := o.retainQuietly()
		a.slot.Store(uint64(h))
		if err != nil {
			panic(strongFault("Atomic.Load", h, err))
		}
		if counted.Strong() >= maxInlineStrong {
			o.migrate()
		}
		o.touch()
		return Strong{strong: o.loaded(lifecycle.Strong)}, true
	}
}

// retainQuietly is retain without the move to a side table, which runs observers.
// It returns the inline word that it added to, if any.
func (o instance) retainQuietly() (Word, error) {
	o.noteSharedUse()
	for !o.isClosed() {
		if w := o.word(); w.extra() < 0 {
			return 0, o.retain()
		} else if o.swap(w, w+strongOne) {
			return w, nil
		}
	}
	return 0, lifecycle.ErrStale
}

// Swap consumes s and stores it, and returns the reference that the slot held.
func (a *Atomic) Swap(s Strong) Strong {
	step.On("Atomic.Swap", s.strong)
	for {
		if old := a.settled(); a.replace(old, s.strong) {
			return Strong{strong: old}
		}
	}
}

func (a *Atomic) replace(old, updated heap.Handle) bool {
	if !a.slot.CompareAndSwap(uint64(old), uint64(updated)) {
		return false
	}
	if seam.Watch.Load() != nil && old != 0 {
		open(old).touch() // an edge that the collector has seen is now an outside reference
	}
	return true
}

// Store consumes s and stores it, then releases what the slot held.
func (a *Atomic) Store(s Strong) {
	step.On("Atomic.Store", s.strong)
	if a.slot.Load() == 0 && a.slot.CompareAndSwap(0, uint64(s.strong)) {
		return // nothing to release, or to tell the cycle collector
	}
	old := a.Swap(s)
	old.Release()
}

// CompareAndSwap stores updated if the slot refers to the same object as old, or both
// are zero, and then releases what the slot held. It borrows old, and consumes updated
// whether or not it succeeds.
func (a *Atomic) CompareAndSwap(old, updated Strong) (swapped bool) {
	step.On("Atomic.CompareAndSwap", updated.strong)
	id := old.ID()
	for {
		h := a.settled()
		if idOf(h) != id {
			if a.peek() != h {
				continue // h may have been a ticket that is spent and forgotten
			}
			updated.Release()
			return false
		}
		if a.replace(h, updated.strong) {
			replaced := Strong{strong: h}
			replaced.Release()
			return true
		}
	}
}

// Release empties the slot and releases what it held.
func (a *Atomic) Release() { a.Store(Strong{}) }

// ID returns the identity of the object in the slot, or 0 if it is empty.
func (a *Atomic) ID() lifecycle.ID {
	step.On("Atomic.ID", heap.Handle(0))
	return idOf(a.peek())
}

// IsZero reports whether the slot is empty.
func (a *Atomic) IsZero() bool {
	step.Read("Atomic.IsZero", step.ReachRead)
	return a.peek() == 0
}

// String describes the object in the slot. It never faults.
func (a *Atomic) String() string { return describe("Atomic", a.peek()) }
