package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A Class is a strong reference to an object that conforms to the protocol P, in two
// words. It is Swift's any P for a class-bound P. The zero Class refers to nothing.
type Class[P any] struct {
	_     [0]func(*P)   // forbids conversion to a Class of another protocol
	ref   object.Strong `arc:"."`
	table classTable
}

// A classTable is a table that counts as a Go pointer, so that a value with a Class
// in it is boxed. Inline, a stale projection could overwrite the table, and the next
// call would jump anywhere.
type classTable unsafe.Pointer

// SAFETY: a table is an address that stays valid for good.
func (t table) forClass() classTable { return *(*classTable)(unsafe.Pointer(&t)) }

// NewClass consumes s and returns it as a reference to a P. Calls go to the methods
// of the type that the object was made with, so a subclass overrides its base. It
// faults if that type does not conform to P. The zero Strong gives the zero Class.
func NewClass[P, T any](s refs.Strong[T]) Class[P] {
	defer s.Release() // if it is refused
	m := admit("NewClass", &s)
	if m == nil {
		return Class[P]{}
	}
	t := mustConform[P]("NewClass", m)
	return Class[P]{ref: moveIn(m, &s).buffer.ref, table: t.forClass()}
}

// With calls f with the object, and keeps it Live until f returns, even if f releases
// or assigns the variable that c came from. f may write to the object. With faults if
// c is zero or stale.
func (c Class[P]) With(f func(P)) {
	checkFunc("Class.With", f == nil)
	held := c.Retain()
	defer held.Release()
	f(held.Get())
}

// Get returns the object as a P, which is borrowed until c is released. It serves
// for writing too. It faults if c is zero or stale.
func (c Class[P]) Get() P {
	return *(*P)(unsafe.Pointer(&projection{table(c.table), c.ref.Payload()})) // SAFETY: as project, spelled out so that it inlines
}

// Retain returns another strong reference to the object.
func (c Class[P]) Retain() Class[P] { return Class[P]{ref: c.ref.Retain(), table: c.table} }

// Release gives up the reference and empties the variable.
func (c *Class[P]) Release() { c.Set(Class[P]{}) }

// Take moves the reference out of the variable, which it leaves zero.
func (c *Class[P]) Take() Class[P] {
	taken := *c
	*c = Class[P]{}
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (c *Class[P]) Set(other Class[P]) {
	old := c.ref
	*c = other
	old.Release()
}

// Weak returns a weak reference, which is the usual way to hold a delegate.
func (c Class[P]) Weak() Weak[P] { return Weak[P]{ref: c.ref.Weak(), table: c.table} }

// Unowned returns an unowned reference.
func (c Class[P]) Unowned() Unowned[P] { return Unowned[P]{ref: c.ref.Unowned(), table: c.table} }

// IsZero reports whether c refers to nothing.
func (c Class[P]) IsZero() bool { return c.ref.IsZero() }

// Type returns the type that the object was made with, or nil for the zero Class.
func (c Class[P]) Type() *object.Type { return c.ref.Type() }

// ID returns the object's identity, or 0 for the zero Class.
func (c Class[P]) ID() lifecycle.ID { return c.ref.ID() }

// String gives the object's type, ID, state and counts. It never faults.
func (c Class[P]) String() string { return c.ref.String() }

func (c Class[P]) opened() Any { return referTo(classMetadata(c.ref), c.ref) }

func (*Class[P]) tablesFor(m *metadata) ([2]table, bool) {
	t, ok := tableFor[P]("Cast", m)
	return [2]table{t}, ok
}
