package object

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An UnownedUnsafe refers to an object of any type and touches no count, so it is
// copied and dropped freely. Where Swift's unowned(unsafe) would dangle, it faults.
// The zero UnownedUnsafe refers to nothing.
type UnownedUnsafe struct {
	_  mark.Uncounted
	id heap.Handle
}

// reach returns the object if it is Live or Deiniting.
func (u UnownedUnsafe) reach(op string) instance {
	step.On(op, u.id)
	o := find(u.id)
	if o.isClosed() {
		panic(fault(op, u.id, lifecycle.ErrNotLive))
	}
	return o
}

// Payload returns the address of the object's value. It faults once the object is Deinited.
func (u UnownedUnsafe) Payload() unsafe.Pointer { return u.reach("UnownedUnsafe.Get").header.Payload() }

// Load returns a strong reference. Unlike an unowned load, it also works during
// Deinit, which must then release the result. It faults once the object is Deinited.
func (u UnownedUnsafe) Load() Strong {
	const op = "UnownedUnsafe.Load"
	step.On(op, u.id)
	o := find(u.id)
	if err := o.acquireEvenInDeinit(); err != nil {
		o.loadFailed(lifecycle.UnownedUnsafe)
		panic(fault(op, u.id, err))
	}
	return Strong{strong: o.loaded(lifecycle.UnownedUnsafe)}
}

// acquireEvenInDeinit is acquire for a reference that holds no count, which Deinit and the
// Deinit methods of the object's fields may use. An object that has neither runs no code
// while it is Deiniting, so a caller that finds it so has lost a race with its last release.
func (o instance) acquireEvenInDeinit() error {
	err := o.acquire(1)
	if err == lifecycle.ErrNotLive && !o.isClosed() && !typeOf(o.id).isInert && Inspect(lifecycle.ID(o.id)).isInDeinit() {
		return o.retain()
	}
	return err
}

// isInDeinit reports whether the object is Deiniting and that has been claimed.
func (i Info) isInDeinit() bool {
	return i.State == lifecycle.Deiniting && (i.HasSideTable || i.Word.IsDeiniting())
}

// Weak returns a weak reference, which is zero during Deinit. It faults once the
// object is Deinited.
func (u UnownedUnsafe) Weak() Weak {
	const op = "UnownedUnsafe.Weak"
	return u.reach(op).newWeak(op)
}

// Unowned returns an unowned reference. It faults once the object is Deinited.
func (u UnownedUnsafe) Unowned() Unowned {
	const op = "UnownedUnsafe.Unowned"
	return u.reach(op).newUnowned(op, u.id)
}

// ID returns the identity of the object, in whatever state, or 0 if u is zero.
func (u UnownedUnsafe) ID() lifecycle.ID { return lifecycle.ID(u.id) }

// IsZero reports whether u refers to nothing.
func (u UnownedUnsafe) IsZero() bool { return u.id == 0 }

// String describes the object. It never faults.
func (u UnownedUnsafe) String() string { return describe("UnownedUnsafe", u.id) }
