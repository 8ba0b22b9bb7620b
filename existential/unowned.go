package existential

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Unowned is a [Class] whose object is expected to outlive it, as a
// [refs.Unowned]'s is. [Class.Unowned] makes one. The zero Unowned refers to nothing.
type Unowned[P any] struct {
	_     [0]func(*P)    // forbids conversion to an Unowned of another protocol
	ref   object.Unowned `arc:"."`
	table classTable
}

// Load returns a strong reference. It faults unless the object is Live.
func (u Unowned[P]) Load() Class[P] { return Class[P]{ref: u.ref.Load(), table: u.table} }

// TryLoad is [Unowned.Load], except that it returns the fault.
func (u Unowned[P]) TryLoad() (Class[P], error) {
	s, err := u.ref.TryLoad()
	if err != nil {
		return Class[P]{}, err
	}
	return Class[P]{ref: s, table: u.table}, nil
}

// With calls f with the object, and keeps it Live until f returns. It faults unless
// the object is Live.
func (u Unowned[P]) With(f func(P)) {
	checkFunc("Unowned.With", f == nil)
	c := u.Load()
	defer c.Release()
	f(c.Get())
}

// Retain returns another unowned reference, even to a zombie.
func (u Unowned[P]) Retain() Unowned[P] { return Unowned[P]{ref: u.ref.Retain(), table: u.table} }

// Release gives up the reference and empties the variable.
func (u *Unowned[P]) Release() { u.Set(Unowned[P]{}) }

// Take moves the reference out of the variable, which it leaves zero.
func (u *Unowned[P]) Take() Unowned[P] {
	taken := *u
	*u = Unowned[P]{}
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (u *Unowned[P]) Set(other Unowned[P]) {
	old := u.ref
	*u = other
	old.Release()
}

// IsZero reports whether u refers to nothing.
func (u Unowned[P]) IsZero() bool { return u.ref.IsZero() }

// ID returns the identity of the object, in whatever state, or 0 for the zero Unowned.
func (u Unowned[P]) ID() lifecycle.ID { return u.ref.ID() }

// String gives the object's type, ID, state and counts. It never faults.
func (u Unowned[P]) String() string { return u.ref.String() }
