package existential

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A Weak is a [Class] that does not keep its object Live, as a [refs.Weak] does not.
// It is Swift's weak var delegate: (any P)?. The zero Weak refers to nothing.
type Weak[P any] struct {
	_     [0]func(*P) // forbids conversion to a Weak of another protocol
	ref   object.Weak `arc:"."`
	table classTable
}

// NewWeak returns a weak reference to the object of s as a P. Unlike [NewClass] it
// borrows s, and it faults for the same reason.
func NewWeak[P, T any](s refs.Strong[T]) Weak[P] {
	m := admit("NewWeak", &s)
	if m == nil {
		return Weak[P]{}
	}
	t := mustConform[P]("NewWeak", m)
	strong := s.Untyped()
	defer strong.Release()
	return Weak[P]{ref: strong.Weak(), table: t.forClass()}
}

// Load returns a strong reference if the object is Live.
func (w Weak[P]) Load() (Class[P], bool) {
	if s, ok := w.ref.Load(); ok {
		return Class[P]{ref: s, table: w.table}, true
	}
	return Class[P]{}, false
}

// With calls f with the object if it is Live, keeps it so until f returns, and
// reports whether it did. It is Swift's delegate?.method().
func (w Weak[P]) With(f func(P)) bool {
	checkFunc("Weak.With", f == nil)
	c, ok := w.Load()
	if ok {
		defer c.Release()
		f(c.Get())
	}
	return ok
}

// Retain returns another weak reference. As in Swift, it is zero if the object is past Live.
func (w Weak[P]) Retain() Weak[P] { return Weak[P]{ref: w.ref.Retain(), table: w.table} }

// Release gives up the reference and empties the variable.
func (w *Weak[P]) Release() { w.Set(Weak[P]{}) }

// Take moves the reference out of the variable, which it leaves zero.
func (w *Weak[P]) Take() Weak[P] {
	taken := *w
	*w = Weak[P]{}
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (w *Weak[P]) Set(other Weak[P]) {
	old := w.ref
	*w = other
	old.Release()
}

// IsZero reports whether w refers to nothing. It stays false after the object has
// gone: [Weak.Load] is the test for that.
func (w Weak[P]) IsZero() bool { return w.ref.IsZero() }

// ID returns the identity of the object, in whatever state, or 0 for the zero Weak.
func (w Weak[P]) ID() lifecycle.ID { return w.ref.ID() }

// String gives the object's type, ID, state and counts. It never faults.
func (w Weak[P]) String() string { return w.ref.String() }
