package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// giveUp ends the ownership of r: to is released, moved or promised.
func (m *machine) giveUp(r *ref, to status, at event) {
	members := r.members
	r.members = nil
	for _, member := range members {
		m.giveUp(member, to, at)
	}
	if r.tapped.pos.IsValid() && to == released {
		m.reportTapped(r, at)
	}
	switch r.status {
	case untracked, zero:
		return
	case released, moved, promised:
		if r.Kind == model.Handle {
			m.reportTwice(r, at)
		}
		return
	case lent:
		if !m.giveUpLent(r, to, at) {
			r.status = untracked
			return
		}
	}
	m.settle(r)
	m.passes(at.pos)
	r.status, r.end, r.moved = to, at, r.read
}

// giveUpLent reports whether giving up an uncounted copy gives up the original.
func (m *machine) giveUpLent(r *ref, to status, at event) bool {
	if r.from != nil && r.from.captured { // the enclosing function answers for it
		r.from.record(model.Consumes)
		if original, ok := r.from.atom.(*ref); ok {
			original.status, original.end = promised, at
		}
		return true
	}
	if r.Kind != model.Handle {
		m.forget(r)
		return false
	}
	if i := slices.IndexFunc(r.lenders, isLocalCollection); i >= 0 {
		collection := r.lenders[i]
		m.drain(collection, r.Part, at, r.from != nil && r.from.anyElement)
		collection.tapped = at
		return true
	}
	// If the original has been overwritten since, this copy may be the only one.
	isOnlyCopy := r.from != nil && r.from.changes != r.asOf && r.expiredLender() == nil
	if r.from != nil {
		r.from.record(model.Unknown)
	}
	if !isOnlyCopy && (to != released || !r.unsure) {
		m.reportBorrowed(r, at)
	}
	return false
}

func isLocalCollection(r *ref) bool { return r.Kind == model.Collection && r.status != lent }

func (m *machine) giveUpAll(v value, to status, at event) {
	for _, a := range v {
		if r, ok := a.(*ref); ok {
			m.giveUp(r, to, at)
		} else {
			m.escape(value{a})
		}
	}
}

// forget stops following r.
func (m *machine) forget(r *ref) {
	members := r.members
	r.members = nil
	for _, member := range members {
		m.forget(member)
	}
	switch r.status {
	case owned, passed, holder:
		m.settle(r)
		r.status = untracked
	case lent:
		if r.from != nil {
			r.from.record(model.Unknown)
		}
		if i := slices.IndexFunc(r.lenders, isLocalCollection); i >= 0 {
			m.drain(r.lenders[i], r.Part, event{}, false)
		}
	}
}

// excuse notes that a callee may or may not have consumed r.
func (m *machine) excuse(r *ref) {
	if r.status != owned && r.status != passed {
		m.forget(r)
		return
	}
	m.settle(r)
	r.excused = true
}

// escape hands v to code that the machine does not see.
func (m *machine) escape(v value) {
	for _, a := range v {
		switch a := a.(type) {
		case *ref:
			m.forget(a)
		case *loan:
			m.abandon(a.place)
		case *truth:
			a.observed = true
		case *closure:
			m.escapeClosure(a)
		}
	}
}

// use checks that r, which is spelled e, is good. If needed, zero is not good enough.
func (m *machine) use(r *ref, e ast.Expr, needed bool) {
	if r.Kind != model.Handle {
		return
	}
	r.used = true
	switch {
	case r.isGivenUp(), r.status == zero && needed && r.end.pos.IsValid() && !model.IsUsableWhenZero(r.Type):
		m.reportUse(r, e)
	case r.status == lent && r.expiredLender() != nil:
		m.reportExpired(r.origin, r.expiredLender(), e)
	default:
		m.passes(e.Pos())
		if needed {
			r.guard, r.needed = nil, true
		}
	}
}

func (m *machine) checkLoan(l *loan, e ast.Expr) {
	if gone := expired(l.lenders); gone != nil {
		m.reportExpired(l.origin, gone, e)
	} else if len(l.lenders) > 0 {
		m.passes(e.Pos())
	}
}

// enlist puts r in a local collection, which variable holds if it is not nil.
func (m *machine) enlist(collection, r *ref, variable *types.Var) {
	switch {
	case r.status == holder:
		for _, member := range r.members {
			m.enlist(collection, member, variable)
		}
	case r.status != zero && r.status != untracked && r != collection:
		if r.listed = true; variable != nil {
			r.list = variable
		}
		collection.members = append(slices.Clip(collection.members), r)
	}
}

// unsettle notes that the elements of a collection are being worked on, and that the
// machine will not know which.
func (m *machine) unsettle(collection *ref) {
	collection.unsure = true
	for _, member := range collection.members {
		member.unsure = true
	}
}

// drain notes that a part of some element has left a collection, which may be nil. If
// each, this is taken to happen to every element.
func (m *machine) drain(collection *ref, part model.Part, at event, each bool) {
	if collection == nil {
		return
	}
	if collection.tapped.pos.IsValid() && each && collection.tapped.pos != at.pos && part.Path == "" {
		m.reportTapped(collection, at)
	}
	m.unsettle(collection)
	var rest []*ref
	for _, member := range collection.members {
		switch {
		case member.Kind != model.Handle || part.Kind != model.Handle || part.Type == nil:
			m.forget(member)
		case !types.Identical(member.Type, part.Type):
			rest = append(rest, member)
		case each:
			m.giveUp(member, promised, at)
		default:
			m.forget(member)
		}
	}
	collection.members = rest
	switch collection.status {
	case owned, passed:
		m.excuse(collection)
	case lent:
		m.forget(collection)
	}
}

// change notes that a method writes to the storage of the value in p, which is spelled e.
func (m *machine) change(p place, e ast.Expr, fills bool, at ast.Expr) {
	parts := m.shapes.Parts(p.typ)
	if len(parts) != 1 || len(p.slots) != 1 {
		return
	}
	s, write := p.slots[0], event{at.Pos(), brief(e)}
	r, ok := s.atom.(*ref)
	switch {
	case s.home == shared:
		s.atom = nil
		if fills {
			s.record(model.Fills)
		}
		if c := p.collection; c != nil && c.status == holder && fills && len(c.members) == 0 {
			filled := &ref{Part: parts[0], status: owned, origin: at, unsure: true}
			m.hold(value{filled})
			m.enlist(c, filled, p.variable)
		}
	case !ok:
	case r.status == zero && fills && !s.promised:
		m.store(p, m.hold(value{&ref{Part: parts[0], status: owned, origin: at}}), e)
	case r.status == zero:
		s.atom = nil
	case !model.IsValue(r.Type):
	case r.status == lent:
		if r.from == nil || !r.from.captured {
			m.reportBorrowedWrite(r, write)
		}
		m.forget(r)
		r.status = untracked
	default:
		if r.status == passed {
			r.changed = write
		}
		for _, other := range m.aliases(s) {
			other.outdated = write
		}
	}
}

// aliases returns the other slots of local variables that hold what s holds.
func (m *machine) aliases(s *slot) (others []*slot) {
	for _, v := range m.frame.variables {
		for _, other := range v.slots {
			if other != s && other.atom == s.atom {
				others = append(others, other)
			}
		}
	}
	return others
}

// checkCycle reports a closure in r that holds the object that it is being stored in.
func (m *machine) checkCycle(r *ref, owner *object, e ast.Expr) {
	if owner != nil && r.object != nil && model.IsStrong(r.Type) && slices.Contains(r.object.captures, owner) {
		m.reportCycle(r.object.bound, e)
	}
	for _, member := range r.members {
		m.checkCycle(member, owner, e)
	}
}
