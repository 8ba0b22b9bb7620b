package interp

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Swift reaches a place in two phases. It first evaluates the value that the path starts
// from and the subscripts along it. Later it follows the path, to read or to change.

// A place is a path after the first phase. Its start has a root, or is a variable.
type place struct {
	e       ir.Expr
	base    *place
	root    operand
	key     operand
	indices []operand // of a type's own subscript, borrowed
}

func (m *machine) prepare(e ir.Expr) *place {
	p := &place{e: e}
	switch e := e.(type) {
	case *ir.VarRef:
	case *ir.Opened:
		i := len(m.opened) - 1
		for m.opened[i].chain != e.Chain {
			i--
		}
		p.root = m.opened[i].operand
	case *ir.Property:
		stored := e.Var.Storage == ir.Field && isStored(e.Base)
		p.base = m.prepareBase(e.Base, !e.Base.Info().Type.IsReference() && (e.Mutable || stored || e.Var.Lazy != nil))
		for _, index := range e.Indices {
			p.indices = append(p.indices, borrowed(m.eval(index).value))
		}
	case *ir.Index:
		p.base = m.prepareBase(e.Base, e.Mutable || isStored(e.Base))
		p.key = m.eval(e.Key)
	case *ir.Force:
		p.base = m.prepareBase(e.X, e.Mutable)
	}
	return p
}

func (m *machine) prepareBase(e ir.Expr, continues bool) *place {
	if continues {
		return m.prepare(e)
	}
	return &place{e: e, root: m.eval(e)}
}

// isStored reports whether e is a variable, or a stored part of one.
func isStored(e ir.Expr) bool {
	if p, ok := e.(*ir.Property); ok {
		return p.Var.Storage == ir.Field && p.Var.Lazy == nil && !p.Base.Info().Type.IsReference() && isStored(p.Base)
	}
	ref, ok := e.(*ir.VarRef)
	return ok && ref.Var.Storage != ir.Computed
}

// finish ends an access. The value that the path started from goes at once, and not with
// the other temporaries, unless it is a container that had to be opened.
func (m *machine) finish(p *place) {
	for p != nil && p.base != nil {
		p = p.base
	}
	if p != nil && p.root.owned && !p.e.Info().Type.IsContainer() {
		m.because("as the access through %s ends", p.e)
		destroy(p.root.value)
	}
}

// load evaluates an expression that may be a place.
func (m *machine) load(e ir.Expr) operand {
	p := m.prepare(e)
	x := m.read(p)
	switch e := e.(type) {
	case *ir.Opened:
		if !e.Chain.InPlace {
			return x
		}
	case *ir.VarRef:
		if e.Var.Let {
			return x // a constant outlives the expression, so Swift borrows it
		}
	case *ir.Force:
		if p.base.root.value != nil && !e.Mutable {
			return x
		}
	case *ir.Property:
		if e.Base.Info().Type.Kind == ir.Tuple && p.base.root.owned {
			return p.base.root.part(e.Var.Index)
		}
	}
	if !x.owned {
		m.because("for a copy of %s", e)
		x = m.copied(x, e.Info().Type)
	}
	m.finish(p)
	return x
}

// evalStored is eval for an expression whose value goes straight into a variable or an
// element. There Swift ends what a getter on the way has made before the start of the path.
func (m *machine) evalStored(e ir.Expr) operand {
	if !e.Info().Mutable {
		return m.eval(e)
	}
	p := m.prepare(e)
	result := m.scoped(e.Info().Type, func(result *value) {
		x := m.read(p)
		m.because("for a copy of %s", e)
		m.put(result, x)
	})
	m.finish(p)
	return result
}

// storage returns where a variable's value is.
func (m *machine) storage(v *ir.Var, at syntax.Node) *value {
	switch {
	case v.Storage == ir.Local && v.Boxed:
		return &recordOf(m.local(v).at).fields[0]
	case v.Storage == ir.Local:
		return m.local(v).at
	case slices.Contains(m.starting, v):
		m.trap(at, "the initial value of '%s' needs itself", v.Name)
	case v.Storage == ir.Static && m.globalAt[v] == nil:
		m.declare(v)
		m.starting = append(m.starting, v)
		m.initializeByDefault(m.globalAt[v], v)
		m.starting = m.starting[:len(m.starting)-1]
	case m.globalAt[v] == nil:
		m.tooEarly(v, at)
	}
	return m.globalAt[v]
}

func (m *machine) tooEarly(v *ir.Var, at syntax.Node) {
	m.trap(at, "'%s' is used before the top-level code has given it a value, and Swift would use whatever bytes are there", v.Name)
}

// initialize gives empty storage its first value. A weak or unowned one lets an owned value go.
func (m *machine) initialize(at *value, v *ir.Var, x operand) {
	if v.Ref == "" {
		m.put(at, x)
		return
	}
	m.refer(at, v, x)
	m.drop(x)
}

func (m *machine) initializeByDefault(at *value, v *ir.Var) {
	mark := len(m.stack)
	x := m.eval(v.Init)
	m.because("for %s", v)
	m.initialize(at, v, x)
	m.unwind(mark)
}

func (m *machine) drop(x operand) {
	if x.owned {
		m.because("as a temporary ends", nil)
		destroy(x.value)
	}
}

// refer points weak or unowned storage at an instance, or at nothing.
func (m *machine) refer(at *value, v *ir.Var, x operand) {
	var target object.Strong
	if v.Type.Kind != ir.Optional {
		target = x.strong
	} else if !x.isNil() {
		target = x.parts[0].strong
	}
	old := *at
	held := m.holdEvents(func() {
		switch *at = (value{set: true}); {
		case target.IsZero():
		case v.Ref == trace.Weak:
			at.weak = target.Weak()
		case v.Ref == trace.Unowned:
			at.unowned = target.Unowned()
		default:
			at.unmanaged = target.UnownedUnsafe()
		}
	})
	m.because("for %s", v)
	m.replay(held)
	m.because("as %s is overwritten", v)
	destroy(&old)
}

// fetch reads storage. From a weak or unowned one it makes a strong temporary.
func (m *machine) fetch(at *value, v *ir.Var, where syntax.Node) operand {
	if v.Ref == "" {
		return borrowed(at)
	}
	result := m.temporary(v.Type)
	result.set = true
	id := at.target()
	state := object.Inspect(id).State
	switch {
	case id == 0 || v.Ref == trace.Weak && state != lifecycle.Live:
		return result
	case v.Ref == trace.Unowned && state != lifecycle.Live:
		m.trap(where, "Attempted to read an unowned reference but %s was already deallocated", m.byID[id])
	case state > lifecycle.Deiniting:
		m.trap(where, "'%s' is unowned(unsafe) and its object is gone, so Swift would read whatever bytes are there now", v.Name)
	}
	to := result.value
	if v.Type.Kind == ir.Optional {
		to = result.wrap()
	}
	held := m.holdEvents(func() {
		switch to.set = true; v.Ref {
		case trace.Weak:
			to.strong, _ = at.weak.Load()
		case trace.Unowned:
			to.strong = at.unowned.Load()
		default:
			to.strong = at.unmanaged.Load()
		}
	})
	m.because("as %s is read", v)
	m.replay(held)
	return result
}

// isGuarded reports whether Swift checks at run time that a change to v has it alone.
func isGuarded(v *ir.Var) bool {
	return !v.Let && (v.Boxed || v.Storage == ir.Global || v.Storage == ir.Static || v.Storage == ir.Field && v.Owner != nil && v.Owner.Kind == ir.Class)
}

func (m *machine) requireFree(at *value, v *ir.Var, where syntax.Node) {
	if len(m.changing) > 0 && isGuarded(v) && slices.Contains(m.changing, at) {
		m.trap(where, "Simultaneous accesses to '%s', but modification requires exclusive access", v.Name)
	}
}

// resolve finds the property that e means in a value, and the value that has it.
func (m *machine) resolve(e *ir.Property, base *value, forChange bool) (*ir.Var, *value) {
	t := e.Base.Info().Type
	if e.Direct {
		return e.Var, base
	}
	if t.IsContainer() && forChange {
		m.unshareBox(base, t)
	}
	base, t = dynamic(base, t)
	return t.Property(e.Var.Name), base
}

func (m *machine) unshareBox(v *value, t *ir.Type) {
	if !v.boxed.IsZero() {
		m.spendOn(v.holds.Weight)
		m.write(v, t, func() { v.boxed.Mutable() })
	}
}

// dynamic returns the value inside an existential, and its own type.
func dynamic(v *value, t *ir.Type) (*value, *ir.Type) {
	if t.IsContainer() {
		v, t = v.opened(), v.holds
	}
	if t.IsReference() {
		t = recordOf(v).typ
	}
	return v, t
}

func fieldOf(owner *value, v *ir.Var) *value {
	if v.Owner != nil && v.Owner.Kind == ir.Class {
		return &recordOf(owner).fields[v.Index]
	}
	return &owner.parts[v.Index]
}

// read follows a path to its value. That is owned only if something had to compute it.
func (m *machine) read(p *place) operand {
	if p.root.value != nil {
		return p.root
	}
	switch e := p.e.(type) {
	case *ir.VarRef:
		if e.Var.Storage == ir.Computed {
			return m.get(e.Var.Get, nil, e.Type)
		}
		at := m.storage(e.Var, e)
		if m.requireFree(at, e.Var, e); !at.set && e.Var.Storage == ir.Global {
			m.tooEarly(e.Var, e)
		}
		return m.fetch(at, e.Var, e)
	case *ir.Property:
		if e.Var.Lazy != nil && !e.Base.Info().Type.IsReference() {
			result := m.temporary(e.Type)
			m.change(p, change{use: func(v *value) { m.put(result.value, borrowed(v)) }})
			return result
		}
		v, owner := m.resolve(e, m.read(p.base).value, false)
		if v.Storage == ir.Computed && p.base.root.value == nil {
			owner = m.copied(borrowed(owner), v.Owner).value // the getter may change the variable
			defer destroy(owner)
		}
		return m.readProperty(owner, v, e, p.indices...)
	case *ir.Index:
		return m.readElement(m.read(p.base).value, p.key, e)
	}
	x := m.read(p.base)
	m.requireSome(x.value, p.e)
	return x.part(0)
}

func (m *machine) requireSome(v *value, at ir.Expr) {
	if v.isNil() {
		m.trap(at.Info(), "Unexpectedly found nil while unwrapping an Optional value")
	}
}

func (m *machine) readProperty(owner *value, v *ir.Var, where syntax.Node, indices ...operand) operand {
	if v.Storage == ir.Computed {
		return m.get(v.Get, owner, v.Type, indices...)
	}
	at := fieldOf(owner, v)
	if m.requireFree(at, v, where); v.Lazy != nil {
		return borrowed(m.lazy(owner, v))
	}
	return m.fetch(at, v, where)
}

// lazy returns where a lazy property's value is, once it has computed it.
func (m *machine) lazy(owner *value, v *ir.Var) *value {
	if fieldOf(owner, v).isNil() {
		x := m.get(v.Lazy, owner, v.Type)
		m.setLazy(fieldOf(owner, v), v, x)
	}
	return &fieldOf(owner, v).parts[0]
}

func (m *machine) setLazy(at *value, v *ir.Var, x operand) {
	if at.isNil() {
		at.wrap()
	}
	m.replace(&at.parts[0], v.Type, x)
}

func (m *machine) get(getter *ir.Func, self *value, t *ir.Type, indices ...operand) operand {
	result := m.temporary(t)
	m.invoke(&frame{fn: getter, result: result.value}, nil, borrowed(self), indices)
	return result
}

// A change either replaces a place's value with another, or lends the place to use.
type change struct {
	with operand
	use  func(*value)
}

func (m *machine) apply(c change, at *value, e ir.Expr) {
	if c.use != nil {
		c.use(at)
		return
	}
	if !c.with.owned {
		m.because("for %s", e)
		c.with = m.copied(c.with, e.Info().Type)
	}
	m.because("as %s is overwritten", e)
	m.replace(at, e.Info().Type, c.with)
}

// change follows a path and changes what is there. Every variable on the way is held for
// as long as that takes, and whatever was computed is written back.
func (m *machine) change(p *place, c change) {
	if p.root.value != nil {
		m.apply(c, p.root.value, p.e)
		return
	}
	inBase := func(use func(*value)) { m.change(p.base, change{use: use}) }
	switch e := p.e.(type) {
	case *ir.VarRef:
		m.changeVar(nil, e.Var, c, e)
	case *ir.Property:
		inOwner := func(base *value) {
			v, owner := m.resolve(e, base, true)
			m.changeVar(owner, v, c, e, p.indices...)
		}
		if p.base.root.value != nil && e.Base.Info().Type.IsReference() {
			inOwner(p.base.root.value)
		} else {
			inBase(inOwner)
		}
	case *ir.Index:
		inBase(func(base *value) { m.changeElement(base, p.key, c, e) })
	case *ir.Force:
		inBase(func(base *value) {
			m.requireSome(base, e)
			m.apply(c, &base.parts[0], e)
		})
	}
}

func (m *machine) changeVar(owner *value, v *ir.Var, c change, e ir.Expr, indices ...operand) {
	if v.Storage == ir.Computed {
		if c.use != nil {
			c.with = m.get(v.Get, owner, v.Type, indices...)
			c.use(c.with.value)
		}
		m.invoke(&frame{fn: v.Set, result: new(value)}, nil, borrowed(owner), append([]operand{c.with}, indices...))
	} else if v.IsObserved() && !e.(*ir.Property).Unobserved {
		m.changeObserved(owner, v, c, e)
	} else {
		m.changeStored(owner, v, c, e)
	}
}

func (m *machine) changeStored(owner *value, v *ir.Var, c change, e ir.Expr) {
	var at *value
	if owner == nil {
		at = m.storage(v, e.Info())
	} else {
		at = fieldOf(owner, v)
	}
	m.requireFree(at, v, e.Info())
	if v.Lazy != nil && c.use != nil {
		m.lazy(owner, v)
	}
	if v.Ref != "" && c.use != nil {
		c.with = m.fetch(at, v, e.Info())
	}
	m.changing = append(m.changing, at)
	switch {
	case v.Ref != "":
		if c.use != nil {
			c.use(c.with.value)
		}
		m.refer(at, v, c.with)
	case v.Lazy != nil && at.isNil():
		m.setLazy(at, v, c.with)
	case v.Lazy != nil:
		m.apply(c, &at.parts[0], e)
	default:
		m.apply(c, at, e)
	}
	if m.changing = m.changing[:len(m.changing)-1]; v.Ref != "" {
		m.drop(c.with)
	}
}
