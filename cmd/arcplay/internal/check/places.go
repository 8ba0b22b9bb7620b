package check

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// This file has the rules for what can be changed, and for exclusive access.

// container returns the place that a change to e changes too, or nil.
func container(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Property:
		if !e.Base.Info().Type.IsReference() {
			return e.Base
		}
	case *ir.Index:
		return e.Base
	case *ir.Force:
		return e.X
	case *ir.Opened:
		return e.Chain.Subject
	}
	return nil
}

// mutate refuses a place that cannot be changed.
func (c *checker) mutate(e ir.Expr) {
	if ref, ok := e.(*ir.VarRef); ok && ref.Var.Let && ref.Var.Ref == trace.Weak {
		unsupported(ref, "changing the weak capture '%s'", ref.Var.Name)
	} else if !e.Info().Mutable {
		invalid(e.Info(), "cannot change '%s': %s", ir.Spell(e), c.whyConstant(e))
	}
	for ; e != nil; e = container(e) {
		if opened, ok := e.(*ir.Opened); ok {
			opened.Chain.InPlace = true
		}
	}
}

func (c *checker) whyConstant(e ir.Expr) string {
	var v *ir.Var
	switch e := e.(type) {
	case *ir.VarRef:
		v = e.Var
	case *ir.Property:
		v = e.Var
	}
	switch {
	case v != nil && v.Name == "self":
		return "'self' is immutable here; in a value type, mark the method 'mutating'"
	case v != nil && v.Let:
		return "'" + v.Name + "' is a constant"
	case v != nil && !v.Settable():
		return "'" + v.Name + "' has no setter"
	case v != nil && !c.canSet(v):
		return "the setter of '" + v.Name + "' is private"
	case container(e) != nil:
		return c.whyConstant(container(e))
	}
	return "it is a value, and not a variable"
}

func (c *checker) inOut(e ir.Expr) ir.Expr {
	c.mutate(e)
	return &ir.InOut{Node: node(e.Info(), e.Info().Type), X: e}
}

// storagePath lists a variable and the stored properties that lead from it to as much of a
// place as is known before the program runs. It is nil for a place inside an object.
func storagePath(e ir.Expr) (path []*ir.Var, exact bool) {
	if ref, ok := e.(*ir.VarRef); ok && ref.Var.Storage != ir.Computed {
		return []*ir.Var{ref.Var}, true
	} else if container(e) == nil {
		return nil, false
	}
	path, exact = storagePath(container(e))
	if p, ok := e.(*ir.Property); ok && exact && p.Var.Storage == ir.Field && p.Var.Lazy == nil && (!p.Var.IsObserved() || p.Unobserved) {
		return append(path, p.Var), true
	}
	return path, false
}

func overlap(a, b []*ir.Var) bool {
	n := min(len(a), len(b))
	return n > 0 && slices.Equal(a[:n], b[:n])
}

// checkExclusive refuses a call that changes a variable through an argument, and also uses
// it through another, through a closure that it is given, or in the nested function called.
func (c *checker) checkExclusive(callee *ir.Func, args ...ir.Expr) {
	for i, arg := range args {
		changed, ok := arg.(*ir.InOut)
		if !ok {
			continue
		}
		path, _ := storagePath(changed.X)
		conflict := func(other []*ir.Var) {
			if overlap(path, other) {
				invalid(changed, "overlapping accesses to '%s', but modification requires exclusive access", path[0].Name)
			}
		}
		users := []*ir.Func{callee}
		for j, other := range args {
			if o, ok := other.(*ir.InOut); ok && j > i {
				otherPath, _ := storagePath(o.X)
				conflict(otherPath)
			} else if closure, ok := other.(*ir.MakeClosure); ok && !closure.Escapes {
				users = append(users, closure.Func)
			}
		}
		c.last = append(c.last, func() {
			for _, f := range users {
				if f != nil && path != nil && slices.Contains(f.Captures, path[0]) {
					c.eachPath(f, map[*ir.Func]bool{}, conflict)
				}
			}
		})
	}
}

// eachPath visits the storage that a function uses, itself or through nested functions.
func (c *checker) eachPath(f *ir.Func, seen map[*ir.Func]bool, visit func([]*ir.Var)) {
	if seen[f] || c.functions[f] == nil {
		return
	}
	seen[f] = true
	c.spend(f, len(c.functions[f].uses))
	for _, u := range c.functions[f].uses {
		if u.f != nil {
			c.eachPath(u.f, seen, visit)
		} else {
			path, _ := storagePath(c.widest(u.ref))
			visit(path)
		}
	}
}

// widest returns the longest run of stored properties that starts at e.
func (c *checker) widest(e ir.Expr) ir.Expr {
	for c.selected[e] != nil {
		e = c.selected[e]
	}
	return e
}

func (c *checker) index(x *syntax.Index) ir.Expr {
	base := c.forced(c.link(x.X, nil))
	t := base.Info().Type
	if v := t.Property(subscript); v != nil {
		return c.ownIndex(x, base, v)
	}
	e := &ir.Index{Node: ir.Node{Pos: x.Pos, Type: t.Elem, Mutable: base.Info().Mutable}, Base: base}
	switch labels := labelsOf(x.Args); {
	case t.Kind == ir.Array && labels == "_:":
		if e.Key = c.expr(x.Args[0].X, ir.IntType); e.Key.Info().Type.Kind == ir.Range {
			unsupported(x, "a slice of an array")
		}
		e.Key = c.convert(e.Key, ir.IntType)
	case t.Kind == ir.Dictionary && labels == "_:":
		e.Key, e.Type = c.coerce(x.Args[0].X, t.Key), c.optional(x, t.Elem)
	case t.Kind == ir.Dictionary && labels == "_:default:":
		e.Key, e.Default = c.coerce(x.Args[0].X, t.Key), c.coerce(x.Args[1].X, t.Elem)
	case t.Kind == ir.Optional:
		invalid(x, "a value of optional type '%s' must be unwrapped to be subscripted", t)
	default:
		unsupported(x, "this subscript of '%s'", t)
	}
	return e
}
