package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A home says who else can reach a slot.
type home uint8

const (
	local    home = iota // nobody
	shared               // any callee: what it holds is forgotten at each call
	volatile             // code that the machine does not see: nothing is ever known
)

type slot struct {
	atom  atom
	home  home
	epoch int // of a shared slot: when atom was true

	use        model.Use // what has been done to a shared slot, for the summary
	changes    int       // how often something has been
	captured   bool      // it is a variable of the enclosing function
	anyElement bool      // it is an element at an index that is not a constant
	promised   bool      // a func literal will empty it
	refilled   bool      // a func literal may store to it at any time
	outdated   event     // its value was changed under another name
	closed     event     // a teardown emptied it

	// Of a shared slot. An element has the key, field and entry of its collection.
	key       *types.Var // the field or variable that it is
	field     *types.Var // the key, if that is a field
	path      string     // to the field, from the struct that a pointer led to
	entry     int        // the input that it is, from 1
	isElement bool
	state     state
	filled    event     // what showed it to be full
	emptied   token.Pos // where this path gave up what it held

	released   token.Pos // where Release or Set last emptied it
	releasedAs int       // its changes then
}

type place struct {
	typ       types.Type
	slots     []*slot // none if the type owns nothing, unless it is a whole variable
	lenders   []*ref  // what keeps the memory good
	owner     *object // the object that the memory is part of, if it is one
	counted   bool    // the runtime releases what is stored here
	hasDeinit bool    // see [hasOwnDeinit]

	variable *types.Var // the local variable that it is part of

	collection *ref // that it is an element of
	duty       *ref // to tear down the struct that it is part of
}

type variable struct {
	object *types.Var
	place
}

func (m *machine) newPlace(t types.Type, h home) place {
	p := place{typ: t}
	for _, part := range m.shapes.Parts(t) {
		p.slots = append(p.slots, &slot{home: h, key: part.Field, field: part.Field, path: part.Path})
	}
	return p
}

// sharedVariable returns the place of a global or a captured variable.
func (m *machine) sharedVariable(object *types.Var) place {
	p := m.newPlace(object.Type(), shared)
	for _, s := range p.slots {
		s.key = cmp.Or(s.key, object)
	}
	return p
}

// temporary returns a place that holds v.
func (m *machine) temporary(t types.Type, v value) place {
	p := place{typ: t}
	for _, a := range v {
		p.slots = append(p.slots, &slot{atom: a})
	}
	return p
}

// declare makes a variable in the innermost scope.
func (m *machine) declare(object *types.Var) *variable {
	v := &variable{object, m.temporary(object.Type(), m.unknown(object.Type()))}
	v.variable = object
	m.frame.variables = append(m.frame.variables, v)
	return v
}

func (m *machine) lookup(object *types.Var) *variable {
	for _, v := range slices.Backward(m.frame.variables) {
		if v.object == object {
			return v
		}
	}
	for _, v := range m.globals {
		if v.object == object {
			return v
		}
	}
	v := &variable{object, m.sharedVariable(object)}
	m.globals = append(m.globals, v)
	return v
}

// place evaluates e as far as its address, or to a temporary if it has none.
func (m *machine) place(e ast.Expr) place {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if object, ok := m.info.ObjectOf(e).(*types.Var); ok {
			return m.lookup(object).place
		}
	case *ast.SelectorExpr:
		selection := m.info.Selections[e]
		if selection == nil {
			return m.place(e.Sel)
		}
		if selection.Kind() == types.FieldVal {
			return m.descend(m.place(e.X), selection.Index(), e.X)
		}
	case *ast.StarExpr:
		return m.target(m.eval(e.X), m.info.TypeOf(e))
	case *ast.IndexExpr:
		if _, isFunc := m.info.TypeOf(e.X).Underlying().(*types.Signature); !isFunc {
			p := m.element(m.place(e.X), e.X, valueType(m.info.TypeOf(e)))
			m.because("it is the key of a map", "use its ID as the key", func() { m.escape(m.eval(e.Index)) })
			for _, s := range p.slots {
				s.anyElement = m.info.Types[e.Index].Value == nil
			}
			return p
		}
	}
	return m.temporary(m.info.TypeOf(e), m.eval(e))
}

// descend follows a path of fields from p, which is spelled e.
func (m *machine) descend(p place, fields []int, e ast.Expr) place {
	for _, i := range fields {
		p = m.indirect(p, e)
		st := p.typ.Underlying().(*types.Struct)
		if start, end := m.shapes.Field(st, i); model.IsHandle(p.typ) || end > len(p.slots) {
			m.abandon(p) // only the library's own tests can name a handle's fields
			p = m.newPlace(st.Field(i).Type(), volatile)
		} else {
			p.typ, p.slots = st.Field(i).Type(), p.slots[start:end]
		}
	}
	return p
}

// indirect returns what p points to if it is a pointer, and otherwise p.
func (m *machine) indirect(p place, e ast.Expr) place {
	if elem := pointee(p.typ); elem != nil {
		return m.target(m.load(p, e), elem)
	}
	return p
}

// target returns the t that a pointer points to.
func (m *machine) target(pointer value, t types.Type) place {
	if r, ok := pointer[0].(*ref); ok && r.Kind == model.Closer {
		return m.pointed(r, t)
	}
	l, ok := pointer[0].(*loan)
	if ok && l.typ != nil && types.Identical(l.typ, t) {
		return l.place
	}
	p := m.newPlace(t, shared)
	if ok {
		m.abandon(l.place)
		p.lenders = l.lenders
	}
	return p
}

// element returns some element, of type t, of the collection in p.
func (m *machine) element(p place, e ast.Expr, t types.Type) place {
	p = m.indirect(p, e)
	elem := m.newPlace(t, shared)
	elem.owner, elem.counted, elem.variable = p.owner, p.counted, p.variable
	_, isArray := p.typ.Underlying().(*types.Array)
	if isArray || len(elem.slots) > 0 {
		elem.lenders = p.lenders
	}
	switch a := m.load(p, e)[0].(type) {
	case *loan:
		elem.lenders = a.lenders
	case *ref:
		elem.collection = a
		for _, s := range elem.slots {
			if s.isElement, s.key, s.field, s.entry = true, a.key(), nil, a.entry; a.status == lent && a.from != nil {
				s.field, s.path, s.entry = a.from.field, a.from.path, a.from.entry
			}
		}
		if a.status == lent {
			elem.lenders = a.lenders
		} else if a.status == untracked && a.from == nil || a.isGivenUp() {
			elem.slots = m.newPlace(t, volatile).slots
		}
	default:
		elem.slots = m.newPlace(t, volatile).slots
	}
	return elem
}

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

// address returns a pointer to p.
func (m *machine) address(p place, e ast.Expr) value {
	return m.hold(value{&loan{place: p, origin: e}})
}
