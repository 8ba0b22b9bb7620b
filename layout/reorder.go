package layout

import "fmt"

// Reordered returns the layout of the same struct, tuple or object with its
// fields in an order that gives the least size, and so the least stride. It
// keeps the declared order unless another is smaller, and its Type is a copy
// declared in the new order. Inherited fields and the fields of nested types
// stay as they are. Other layouts come back unchanged.
//
// The answer is a true minimum. Sorting by alignment is not, because a field can
// start in the tail padding of the one before. The search always finishes for up
// to 16 fields, and in practice for hundreds. Where it would take long, it
// fails with [ErrLimit] and does not guess.
func (l Layout) Reordered() (Layout, error) {
	if l.shape == nil || l.shape.record == nil {
		return l, nil
	}
	r := l.shape.record
	s := newSearch(r, l.shape.size, l.shape.alignment)
	if !s.visit(r.base.size) {
		return Layout{}, &Error{spell(l.Type), ErrLimit,
			fmt.Sprintf("no order of its %d fields was proved best within %d partial orders", len(r.slots), maxPartialOrders)}
	}
	if s.best == nil {
		return l, nil
	}
	packed := place(r.base, s.slots())
	packed.record.emptyAtZero, packed.traits = r.emptyAtZero, l.shape.traits
	return report(redeclare(l.Type, packed.record.slots), packed, l.object), nil
}

// redeclare returns a copy of t that has its fields in the order of slots.
func redeclare(t Type, slots []slot) Type {
	members, types := make([]member, len(slots)), make([]Type, len(slots))
	for i, s := range slots {
		members[i], types[i] = s.member, s.typ
	}
	switch t := t.(type) {
	case *Struct:
		twin := *t
		twin.fields = members
		return &twin
	case *Class:
		twin := *t
		twin.fields = members
		return &twin
	}
	return Tuple(types...)
}
