package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// A meaning is what a name stands for: a value, a type, a case, or some functions.
type meaning struct {
	value ir.Expr
	typ   *ir.Type
	kase  *ir.Case // of typ

	funcs  []*ir.Func
	self   ir.Expr
	direct bool // through super

	library string // a name to look for among the standard library's functions, or self's methods
}

func (c *checker) varRef(at syntax.Node, v *ir.Var) *ir.VarRef {
	e := &ir.VarRef{Node: ir.Node{Pos: at.Position(), Type: c.typeOf(v), Mutable: v.Settable() && c.canSet(v)}, Var: v}
	if c.mentioned[v] = true; v.Implicit {
		c.implicit[e] = true
	}
	if v.Storage == ir.Local && c.declarer[v] != c.fn {
		c.fn.uses = append(c.fn.uses, use{Pos: e.Pos, ref: e})
	}
	return e
}

// variableUse is varRef for a name in the source, which must have a value unless it is getting one.
func (c *checker) variableUse(x syntax.Expr, v *ir.Var) ir.Expr {
	e := c.varRef(x, v)
	if x != c.assigning || v.Storage == ir.Local && c.declarer[v] != c.fn {
		c.requireSet(x, v)
	} else if c.initializes(v) && (v.Name != "self" || !v.Let) {
		e.Mutable = true
	} else if v.Let && v.Ref == trace.Weak {
		unsupported(x, "assigning to a weak capture")
	}
	return e
}

func (c *checker) localVar(name string) *ir.Var {
	for s := c.scope; s != nil && s != c.globals; s = s.outer {
		if v := s.vars[name]; v != nil {
			return v
		}
	}
	return nil
}

func (c *checker) lookup(x *syntax.Ident) meaning {
	if c.fn == nil {
		invalid(x, "a raw value must be a literal")
	} else if x.Args != nil {
		return meaning{typ: c.named(&syntax.NamedType{Pos: x.Pos, Name: x.Name, Args: x.Args})}
	} else if strings.HasPrefix(x.Name, "$") {
		return meaning{value: c.anonymous(x)}
	}
	inScope := func(s *scope) (meaning, bool) {
		if v := s.vars[x.Name]; v != nil {
			return meaning{value: c.variableUse(x, v)}, true
		}
		return meaning{funcs: s.funcs[x.Name]}, s.funcs[x.Name] != nil
	}
	for s := c.scope; s != c.globals; s = s.outer {
		if m, ok := inScope(s); ok {
			return m
		}
	}
	for owner := c.owner; owner != nil; owner = owner.Outer {
		if m, ok := c.unqualified(x, owner); ok {
			return m
		}
	}
	if m, ok := inScope(c.globals); ok {
		return m
	} else if t := c.findType(x.Name); t != nil {
		return meaning{typ: t}
	}
	switch x.Name {
	case "Self":
		if c.owner != nil {
			return meaning{typ: c.owner, direct: true}
		}
	case "super", "_":
		invalid(x, "'%s' cannot be used here", x.Name)
	}
	return meaning{library: x.Name}
}

func (c *checker) anonymous(x *syntax.Ident) ir.Expr {
	i, err := strconv.Atoi(x.Name[1:])
	if err != nil || !c.fn.anonymous {
		invalid(x, "'%s' can only be used in a closure that does not name its parameters", x.Name)
	} else if i >= len(c.fn.Params) {
		unsupported(x, "'%s' in a closure that is not known to take that many arguments", x.Name)
	}
	c.fn.highest = max(c.fn.highest, i+1)
	return c.varRef(x, c.fn.Params[i])
}

// methods lists the instance or static functions of a base name that a type has.
func (c *checker) methods(t *ir.Type, name string, static bool) (all []*ir.Func) {
	for _, each := range t.Ancestry() {
		if n := c.nominal[each]; n != nil && name != "init" {
			for _, f := range n.funcs[name] {
				if f.Static == static && t.Method(f.Name) == f {
					all = append(all, f)
				}
			}
		}
	}
	return all
}

// unqualified looks for a bare name among the members of a type around the code.
func (c *checker) unqualified(x *syntax.Ident, owner *ir.Type) (m meaning, found bool) {
	v := owner.Property(x.Name)
	self := c.fn.outermost().Self
	instance := v != nil && !v.Shared || c.methods(owner, x.Name, false) != nil || x.Name == "rawValue" && c.nominal[owner].raw != nil
	static := v != nil && v.Shared || c.methods(owner, x.Name, true) != nil || findCase(owner, x.Name) != nil
	switch {
	case c.hides(x.Name):
	case instance && self != nil && owner == c.owner:
		return c.memberOfSelf(x, x.Name, c.implicitSelf(x)), true
	case static && self != nil && owner == c.owner:
		invalid(x, "the static member '%s' cannot be used on an instance; write '%s.%[1]s'", x.Name, owner)
	case static:
		if owner == c.owner {
			c.requireFixed(x, x.Name)
		}
		return c.staticMember(x, owner, x.Name), true
	case instance:
		invalid(x, "the instance member '%s' cannot be used here, where there is no 'self'", x.Name)
	}
	return m, false
}

// requireFixed refuses a static member of Self that depends on which subclass Self is.
func (c *checker) requireFixed(at syntax.Node, name string) {
	c.spend(at, len(c.declared))
	for _, n := range c.declared {
		if n.Super != nil && n.Super.IsA(c.owner) && (n.funcs[name] != nil || n.Properties[name] != nil) {
			unsupported(at, "'%s' of 'Self', which a subclass overrides,", name)
		}
	}
}

// implicitSelf returns the self that a bare member means. An escaping closure must say
// that it captures a class's.
func (c *checker) implicitSelf(x *syntax.Ident) *ir.Var {
	self := c.localVar("self")
	if self.Type != c.owner {
		invalid(x, "'self' is optional here; write 'self?.%s', or unwrap it with 'guard let self'", x.Name)
	}
	for f := c.fn; f != nil && !f.listsSelf && c.owner.Kind == ir.Class; f = f.outer {
		if f.escapes {
			invalid(x, "using '%s' in an escaping closure requires an explicit 'self.', to make the capture visible", x.Name)
		}
	}
	return self
}

// memberOfSelf is memberOf, except that an initializer can use a stored property on its own.
func (c *checker) memberOfSelf(x syntax.Expr, name string, self *ir.Var) (m meaning) {
	base := c.varRef(x, self)
	v := self.Type.Property(name)
	if !c.fn.IsInit || self != c.fn.Self || c.fn.Delegates || v == nil || v.Storage != ir.Field || v.Owner != self.Type || v.Lazy != nil {
		c.requireSet(x, self)
		m = c.memberOf(x, base, name, false)
	} else if m = c.memberOf(x, base, name, true); x != c.assigning {
		c.requireSet(x, v)
	} else if c.initializes(v) {
		m.value.Info().Mutable = true
	}
	m.direct = false
	if p, ok := m.value.(*ir.Property); ok && self == c.fn.Self && c.unobserved(x, p.Var) {
		p.Direct, p.Unobserved = true, true
	}
	return m
}

// asType returns the type that an expression names, or nil if it is a value.
func (c *checker) asType(x syntax.Expr) *ir.Type {
	switch x := x.(type) {
	case *syntax.Ident:
		if c.localVar(x.Name) == nil && c.globals.vars[x.Name] == nil && (c.owner == nil || c.owner.Property(x.Name) == nil) &&
			(x.Args != nil || c.findType(x.Name) != nil) {
			return c.named(&syntax.NamedType{Pos: x.Pos, Name: x.Name, Args: x.Args})
		}
	case *syntax.Member:
		if outer := c.asType(x.X); outer != nil {
			return c.typeIn(outer, x.Name)
		}
	case *syntax.Postfix:
		if t := c.asType(x.X); t != nil && x.Op == "?" {
			return c.optional(x, t)
		}
	case *syntax.ArrayLit:
		if len(x.Elements) == 1 {
			if t := c.asType(x.Elements[0]); t != nil {
				return c.array(x, t)
			}
		}
	case *syntax.DictLit:
		if len(x.Keys) == 1 {
			if key, value := c.asType(x.Keys[0]), c.asType(x.Values[0]); key != nil && value != nil {
				return c.dictionary(x, key, value)
			}
		}
	case *syntax.Tuple:
		if parts, ok := c.asTypes(x); ok && len(parts) == 1 {
			return parts[0].Type
		} else if ok && len(parts) > 1 {
			return c.tuple(x, parts...)
		}
	case *syntax.Binary:
		if params, ok := x.X.(*syntax.Tuple); ok && x.Op == "->" {
			if parts, ok := c.asTypes(params); ok && c.asType(x.Y) != nil {
				return c.funcType(x, parts, c.asType(x.Y))
			}
		}
	case *syntax.OtherExpr:
		if x.Type != nil {
			return c.resolve(x.Type)
		}
	}
	return nil
}

func (c *checker) asTypes(x *syntax.Tuple) (all []*ir.Var, ok bool) {
	for _, each := range x.Elements {
		t := c.asType(each.X)
		if t == nil {
			return nil, false
		}
		all = append(all, &ir.Var{Label: each.Label, Type: t})
	}
	return all, true
}

func isName(x syntax.Expr, name string) bool {
	ident, ok := x.(*syntax.Ident)
	return ok && ident.Name == name
}

func (c *checker) member(x *syntax.Member, hint *ir.Type) meaning {
	if x.Args != nil {
		unsupported(x, "a generic member")
	}
	switch name, _ := x.X.(*syntax.Ident); {
	case x.X == nil && hint == nil:
		invalid(x, "cannot tell which type '.%s' belongs to", x.Name)
	case x.X == nil && x.Name == "none" && hint.Kind == ir.Optional:
		return meaning{value: &ir.Const{Node: node(x, hint)}}
	case x.X == nil && x.Name == "some" && hint.Kind == ir.Optional:
		unsupported(x, "'.some' outside a pattern")
	case x.X == nil:
		return c.staticMember(x, unwrapped(hint), x.Name)
	case name == nil:
	case name.Name == "MemoryLayout" && len(name.Args) == 1 && slices.Contains([]string{"size", "stride", "alignment"}, x.Name):
		f := &ir.Func{Name: "MemoryLayout." + x.Name, Builtin: true, Owner: c.resolve(name.Args[0]), Result: ir.IntType}
		return meaning{value: &ir.Call{Node: node(x, ir.IntType), Func: f}}
	case name.Name == "MemoryLayout" && name.Args == nil:
		return meaning{library: "MemoryLayout." + x.Name}
	case name.Name == "Self" && x.Name == "self" && c.owner != nil && c.fn != nil && c.fn.Self != nil:
		return meaning{value: builtinCall(x, "type(of:)", metatype, c.variableUse(name, c.fn.Self))}
	case name.Name == "Self" && c.owner != nil && x.Name != "init":
		c.requireFixed(x, x.Name)
		return c.staticMember(x, c.owner, x.Name)
	case name.Name == "self" && c.localVar("self") != nil:
		return c.memberOfSelf(x, x.Name, c.localVar("self"))
	case name.Name == "super":
		if c.fn == nil || c.fn.Self == nil || c.owner.Super == nil {
			unsupported(name, "'super' anywhere but directly in a subclass's method")
		}
		return c.memberOf(x, c.convert(c.variableUse(name, c.fn.Self), c.owner.Super), x.Name, true)
	}
	if t := c.asType(x.X); t != nil {
		return c.staticMember(x, t, x.Name)
	}
	return c.memberOf(x, c.forced(c.link(x.X, nil)), x.Name, false)
}

// inside reports whether the code is within a type's declaration or its extensions.
func (c *checker) inside(t *ir.Type) bool {
	owner := c.owner
	for owner != nil && owner != t {
		owner = owner.Outer
	}
	return owner != nil
}

func (c *checker) canSet(v *ir.Var) bool { return !c.members[v].privateSet || c.inside(v.Owner) }

func (c *checker) requireVisible(at syntax.Node, m any, name string, owner *ir.Type) {
	if c.members[m].private && !c.inside(owner) {
		invalid(at, "'%s' is inaccessible, because it is private", name)
	}
}

func (c *checker) staticMember(x syntax.Expr, t *ir.Type, name string) meaning {
	if found := findCase(t, name); found != nil {
		return meaning{typ: t, kase: found}
	} else if v := t.Property(name); v != nil && v.Shared {
		if c.requireVisible(x, v, name, v.Owner); c.fn == nil {
			invalid(x, "a raw value must be a literal")
		}
		return meaning{value: c.varRef(x, v), funcs: c.methods(t, name, true)}
	} else if funcs := c.methods(t, name, true); funcs != nil {
		return meaning{funcs: funcs}
	} else if inner := c.typeIn(t, name); inner != nil {
		return meaning{typ: inner}
	} else if name == "init" {
		return meaning{typ: t}
	} else if constant := numberConstant(x, t, name); constant != nil {
		return meaning{value: constant}
	} else if c.nominal[t] == nil || name == "self" || c.methods(t, name, false) != nil {
		unsupported(x, "'%s.%s'", bare(t), name)
	}
	invalid(x, "type '%s' has no static member '%s'", bare(t), name)
	return meaning{}
}

func (c *checker) memberOf(x syntax.Expr, base ir.Expr, name string, direct bool) meaning {
	t := base.Info().Type
	v := t.Property(name)
	if t.Kind == ir.Tuple {
		if i := slices.IndexFunc(t.Parts, func(p *ir.Var) bool { return p.Name == name || strconv.Itoa(p.Index) == name }); i >= 0 {
			v = t.Parts[i]
		}
	}
	funcs := c.methods(t, name, false)
	switch {
	case v != nil && !v.Shared:
		return meaning{value: c.property(x, base, v, direct), funcs: funcs, self: base, direct: direct}
	case funcs != nil:
		return meaning{funcs: funcs, self: base, direct: direct}
	case t.Kind == ir.Enum && name == "rawValue" && c.nominal[t].raw != nil:
		return meaning{value: builtinProperty(x, base, name, c.nominal[t].raw)}
	case t.Kind == ir.Optional && name != "map" && name != "flatMap":
		invalid(x, "a value of optional type '%s' must be unwrapped to use its member '%s'", t, name)
	case c.nominal[t] != nil, t.Kind == ir.Tuple, t.Kind == ir.Existential, t.Kind == ir.Function:
		invalid(x, "a value of type '%s' has no member '%s'", t, name)
	}
	if result := c.libraryProperty(x, t, name); result != nil {
		return meaning{value: builtinProperty(x, base, name, result), library: name, self: base}
	}
	return meaning{library: name, self: base}
}

func (c *checker) property(x syntax.Expr, base ir.Expr, v *ir.Var, direct bool) ir.Expr {
	c.requireVisible(x, v, v.Name, v.Owner)
	n := base.Info()
	e := &ir.Property{Node: node(x, c.typeOf(v)), Base: base, Var: v, Direct: direct || n.Type.Kind != ir.Class && n.Type.Kind != ir.Existential}
	e.Mutable = v.Settable() && c.canSet(v) && (n.Mutable || n.Type.IsReference())
	if v.Lazy != nil && !n.Type.IsReference() {
		c.mutate(base) // reading it may store it
	}
	if v.Implicit {
		c.implicit[e] = true
	}
	if !n.Type.IsReference() {
		c.selected[base] = e
	}
	return e
}

// value turns a name's meaning into a value.
func (c *checker) value(x syntax.Expr, m meaning) ir.Expr {
	switch {
	case m.value != nil:
		return m.value
	case m.kase != nil && m.kase.Payload == nil:
		return &ir.MakeCase{Node: node(x, m.typ), Case: m.kase}
	case m.typ != nil:
		unsupported(x, "a type, an initializer or a case with a payload as a value")
	case len(m.funcs) > 1:
		unsupported(x, "an overloaded function as a value")
	case m.funcs != nil:
		return c.funcValue(x, m, true)
	case m.self == nil && c.generics[m.library] != nil:
		unsupported(x, "'%s' without its type arguments here", m.library)
	case m.self != nil:
		unsupported(x, "'%s' of '%s'", m.library, m.self.Info().Type)
	case slices.Contains(libraryFunctions, m.library) || isOperator(m.library):
		unsupported(x, "'%s' as a value", m.library)
	}
	notFound(x, m.library)
	return nil
}

// funcValue makes a closure of a function. That of a method holds its self strongly.
func (c *checker) funcValue(x syntax.Expr, m meaning, escapes bool) ir.Expr {
	f := m.funcs[0]
	if slices.ContainsFunc(f.Params, func(p *ir.Var) bool { return p.Variadic }) {
		unsupported(x, "a variadic function as a value")
	}
	c.requireVisible(x, f, f.Name, f.Owner)
	e := &ir.MakeClosure{Node: node(x, c.funcType(x, f.Params, f.Result)), Func: f, Escapes: escapes}
	if m.self == nil {
		c.useFunc(x, f, escapes)
		return e
	} else if f.Mutating {
		invalid(x, "the mutating method '%s' cannot be used as a value", f.Name)
	}
	self := &ir.Var{Pos: e.Pos, Name: "self", Type: m.self.Info().Type, Let: true, Init: m.self}
	call := &ir.Call{Node: node(x, f.Result), Func: f, Self: &ir.VarRef{Node: node(x, self.Type), Var: self}, Direct: m.direct}
	e.List, e.Func = []*ir.Var{self}, &ir.Func{Pos: e.Pos, Title: "the method value " + cmp.Or(f.Title, f.Name), Params: f.Params, Result: f.Result, Captures: []*ir.Var{self}}
	for _, p := range f.Params {
		var arg ir.Expr = &ir.VarRef{Node: ir.Node{Pos: e.Pos, Type: p.Type, Mutable: p.InOut}, Var: p}
		if p.InOut {
			arg = c.inOut(arg)
		}
		call.Args = append(call.Args, arg)
	}
	e.Func.Body = &ir.Block{Pos: e.Pos, End: e.Pos, Stmts: []ir.Stmt{&ir.Return{Pos: e.Pos, Value: call}}}
	return e
}
