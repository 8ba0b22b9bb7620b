package flow

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// applyLater makes a call that happens at a time unknown: on another goroutine, or
// through a method value that was handed on.
func (m *machine) applyLater(c *call, concurrent bool) {
	op, isLibrary := model.Describe(c.fn)
	_, isCall := c.expr.(*ast.CallExpr)
	var summary *model.Summary
	switch {
	case isLibrary && op.Action == model.Release:
		p, _ := m.subject(c)
		for _, s := range p.slots {
			m.promise(p, s, true, event{c.expr.Pos(), "released by " + brief(c.expr)})
		}
		return
	case m.teardownOf(c) != nil:
		m.tearDown(c.recv.value[0], m.teardownOf(c), c.recv.expr, promised, event{c.expr.Pos(), "torn down by " + brief(c.expr)})
		return
	case c.closure != nil:
		summary = m.literal(c.closure.lit).summary
		defer m.handOver(c.closure, concurrent)
	case c.fn != nil && !isLibrary:
		summary = m.summaryOf(c.fn)
	}
	for i, x := range c.operands() {
		for _, a := range x.value {
			r, isRef := a.(*ref)
			if isRef && r.Kind == model.Closer && summary != nil && pointee(x.typ) != nil {
				a = &loan{place: m.pointed(r, pointee(x.typ))}
			}
			l, isLoan := a.(*loan)
			if concurrent && (isLoan || isRef && m.readsOperand(c, summary, i)) {
				defer m.lendUntilLater(a, brief(x.expr), x.expr.Pos(), "")
			}
			switch {
			case isLoan && summary != nil:
				m.passLater(l.place, summary, i, c.expr, brief(unaddressed(x.expr)), concurrent)
			case isLoan:
				m.escape(value{l})
			}
		}
	}
	switch {
	case isCall && summary != nil:
		m.applyInputs(c, summary, true)
	case isCall && c.closure == nil && !m.neverReturns(c.fn):
		lingers := m.lingers
		m.apply(c)
		m.lingers = lingers // whatever it waits for, the starter does not
	case !isLibrary && summary == nil:
		m.escapeOperands(c)
	case !isLibrary:
		m.applyInputs(c, summary, true)
	}
}

// readsOperand reports whether a callee borrows operand i by value, and uses it.
func (m *machine) readsOperand(c *call, s *model.Summary, i int) bool {
	if s == nil {
		return !m.contractOf(c).ConsumesArgument(c.sig, i-index(c.recv != nil))
	}
	return slices.ContainsFunc(s.Inputs, func(in model.Input) bool {
		return in.Index == i && !in.Indirect && in.Use == model.Borrows && (in.Reads || in.Traits.Has(model.Lingers))
	})
}

// passLater hands the address of p, as input index, to a call at a time unknown.
func (m *machine) passLater(p place, s *model.Summary, index int, origin ast.Expr, name string, concurrent bool) {
	m.expose(p.lenders...)
	isCloser := p.typ != nil && m.isCloser(types.NewPointer(p.typ))
	if self, _ := s.Input(index, model.Itself, false); self.Use != model.Borrows && p.isWhole() {
		m.close(p.duty, promised, event{origin.Pos(), "given up by " + brief(origin)})
	}
	m.eachPart(p, func(one place, part model.Part) {
		in, listed := s.Input(index, part.Path, true)
		slot, at := one.slots[0], event{origin.Pos(), "given up by " + brief(origin)}
		if in.Reads {
			m.mark(slot.entry, reads)
		}
		switch {
		case listed && in.Use == model.Borrows:
			if in.Reads && concurrent && part.Kind == model.Handle {
				m.addLinger(linger{slot: slot, what: name + part.Path, pos: origin.Pos()})
			}
		case !listed || in.Use == model.Escapes || !isCloser && slot.home == local:
			m.because("its address goes to "+brief(origin)+", which runs later", "hand that a reference of its own", func() { m.abandon(one) })
		case slot.home != local:
			slot.record(model.Unknown)
			m.mark(slot.entry, in.Traits&(model.Stores|model.Closes))
			if in.Traits.Has(model.Closes) || in.Traits.Has(model.GivesUp) && m.isTeardownCandidate() { // as under a sync.Once
				m.mark(slot.entry, model.GivesUp)
			}
		case in.Traits.Has(model.Closes):
			m.promise(one, slot, true, at)
		default:
			m.mayChange(one, in, origin, name+part.Path)
		}
	})
}

// escapeClosure lets unseen code call c, any number of times and at any time.
func (m *machine) escapeClosure(c *closure) { m.handOver(c, false) }

// handOver is escapeClosure. If concurrent, c runs on a goroutine that starts now.
func (m *machine) handOver(c *closure, concurrent bool) {
	if c.escaped {
		return
	}
	c.escaped = true
	if c.method != nil {
		m.applyLater(c.method, concurrent)
		return
	}
	f := m.literal(c.lit)
	for i, v := range c.captured {
		index, name := f.sig.Params().Len()+i, v.object.Name()
		if m.capturesPointer(f, v.object) && f.summary == nil {
			m.escape(m.load(v.place, ast.NewIdent(name)))
			continue
		} else if m.capturesPointer(f, v.object) {
			p := m.target(m.load(v.place, ast.NewIdent(name)), pointee(v.typ))
			if m.passLater(p, f.summary, index, c.lit, name, concurrent); concurrent {
				m.lendUntilLater(&loan{place: p}, name, c.lit.Pos(), "")
			}
			continue
		}
		if len(v.slots) == 1 {
			if l, ok := v.slots[0].atom.(*loan); ok && concurrent {
				m.lendUntilLater(l, name, c.lit.Pos(), "")
			} else if ok {
				m.expose(l.lenders...)
			}
		}
		if len(m.shapes.Parts(v.typ)) == 0 {
			m.escapeScalar(v, f)
			continue
		}
		m.eachPart(v.place, func(one place, part model.Part) {
			in, s := model.Input{Use: model.Escapes}, one.slots[0]
			if f.summary != nil {
				in, _ = f.summary.Input(index, part.Path, true)
			}
			if in.Traits.Has(model.GivesUp) {
				m.note(spending{key: cmp.Or(part.Field, v.object)})
			}
			r, isRef := s.atom.(*ref)
			if isRef {
				m.expose(r)
			}
			if in.Reads {
				m.mark(s.entry, reads)
			}
			switch at := (event{c.lit.Pos(), "given up by the func literal"}); {
			case in.Use == model.Borrows:
				if in.Reads && (concurrent || in.Traits.Has(model.Lingers)) && part.Kind != model.Closer {
					m.addLinger(linger{slot: s, what: name + part.Path, pos: c.lit.Pos()})
					m.lendUntilLater(s.atom, name+part.Path, c.lit.Pos(), "")
				}
				if isRef && in.Reads {
					m.use(r, &ast.Ident{NamePos: c.lit.Pos(), Name: name + part.Path}, r.status == zero)
				}
			case in.Use == model.Fills && s.home == local && part.Kind == model.Handle:
				m.refill(one, c.lit, name+part.Path)
				s.refilled = true
			case in.Use == model.Empties && c.optional && isRef && s.home == local:
				r.nonzero, r.unsure = false, true
				m.settle(r) // the caller may know that it will be called
			case in.Use == model.Consumes, in.Use == model.Empties:
				m.promise(one, s, in.Use == model.Empties, at)
			case part.Kind == model.Collection && in.Use == model.Unknown && in.Traits.Has(model.GivesUp):
				m.mark(s.entry, model.GivesUp)
				m.quietly(func() { m.abandon(one) })
			default:
				m.because("a func literal changes it on some of its paths only", "have the literal release it on all, or on none", func() { m.abandon(one) })
			}
		})
	}
}

// capturesPointer reports whether v is a pointer that the literal f only follows, so that
// it can count as a parameter.
func (c *Checker) capturesPointer(f *function, v *types.Var) bool {
	return pointee(v.Type()) != nil && !isWritten(c.info, f.body, v)
}

// escapeScalar lets a func literal reach a variable that owns nothing itself.
func (m *machine) escapeScalar(v *variable, f *function) {
	if isWritten(m.info, f.body, v.object) {
		m.abandon(v.place)
		return
	}
	for _, s := range v.slots {
		m.escape(value{s.atom})
	}
}

// promise notes that something will give up what s holds, and empty it or not.
func (m *machine) promise(p place, s *slot, empties bool, at event) {
	r, ok := m.adopt(s.atom, at).(*ref)
	switch {
	case s.home != local:
		m.mark(s.entry, model.GivesUp)
		m.quietly(func() { m.abandon(p) })
	case empties && s.promised:
	case ok && r.Kind == model.Collection && !empties:
		m.quietly(func() { m.abandon(p) })
	case ok:
		m.giveUp(r, promised, at)
		fallthrough
	default:
		s.promised = s.promised || empties
	}
}
