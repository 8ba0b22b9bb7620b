package flow

import (
	"go/ast"
	"go/types"

	"github.com/swiftarc/swiftarc/internal/model"
)

// applySummary calls a function by what is known about it.
func (m *machine) applySummary(c *call, s *model.Summary) []value {
	m.applyInputs(c, s, false)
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
			if r.status == untracked && !part.Plain {
				m.unknownOrigin(c.expr, part.Type, c.name()+" does not always return a reference that it owns", "have it do so, or state //arcvet:borrowed")
			}
			if result.Captures > 0 && result.Captures <= len(operands) {
				r.refer(&object{captures: []*object{objectOf(operands[result.Captures-1].value[0])}, bound: c.expr.Pos()})
			}
			if results[i][j] = r; result.Exposed {
				r.result = i
				m.expose(r)
			}
		}
		m.hold(results[i])
	}
	m.guard(c, results, s)
	return results
}

// isAssumed reports whether s is the first guess about a recursive function.
func isAssumed(s *model.Summary) bool { return len(s.Inputs)+len(s.Results) == 0 }

// applyInputs hands the operands to a callee. If later, [machine.passLater] has seen to
// what the pointers among them point to.
func (m *machine) applyInputs(c *call, s *model.Summary, later bool) {
	operands, skipped := c.operands(), index(c.recv != nil)
	last := c.sig.Params().Len() - 1 + skipped
	for i, x := range operands {
		at, index := event{x.expr.Pos(), "consumed by " + c.name()}, min(i, last)
		if self, byPointer := s.Input(index, model.Itself, false); byPointer && len(x.value) == 1 && isPointerAtom(x.value[0]) {
			m.checkCaptured(operands, x.value[0], self)
			m.passAddress(c, s, self, x, later)
			continue
		}
		if i >= skipped && m.cannotClose(x, parameterType(c, i-skipped)) {
			m.exposeAtom(x.value[0])
			continue
		}
		parts := m.shapes.Parts(x.typ)
		for j, a := range x.value {
			path := ""
			if j < len(parts) {
				path = parts[j].Path
			}
			in, listed := s.Input(index, path, false)
			if !listed && !isAssumed(s) {
				in.Use = model.Escapes
			}
			if in.Use != model.Borrows && listed {
				a = m.adopt(a, at)
			}
			if in.Traits.Has(model.Exposes) {
				m.exposeAtom(a)
			}
			if m.isCloser(x.typ) {
				m.checkOpen(a, x, in.Reads)
			}
			switch a := a.(type) {
			case *ref:
				if in.Use == model.Consumes && in.Into > 0 && in.Into <= len(operands) {
					container := operands[in.Into-1]
					m.checkCycle(a, objectOf(container.value[0]), container.expr)
					m.entrust(a, lendersOf(container.value))
					if outer := viewed(lendersOf(container.value)); outer != nil {
						m.noteContainer(a, outer.input)
					}
				}
				m.checkCaptured(operands, a, in)
				m.passValue(c, a, in, x, at)
				m.keepLending(c, a, in, x)
			case *loan:
				if in.Use != model.Borrows && !later {
					m.passUnknown(c, operand{x.expr, x.typ, value{a}})
				}
			default:
				m.escape(value{a})
			}
		}
	}
}

func isPointerAtom(a atom) bool {
	r, isRef := a.(*ref)
	_, isLoan := a.(*loan)
	return isLoan || isRef && r.Kind == model.Closer
}

// checkCaptured reports a callee that gives an object a closure which holds that object.
func (m *machine) checkCaptured(operands []operand, a atom, in model.Input) {
	if in.CapturedIn > 0 && in.CapturedIn <= len(operands) && in.CapturedIn != in.Index+1 {
		if owner := operands[in.CapturedIn-1]; objectOf(a) != nil && objectOf(a) == objectOf(owner.value[0]) {
			m.reportCycle(m.pos, owner.expr)
		}
	}
}

// keepLending notes the borrows of a that go on after the callee returns.
func (m *machine) keepLending(c *call, a atom, in model.Input, x operand) {
	if in.Use != model.Borrows {
		return
	}
	if in.Traits.Has(model.Lingers) {
		m.lendUntilLater(a, brief(x.expr), x.expr.Pos(), "")
	}
	if in.Traits.Has(model.Keeps) && in.Index > 0 {
		if keeper := unaddressed(c.operands()[0].expr); m.outlives(&ast.StarExpr{X: keeper}) {
			m.lendUntilLater(a, "memory of "+brief(x.expr), x.expr.Pos(), brief(keeper))
		}
	}
}

// passAddress hands a pointer to a callee. self is what that does with the pointer itself.
func (m *machine) passAddress(c *call, s *model.Summary, self model.Input, x operand, later bool) {
	a := x.value[0]
	l, isLoan := a.(*loan)
	if !isLoan {
		if pointee(x.typ) == nil {
			m.escape(x.value)
			return
		}
		l = &loan{place: m.pointed(a.(*ref), pointee(x.typ))}
	}
	if self.Traits.Has(model.Exposes) {
		m.exposeAtom(l)
	}
	if later {
		return
	}
	if m.isCloser(x.typ) {
		if l.isWhole() {
			a = l.duty
		}
		m.checkOpen(a, x, readsThrough(s, self.Index))
	}
	m.passPointer(l.place, s, self.Index, c, x)
	m.keepLending(c, l, self, x)
	if at := (event{x.expr.Pos(), "consumed by " + c.name()}); self.Use != model.Borrows && m.isCloser(x.typ) {
		if duty, ok := m.adopt(a, at).(*ref); ok {
			m.passValue(c, duty, self, x, at)
		}
	}
}

// touch notes that a callee which is lent r may change the fields of its object.
func (m *machine) touch(r *ref) {
	if r.object != nil && r.object.payload != nil && r.Kind == model.Handle {
		for _, s := range r.object.payload.slots {
			s.state = perhapsFull
		}
	}
}

// objectOf returns the object that a refers to or points into, or nil.
func objectOf(a atom) *object {
	switch a := a.(type) {
	case *ref:
		return a.identity()
	case *loan:
		return a.owner
	}
	return nil
}

// passValue hands r to a callee by value.
func (m *machine) passValue(c *call, r *ref, in model.Input, x operand, at event) {
	if in.Traits.Has(model.GivesUp) && r.status == lent && r.Kind != model.Handle && r.from != nil {
		m.spend(r, event{at.pos, ""})
	}
	switch m.touch(r); {
	case in.Use == model.Consumes:
		m.giveUp(r, moved, at)
	case in.Use == model.Borrows:
		if in.Reads {
			m.use(r, x.expr, in.Needs)
		}
	case in.Use == model.Unknown && in.Traits.Has(model.GivesUp) && (r.Kind == model.Collection || c.sig.Variadic()):
		m.mark(r.entry, model.GivesUp)
		m.quietly(func() { m.forget(r) }) // it gives up the elements in a loop
	case in.Use == model.Unknown && r.Kind != model.Collection:
		m.because(c.name()+" consumes it on some paths only", "have that consume it always, or never", func() { m.excuse(r) })
	default:
		m.because(c.name()+" keeps it where it is not followed", "see the finding there, or pass a reference of its own", func() { m.escape(value{r}) })
	}
}

// passPointer hands a callee the address of p, as its input index.
func (m *machine) passPointer(p place, s *model.Summary, index int, c *call, x operand) {
	abandon := func(p place) {
		m.because(c.name()+" keeps its address", "pass the value, or a pointer to a struct with a teardown", func() { m.abandon(p) })
	}
	if len(m.shapes.Parts(p.typ)) != len(p.slots) {
		abandon(p)
		return
	}
	isCloser := p.typ != nil && m.isCloser(types.NewPointer(p.typ))
	m.eachPart(p, func(one place, part model.Part) {
		in, listed := s.Input(index, part.Path, true)
		if !listed && !isAssumed(s) {
			in.Use = model.Escapes
		}
		slot, name := one.slots[0], brief(unaddressed(x.expr))+part.Path
		if in.Reads && slot.state == untouched {
			m.mark(slot.entry, reads)
		}
		if in.Traits.Has(model.Overwrites) {
			m.calleeOverwrites(slot, part, inputKey{m.functions[m.Declaration(c.fn)], index, in.Path}, c)
		}
		if in.Traits.Has(model.Exposes) {
			m.exposeAtom(&loan{place: one})
		}
		if in.Traits.Has(model.Lingers) && part.Kind == model.Handle {
			m.addLinger(linger{slot: slot, what: name, pos: c.expr.Pos()})
		}
		m.mark(slot.entry, in.Traits&(model.Stores|model.GivesUp|model.Closes|model.Exposes))
		switch {
		case in.Use == model.Borrows:
		case in.Use == model.Escapes:
			abandon(one)
		case in.Use == model.Empties:
			at := event{c.expr.Pos(), "given up by " + c.name()}
			m.giveUpAll(m.take(one, x.expr, at), moved, at)
			if r, ok := slot.atom.(*ref); ok {
				r.end = event{} // the type's own methods may know that it is empty
			}
		case slot.home != local:
			if slot.record(in.Use); in.Traits.Has(model.Stores | model.GivesUp) {
				slot.state, slot.closed = perhapsFull, event{}
			}
			if in.Traits.Has(model.Stores) {
				m.ledger.paths[slot.path] = true
			}
			if in.Traits.Has(model.GivesUp) {
				m.note(spending{key: slot.key})
			}
			m.quietly(func() { m.drain(p.collection, model.Part{}, event{}, false) })
		case in.Use == model.Fills || in.Traits.Has(model.Stores) || isCloser && !in.Traits.Has(model.Closes) || !in.Traits.Has(model.GivesUp):
			m.mayChange(one, in, c.expr, name)
		default:
			m.with(reason{c.name() + " empties it on some paths only", "have that empty it always, or never", part.Kind == model.Collection}, func() { m.escape(value{slot.atom}) })
			slot.atom = nil
		}
	})
}

// mayChange notes that origin may have emptied or refilled p, which is one local slot.
// Whatever is there afterwards still has to be released.
func (m *machine) mayChange(p place, in model.Input, origin ast.Expr, name string) {
	switch r, ok := p.slots[0].atom.(*ref); {
	case in.Use == model.Fills || in.Traits.Has(model.Stores):
		m.refill(p, origin, name)
	case ok && in.Traits.Has(model.GivesUp):
		r.nonzero = false
		m.unsettle(r)
	case ok && r.status == zero:
		p.slots[0].atom = nil
	}
}

// refill notes that origin stores something owned in p, which is one local slot.
func (m *machine) refill(p place, origin ast.Expr, name string) {
	s := p.slots[0]
	s.closed = event{}
	if old, ok := s.atom.(*ref); ok && old.status == owned && len(m.aliases(s)) == 0 {
		old.nonzero, old.guard = false, nil
		return // one obligation stands for the other
	}
	m.quietly(func() { m.escape(value{m.adopt(s.atom, event{})}) })
	if s.atom = nil; !s.promised && len(m.shapes.Parts(p.typ)) == 1 {
		filled := &ref{Part: m.shapes.Parts(p.typ)[0], status: owned, origin: origin, unsure: true, variable: p.variable, name: name}
		filled.Path = name // one call may fill several fields
		s.atom = m.hold(value{filled})[0]
	}
}
