package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A plain struct that a function makes behind a pointer is followed field by field, as
// any local value is. Once the pointer is stored, sent or returned, the struct is
// sealed: it takes over its handles, and what is left to follow is one ref of the kind
// Closer, the duty to call its teardown.

// pointed returns the struct that a closer points to.
func (m *machine) pointed(r *ref, t types.Type) place {
	o := r.identity()
	if o.payload == nil || !types.Identical(o.payload.typ, t) {
		o.payload = &loan{place: m.newPlace(t, shared)}
	}
	p := o.payload.place
	p.lenders, p.duty = []*ref{r}, r
	return p
}

// isWhole reports whether p is the struct that its duty is about, and not a field of it.
func (p place) isWhole() bool {
	return p.duty != nil && pointee(p.duty.Type) != nil && types.Identical(pointee(p.duty.Type), p.typ)
}

// isUnsealed reports whether l points to a whole struct that only this function can reach.
func (m *machine) isUnsealed(l *loan) bool {
	return l.typ != nil && l.duty == nil && len(l.lenders) == 0 && isStruct(l.typ) && !model.IsHandle(l.typ) &&
		len(l.slots) == len(m.shapes.Parts(l.typ)) && slices.ContainsFunc(l.slots, func(s *slot) bool { return s.home == local })
}

// adopt seals a new struct that a points to, and returns its duty, or else a.
func (m *machine) adopt(a atom, at event) atom {
	l, ok := a.(*loan)
	if ok && l.isNew && m.isUnsealed(l) {
		m.seal(l, at)
	}
	if ok && l.isWhole() {
		return l.duty
	}
	return a
}

func (m *machine) seal(l *loan, at event) {
	t := types.NewPointer(l.typ)
	hasTeardown := len(m.teardownsOf(t)) > 0
	stored := event{l.origin.Pos(), "stored in a new " + m.spell(l.typ)}
	closed := slices.ContainsFunc(l.slots, func(s *slot) bool { return s.closed.pos.IsValid() })
	for i, part := range m.shapes.Parts(l.typ) {
		s := l.slots[i]
		if s.home != local {
			continue
		}
		held := s.atom
		s.home, s.atom, s.key, s.field, s.path = shared, nil, part.Field, part.Field, part.Path
		r, ok := m.adopt(held, at).(*ref)
		switch {
		case !ok:
			m.escape(value{held})
		case r.status == zero, r.status == holder && len(r.members) == 0:
			s.state = empty
		case s.promised && r.status == promised: // a goroutine of the struct's own releases the field
		case part.Kind == model.Opaque:
			m.forget(r)
		case part.Plain && !m.ownsCloser(part.Field):
			m.expose(r)
		case part.Plain || m.tearsDown(l.typ, part.Path) || at.verb == "sent":
			m.noteFill(part.Field, part.Path, r, stored)
			if at.verb != "sent" {
				m.checkAliased(r, stored)
			}
			m.giveUp(r, moved, stored)
		default:
			m.park(r, part, stored, at, hasTeardown)
		}
	}
	if hasTeardown {
		l.duty = &ref{Part: model.Part{Type: t, Kind: model.Closer, Plain: true}, status: owned, origin: l.origin, nonzero: true}
		if closed {
			l.duty.status, l.duty.end = released, l.slots[slices.IndexFunc(l.slots, func(s *slot) bool { return s.closed.pos.IsValid() })].closed
		}
		l.duty.identity().payload = &loan{place: l.place}
		m.hold(value{l.duty})
	}
}

// park leaves r in a field that no teardown releases. The struct may only borrow it, or
// other code may release the field: the end of the package will tell.
func (m *machine) park(r *ref, part model.Part, stored, at event, hasTeardown bool) {
	for _, member := range r.members {
		m.park(member, part, stored, at, hasTeardown)
	}
	switch r.status {
	case released, moved:
		if r.Kind == model.Handle {
			m.addAbout(r, diagnostic("dangling", stored.pos, r.end, "%s is %s, which outlives it: it is %s at line %d; use Retain or Take",
				r.label(), stored.verb, r.end.verb, m.line(r.end.pos)))
		}
	case owned:
		r.parked, r.end = part.Field, stored
		m.expose(r)
	case passed:
		if m.expose(r); at.verb != "returned" {
			m.mark(r.entry, model.GivesUp)
		}
		if !hasTeardown {
			m.because("it is "+stored.verb+", which has no teardown", "give that a method that releases it", func() { m.excuse(r) })
		}
	case lent:
		m.expose(r)
		m.ledger.borrowed[part.Field] = true
		if r.Kind == model.Handle && !r.byHand {
			m.addIf(func() bool { return m.ledger.emptied[part.Field] }, m.borrowedDiagnostic(r, stored))
		} else if r.byHand {
			m.spend(r, event{})
		}
	}
}

// teardownOf returns the teardown that c calls, or nil.
func (m *machine) teardownOf(c *call) *Teardown {
	if c.recv == nil || c.fn == nil {
		return nil
	}
	return m.teardown(c.recv.typ, c.fn.Name())
}

// tearDown releases what the receiver owns. That the method does so is checked there.
func (m *machine) tearDown(a atom, method *Teardown, e ast.Expr, to status, at event) {
	switch a := a.(type) {
	case *ref:
		m.close(a, to, at)
	case *loan:
		if a.duty != nil && (a.isWhole() || m.teardown(a.duty.Type, method.Name) != nil && isEmbedded(pointee(a.duty.Type), a.typ)) {
			m.close(a.duty, to, at)
		}
		m.eachPart(a.place, func(one place, part model.Part) {
			s := one.slots[0]
			m.mark(s.entry, model.Closes)
			switch {
			case !method.releases(part.Path):
			case to == promised && s.home == local:
				m.promise(one, s, true, at)
			case to == promised:
				s.record(model.Unknown)
				m.mark(s.entry, model.GivesUp)
			default:
				m.checkLingering(s, e, at)
				m.giveUpAll(m.take(one, e, at), released, at)
				m.checkLingering(nil, e, at)
				if r, ok := s.atom.(*ref); ok && method.Remembers {
					r.end = event{}
				}
				s.closed = at
			}
		})
	}
}

// close ends a duty. A second teardown does no harm, since the first left the fields zero.
func (m *machine) close(r *ref, to status, at event) {
	if r.status == moved && to == released && r.origin != nil && at.pos > r.end.pos {
		m.unchecked(at.pos, r.end, "%s is %s, but was %s at line %d, and may still be needed there; leave that to its new owner", r.label(), at.verb, r.end.verb, m.line(r.end.pos))
	}
	if r.status != released {
		m.giveUp(r, to, at)
	}
}

// eachPart calls f with each one-slot piece of p.
func (m *machine) eachPart(p place, f func(place, model.Part)) {
	if parts := m.shapes.Parts(p.typ); len(parts) == len(p.slots) {
		for i, part := range parts {
			one := p
			one.typ, one.slots = part.Type, p.slots[i:i+1]
			f(one, part)
		}
	}
}

// checkOpen reports a struct that is handed to a function after its teardown. reads says
// whether the function uses the handles in it.
func (m *machine) checkOpen(a atom, x operand, reads bool) {
	r, closed := &ref{}, event{}
	switch a := a.(type) {
	case *ref:
		if r = a; reads {
			m.markRead(r)
		}
	case *loan:
		if a.isWhole() {
			r = a.duty
		} else if i := slices.IndexFunc(a.slots, func(s *slot) bool { return s.closed.pos.IsValid() }); i >= 0 && a.typ != nil && m.isCloser(types.NewPointer(a.typ)) {
			r.Type, r.variable, closed = types.NewPointer(a.typ), rootOf(m.info, x.expr), a.slots[i].closed
			r.end = closed
		}
	}
	if r.Kind == model.Closer && r.status == released {
		closed = r.end
	}
	name := brief(unaddressed(x.expr))
	switch {
	case !closed.pos.IsValid():
		m.passes(x.expr.Pos())
	case reads && !m.remembers(r.Type):
		m.addAbout(r, diagnostic("use", x.expr.Pos(), closed, "%s is used after it was %s at line %d", name, closed.verb, m.line(closed.pos)))
	default:
		m.unchecked(x.expr.Pos(), closed, "%s is used after it was %s at line %d, which may be allowed; move the use before that", name, closed.verb, m.line(closed.pos))
	}
}

// yieldsDuty reports whether result i of an interface's method is a new closer, going by
// the methods of that name and type in this package.
func (m *machine) yieldsDuty(fn *types.Func, i int) (found bool) {
	for _, other := range m.methods[fn.Name()] {
		if types.Identical(other.Type(), fn.Type()) {
			if f := m.functions[m.decls[other]]; f != nil && !f.done {
				continue
			}
			s := m.summaryOf(other)
			if s == nil {
				return false
			}
			result, _ := s.Result(i, "")
			if result.Source != model.Owned && result.Source != model.Zero {
				return false
			}
			found = found || result.Source == model.Owned
		}
	}
	return found
}

// dutyAdvice names the teardown of a closer.
func (c *Checker) dutyAdvice(t types.Type) string {
	if methods := c.teardownsOf(t); len(methods) > 0 {
		best := max(0, slices.IndexFunc(methods, func(method Teardown) bool { return model.IsClosingName(method.Name) }))
		return "; call its " + methods[best].Name + ", or pass it on"
	}
	return ""
}

// readsReceiver reports whether some method of this package that may stand behind an
// interface's method needs the handles in its receiver.
func (m *machine) readsReceiver(fn *types.Func) bool {
	return slices.ContainsFunc(m.methods[fn.Name()], func(other *types.Func) bool {
		if f := m.functions[m.decls[other]]; f != nil && !f.done || !types.Identical(other.Type(), fn.Type()) {
			return false
		}
		return readsThrough(m.summaryOf(other), 0)
	})
}

// readsThrough reports whether a function needs a handle in what that input points to.
func readsThrough(s *model.Summary, index int) bool {
	return s != nil && slices.ContainsFunc(s.Inputs, func(in model.Input) bool { return in.Index == index && in.Indirect && in.Reads })
}

// cannotClose reports whether x is a closer, and param an interface without its teardown.
func (m *machine) cannotClose(x operand, param types.Type) bool {
	i, ok := param.Underlying().(*types.Interface)
	return ok && !i.Empty() && !model.IsTypeParam(param) && m.isCloser(x.typ) &&
		!slices.ContainsFunc(m.candidateNames(x.typ), func(name string) bool { return m.method(param, name) != nil })
}
