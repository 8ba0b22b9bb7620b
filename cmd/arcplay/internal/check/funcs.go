package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"unicode"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// A function is what only the checker needs to know of one.
type function struct {
	*ir.Func
	outer *function
	uses  []use

	topLevel  bool
	deferring bool // the checker is inside a defer
	delegated bool // a call of super.init or self.init has been seen

	closure   bool
	escapes   bool
	listsSelf bool // its capture list has self
	anonymous bool // its parameters are $0, $1 and so on
	highest   int  // how many of those it has named
}

// A use is a mention of a variable, or of a nested function and so of all that it captures.
type use struct {
	syntax.Pos
	ref *ir.VarRef
	f   *ir.Func
}

func (f *function) outermost() *function {
	for f.outer != nil {
		f = f.outer
	}
	return f
}

func (f *function) isInside(other *function) bool {
	for f != nil && f != other {
		f = f.outer
	}
	return f != nil
}

func fullName(base string, params []*ir.Var) string {
	name := []byte(base + "(")
	for _, p := range params {
		name = append(name, cmp.Or(p.Label, "_")+":"...)
	}
	return string(name) + ")"
}

func (c *checker) parameter(p syntax.Param) *ir.Var {
	if p.Variadic {
		unsupported(p, "a variadic parameter of a closure")
	}
	v := &ir.Var{Pos: p.Pos, Name: p.Name, Label: p.Label, Let: true}
	t, escaping := p.Type, false
	if prefixed, ok := t.(*syntax.PrefixedType); ok && prefixed.Prefix == "inout" {
		t, v.InOut, v.Let = prefixed.Type, true, false
	} else if ok && prefixed.Prefix == "@escaping" {
		t, escaping = prefixed.Type, true
	}
	if c.annotate(v, t); escaping && v.Type.Kind != ir.Function {
		invalid(t, "'@escaping' is only for a function type; an optional function escapes already")
	}
	v.NoEscape = v.Type.Kind == ir.Function && !escaping && !v.InOut
	return v
}

func (c *checker) signature(d *syntax.FuncDecl) *ir.Func {
	if first := []rune(d.Name)[0]; first != '_' && first < 0x3040 && !unicode.IsLetter(first) {
		unsupported(d, "an operator of your own")
	}
	noGenerics(d, d.Generics)
	noEffects(d, d.Effects)
	f := &ir.Func{Pos: d.Pos, Result: ir.VoidType}
	for _, p := range d.Params {
		variadic := p.Variadic
		if variadic {
			p.Type, p.Variadic = &syntax.ArrayType{Pos: p.Pos, Element: p.Type}, false
		}
		if n := len(f.Params); variadic && p.Default != nil || n > 0 && f.Params[n-1].Variadic && p.Label == "" {
			invalid(p, "a variadic parameter cannot have a default value, and the next one needs a label")
		}
		v := c.parameter(p)
		v.Variadic = variadic
		if f.Params = append(f.Params, v); p.Default == nil {
			continue
		} else if v.InOut {
			invalid(p, "an inout parameter cannot have a default value")
		}
		v.Init = &ir.Const{} // only says that there is one
		outside := context{owner: c.owner, scope: c.globals}
		c.bodies = append(c.bodies, func() {
			c.within(outside, func() { c.enter(&ir.Func{}, func() { v.Init = c.coerce(p.Default, v.Type) }) })
		})
	}
	if d.Result != nil && d.Kind == "init" {
		invalid(d.Result, "an initializer cannot have a result type")
	} else if d.Result != nil {
		f.Result = c.resolve(d.Result)
	}
	f.Name = fullName(d.Name, f.Params)
	f.Title = f.Name
	return f
}

// overload adds a function to those of its base name.
func (c *checker) overload(all []*ir.Func, f *ir.Func) []*ir.Func {
	c.spend(f, len(all))
	if slices.ContainsFunc(all, func(other *ir.Func) bool { return other.Name == f.Name }) {
		unsupported(f, "a second '%s' with the same argument labels", f.Name)
	}
	return append(all, f)
}

// freeFunc declares a function that is no member, in the current scope.
func (c *checker) freeFunc(d *syntax.FuncDecl) *ir.Func {
	if d.Kind != "func" {
		invalid(d, "'%s' can be declared only in a type", d.Kind)
	} else if c.scope.vars[d.Name] != nil || c.types[d.Name] != nil {
		unsupported(d, "a function with the name of a variable or a type, '%s',", d.Name)
	}
	allow(d.Modifiers, "@discardableResult @inline")
	f := c.signature(d)
	c.scope.funcs[d.Name] = c.overload(c.scope.funcs[d.Name], f)
	return f
}

// enter runs check inside a function, with its parameters in scope.
func (c *checker) enter(f *ir.Func, check func()) {
	inner := context{owner: c.owner, fn: &function{Func: f, outer: c.fn}, scope: newScope(c.scope), flow: flow{unset: c.flow.unset}}
	c.functions[f] = inner.fn
	c.within(inner, func() {
		if f.Self != nil {
			c.declare(f.Self)
		}
		for _, p := range f.Params {
			c.declare(p)
		}
		check()
	})
}

func (c *checker) body(f *ir.Func, b *syntax.Block) {
	if b == nil {
		invalid(f, "'%s' needs a body", f.Title)
	}
	c.enter(f, func() {
		if f.IsInit {
			c.initBody(f, b)
		} else {
			c.plainBody(f, b)
		}
	})
}

func (c *checker) plainBody(f *ir.Func, b *syntax.Block) {
	if f.Result != ir.VoidType {
		b = cmp.Or(returning(b), b)
	}
	f.Body = c.block(b)
	if f.Result = cmp.Or(f.Result, ir.VoidType); f.Result != ir.VoidType && !c.flow.dead {
		invalid(b.End, "missing return in a function that returns '%s'", f.Result)
	}
}

// returning rewrites a body that is one expression, or one if or switch of such bodies, to
// return it. It returns nil for any other.
func returning(b *syntax.Block) *syntax.Block {
	if b == nil || len(b.Stmts) != 1 {
		return nil
	}
	var result syntax.Stmt
	switch s := b.Stmts[0].(type) {
	case *syntax.ExprStmt:
		result = &syntax.Jump{Pos: s.Pos, Kind: "return", Value: s.X}
	case *syntax.If:
		otherwise, ok := s.Else.(*syntax.Block)
		if !ok && s.Else != nil {
			otherwise = &syntax.Block{Pos: s.Else.Position(), Stmts: []syntax.Stmt{s.Else}, End: b.End}
		}
		then, otherwise := returning(s.Then), returning(otherwise)
		if then == nil || otherwise == nil {
			return nil
		}
		result = &syntax.If{Pos: s.Pos, Conditions: s.Conditions, Then: then, Else: otherwise}
	case *syntax.Switch:
		rewritten := *s
		rewritten.Cases = slices.Clone(s.Cases)
		for i, each := range s.Cases {
			if rewritten.Cases[i].Body = returning(each.Body); rewritten.Cases[i].Body == nil {
				return nil
			}
		}
		result = &rewritten
	default:
		return nil
	}
	return &syntax.Block{Pos: b.Pos, Stmts: []syntax.Stmt{result}, End: b.End}
}

func (c *checker) initBody(f *ir.Func, b *syntax.Block) {
	if f.Delegates || f.Owner.Super != nil || f.Owner.Kind == ir.Enum {
		c.flow.add(f.Self)
	}
	for _, v := range ownFields(f.Owner) {
		if v.Init == nil && !f.Delegates {
			c.flow.add(v)
		}
	}
	f.Body = c.block(b)
	if super := c.nominal[f.Owner.Super]; super != nil && !f.Delegates && !c.fn.delegated {
		designated := slices.DeleteFunc(slices.Clone(super.inits), func(each *ir.Func) bool { return each.Delegates })
		if len(designated) == 1 && len(designated[0].Params) == 0 {
			f.Body.Stmts = append(f.Body.Stmts, &ir.Evaluate{Pos: b.End, X: c.delegate(&syntax.Call{Pos: b.End}, true)})
		}
	}
	c.endInit(b.End)
}

func (c *checker) endInit(at syntax.Node) {
	c.requireFields(at, "when the initializer returns")
	if !c.flow.dead && slices.Contains(c.flow.unset, c.fn.Self) {
		invalid(at, "the initializer can return without calling 'super.init' or 'self.init', or assigning 'self'")
	}
}

// closure checks a closure. Its hint may lack a result.
func (c *checker) closure(x *syntax.Closure, hint *ir.Type, escapes bool) ir.Expr {
	noEffects(x, x.Effects)
	hint = hinted(hint, ir.Function)
	f := &ir.Func{Pos: x.Pos, Title: fmt.Sprintf("the closure of line %d", x.Line), Params: c.closureParams(x, hint)}
	if x.Result != nil {
		f.Result = c.resolve(x.Result)
	} else if hint != nil {
		f.Result = hint.Elem
	}
	made := &ir.MakeClosure{Node: node(x, nil), Func: f, Escapes: escapes}
	for _, each := range x.Captures {
		v := &ir.Var{Pos: each.Pos, Name: each.Name, Let: true, Ref: trace.RefKind(each.Strength)}
		v.Init = c.initialValue(v, each.X)
		checkOwnership(v)
		made.List = append(made.List, v)
	}
	c.scoped(func() {
		for _, v := range made.List {
			c.declare(v)
		}
		c.enter(f, func() {
			c.fn.closure, c.fn.escapes, c.fn.anonymous = true, escapes, !x.HasParams
			c.fn.listsSelf = slices.ContainsFunc(made.List, func(v *ir.Var) bool { return v.Name == "self" })
			spread := c.spread(x, f)
			if spread != nil {
				for _, v := range spread.Vars {
					c.declare(v)
				}
			}
			if c.plainBody(f, x.Body); spread != nil {
				f.Body.Stmts = slices.Insert(f.Body.Stmts, 0, ir.Stmt(spread))
			}
			if c.fn.anonymous && c.fn.highest < len(f.Params) {
				invalid(x, "this closure takes %d arguments, and must use the last or name them all, as in '_ in'", len(f.Params))
			}
		})
	})
	made.Type = c.funcType(x, f.Params, f.Result)
	c.useFunc(x, f, escapes)
	return made
}

func (c *checker) closureParams(x *syntax.Closure, hint *ir.Type) (all []*ir.Var) {
	var given []*ir.Var
	if hint != nil {
		given = hint.Parts
	}
	params := x.Params
	if !x.HasParams || spreads(x, given) {
		params = nil
		for i := range given {
			params = append(params, syntax.Param{Pos: x.Pos, Name: "$" + strconv.Itoa(i)})
		}
	} else if hint != nil && len(params) != len(given) {
		invalid(x, "this closure must take %d arguments, not %d", len(given), len(params))
	}
	for i, p := range params {
		if p.Type != nil {
			all = append(all, c.parameter(p))
		} else if hint == nil {
			unsupported(p, "a closure's parameter with no type written or expected, '%s',", p.Name)
		} else {
			all = append(all, &ir.Var{Pos: p.Pos, Name: p.Name, Type: given[i].Type, Let: !given[i].InOut, InOut: given[i].InOut, NoEscape: given[i].NoEscape})
		}
	}
	return all
}

// spreads reports whether a closure names the elements of its one argument, a tuple.
func spreads(x *syntax.Closure, given []*ir.Var) bool {
	return len(x.Params) > 1 && len(given) == 1 && given[0].Type.Kind == ir.Tuple && len(given[0].Type.Parts) == len(x.Params) &&
		!slices.ContainsFunc(x.Params, func(p syntax.Param) bool { return p.Type != nil })
}

// spread returns the statement that takes such a tuple apart, or nil.
func (c *checker) spread(x *syntax.Closure, f *ir.Func) *ir.Declare {
	if !spreads(x, f.Params) {
		return nil
	}
	names := &syntax.Tuple{Pos: x.Pos}
	for _, p := range x.Params {
		names.Elements = append(names.Elements, syntax.Arg{X: &syntax.Ident{Pos: p.Pos, Name: p.Name}})
	}
	d := &ir.Declare{Pos: x.Pos, Match: c.match(names, f.Params[0].Type, "let", nil)}
	d.X = c.varRef(x, f.Params[0])
	return d
}

// useFunc notes that the current function calls a nested one, or makes a value of it.
func (c *checker) useFunc(at syntax.Node, f *ir.Func, escapes bool) {
	user := c.fn
	user.uses = append(user.uses, use{Pos: at.Position(), f: f})
	c.last = append(c.last, func() {
		for _, v := range f.Captures {
			switch {
			case c.declarer[v] == user && !c.functions[f].closure && comparePos(at.Position(), v.Pos) < 0:
				invalid(at, "'%s' captures '%s' before it is declared", f.Title, v.Name)
			case !escapes:
			case v.InOut && v.Name == "self":
				invalid(at, "an escaping closure cannot capture the mutating 'self' of a value type")
			case v.InOut:
				invalid(at, "an escaping closure cannot capture the inout parameter '%s'", v.Name)
			case v.NoEscape:
				invalid(at, "an escaping closure cannot capture the non-escaping parameter '%s'", v.Name)
			case !v.Let:
				v.Boxed = true
			}
		}
	})
}

func comparePos(a, b syntax.Pos) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

// resolveCaptures works out what each function captures, itself or through others.
func (c *checker) resolveCaptures() {
	for _, f := range c.functions {
		slices.SortStableFunc(f.uses, func(a, b use) int { return comparePos(a.Pos, b.Pos) })
	}
	for _, f := range c.functions {
		seen := map[any]bool{f.Func: true}
		var visit func(*function)
		visit = func(g *function) {
			c.spend(syntax.Pos{Line: 1, Column: 1}, len(g.uses))
			for _, u := range g.uses {
				if u.ref != nil && !seen[u.ref.Var] && f.outer.isInside(c.declarer[u.ref.Var]) {
					seen[u.ref.Var], f.Captures = true, append(f.Captures, u.ref.Var)
				} else if other := c.functions[u.f]; other != nil && !seen[u.f] {
					seen[u.f] = true
					visit(other)
				}
			}
		}
		if f.outer != nil {
			visit(f)
		}
	}
}
