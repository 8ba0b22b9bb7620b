package refs

import (
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A RetainReleaser keeps a reference count of its own.
type RetainReleaser interface {
	Retain()
	Release()
}

// AdoptCounted is [Adopt] for a value that keeps its own count. It takes over one of the
// caller's counts, and the object's last release calls Release once. To keep your count,
// call the value's Retain first.
func AdoptCounted[C RetainReleaser](counted C) Strong[Resource[C]] {
	if RetainReleaser(counted) == nil {
		panic(badArgument("AdoptCounted", "the value is nil"))
	}
	return Adopt(counted, func(c C) error { c.Release(); return nil })
}

// A Counted presents an object as a [RetainReleaser], to code that counts by calling
// methods on one shared pointer. Embed a *Counted in a struct to satisfy such code's
// interfaces. Goroutines may share it.
//
// It has a count of its own, and holds one strong reference until that reaches zero. So
// reports of leaks name the line that made that reference, and not the callers of Retain.
// An object does not own a *Counted field. Only [NewCounted] makes one.
type Counted[T any] struct {
	_     mark.MoveOnly
	count step.Int64
	id    lifecycle.ID
	ref   Strong[T] `arc:"-"` // never written again, so that misuse faults and does not race
}

// NewCounted consumes s, and returns an adapter whose count is 1. It faults if s is zero.
func NewCounted[T any](s Strong[T]) *Counted[T] {
	mustRefer("NewCounted", s)
	c := &Counted[T]{id: s.ID(), ref: s}
	c.count.Add(1)
	return c
}

// Retain adds one to the count. It faults if that has reached zero.
func (c *Counted[T]) Retain() { c.add("Counted.Retain", 1, lifecycle.ErrStale) }

// Release takes one from the count, and at zero releases the object. It faults if the
// count is zero already, and so never takes another owner's reference.
func (c *Counted[T]) Release() {
	if c.add("Counted.Release", -1, lifecycle.ErrOverRelease) == 0 {
		last := c.ref
		last.Release()
	}
}

func (c *Counted[T]) add(op string, delta int64, ifZero lifecycle.FaultKind) (count int64) {
	step.Before(op)
	for {
		if count = c.mustCount(op, ifZero); c.count.CompareAndSwap(count, count+delta) {
			return count + delta
		}
	}
}

func (c *Counted[T]) mustCount(op string, ifZero lifecycle.FaultKind) int64 {
	if c == nil || c.id == 0 {
		panic(typeFault[T](op, lifecycle.ErrZeroHandle, "the adapter was not made by NewCounted"))
	}
	count := c.count.Load()
	if count == 0 {
		info := object.Inspect(c.id)
		fault := lifecycle.NewFault(lifecycle.Fault{Kind: ifZero, Op: op, Type: info.Type.String(), ID: c.id, State: info.State,
			Detail: "the adapter's count has reached zero; call Retain once for each Release but the first"})
		step.Fault(fault)
		panic(fault)
	}
	return count
}

// Get returns the object's value, which is borrowed until the caller's Release. It
// faults if the count has reached zero.
func (c *Counted[T]) Get() *T {
	c.mustCount("Counted.Get", lifecycle.ErrStale)
	return c.ref.Get()
}

// Strong returns a new strong reference, which does not depend on the count. It faults
// if that has reached zero.
func (c *Counted[T]) Strong() Strong[T] {
	c.mustCount("Counted.Strong", lifecycle.ErrStale)
	return c.ref.Retain()
}

// ID returns the object's identity, whatever the count.
func (c *Counted[T]) ID() lifecycle.ID { return c.id }
