package check

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// converts reports whether Swift turns one type into another by itself.
func converts(from, to *ir.Type) bool {
	switch {
	case from.IsA(to):
		return true
	case to.Kind == ir.Optional:
		if from.Kind == ir.Optional && unwrapped(to) != ir.AnyType {
			from = from.Elem
		}
		return converts(from, to.Elem)
	case from.Kind != to.Kind:
		return false
	case to.Kind == ir.Array, to.Kind == ir.Dictionary:
		return from.Key == to.Key && converts(from.Elem, to.Elem)
	case to.Kind == ir.Tuple:
		return slices.EqualFunc(from.Parts, to.Parts, func(a, b *ir.Var) bool {
			return a.Type == b.Type && (a.Label == b.Label || a.Label == "" || b.Label == "")
		})
	}
	return false
}

// unwrapped returns a hint without its optionals. A hint may be nil.
func unwrapped(t *ir.Type) *ir.Type {
	for t != nil && t.Kind == ir.Optional {
		t = t.Elem
	}
	return t
}

// hinted returns the hint without its optionals if that is of a kind, or else nil.
func hinted(hint *ir.Type, kind ir.Kind) *ir.Type {
	if hint = unwrapped(hint); hint != nil && hint.Kind == kind {
		return hint
	}
	return nil
}

func (c *checker) convert(e ir.Expr, to *ir.Type) ir.Expr {
	n := e.Info()
	switch from := n.Type; {
	case from == to:
		return e
	case converts(from, to):
		return &ir.Convert{Node: ir.Node{Pos: n.Pos, Type: to}, X: e}
	case c.implicit[e]:
		return c.convert(c.forced(e), to)
	case from.Kind == ir.Optional && converts(from.Elem, to):
		invalid(n, "a value of optional type '%s' must be unwrapped to be used as '%s'", from, to)
	case from.Kind == to.Kind && (to.Kind == ir.Function || to.Kind == ir.Tuple), from == ir.NeverType,
		to == ir.Describable && c.nominal[from] == nil:
		unsupported(n, "converting '%s' to '%s'", from, to)
	}
	invalid(n, "cannot convert a value of type '%s' to '%s'", n.Type, to)
	return nil
}

// join returns the type that two others convert to, or nil.
func (c *checker) join(at syntax.Node, a, b *ir.Type) *ir.Type {
	switch {
	case a == b:
		return a
	case a.Kind == ir.Optional || b.Kind == ir.Optional:
		if a.Kind == ir.Optional {
			a = a.Elem
		}
		if b.Kind == ir.Optional {
			b = b.Elem
		}
		if both := c.join(at, a, b); both != nil {
			return c.optional(at, both)
		}
		return nil
	case converts(b, a):
		return a
	case converts(a, b):
		return b
	case a.Super != nil && b.Kind == ir.Class:
		return c.join(at, a.Super, b)
	}
	return nil
}
