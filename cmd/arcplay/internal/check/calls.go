package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

func labelsOf(args []syntax.Arg) string {
	var labels strings.Builder
	for _, a := range args {
		labels.WriteString(cmp.Or(a.Label, "_") + ":")
	}
	return labels.String()
}

func (c *checker) call(x *syntax.Call, hint *ir.Type) ir.Expr {
	var m meaning
	if t := c.asType(x.Fun); t != nil {
		return c.construct(x, t)
	}
	switch fun := x.Fun.(type) {
	case *syntax.Ident:
		m = c.lookup(fun)
	case *syntax.Member:
		if fun.Name == "init" && (isName(fun.X, "self") || isName(fun.X, "super")) {
			return c.delegate(x, isName(fun.X, "super"))
		}
		m = c.member(fun, hint)
	case *syntax.Closure:
		var shape *ir.Type
		if len(x.Args) == 0 && hint != nil && hint != ir.AnyType {
			shape = c.funcType(x, nil, hint)
		}
		m.value = c.closure(fun, shape, false)
	default:
		m.value = c.link(fun, nil)
	}
	switch {
	case m.self == nil && c.generics[m.library] != nil:
		return c.construct(x, c.infer(x, c.generics[m.library], hint))
	case m.value != nil && m.funcs != nil:
		if hinted(m.value.Info().Type, ir.Function) != nil {
			unsupported(x, "calling a name that is both a property and a method")
		} else if self, ok := m.self.(*ir.VarRef); ok {
			c.requireSet(x, self.Var)
		}
	case m.library != "":
		return c.libraryCall(x, m, hint)
	case m.value != nil:
		return c.callValue(x, c.forced(m.value))
	case m.kase != nil && m.kase.Payload != nil:
		_, args := c.choose(x, &ir.Func{Name: fullName(m.kase.Name, m.kase.Payload.Parts), Params: m.kase.Payload.Parts})
		return &ir.MakeCase{Node: node(x, m.typ), Case: m.kase, Args: args}
	case m.kase != nil:
		invalid(x, "case '%s' has no associated values", m.kase.Name)
	case m.typ != nil && m.direct:
		unsupported(x, "'Self(...)' in a class")
	case m.typ != nil:
		return c.construct(x, m.typ)
	}
	return c.callFunc(x, m)
}

func (c *checker) callFunc(x *syntax.Call, m meaning) *ir.Call {
	f, args := c.choose(x, m.funcs...)
	e := &ir.Call{Node: node(x, f.Result), Func: f, Self: m.self, Args: args, Direct: m.direct}
	if f.Mutating {
		e.Self = c.inOut(m.self)
	} else if f.Owner == nil && !f.Builtin {
		c.useFunc(x, f, false)
	}
	c.checkExclusive(f, append(slices.Clip(args), e.Self)...)
	return e
}

func (c *checker) callValue(x *syntax.Call, callee ir.Expr) ir.Expr {
	t := callee.Info().Type
	if t.Kind == ir.Optional && t.Elem.Kind == ir.Function {
		invalid(x, "a value of optional type '%s' must be unwrapped to be called", t)
	} else if t.Kind != ir.Function {
		invalid(x, "cannot call a value of type '%s', which is no function", t)
	}
	_, args := c.choose(x, &ir.Func{Name: t.Name, Params: t.Parts})
	c.checkExclusive(nil, append(slices.Clip(args), callee)...)
	return &ir.CallValue{Node: node(x, t.Elem), Callee: callee, Args: args}
}

func (c *checker) construct(x *syntax.Call, t *ir.Type) ir.Expr {
	n := c.nominal[t]
	if n == nil {
		return c.libraryInit(x, t)
	} else if len(n.inits) == 0 {
		invalid(x, "'%s' has no initializers", t)
	}
	f, args := c.choose(x, n.inits...)
	c.checkExclusive(nil, args...)
	e := &ir.New{Node: node(x, t), Of: t, Init: f, Args: args}
	if f.Failable {
		e.Type = c.optional(x, t)
	}
	return e
}

func (c *checker) delegate(x *syntax.Call, super bool) ir.Expr {
	f := c.fn
	if f == nil || !f.IsInit || f.deferring {
		invalid(x, "'self.init' and 'super.init' can only be called directly in an initializer")
	}
	from := c.nominal[f.Owner]
	switch {
	case super && (f.Owner.Super == nil || f.Delegates):
		invalid(x, "only a subclass's designated initializer can call 'super.init'")
	case super:
		from = c.nominal[f.Owner.Super]
		c.requireFields(x, "at the call of 'super.init'")
	case f.Owner.Kind == ir.Class && !f.Delegates:
		invalid(x, "an initializer that calls 'self.init' must be marked 'convenience'")
	case !f.Delegates:
		if slices.ContainsFunc(ownFields(f.Owner), func(v *ir.Var) bool { return v.Init == nil && !c.initializes(v) }) {
			invalid(x, "'self' is used before the call of 'self.init'")
		}
		f.Delegates = true
		c.flow.add(f.Self)
	}
	if !c.initializes(f.Self) && !c.flow.dead {
		invalid(x, "'self.init' or 'super.init' may be called more than once")
	}
	init, args := c.choose(x, from.inits...)
	if super && init.Delegates {
		invalid(x, "'super.init' must call a designated initializer")
	} else if init.Failable && !f.Failable {
		invalid(x, "an initializer that cannot fail cannot call one that can")
	}
	f.delegated = true
	c.assigned(c.varRef(x, f.Self))
	return &ir.Delegate{Node: node(x, ir.VoidType), Init: init, Args: args, Super: super}
}

// pair returns the argument for each parameter, or nil where the default serves.
func pair(x *syntax.Call, params []*ir.Var) (paired []*syntax.Arg, ok bool) {
	args := x.Args
	optional := func(p *ir.Var) bool { return p.Init != nil || p.Lazy != nil || p.Variadic }
	trailed := false
	for i, p := range params {
		if p.Variadic {
			all := &syntax.ArrayLit{Pos: x.Pos}
			for label := p.Label; len(args) > 0 && args[0].Label == label && !args[0].Trailing; label = "" {
				all.Elements, args = append(all.Elements, args[0].X), args[1:]
			}
			paired = append(paired, &syntax.Arg{X: all})
			continue
		}
		var next *syntax.Arg
		if len(args) > 0 {
			next = &args[0]
		}
		fits := next != nil && next.Label == p.Label
		if next != nil && next.Trailing && !trailed {
			// It goes to the first function, unless that has a default and a later parameter needs it.
			fits = !optional(p) || hinted(p.Type, ir.Function) != nil &&
				(len(args) > 1 || !slices.ContainsFunc(params[i+1:], func(later *ir.Var) bool { return !optional(later) }))
			trailed = fits
		}
		if fits {
			paired, args = append(paired, next), args[1:]
		} else if paired = append(paired, nil); !optional(p) {
			return nil, false
		}
	}
	return paired, len(args) == 0
}

// choose picks a function by the labels of a call, and checks the arguments.
func (c *checker) choose(x *syntax.Call, candidates ...*ir.Func) (f *ir.Func, args []ir.Expr) {
	var paired []*syntax.Arg
	var names []string
	var fitting []*ir.Func
	for _, each := range candidates {
		c.spend(x, len(each.Params))
		if _, ok := pair(x, each.Params); ok {
			fitting = append(fitting, each)
		}
		names = append(names, "'"+each.Name+"'")
	}
	// With no arguments, types cannot decide, and Swift prefers what needs no default.
	if i := slices.IndexFunc(fitting, func(each *ir.Func) bool { return len(each.Params) == 0 }); i >= 0 {
		fitting = fitting[i : i+1]
	}
	switch {
	case len(fitting) > 1:
		unsupported(x, "a call whose labels fit both '%s' and '%s'", fitting[0].Name, fitting[1].Name)
	case fitting == nil && candidates[0].Builtin:
		unsupported(x, "'%s(%s)'", strings.Split(candidates[0].Name, "(")[0], labelsOf(x.Args))
	case fitting == nil:
		invalid(x, "the arguments (%s) do not match %s", labelsOf(x.Args), strings.Join(names[:min(len(names), 4)], " or "))
	}
	f = fitting[0]
	c.requireVisible(x, f, f.Name, f.Owner)
	paired, _ = pair(x, f.Params)
	args = make([]ir.Expr, len(paired))
	for i, arg := range paired {
		if arg != nil {
			args[i] = c.argument(arg.X, f.Params[i])
		}
	}
	return f, args
}

func (c *checker) argument(x syntax.Expr, p *ir.Var) ir.Expr {
	t := c.typeOf(p)
	if p.InOut {
		e := c.inOutArgument(x)
		if place := e.(*ir.InOut).X; c.implicit[place] && e.Info().Type != t {
			e = c.inOut(c.forced(place))
		}
		if e.Info().Type != t {
			invalid(x, "cannot pass '%s' as 'inout %s'", e.Info().Type, t)
		}
		return e
	} else if !p.NoEscape {
		return c.coerce(x, t)
	}
	e := c.chained(x, func() ir.Expr {
		var m meaning
		switch x := x.(type) {
		case *syntax.Closure:
			return c.closure(x, t, false)
		case *syntax.Ident:
			if isOperator(x.Name) {
				return c.closure(operatorClosure(x), t, false)
			}
			m = c.lookup(x)
		case *syntax.Member:
			if made := c.nominal[c.asType(x.X)]; made != nil && x.Name == "init" && len(made.inits) == 1 && len(made.inits[0].Params) == len(t.Parts) {
				return c.closure(initClosure(x, made.inits[0]), t, false)
			}
			return c.link(x, t)
		case *syntax.OtherExpr:
			if body := following(x.Path); body != nil {
				return c.closure(closureOf(x.Pos, body), t, false)
			}
			return c.link(x, t)
		default:
			return c.link(x, t)
		}
		if len(m.funcs) == 1 && m.value == nil {
			return c.funcValue(x, m, false)
		}
		return c.value(x, m)
	})
	if got := c.forced(e).Info().Type; t.Elem == nil && got.Kind == ir.Function {
		t = c.funcType(x, t.Parts, got.Elem)
	} else if t.Elem == nil {
		invalid(x, "expected a function, not '%s'", got)
	}
	return c.convert(e, t)
}

func (c *checker) inOutArgument(x syntax.Expr) ir.Expr {
	marked, ok := x.(*syntax.Prefix)
	if !ok || marked.Op != "&" {
		invalid(x, "an argument for an inout parameter needs '&'")
	}
	return c.inOut(c.expr(marked.X, nil))
}

func isOperator(name string) bool {
	return slices.Contains(arithmetic, name) || slices.Contains(comparisons, name)
}

// operatorClosure returns { $0 op $1 }.
func operatorClosure(op *syntax.Ident) *syntax.Closure {
	body := &syntax.Binary{Pos: op.Pos, Op: op.Name, X: &syntax.Ident{Pos: op.Pos, Name: "$0"}, Y: &syntax.Ident{Pos: op.Pos, Name: "$1"}}
	return closureOf(op.Pos, body)
}

// initClosure returns { T(a: $0, b: $1) } for T.init.
func initClosure(x *syntax.Member, init *ir.Func) *syntax.Closure {
	call := &syntax.Call{Pos: x.Pos, Fun: x.X}
	for i, p := range init.Params {
		call.Args = append(call.Args, syntax.Arg{Label: p.Label, X: &syntax.Ident{Pos: x.Pos, Name: "$" + strconv.Itoa(i)}})
	}
	return closureOf(x.Pos, call)
}

func closureOf(at syntax.Pos, body syntax.Expr) *syntax.Closure {
	return &syntax.Closure{Pos: at, Body: &syntax.Block{Pos: at, End: at, Stmts: []syntax.Stmt{&syntax.ExprStmt{Pos: at, X: body}}}}
}

// following turns the key path \.a.b into $0.a.b. It returns nil for one with anything but names.
func following(path syntax.Expr) syntax.Expr {
	last, ok := path.(*syntax.Member)
	if !ok || last.Name == "self" {
		return nil
	}
	var base syntax.Expr = &syntax.Ident{Pos: last.Pos, Name: "$0"}
	if last.X != nil {
		if base = following(last.X); base == nil {
			return nil
		}
	}
	return &syntax.Member{Pos: last.Pos, X: base, Name: last.Name}
}
