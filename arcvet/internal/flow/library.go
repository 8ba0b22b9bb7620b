package flow

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/swiftarc/swiftarc/internal/model"
)

// subject returns the place that an operation acts on, and how it is spelled.
func (m *machine) subject(c *call) (place, ast.Expr) {
	x := c.operands()[0]
	e := unaddressed(x.expr)
	if elem := pointee(x.typ); elem != nil {
		return m.target(x.value, elem), e
	}
	return m.temporary(x.typ, x.value), e
}

// applyLibrary calls a function of the library.
func (m *machine) applyLibrary(c *call, op model.Operation) []value {
	consumed := event{c.expr.Pos(), "consumed by " + c.name()}
	var captures []*object
	if op.Yield == model.Bound {
		captures = strongTargets(c.args[0].value)
	}
	var contents value
	if model.LeavesUncounted(c.fn) {
		for _, x := range c.operands() {
			m.exposeAtom(x.value[0])
		}
	}
	if model.MakesToken(c.fn) {
		m.unchecked(c.expr.Pos(), event{}, plainCount, c.name())
	}
	for i, arg := range c.args {
		switch consumes := op.Consumes&(1<<min(i, c.sig.Params().Len()-1)) != 0; {
		case i == 0 && c.recv == nil && op.Action != model.NoSubject:
		case consumes && op.Action == model.Set:
		case consumes:
			if c.recv != nil {
				p, e := m.subject(c)
				for _, r := range arg.value.refs() {
					m.checkCycle(r, p.owner, e)
				}
			}
			at := event{arg.expr.Pos(), consumed.verb}
			contents = m.convert(arg, parameterType(c, i))
			for _, r := range contents.refs() {
				if m.checkAliased(r, at); c.recv != nil {
					p, _ := m.subject(c)
					m.entrust(r, p.lenders)
				}
			}
			m.checkKeptPointer(contents, arg.expr, c)
			m.giveUpAll(contents, moved, at)
		default:
			if f, ok := arg.value[0].(*closure); ok {
				f.optional = model.MaySkipCallback(c.fn)
			}
			m.lendTo(arg, parameterType(c, i))
		}
	}

	var subject value
	if op.Action != model.NoSubject {
		p, e := m.subject(c)
		switch op.Action {
		case model.Release, model.Set:
			m.replace(c, op, p, e)
			return m.results(c, m.unknown)
		case model.Take:
			for _, s := range p.slots {
				m.checkLingering(s, e, event{c.expr.Pos(), "moved"})
			}
			return []value{m.take(p, e, event{c.expr.Pos(), "moved by " + c.name()})}
		case model.Absorb:
			v := m.take(p, e, consumed)
			if r, ok := v[0].(*ref); ok && r.status == zero && model.IsHandle(p.typ) {
				return m.results(c, m.unknown) // an empty handle may make an empty container
			}
			m.giveUpAll(v, moved, consumed)
		case model.Exchange:
			if r, ok := contents[0].(*ref); ok && r.status == zero && len(c.args) == 1 {
				return []value{m.take(p, e, event{})}
			}
			m.change(p, e, true, c.expr)
			m.mark(p.slots[0].entry, model.GivesUp)
			for _, r := range m.load(p, e).refs() {
				r.unsure = true // the exchange may have left it zero
			}
		case model.TryAbsorb:
			return m.tryAbsorb(c, p, e)
		case model.Inspect:
		case model.TestZero:
			return []value{{isZero(m.load(p, e))}}
		default:
			subject = m.load(p, e)
			for _, r := range subject.refs() {
				m.use(r, e, model.NeedsObject(c.fn))
			}
			if op.Action == model.Change || op.Action == model.Fill {
				m.change(p, e, op.Action == model.Fill, c.expr)
				subject = m.load(p, e)
			}
		}
	} else if operands := c.operands(); len(operands) > 0 {
		subject = operands[0].value
	}
	if c.fn.Name() == "Call" {
		m.epoch++
	}
	results := m.results(c, func(t types.Type) value { return m.yield(c, op.Yield, t, subject, captures) })
	m.guard(c, results, nil)
	m.exposeByLibrary(c, op, subject, contents, results)
	if len(results) > 0 && contents != nil {
		m.furnish(results[0], contents, model.MakesObject(c.fn), parameterType(c, 0))
	}
	return results
}

// furnish notes that the result of a call has taken over contents. If isPayload, they are
// the value, of type t, of a new object.
func (m *machine) furnish(result, contents value, isPayload bool, t types.Type) {
	for _, r := range contents.refs() {
		m.entrust(r, result.refs())
	}
	made, ok := result[0].(*ref)
	if !ok || !isPayload || len(m.shapes.Parts(t)) != len(contents) {
		return
	}
	made.identity().payload = &loan{place: m.newPlace(t, shared)}
	for i, s := range made.object.payload.slots {
		if r, ok := contents[i].(*ref); ok && (r.status == zero || r.wasEmpty) {
			s.state = empty
		} else if ok && r.nonzero {
			s.state, s.filled = full, event{r.end.pos, "stored"}
		}
	}
}

// tryAbsorb makes the call's error say whether p was moved into its first result.
func (m *machine) tryAbsorb(c *call, p place, e ast.Expr) []value {
	results := m.results(c, func(t types.Type) value { return m.acquire(t, c.expr) })
	m.guard(c, results, nil)
	failed := results[1][0].(*truth)
	for _, r := range m.load(p, e).refs() {
		if r.status != owned || r.Kind != model.Handle {
			m.forget(r)
			continue
		}
		m.settle(r)
		r.nonzero, r.unsure = false, true
		failed.guards(r, false)
	}
	return results
}

// replace releases what p holds, and stores the call's last argument there if it is a Set.
func (m *machine) replace(c *call, op model.Operation, p place, e ast.Expr) {
	at := event{c.expr.Pos(), "released"}
	if c.deferred {
		at.verb = releasedByDefer
	}
	for _, s := range p.slots {
		m.checkLingering(s, e, at)
	}
	old := m.take(p, e, at)
	for _, s := range p.slots {
		s.released, s.releasedAs = at.pos, s.changes
	}
	if op.Action == model.Set {
		v := m.convert(c.args[len(c.args)-1], p.typ)
		for _, r := range v.refs() {
			m.checkOwner(r, p, c)
		}
		m.store(p, v, e)
	}
	for _, r := range old.refs() {
		if r.Plain { // the runtime does not follow Go pointers
			m.quietly(func() { m.forget(r) })
		} else {
			m.giveUp(r, released, at)
		}
	}
	m.checkLingering(nil, e, at)
}

// checkOwner consumes a borrowed ref that Set puts in a variable. Plain assignment to a
// variable would only give it a second name.
func (m *machine) checkOwner(r *ref, p place, c *call) {
	if r.status == passed && r.Kind == model.Handle && len(p.slots) > 0 && p.slots[0].captured {
		m.giveUp(r, moved, event{c.args[len(c.args)-1].expr.Pos(), "consumed by " + c.name()})
	}
	if r.status == lent && !r.Plain && len(p.slots) > 0 && (p.slots[0].home == local || p.slots[0].captured) {
		m.giveUp(r, moved, event{c.args[len(c.args)-1].expr.Pos(), "consumed by " + c.name()})
		r.status = untracked
	}
}

// lendTo passes an argument that a function of the library borrows.
func (m *machine) lendTo(arg operand, param types.Type) {
	for _, a := range arg.value {
		if r, ok := a.(*ref); ok && (!types.IsInterface(param) || model.IsTypeParam(param)) {
			m.use(r, arg.expr, false)
		} else if ok { // the library keeps nothing that it is lent
			m.expose(r)
		} else {
			if _, isFunc := arg.typ.Underlying().(*types.Signature); isFunc {
				m.epoch++
			}
			m.escape(value{a})
		}
	}
}

// parameterType returns the type that argument i is assigned to.
func parameterType(c *call, i int) types.Type {
	params := c.sig.Params()
	if last := params.Len() - 1; c.sig.Variadic() && i >= last {
		if elem := model.Element(params.At(last).Type()); !c.spreads && elem != nil {
			return elem
		}
		i = last
	}
	return params.At(i).Type()
}

func isZero(v value) *truth {
	r, ok := v[0].(*ref)
	if l, isLoan := v[0].(*loan); isLoan && l.isNew {
		return known(false)
	} else if isLoan && l.isWhole() {
		r, ok = l.duty, true
	}
	if ok && (r.status == zero || r.nonzero) {
		return known(r.status == zero)
	}
	t := &truth{}
	if ok {
		t.zeroes[index(true)], t.fills = []*ref{r}, []*ref{r}
		for _, other := range r.identity().refs { // retaining a zero handle gives a zero handle
			if other != r && other.status == owned && types.Identical(other.Type, r.Type) && !model.IsValue(r.Type) {
				t.zeroes[index(true)] = append(t.zeroes[index(true)], other)
			}
		}
	}
	return t
}

// strongTargets returns the objects that a capture list keeps alive.
func strongTargets(v value) (targets []*object) {
	for _, r := range v.refs() {
		if r.Kind == model.Handle && model.IsStrong(r.Type) {
			targets = append(append(targets, r.identity()), r.object.captures...)
		}
	}
	return targets
}

// yield makes one result of an operation.
func (m *machine) yield(c *call, yield model.Yield, t types.Type, subject value, captures []*object) value {
	switch yield {
	case model.Exempt:
		return m.unknown(t)
	case model.Lent:
		if !m.shapes.Owns(t) && model.ReturnsElement(c.fn) {
			return m.unknown(t)
		}
		return m.lend(t, subject.refs(), c.expr)
	case model.Payload:
		return m.payload(t, subject, c.expr)
	}
	if model.MakesCloser(c.fn) && m.isCloser(t) {
		return m.hold(value{&ref{Part: m.shapes.Parts(t)[0], status: owned, origin: c.expr, nonzero: true}})
	}
	v := m.acquire(t, c.expr)
	for _, r := range v.refs() {
		switch yield {
		case model.Made, model.Bound:
			r.nonzero = len(v) == 1 && c.sig.Results().Len() == 1
			r.refer(&object{captures: captures, bound: c.expr.Pos()})
		case model.Another:
			m.derive(r, subject[0], strings.HasPrefix(c.fn.Name(), "Retain"))
		}
	}
	return v
}

// derive makes r another reference to what source refers to.
func (m *machine) derive(r *ref, source atom, retains bool) {
	switch source := source.(type) {
	case *loan:
		if source.owner != nil {
			r.refer(source.owner)
		}
	case *ref:
		if source.status == zero {
			r.status = zero
			return
		}
		if r.refer(source.identity()); source.exposed {
			m.expose(r)
		}
		r.nonzero = source.nonzero && retains && model.IsStrong(r.Type)
		if t := source.guard; t != nil && !t.known {
			for b, zeroes := range t.zeroes {
				if len(zeroes) > 0 {
					t.guards(r, b == index(true))
				}
			}
		}
	}
}

// payload returns the pointer that Get gives.
func (m *machine) payload(t types.Type, subject value, origin ast.Expr) value {
	r, ok := subject[0].(*ref)
	if !ok {
		return m.lend(t, nil, origin)
	}
	o, elem := r.identity(), pointee(t)
	if o.payload == nil || !types.Identical(o.payload.typ, elem) {
		o.payload = &loan{place: m.newPlace(elem, shared)}
	}
	p := o.payload.place
	p.lenders, p.owner, p.counted, p.hasDeinit = []*ref{r}, o, true, hasOwnDeinit(elem)
	return m.address(p, origin)
}
