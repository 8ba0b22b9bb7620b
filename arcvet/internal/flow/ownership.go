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
	r.members, r.wasEmpty = nil, r.status == holder && len(members) == 0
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
	if r.parked != nil && to == released {
		m.reportParked(r, at)
	}
	if r.entry > 0 {
		m.mark(r.entry, model.GivesUp)
		m.fn.givenUp[r.input-1] = at
	}
	m.settle(r)
	m.passes(at.pos)
	r.status, r.end, r.moved = to, at, r.read
}

// giveUpLent reports whether giving up an uncounted copy gives up the original.
func (m *machine) giveUpLent(r *ref, to status, at event) bool {
	if r.from != nil && r.from.captured { // the enclosing function answers for it
		r.from.record(model.Consumes)
		m.mark(r.from.entry, model.GivesUp)
		if original, ok := r.from.atom.(*ref); ok {
			original.status, original.end = promised, at
		}
		return true
	}
	if i := slices.IndexFunc(r.lenders, isLocalCollection); i >= 0 && r.from != nil && r.from.isElement {
		collection := r.lenders[i]
		m.spend(r, event{})
		if m.drain(collection, r.Part, at, r.from.anyElement); r.Kind == model.Handle && !r.byHand {
			collection.tapped = at
		}
		return r.Kind == model.Handle
	}
	if r.Kind != model.Handle {
		if r.from != nil && (to != moved || r.byHand) {
			m.spend(r, at)
			if r.Kind == model.Closer && r.isCurrent() {
				r.from.state = empty
			}
		}
		m.forget(r)
		return r.Kind == model.Closer && to == released
	}
	if r.from == nil {
		m.reportBorrowed(r, at)
		return false
	}
	// If the original has been overwritten since, this copy may be the only one.
	isOnlyCopy := !r.isCurrent() && r.expiredLender() == nil
	r.from.record(model.Unknown)
	switch {
	case r.byHand:
		m.spend(r, at)
		return true
	case isOnlyCopy:
		m.spend(r, event{})
		m.unchecked(at.pos, event{}, "cannot tell whether %s is still the owner when it is %s; move it with Take", r.label(), at.verb)
	case to == released && r.unsure && (r.from.isElement || model.IsClosingName(m.fn.name)):
		// A plain struct that is being torn down need not zero what it releases.
		if m.spend(r, at); !m.isTeardownCandidate() {
			m.unchecked(at.pos, event{}, "%s is released through a copy, and stays in its collection; release the element itself, or remove it", r.label())
		}
	default:
		m.reportBorrowed(r, at)
	}
	return false
}

func (m *machine) isTeardownCandidate() bool {
	recv := m.fn.sig.Recv()
	return recv != nil && slices.Contains(m.candidateNames(recv.Type()), m.fn.name)
}

// checkAliased reports a borrowed collection that goes where the runtime will release it.
func (m *machine) checkAliased(r *ref, at event) {
	for _, r := range append(slices.Clip(r.members), r) {
		if r.status == lent && r.Kind == model.Collection && !r.Plain && r.isCurrent() && !r.byHand && !r.from.captured {
			m.add(diagnostic("borrow", at.pos, event{r.origin.Pos(), "borrowed"}, "the elements of %s are borrowed, but are %s without Retain; use refs.Copy or refs.Move", brief(r.origin), at.verb))
		}
	}
}

func isLocalCollection(r *ref) bool { return r.Kind == model.Collection && r.status != lent }

func (m *machine) giveUpAll(v value, to status, at event) {
	for _, a := range v {
		if r, ok := m.adopt(a, at).(*ref); ok {
			m.giveUp(r, to, at)
		} else {
			m.escape(value{a})
		}
	}
}

// forget stops following r.
func (m *machine) forget(r *ref) {
	if m.isSafeToShare(r) {
		m.expose(r)
		return
	}
	members := r.members
	r.members = nil
	for _, member := range members {
		m.forget(member)
	}
	switch r.status {
	case owned, passed, holder:
		if r.status != holder {
			m.lose(r)
		}
		m.expose(r)
		m.settle(r)
		r.status = untracked
	case lent:
		if r.from != nil {
			if r.from.record(model.Unknown); r.Kind == model.Opaque { // a generic function may move by hand
				m.mark(r.from.entry, model.GivesUp)
			}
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
	m.lose(r)
	m.expose(r)
	m.settle(r)
	r.excused = true
}

// escape hands v to code that the machine does not see.
func (m *machine) escape(v value) {
	for _, a := range v {
		switch a := a.(type) {
		case *ref:
			if m.expose(a); a.status == lent && (a.Kind == model.Handle || a.Kind == model.Collection) {
				m.lose(a)
			}
			m.forget(a)
		case *loan:
			m.expose(a.lenders...)
			if a.isWhole() {
				m.forget(a.duty)
			}
			m.abandon(a.place)
		case *truth:
			a.observed = true
		case *closure:
			m.escapeClosure(a)
		}
	}
}

// escapeStored is escape for a value that is stored in memory which owns nothing. A new
// struct takes over its handles first, since nothing else could release them.
func (m *machine) escapeStored(v value) {
	for _, a := range v {
		if l, ok := a.(*loan); ok && l.typ != nil && !m.isCloser(types.NewPointer(l.typ)) {
			m.adopt(l, event{m.pos, "stored"})
		}
	}
	m.escape(v)
}

// markRead notes that the function needs r, as it was on entry, not to be zero.
func (m *machine) markRead(r *ref) {
	if r.used = true; r.status == lent && r.from != nil && r.from.state == untouched && !model.IsUsableWhenZero(r.Type) {
		m.mark(r.from.entry, reads)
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
		m.checkOutlived(r, e)
		if r.from != nil && r.from.captured {
			m.mark(r.from.entry, reads)
		}
		if needed {
			r.guard, r.needed = nil, true
			r.unsure = r.unsure && (!r.inMessage || r.listed)
			if m.markRead(r); r.isCurrent() && !model.IsUsableWhenZero(r.Type) && r.from.state != full {
				r.from.state, r.from.filled = full, event{e.Pos(), "used"}
			}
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
	case r.status == lent && r.Kind == model.Collection && slices.ContainsFunc(r.lenders, isLocalCollection):
		// The outer collection already answers for the elements of an inner one.
	case r.status != zero && r.status != untracked && r != collection:
		if r.listed = true; variable != nil {
			r.list = variable
		}
		collection.members = append(slices.Clip(collection.members), r)
	}
}

func (m *machine) enlistAll(collection *ref, v value) {
	for _, a := range v {
		if r, ok := m.adopt(a, event{m.pos, "listed"}).(*ref); ok {
			m.enlist(collection, r, nil)
		} else {
			m.escape(value{a})
		}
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
	if part.Type != nil { // otherwise the caller has said why
		defer func(outer reason) { m.reason = outer }(m.reason)
		m.reason = reason{"one element is given up, and which is not known", "release them all in a loop, or with refs.Destroy", each}
	}
	var rest []*ref
	members := collection.members
	collection.members = nil // a member may be borrowed from the collection itself
	for _, member := range members {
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
			s.state = perhapsFull
			m.mark(s.entry, model.Stores)
			m.noteFill(s.field, s.path, &ref{status: owned}, event{at.Pos(), "filled"})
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
		if r.byHand {
			m.spend(r, event{})
		} else if r.from == nil || !r.from.captured {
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

// capturedInput returns the index, from 1, of an input that the closure r holds strongly, or 0.
func (r *ref) capturedInput() int {
	if r.object != nil && model.IsStrong(r.Type) {
		for _, o := range r.object.captures {
			if o.input > 0 {
				return o.input
			}
		}
	}
	return 0
}
