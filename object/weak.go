package object

import (
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/sidetable"
)

// A Weak refers to an object of any type without keeping it Live. It holds only
// the side table. The zero Weak refers to nothing.
type Weak struct {
	_    mark.Weak
	weak heap.Handle
}

// weakTo makes a weak reference from a strong one.
func weakTo(op string, h heap.Handle) Weak {
	if h == 0 {
		return Weak{}
	}
	if o := expect(h, 0); o.isAsExpected() {
		o.noteSharedUse()
		// Nothing can see the table before its first weak reference, so it starts with that.
		if w := o.word(); w.isLive() && o.tryMigrate(w, sidetable.Counts{Strong: w.extra() + 1, Unowned: w.Unowned(), Weak: 2, State: lifecycle.Live}) != nil {
			return Weak{weak: h}
		}
	}
	step.On(op, h)
	o := find(h)
	if o.isClosed() {
		o = mustOpen(op, h)
	}
	return o.newWeak(op)
}

func (o instance) newWeak(op string) Weak {
	switch err := o.retainWeak(1); err {
	case nil:
		return Weak{weak: o.issue(lifecycle.Weak)}
	case lifecycle.ErrNotLive:
		return Weak{}
	default:
		panic(fault(op, o.id, err))
	}
}

// Load returns a strong reference if the object is Live.
func (w Weak) Load() (Strong, bool) {
	// This is acquire, with no call unless a collection has begun meanwhile.
	o := expect(w.weak, heap.Slow)
	if step.Load(&o.header.ID) != uint64(o.id)|heap.Slow {
		return w.loadAny()
	}
	word, watches := o.word(), seam.Watches.Load()
	if !word.HasSideTable() || observers.Load() != nil || seam.Watch.Load() != nil {
		return w.loadAny()
	}
	side := tableAt(word)
	if !side.isOf(o.id) || side.TryRetain(1) != nil {
		return w.loadAny()
	}
	// Reading the state again, as keeps does, would wait for the add that has just written it.
	if seam.Watches.Load() == watches {
		return Strong{strong: w.weak}, true
	}
	if o.keeps() {
		return Strong{strong: w.weak}, true
	}
	return w.loadAny()
}

func (w Weak) loadAny() (Strong, bool) {
	step.On("Weak.Load", w.weak)
	o := open(w.weak)
	err := o.acquire(1)
	if err == nil {
		return Strong{strong: o.loaded(lifecycle.Weak)}, true
	}
	if err != lifecycle.ErrNotLive {
		panic(fault("Weak.Load", w.weak, err))
	}
	o.loadFailed(lifecycle.Weak)
	w.check("Weak.Load", o)
	return Strong{}, false
}

// check faults if w cannot be a counted reference, because the side table is gone.
func (w Weak) check(op string, o instance) {
	if w.weak != 0 && o.findTable().isFree() {
		panic(fault(op, w.weak, lifecycle.ErrStale))
	}
}

// Retain returns another weak reference. As in Swift, it is zero if the object is past Live.
func (w Weak) Retain() Weak {
	step.On("Weak.Retain", w.weak)
	o := open(w.weak)
	w.check("Weak.Retain", o)
	return o.newWeak("Weak.Retain")
}

// Release gives up the reference and empties the variable.
func (w *Weak) Release() {
	if o := expect(w.weak, heap.Gone); o.isAsExpected() { // dropWeak, for a small Freed object
		if word := o.word(); word.HasSideTable() {
			if side := o.table(word); !side.isFree() {
				if last, err := side.ReleaseWeak(1); err == nil {
					if w.weak = 0; last {
						o.freeSideTable(side)
					}
					return
				}
			}
		}
	}
	if f := releaseWeak("Weak.Release", w.Take().weak); f != nil {
		panic(f)
	}
}

func releaseWeak(op string, h heap.Handle) *lifecycle.Fault {
	if h == 0 {
		return nil
	}
	step.On("Weak.Release", h)
	o, at := spend(h)
	if err := o.dropWeak(1, at); err != nil {
		return fault(op, h, err)
	}
	return nil
}

// dropWeak releases n weak references, and the side table after the last.
func (o instance) dropWeak(n int, at *track.Stack) error {
	side := o.findTable()
	if side.isFree() {
		return lifecycle.ErrStale
	}
	last, err := side.ReleaseWeak(n)
	if err != nil {
		return err
	}
	o.note(lifecycle.Released, lifecycle.Weak, at)
	if last {
		o.freeSideTable(side)
	}
	return nil
}

// Take moves the reference out of the variable, which it leaves zero.
func (w *Weak) Take() Weak {
	taken := *w
	w.weak = 0
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (w *Weak) Set(other Weak) {
	old := *w
	*w = other
	old.Release()
}

// ID returns the identity of the object, in whatever state, or 0 for the zero Weak.
func (w Weak) ID() lifecycle.ID { return idOf(w.weak) }

// IsZero reports whether w refers to nothing. It stays false after the object has gone.
func (w Weak) IsZero() bool { return w.weak == 0 }

// String describes the object. It never faults.
func (w Weak) String() string { return describe("Weak", w.weak) }
