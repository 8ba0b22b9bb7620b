package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Container2 is a [Container] for two protocols, in six words. It is Swift's
// any P & Q. For more, declare an interface that embeds them.
type Container2[P, Q any] struct {
	_      [0]func(*P, *Q) // forbids conversion to a Container2 of other protocols
	value  Any             `arc:"."`
	tables [2]table
}

// New2 is [New] for two protocols.
func New2[P, Q, T any](value *T) Container2[P, Q] {
	m := admit("New2", value)
	if m == nil {
		return Container2[P, Q]{}
	}
	tables := [2]table{mustConform[P]("New2", m), mustConform[Q]("New2", m)}
	return Container2[P, Q]{value: moveIn(m, value), tables: tables}
}

// With is as [Container.With]. f gets the one value as each protocol.
func (c *Container2[P, Q]) With(f func(P, Q)) {
	checkFunc("With", f == nil)
	c.value.read(func(value unsafe.Pointer) { f(project[P](c.tables[0], value), project[Q](c.tables[1], value)) })
}

// Mutate is as [Container.Mutate]. f gets the one value as each protocol.
func (c *Container2[P, Q]) Mutate(f func(P, Q)) {
	checkFunc("Mutate", f == nil)
	c.value.modify(func(value unsafe.Pointer) { f(project[P](c.tables[0], value), project[Q](c.tables[1], value)) })
}

// Get is as [Container.Get], with a projection of the one value for each protocol.
func (c *Container2[P, Q]) Get() (P, Q) {
	value := c.value.address(readable)
	return project[P](c.tables[0], value), project[Q](c.tables[1], value)
}

// Mutable is as [Container.Mutable], with a projection of the one value for each protocol.
func (c *Container2[P, Q]) Mutable() (P, Q) {
	value := c.value.address(writable)
	return project[P](c.tables[0], value), project[Q](c.tables[1], value)
}

// Copy is as [Container.Copy].
func (c Container2[P, Q]) Copy() Container2[P, Q] {
	return Container2[P, Q]{value: c.value.Copy(), tables: c.tables}
}

// Release gives up the value and leaves the variable empty.
func (c *Container2[P, Q]) Release() { c.Set(Container2[P, Q]{}) }

// Take moves the value out of the variable, which it leaves empty.
func (c *Container2[P, Q]) Take() Container2[P, Q] {
	c.value.check("Take")
	taken := *c
	*c = Container2[P, Q]{}
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (c *Container2[P, Q]) Set(other Container2[P, Q]) {
	if c.value.typ.has(referencesBit) {
		c.value.replace(other.value, func() { c.tables = other.tables })
	} else {
		*c = other
	}
}

// IsZero reports whether c is empty.
func (c Container2[P, Q]) IsZero() bool { return c.value.IsZero() }

// IsInline is as [Container.IsInline].
func (c Container2[P, Q]) IsInline() bool { return c.value.IsInline() }

// Type is as [Container.Type].
func (c Container2[P, Q]) Type() *object.Type { return c.value.Type() }

// ID is as [Container.ID].
func (c Container2[P, Q]) ID() lifecycle.ID { return c.value.ID() }

// String gives the value's type and where it lies. It never faults.
func (c Container2[P, Q]) String() string { return c.value.summary("Container2") }

func (c Container2[P, Q]) opened() Any { return c.value }

func (*Container2[P, Q]) tablesFor(m *metadata) ([2]table, bool) {
	p, isP := tableFor[P]("Cast", m)
	q, isQ := tableFor[Q]("Cast", m)
	return [2]table{p, q}, isP && isQ
}
