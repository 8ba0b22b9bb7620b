package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// This file reads, writes and empties the places that place.go finds.

// resident returns the ref that a shared slot holds.
func (m *machine) resident(s *slot, part model.Part) *ref {
	r, ok := s.atom.(*ref)
	if !ok || s.epoch != m.epoch {
		r = &ref{Part: part, status: lent}
		s.atom, s.epoch = r, m.epoch
	}
	return r
}

// load reads p, which is spelled e.
func (m *machine) load(p place, e ast.Expr) value {
	v, parts := m.unknown(p.typ), m.shapes.Parts(p.typ)
	if m.noteCopied(p); p.duty != nil && p.duty.status == released && p.duty.entry == 0 && len(parts) > 0 && !parts[0].Plain {
		m.checkOpen(p.duty, operand{expr: e}, false)
	}
	for i, s := range p.slots {
		switch {
		case s.home == local:
			v[i] = m.loadLocal(s, p.typ, e)
		case s.home == shared && i < len(parts):
			v[i] = m.borrow(p, s, parts[i], e)
		}
	}
	return m.hold(v)
}

func (m *machine) loadLocal(s *slot, t types.Type, e ast.Expr) atom {
	switch a := s.atom.(type) {
	case nil: // name the unknown, so that two reads agree
		if elem := pointee(t); elem != nil {
			s.atom = m.unknownPointer(elem)
		} else if isBool(t) || isError(t) {
			s.atom = &truth{}
		}
	case *ref:
		a.read = e
		if s.outdated.pos.IsValid() {
			m.reportSharedWrite(s.outdated, e)
			s.outdated = event{}
		}
	case *loan:
		m.checkLoan(a, e)
	}
	return s.atom
}

func (m *machine) unknownPointer(elem types.Type) *loan {
	l := &loan{place: m.newPlace(elem, shared)}
	l.owner, l.counted = &object{}, model.HasMethod(elem, "Deinit") || m.counted[typeName(elem)]
	l.hasDeinit = hasOwnDeinit(elem)
	return l
}

// borrow returns an uncounted copy of what a shared slot holds.
func (m *machine) borrow(p place, s *slot, part model.Part, e ast.Expr) *ref {
	resident := m.resident(s, part)
	if resident.status != lent {
		return resident
	}
	r := &ref{Part: part, status: lent, object: resident.identity(), origin: e, from: s, asOf: s.changes}
	r.lenders = append(slices.Clip(p.lenders), resident)
	if c := p.collection; c != nil && c.status != lent {
		r.lenders = append(r.lenders, c)
		m.unsettle(c)
	}
	r.unsure = !p.counted // a plain Go struct may release its fields through copies
	r.byHand = !s.captured && m.syntax.isRewrittenAfter(e)
	return r
}

// record adds to what has been done to s.
func (s *slot) record(use model.Use) {
	if s.changes++; s.use != model.Escapes {
		s.use = use
	}
}

// store writes v to p, which is spelled e, by plain assignment.
func (m *machine) store(p place, v value, e ast.Expr) {
	if len(p.slots) != len(v) {
		m.because("it is stored in "+brief(e)+", whose type does not own it", "keep it in a field, a slice or a map of its own type", func() { m.escapeStored(v) })
		m.abandon(p)
		return
	}
	parts := m.shapes.Parts(p.typ)
	for i, s := range p.slots {
		r, isRef := v[i].(*ref)
		switch {
		case s.home == local:
			if old, ok := s.atom.(*ref); ok && old.variable == p.variable {
				old.displaced = e.Pos()
			}
			s.atom, s.outdated, s.closed = v[i], event{}, event{}
			if s.refilled && isRef && r.status != owned {
				m.forget(r)
				s.atom = nil
			}
			if isRef && p.variable != nil && i < len(parts) {
				r.variable, r.name, r.displaced = p.variable, brief(e)+parts[i].Path, token.NoPos
				for _, member := range r.members {
					member.list = p.variable
				}
			}
			if l, ok := v[i].(*loan); ok && l.isNew && p.variable != nil {
				m.nameFields(l, brief(e))
			}
			if isRef && s.promised && r.status == owned {
				m.quietly(func() { m.forget(r) }) // whatever empties the variable releases it
			}
		case s.home == volatile || s.captured || i >= len(parts):
			if s.captured && isRef {
				m.checkCapturedStore(s, r, e)
			}
			if s.record(model.Unknown); isRef && r.status == owned {
				s.record(model.Fills)
				m.mark(s.entry, model.Stores)
			}
			m.with(reason{quiet: s.captured}, func() { m.escape(v[i : i+1]) }) // the enclosing function answers for it
			s.atom = nil
		default:
			m.storeShared(p, s, parts[i], v[i], e)
		}
	}
}

// nameFields names the refs in a new struct that have no name, after the pointer to it.
func (m *machine) nameFields(l *loan, pointer string) {
	m.eachPart(l.place, func(one place, part model.Part) {
		if r, ok := one.slots[0].atom.(*ref); ok && r.name == "" && r.status == owned {
			r.name = pointer + part.Path
		}
	})
}

// storeShared moves a to a field, an element or a global.
func (m *machine) storeShared(p place, s *slot, part model.Part, a atom, e ast.Expr) {
	at := event{e.Pos(), "stored in " + brief(e)}
	if part.Plain && !m.ownsCloser(s.field) { // it only points back
		m.exposeAtom(a)
		s.atom = nil
		return
	}
	r, _ := m.adopt(a, at).(*ref)
	m.overwrite(p, s, part, r, e)
	stored := &ref{Part: part, status: lent, origin: e}
	s.atom, s.epoch, s.state, s.closed = stored, m.epoch, perhapsFull, event{}
	s.record(model.Unknown)
	if r == nil {
		m.escape(value{a})
		return
	}
	if c := p.collection; c != nil && c.status == holder {
		m.enlist(c, r, p.variable)
		return
	}
	switch {
	case r.status == zero:
		stored.status, s.state = zero, empty
		return
	case r.status == holder && len(r.members) == 0:
		s.state = empty
	case part.Kind == model.Opaque: // a generic container need not own what it holds
		m.forget(r)
		return
	case part.Kind != model.Collection:
		if stored.nonzero = r.nonzero && r.status == owned; stored.nonzero {
			s.state, s.filled = full, event{e.Pos(), "stored"}
		}
		stored.refer(r.identity())
	}
	if container := viewed(p.lenders); container != nil {
		m.noteContainer(r, container.input)
	}
	if m.noteFill(s.field, s.path, r, at) {
		s.record(model.Fills)
		m.mark(s.entry, model.Stores)
		if c := p.collection; c != nil && c.status == lent && c.from != nil {
			c.from.record(model.Fills)
			c.from.state = perhapsFull
		}
	}
	if p.counted {
		m.checkAliased(r, at)
	}
	m.checkCycle(r, p.owner, e)
	m.entrust(r, p.lenders)
	m.giveUp(r, moved, at)
}

// noteContainer records, for the summary, that r is stored in what an input leads to.
func (m *machine) noteContainer(r *ref, input int) {
	if r.status == passed {
		r.into = input
	}
	if captured := r.capturedInput(); captured > 0 {
		m.capturedIn[captured-1] = input
	}
	for _, member := range r.members {
		m.noteContainer(member, input)
	}
}

func isOwned(r *ref) bool { return r.status == owned || r.status == passed }

// take moves the value out of p, which is spelled e, and leaves it zero.
func (m *machine) take(p place, e ast.Expr, at event) value {
	v := m.unknown(p.typ)
	for i, part := range m.shapes.Parts(p.typ) {
		if i >= len(p.slots) || p.slots[i].home == volatile {
			continue
		}
		s := p.slots[i]
		var r *ref
		if s.home == local {
			r, _ = m.adopt(m.loadLocal(s, part.Type, e), at).(*ref)
			if r != nil && s.promised {
				r.status = untracked
			}
		} else {
			r = m.takeShared(p, s, part, e, at)
		}
		if r != nil {
			v[i] = r
		}
		if s.refilled {
			s.atom = nil
		} else if r == nil || r.status != zero {
			s.atom = &ref{Part: part, status: zero, end: at}
		}
	}
	return m.hold(v)
}

func (m *machine) takeShared(p place, s *slot, part model.Part, e ast.Expr, at event) *ref {
	r := m.resident(s, part)
	s.record(model.Empties)
	s.state = empty
	m.noteEmptied(s, at.pos)
	if s.isElement {
		m.checkSpent(s.key, e, at)
		m.note(spending{key: s.key})
	}
	m.drain(p.collection, part, at, s.anyElement)
	if r.status == lent {
		r.status, r.origin, r.read, r.unsure = owned, e, nil, part.Kind != model.Handle
	}
	return r
}

// abandon stops following p, because unseen code can reach it from now on.
func (m *machine) abandon(p place) {
	m.drain(p.collection, model.Part{}, event{}, false)
	for _, s := range p.slots {
		held, wasLocal := s.atom, s.home == local
		s.atom, s.use, s.state = nil, model.Escapes, perhapsFull
		if wasLocal {
			s.home = volatile
			m.escape(value{held})
		}
	}
}
