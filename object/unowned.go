package object

import (
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Unowned refers to an object of any type that is expected to outlive it. It
// holds the storage, but does not keep the object Live. The zero Unowned refers to nothing.
type Unowned struct {
	_       mark.Unowned
	unowned heap.Handle
}

// unownedTo makes an unowned reference from a strong one.
func unownedTo(op string, h heap.Handle) Unowned {
	if h == 0 {
		return Unowned{}
	}
	step.On(op, h)
	return mustOpen(op, h).newUnowned(op, h)
}

func (o instance) newUnowned(op string, from heap.Handle) Unowned {
	if err := o.retainUnowned(1); err != nil {
		panic(fault(op, from, err))
	}
	return Unowned{unowned: o.issue(lifecycle.Unowned)}
}

// Load returns a strong reference. It faults unless the object is Live.
func (u Unowned) Load() Strong {
	s, f := u.load("Unowned.Load")
	if f != nil {
		panic(f)
	}
	return s
}

// TryLoad is [Unowned.Load], except that it returns the fault.
func (u Unowned) TryLoad() (Strong, error) {
	s, f := u.load("Unowned.TryLoad")
	if f != nil {
		return s, f
	}
	return s, nil
}

func (u Unowned) load(op string) (Strong, *lifecycle.Fault) {
	if o := expect(u.unowned, 0); o.isAsExpected() && o.acquire(1) == nil {
		return Strong{strong: u.unowned}, nil
	}
	step.On(op, u.unowned)
	o := open(u.unowned)
	err := o.acquire(1)
	if err == nil {
		return Strong{strong: o.loaded(lifecycle.Unowned)}, nil
	}
	o.loadFailed(lifecycle.Unowned)
	if o.isGone() {
		err = lifecycle.ErrStale // a counted reference would have kept the storage
	}
	return Strong{}, fault(op, u.unowned, err)
}

// Retain returns another unowned reference, even to a zombie.
func (u Unowned) Retain() Unowned {
	if u.unowned == 0 {
		return u
	}
	step.On("Unowned.Retain", u.unowned)
	return open(u.unowned).newUnowned("Unowned.Retain", u.unowned)
}

// Release gives up the reference and empties the variable. The last release of a
// zombie frees its storage.
func (u *Unowned) Release() {
	if f := releaseUnowned("Unowned.Release", u.Take().unowned); f != nil {
		panic(f)
	}
}

func releaseUnowned(op string, h heap.Handle) *lifecycle.Fault {
	if h == 0 {
		return nil
	}
	step.On("Unowned.Release", h)
	o, at := spend(h)
	if err := o.dropUnowned(1, at); err != nil {
		return fault(op, h, err)
	}
	return nil
}

// dropUnowned releases n unowned references, and the storage after the last.
func (o instance) dropUnowned(n int, at *track.Stack) error {
	last, err := o.releaseUnowned(n)
	if err != nil {
		return err
	}
	if last && o.refreshed().isGone() {
		return lifecycle.ErrStale // finish saw no unowned reference, and has freed it
	}
	o.note(lifecycle.Released, lifecycle.Unowned, at)
	if last {
		o.freeStorage(typeOf(o.id), o.findTable())
	}
	return nil
}

// Take moves the reference out of the variable, which it leaves zero.
func (u *Unowned) Take() Unowned {
	taken := *u
	u.unowned = 0
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (u *Unowned) Set(other Unowned) {
	old := *u
	*u = other
	old.Release()
}

// ID returns the identity of the object, in whatever state, or 0 for the zero Unowned.
func (u Unowned) ID() lifecycle.ID { return idOf(u.unowned) }

// IsZero reports whether u refers to nothing.
func (u Unowned) IsZero() bool { return u.unowned == 0 }

// String describes the object. It never faults.
func (u Unowned) String() string { return describe("Unowned", u.unowned) }
