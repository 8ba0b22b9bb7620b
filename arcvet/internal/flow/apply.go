package flow

import (
	"go/ast"

	"github.com/swiftarc/swiftarc/internal/model"
)

// applySummary calls a function by what is known about it.
func (m *machine) applySummary(c *call, s *model.Summary) []value {
	m.applyInputs(c, s)
	operands, results := c.operands(), m.results(c, m.unknown)
	for i := range results {
		t := c.sig.Results().At(i).Type()
		parts := m.shapes.Parts(t)
		switch whole, ok := s.Result(i, ""); {
		case ok && whole.Source == model.Same && whole.From < len(operands) && len(operands[whole.From].value) == len(results[i]):
			results[i] = operands[whole.From].value
			continue
		case ok && whole.Source == model.View && whole.From < len(operands):
			results[i] = m.lend(t, lendersOf(operands[whole.From].value), c.expr)
		}
		for j, part := range parts {
			r := &ref{Part: part, origin: c.expr}
			result, listed := s.Result(i, part.Path)
			switch {
			case !listed && !isAssumed(s):
			case result.Source == model.Owned:
				r.status = owned
			case result.Source == model.Zero:
				r.status = zero
			case result.Source == model.Borrowed:
				r.status = lent
			}
			results[i][j] = r
		}
		m.hold(results[i])
	}
	m.guard(c, results)
	return results
}

// isAssumed reports whether s is the first guess about a recursive function.
func isAssumed(s *model.Summary) bool { return len(s.Inputs)+len(s.Results) == 0 }

func (m *machine) applyInputs(c *call, s *model.Summary) {
	last := c.sig.Params().Len() - 1
	if c.recv != nil {
		last++
	}
	for i, x := range c.operands() {
		at := event{x.expr.Pos(), "consumed by " + c.name()}
		parts := m.shapes.Parts(x.typ)
		for j, a := range x.value {
			path := ""
			if j < len(parts) {
				path = parts[j].Path
			}
			in, listed := s.Input(min(i, last), path, false)
			switch a := a.(type) {
			case *ref:
				if !listed && !isAssumed(s) {
					in.Use = model.Escapes
				}
				if in.Use == model.Consumes && in.Into > 0 && in.Into <= len(c.operands()) {
					container := c.operands()[in.Into-1]
					m.checkCycle(a, objectOf(container.value[0]), container.expr)
				}
				m.passValue(a, in, x, at)
			case *loan:
				if !listed || in.Use != model.Borrows {
					m.passPointer(a.place, s, min(i, last), c, x)
				}
			default:
				m.escape(value{a})
			}
		}
	}
}

// objectOf returns the object that a refers to or points into, or nil.
func objectOf(a atom) *object {
	switch a := a.(type) {
	case *ref:
		return a.object
	case *loan:
		return a.owner
	}
	return nil
}

// passValue hands r to a callee by value.
func (m *machine) passValue(r *ref, in model.Input, x operand, at event) {
	switch in.Use {
	case model.Consumes:
		m.giveUp(r, moved, at)
	case model.Borrows:
		if in.Reads {
			m.use(r, x.expr, in.Needs)
		}
	case model.Unknown:
		if r.Kind == model.Handle {
			m.excuse(r)
			return
		}
		fallthrough
	default:
		m.forget(r)
	}
}

// passPointer hands a callee the address of p, as its input index.
func (m *machine) passPointer(p place, s *model.Summary, index int, c *call, x operand) {
	parts := m.shapes.Parts(p.typ)
	if len(parts) != len(p.slots) {
		m.abandon(p)
		return
	}
	for i, part := range parts {
		one := p
		one.typ, one.slots = part.Type, p.slots[i:i+1]
		in, listed := s.Input(index, part.Path, true)
		if !listed && !isAssumed(s) {
			in.Use = model.Escapes
		}
		switch slot := p.slots[i]; {
		case in.Use == model.Borrows:
		case in.Use == model.Escapes:
			m.abandon(one)
		case in.Use == model.Empties:
			at := event{c.expr.Pos(), "given up by " + c.name()}
			m.giveUpAll(m.take(one, x.expr, at), moved, at)
			if r, ok := slot.atom.(*ref); ok {
				r.end = event{} // the type's own methods may know that it is empty
			}
		case slot.home != local:
			slot.record(in.Use)
			m.drain(p.collection, model.Part{}, event{}, false)
		case in.Use == model.Fills:
			m.refill(one, c.expr, brief(unaddressed(x.expr))+part.Path)
		default:
			m.escape(value{slot.atom})
			slot.atom = nil
		}
	}
}

// refill notes that origin stores something owned in p, which is one local slot.
func (m *machine) refill(p place, origin ast.Expr, name string) {
	s := p.slots[0]
	if old, ok := s.atom.(*ref); ok && old.status == owned && len(m.aliases(s)) == 0 {
		old.nonzero, old.guard = false, nil
		return // one obligation stands for the other
	}
	m.escape(value{s.atom})
	if s.atom = nil; !s.promised {
		filled := m.acquire(p.typ, origin)[0].(*ref)
		filled.unsure, filled.variable, filled.name = true, p.variable, name
		s.atom = filled
	}
}

// escapeClosure lets unseen code call c, any number of times and at any time.
func (m *machine) escapeClosure(c *closure) {
	if c.escaped {
		return
	}
	c.escaped = true
	if c.method != nil {
		m.applyLater(c.method)
		return
	}
	f := m.literal(c.lit)
	for i, v := range c.captured {
		parts := m.shapes.Parts(v.typ)
		if len(parts) == 0 {
			m.escapeScalar(v, f)
			continue
		}
		for j, part := range parts[:min(len(parts), len(v.slots))] {
			in := model.Input{Use: model.Escapes}
			if f.summary != nil {
				in, _ = f.summary.Input(f.sig.Params().Len()+i, part.Path, true)
			}
			one := v.place
			one.typ, one.slots = part.Type, v.slots[j:j+1]
			switch {
			case in.Use == model.Borrows:
			case in.Use == model.Fills && v.slots[j].home == local && part.Kind == model.Handle:
				m.refill(one, c.lit, v.object.Name()+part.Path)
				v.slots[j].refilled = true
			case in.Use == model.Consumes, in.Use == model.Empties:
				m.promise(one, v.slots[j], in.Use == model.Empties, event{c.lit.Pos(), "given up by the func literal"})
			default:
				m.abandon(one)
			}
		}
	}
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
	r, ok := s.atom.(*ref)
	switch {
	case s.home != local:
		m.abandon(p)
	case empties && s.promised:
	case ok && r.Kind == model.Collection && !empties:
		m.abandon(p)
	case ok:
		m.giveUp(r, promised, at)
		fallthrough
	default:
		s.promised = s.promised || empties
	}
}
