package check

import (
	"cmp"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// ownership reads "weak" or "unowned" off a declaration.
func ownership(d *syntax.VarDecl) trace.RefKind {
	if m, ok := d.Modifiers.Find("unowned"); ok && m.Detail == "unsafe" {
		return trace.UnownedUnsafe
	} else if ok {
		return trace.Unowned
	} else if !d.Modifiers.Has("weak") {
		return ""
	} else if d.Let {
		invalid(d, "'weak' must be a mutable variable, because it may change at runtime")
	}
	return trace.Weak
}

func checkOwnership(v *ir.Var) {
	target := v.Type
	if target.Kind == ir.Optional {
		target = target.Elem
	}
	if v.Ref != "" && !target.IsReference() {
		invalid(v, "'%s' may only be applied to class and class-bound protocol types, not '%s'", v.Ref, target)
	} else if v.Ref == trace.Weak && target == v.Type {
		invalid(v, "'weak' variable should have optional type '%s?'", target)
	}
}

// initialValue checks a variable's initial value, and takes its type if it has none.
func (c *checker) initialValue(v *ir.Var, x syntax.Expr) ir.Expr {
	if v.Type != nil {
		return c.coerce(x, v.Type)
	}
	e := c.expr(x, nil)
	if v.Type = e.Info().Type; v.Ref == trace.Weak && v.Type.Kind != ir.Optional {
		v.Type = c.optional(v, v.Type)
	}
	return c.convert(e, v.Type)
}

// bindings returns a declaration's variables. In "var x, y: Int" it gives x the type of y.
func bindings(d *syntax.VarDecl) []*syntax.Binding {
	all := slices.Clone(d.Bindings)
	for i := len(all) - 2; i >= 0; i-- {
		if b, next := *all[i], all[i+1]; b.Type == nil && b.Init == nil && next.Init == nil && next.Accessors == nil {
			b.Type, all[i] = next.Type, &b
		}
	}
	return all
}

// isStatic reports whether a member belongs to its type, and not to an instance.
func isStatic(n *nominal, all syntax.Modifiers) bool {
	class, ok := all.Find("class")
	if ok && (n.Kind != ir.Class || all.Has("static")) {
		invalid(class, "only a class has 'class' members; use 'static'")
	}
	return ok || all.Has("static")
}

// startsNil reports whether a variable with no initial value has nil as one.
func startsNil(d *syntax.VarDecl, b *syntax.Binding) bool {
	_, optional := b.Type.(*syntax.OptionalType)
	return optional && !d.Let && b.Init == nil
}

func (c *checker) declareProperty(n *nominal, part *syntax.TypeDecl, d *syntax.VarDecl, b *syntax.Binding) {
	name, ok := b.Pattern.(*syntax.Ident)
	if !ok {
		unsupported(b, "a tuple pattern as a property")
	}
	v := &ir.Var{Pos: b.Pos, Name: name.Name, Owner: n.Type, Let: d.Let, Ref: ownership(d), Storage: ir.Field, Shared: isStatic(n, d.Modifiers)}
	if n.Kind == ir.Existential {
		c.members[v] = allow(d.Modifiers, "")
	} else {
		c.members[v] = allow(d.Modifiers, "nonisolated static class weak unowned lazy override final")
	}
	if n.Properties[v.Name] != nil {
		invalid(v, "invalid redeclaration of '%s'", v.Name)
	}
	n.Properties[v.Name], n.vars = v, append(n.vars, v)
	if b.Type != nil {
		c.annotate(v, b.Type)
		checkOwnership(v)
	} else if b.Init == nil {
		unsupported(v, "a property with neither a type nor a value of its own")
	}
	lazy := d.Modifiers.Has("lazy")
	if b.IsStored() {
		c.observers(n, v, d, b)
	}
	switch {
	case !b.IsStored():
		if c.accessors(n, v, b); lazy || v.Ref != "" {
			unsupported(v, "'lazy', 'weak' or 'unowned' on a computed property")
		}
		return
	case n.Kind == ir.Existential:
		invalid(v, "a property in a protocol must have '{ get }' or '{ get set }'")
	case v.Shared && typeArguments(n.Type) != nil:
		invalid(v, "a generic type cannot have static stored properties")
	case c.members[v].class:
		invalid(v, "a 'class' property must be computed; use 'static'")
	case lazy && (d.Let || v.Shared || v.Ref != "" || b.Init == nil):
		invalid(v, "'lazy' needs a strong instance 'var' with an initial value")
	case v.Shared:
		if v.Storage = ir.Static; b.Init == nil && !startsNil(d, b) {
			invalid(v, "a static property needs an initial value")
		}
	case part.Kind == "extension" || n.Kind == ir.Enum:
		invalid(v, "an %s cannot have stored properties", part.Kind)
	default:
		n.Parts = append(n.Parts, v)
	}
	if startsNil(d, b) {
		v.Init = &ir.Const{Node: node(v, v.Type)}
	} else if b.Init != nil {
		c.deferInitialValue(v, b.Init, lazy)
	}
}

// deferInitialValue checks a property's initial value when its type is needed, or else last.
func (c *checker) deferInitialValue(v *ir.Var, x syntax.Expr, lazy bool) {
	f := &ir.Func{Pos: v.Pos}
	if lazy {
		f = c.accessor(v, v.Pos, "lazy "+v.Name, v.Owner.Kind == ir.Struct)
		v.Lazy = f
	} else {
		v.Init = &ir.Const{} // only says that there is one
	}
	c.pending[v] = func() {
		delete(c.pending, v)
		c.within(context{owner: v.Owner, scope: c.globals}, func() {
			c.enter(f, func() {
				e := c.initialValue(v, x)
				if f.Result = v.Type; lazy {
					f.Body = &ir.Block{Pos: v.Pos, End: v.Pos, Stmts: []ir.Stmt{&ir.Return{Pos: v.Pos, Value: e}}}
				} else {
					v.Init = e
				}
			})
		})
		checkOwnership(v)
	}
	c.bodies = append(c.bodies, func() {
		if check := c.pending[v]; check != nil {
			check()
		}
	})
}

// typeOf returns a variable's type, which it infers if it must.
func (c *checker) typeOf(v *ir.Var) *ir.Type {
	if v.Type == nil {
		if c.pending[v] == nil {
			invalid(v, "the type of '%s' depends on itself; write it out", v.Name)
		}
		c.pending[v]()
	}
	return v.Type
}

func selfOf(at syntax.Pos, owner *ir.Type, mutating bool) *ir.Var {
	return &ir.Var{Pos: at, Name: "self", Type: owner, Let: !mutating, InOut: mutating}
}

func (c *checker) accessor(v *ir.Var, at syntax.Pos, name string, mutating bool) *ir.Func {
	f := &ir.Func{Pos: at, Title: qualify(v.Owner, name), Owner: v.Owner, Static: v.Shared, Result: ir.VoidType}
	if !v.Shared {
		f.Self, f.Mutating = selfOf(at, v.Owner, mutating), mutating
	}
	return f
}

func (c *checker) accessors(n *nominal, v *ir.Var, b *syntax.Binding) {
	v.Storage = ir.Computed
	for _, a := range b.Accessors {
		if a.Kind != "get" && a.Kind != "set" {
			unsupported(a, "'%s' on a computed property", a.Kind)
		}
		noEffects(a, a.Effects)
		allow(a.Modifiers, "")
		f := c.accessor(v, a.Pos, v.Name+"."+a.Kind, a.Kind == "set" && !n.IsReference())
		if a.Kind == "get" && v.Get == nil {
			v.Get, f.Result = f, v.Type
		} else if a.Kind == "set" && v.Set == nil {
			v.Set, f.Consumes = f, true
			f.Params = []*ir.Var{{Pos: a.Pos, Name: cmp.Or(a.Param, "newValue"), Type: v.Type, Let: true}}
		} else {
			invalid(a, "'%s' has two of '%s'", v.Name, a.Kind)
		}
		c.deferBody(n, f, a.Body)
	}
	if v.Let || v.Get == nil || b.Init != nil {
		invalid(v, "a computed property is a 'var' with a type and a getter, and no initial value")
	}
}
