package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/typemap"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Container holds a value that conforms to the protocol P, a Go interface, in five
// words. It is Swift's any P. The zero Container is empty.
type Container[P any] struct {
	_     [0]func(*P) // forbids conversion to a Container of another protocol
	value Any         `arc:"."`
	table table
}

// A conformance is what New has found out about a protocol and a value's type.
type conformance struct {
	meta  *metadata
	table table
}

var conformances typemap.Map[conformance] // keyed by func(P, *T)

// New moves *value into a container, with the handles in it, and leaves the
// variable zero. Only P need be written: New[Shape](&circle).
//
// Given a [refs.Strong] or a [Class], the container refers to that object. Given
// another container, it takes over the value inside. An empty one of either gives an
// empty container.
//
// New faults, and leaves *value alone, if the type does not conform to P or cannot be
// copied (see [refs.Copy]).
func New[P, T any](value *T) Container[P] {
	key := typemap.KeyOf[func(P, *T)]()
	if known := conformances.Load(key); known != nil && value != nil {
		return Container[P]{value: moveValue(known.meta, value), table: known.table}
	}
	m := admit("New", value)
	if m == nil {
		return Container[P]{}
	}
	t := mustConform[P]("New", m)
	if goTypeOf[T]().role == valueRole {
		conformances.LoadOrStore(key, &conformance{m, t})
	}
	return Container[P]{value: moveIn(m, value), table: t}
}

// With calls f with the value, for calls that do not change it. The dynamic type of
// f's argument is a pointer to the value's, and f borrows it.
//
// As in Swift, f works on a copy that lasts until it returns. So f may assign to c or
// release it, and goroutines may call With together. With faults if c is empty, and
// with [lifecycle.ErrSharedWrite] if f has changed an inline value.
func (c *Container[P]) With(f func(P)) {
	checkFunc("With", f == nil)
	c.value.read(func(value unsafe.Pointer) { f(project[P](c.table, value)) })
}

// Mutate calls f with the value, for calls that change it. If that is in a shared box,
// it first gives c a copy in a box of its own. It faults if c is empty.
//
// As in Swift, the access is exclusive. Until f returns, whatever else reads, copies,
// moves, assigns or releases c faults with [lifecycle.ErrOverlappingAccess].
func (c *Container[P]) Mutate(f func(P)) {
	checkFunc("Mutate", f == nil)
	c.value.modify(func(value unsafe.Pointer) { f(project[P](c.table, value)) })
}

// Get is [Container.With] without the scope, and faster. It returns a projection of the
// value, which is borrowed until c is next copied, mutated, moved, assigned or released.
// So use it only for a method that cannot reach c.
func (c *Container[P]) Get() P { return project[P](c.table, c.value.address(readable)) }

// Mutable is [Container.Get] for calls that change the value. If that is in a shared
// box, it first gives c a copy in a box of its own.
func (c *Container[P]) Mutable() P { return project[P](c.table, c.value.address(writable)) }

// Copy returns an independent container. It retains the handles in an inline value,
// and for a boxed one only the box.
func (c Container[P]) Copy() (copied Container[P]) {
	copied.value, copied.table = c.value.Copy(), c.table
	return copied
}

// Release gives up the value and leaves the variable empty.
func (c *Container[P]) Release() { c.Set(Container[P]{}) }

// Take moves the value out of the variable, which it leaves empty.
func (c *Container[P]) Take() Container[P] {
	c.value.check("Take")
	taken := *c
	*c = Container[P]{}
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (c *Container[P]) Set(other Container[P]) {
	if c.value.typ.has(referencesBit) {
		c.value.replace(other.value, func() { c.table = other.table })
	} else {
		c.value, c.table = other.value, other.table
	}
}

// IsZero reports whether c is empty.
func (c Container[P]) IsZero() bool { return c.value.IsZero() }

// IsInline reports whether c holds something and needs no box for it: the buffer has
// the value itself, or the reference to a class instance.
func (c Container[P]) IsInline() bool { return c.value.IsInline() }

// Type returns the type of the value or of the class instance, or nil if c is empty.
func (c Container[P]) Type() *object.Type { return c.value.Type() }

// ID returns the identity of the box or of the class instance, or 0 if there is neither.
func (c Container[P]) ID() lifecycle.ID { return c.value.ID() }

// String gives the value's type and where it lies. It never faults.
func (c Container[P]) String() string { return c.value.summary("Container") }

func (c Container[P]) opened() Any { return c.value }

func (*Container[P]) tablesFor(m *metadata) ([2]table, bool) {
	t, ok := tableFor[P]("Cast", m)
	return [2]table{t}, ok
}
