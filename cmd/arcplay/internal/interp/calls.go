package interp

import (
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// code is a function with the variables that it captures. Those of an escaping closure
// lie in its object, and those of any other lie where they were declared.
type code struct {
	fn       *ir.Func
	captured []entry
}

// withArgs evaluates a call's arguments and lends them to use. Swift evaluates those that
// are written, then the defaults, and only then begins the accesses of those that are inout.
func (m *machine) withArgs(exprs []ir.Expr, params []*ir.Var, use func([]operand)) {
	args := make([]operand, len(exprs))
	var places []*place
	var placeAt []int
	for i, e := range exprs {
		if changed, ok := e.(*ir.InOut); ok {
			places, placeAt = append(places, m.prepare(changed.X)), append(placeAt, i)
		} else if e != nil {
			args[i] = m.eval(e)
		}
	}
	for i, p := range params {
		if at := len(exprs) - len(params) + i; exprs[at] == nil && p.Lazy == nil {
			args[at] = m.eval(p.Init)
		}
	}
	var lend func(int)
	lend = func(i int) {
		if i == len(places) {
			use(args)
			return
		}
		m.change(places[i], change{use: func(v *value) {
			args[placeAt[i]] = borrowed(v)
			lend(i + 1)
		}})
	}
	lend(0)
	for _, p := range slices.Backward(places) {
		m.finish(p)
	}
}

func (m *machine) call(e *ir.Call) operand {
	if e.Func.Builtin && e.Func.Name == "print" {
		return m.scoped(e.Type, func(*value) { m.print(e) })
	}
	exprs := append([]ir.Expr{e.Self}, e.Args...)
	var self operand
	if e.Self != nil && e.Self.Info().Type.Kind == ir.Existential && !e.Func.Mutating {
		self, exprs[0] = m.eval(e.Self), nil // it is opened outside the call, and outlives it
	}
	return m.scoped(e.Type, func(result *value) {
		m.withArgs(exprs, e.Func.Params, func(args []operand) {
			if exprs[0] != nil {
				self = args[0]
			}
			f := e.Func
			if f.Builtin {
				m.library(result, e, self, args[1:])
				return
			}
			if e.Self != nil && !e.Direct {
				t := e.Self.Info().Type
				if f.Mutating && t.IsContainer() {
					m.unshareBox(self.value, t)
				}
				self.value, t = dynamic(self.value, t)
				f = t.Method(f.Name)
			}
			m.invoke(&frame{fn: f, result: result}, m.borrowCaptures(f), self, args[1:])
		})
	})
}

func (m *machine) callValue(e *ir.CallValue) operand {
	callee := m.eval(e.Callee) // it outlives the call's scope
	return m.scoped(e.Type, func(result *value) {
		m.withArgs(e.Args, nil, func(args []operand) {
			m.invoke(&frame{fn: callee.code.fn, result: result}, callee.code.captured, operand{}, args)
		})
	})
}

// callback calls a closure for the standard library.
func (m *machine) callback(closure operand, args ...operand) operand {
	result := m.temporary(closure.code.fn.Result)
	m.invoke(&frame{fn: closure.code.fn, result: result.value}, closure.code.captured, operand{}, args)
	return result
}

// invoke runs a function's body. It borrows the arguments, unless the function consumes them.
func (m *machine) invoke(f *frame, captured []entry, self operand, args []operand) {
	fn, caller := f.fn, m.pos
	if len(m.frames) > maxCalls {
		m.stop(trace.Limit, caller, "more than %d calls are in progress; is a recursion endless?", maxCalls)
	}
	m.spend(len(captured) + len(args))
	f.base = len(m.stack)
	m.frames, m.stack = append(m.frames, f), append(m.stack, captured...)
	if fn.Self != nil {
		m.stack = append(m.stack, entry{v: fn.Self, typ: fn.Self.Type, at: self.value})
	}
	for i, p := range fn.Params {
		if !fn.Consumes || p.InOut || p.NoEscape {
			m.stack = append(m.stack, entry{v: p, typ: p.Type, at: args[i].value})
			continue
		}
		m.declare(p)
		m.because("for the parameter %s", p)
		m.put(m.storage(p, p), args[i])
	}
	m.pos = fn.Pos
	locals := len(m.stack)
	m.step(func() string { return sentenceStart(fn.Title) + " is called" })
	if m.statements(fn.Body.Stmts) == onward {
		m.pos = fn.Body.End
	}
	names := m.namesAbove(f.base)
	if f.failed {
		// A root class's initializer lets go of self before its parameters, and any other after.
		if m.unwind(locals); fn.Delegates || fn.Owner.Kind != ir.Class || fn.Owner.Super != nil {
			m.unwind(f.base)
		}
		m.because("as its initializer has failed", nil)
		destroy(self.value)
	}
	m.unwind(f.base)
	m.frames, f.result.set = m.frames[:len(m.frames)-1], true
	m.step(func() string {
		text := sentenceStart(fn.Title) + " returns"
		if f.failed {
			text += " nil"
		} else if fn.Result != ir.VoidType {
			text += " " + m.brief(f.result, fn.Result, "")
		}
		if names != nil {
			text += ", and " + list(names) + agree(len(names), " goes", " go") + " out of scope"
		}
		return text
	})
	m.pos = caller
}

// sentenceStart capitalizes a title that is words, and leaves one that is a name alone.
func sentenceStart(title string) string {
	if rest, ok := strings.CutPrefix(title, "the "); ok {
		return "The " + rest
	}
	return title
}

func (m *machine) borrowCaptures(f *ir.Func) (captured []entry) {
	for _, v := range f.Captures {
		captured = append(captured, entry{v: v, typ: v.Type, at: m.local(v).at})
	}
	return captured
}

// makeClosure evaluates the capture list, whose variables last as temporaries do, and then
// captures what the body uses.
func (m *machine) makeClosure(e *ir.MakeClosure) operand {
	for _, v := range e.List {
		m.declare(v)
		m.initializeByDefault(m.storage(v, v), v)
	}
	result := m.temporary(e.Type)
	result.set, result.code = true, &code{e.Func, m.borrowCaptures(e.Func)}
	if !e.Escapes || e.Func.Captures == nil {
		return result
	}
	r := &record{kind: trace.Closure, typ: e.Type, vars: e.Func.Captures}
	m.allocate(result.value, r)
	r.line = e.Line
	for i, v := range r.vars {
		captured := &result.code.captured[i]
		m.because("as the closure captures %s", v)
		m.put(&r.fields[i], operand{captured.at, v.Ref != "" && slices.Contains(e.List, v)})
		captured.at = &r.fields[i]
	}
	return result
}

func (m *machine) new(e *ir.New) operand {
	return m.scoped(e.Type, func(result *value) {
		m.withArgs(e.Args, e.Init.Params, func(args []operand) {
			made := m.temporary(e.Of)
			if result.set = true; !m.construct(made.value, e.Of, e.Init, args) {
				return
			} else if e.Init.Failable {
				result = result.wrap()
			}
			m.put(result, made)
		})
	})
}

// construct makes a value of a type in self, and reports whether the initializer succeeded.
func (m *machine) construct(self *value, t *ir.Type, init *ir.Func, args []operand) bool {
	switch {
	case init.Builtin:
		self.bits = int64(slices.IndexFunc(t.Cases, func(c *ir.Case) bool {
			return m.equal(args[0].value, &value{bits: c.Raw.Bits, literal: c.Raw.Text}, c.Raw.Type)
		}))
		return self.bits >= 0
	case init.Delegates || t.Kind == ir.Enum:
		f := &frame{fn: init, class: t, result: new(value)}
		m.invoke(f, nil, borrowed(self), args)
		return !f.failed
	case t.Kind == ir.Class:
		m.allocate(self, &record{kind: trace.Instance, typ: t, vars: t.Parts})
	default:
		m.spendOn(len(t.Parts))
		self.set, self.parts = true, make([]value, len(t.Parts))
	}
	return m.runInit(self, t, init, args)
}

// runInit runs a designated initializer for the part of self that is a t. If t inherits it,
// the classes between get their properties' initial values first.
func (m *machine) runInit(self *value, t *ir.Type, init *ir.Func, args []operand) bool {
	for ; ; t = t.Super {
		for _, v := range t.Parts {
			i := slices.Index(init.Params, v) // a memberwise initializer's parameter
			switch {
			case i >= 0 && v.Lazy == nil:
				m.because("for %s", v)
				m.initialize(fieldOf(self, v), v, args[i])
			case i >= 0 && args[i].value != nil:
				m.setLazy(fieldOf(self, v), v, args[i])
			case v.Owner == t && v.Init != nil:
				m.initializeByDefault(fieldOf(self, v), v)
			}
		}
		if m.spend(len(t.Parts)); t == init.Owner {
			break
		}
	}
	if t.Kind == ir.Class && t.Super == nil {
		recordOf(self).rooted = true
	}
	f := &frame{fn: init, result: new(value)}
	if init.Body != nil {
		m.invoke(f, nil, borrowed(self), args)
	}
	return !f.failed
}

func (m *machine) delegate(e *ir.Delegate) {
	f := m.frame()
	self := m.local(f.fn.Self).at
	m.withArgs(e.Args, e.Init.Params, func(args []operand) {
		switch {
		case e.Super:
			f.failed = !m.runInit(self, f.fn.Owner.Super, e.Init, args)
		case e.Init.Delegates:
			f.failed = !m.construct(self, f.class, e.Init, args)
		default:
			f.failed = !m.construct(self, f.class, f.class.Method(e.Init.Name), args)
		}
	})
}
