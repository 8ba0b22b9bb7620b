package check

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// match checks a pattern, and declares none of its variables. The binder is "let" or "var"
// if a bare name binds. Variables in same are used again, for a case's later patterns.
func (c *checker) match(x syntax.Expr, t *ir.Type, binder string, same []*ir.Var) ir.Match {
	m := matcher{checker: c, same: same}
	pattern := m.pattern(x, t, binder)
	return ir.Match{Pattern: pattern, Vars: m.bound}
}

type matcher struct {
	*checker
	same, bound []*ir.Var
}

func nest(kind ir.PatternKind, t *ir.Type, parts ...*ir.Pattern) *ir.Pattern {
	return &ir.Pattern{Kind: kind, Type: t, Parts: parts}
}

func (m *matcher) pattern(x syntax.Expr, t *ir.Type, binder string) *ir.Pattern {
	switch x := x.(type) {
	case *syntax.Bind:
		if binder != "" {
			invalid(x, "'let' or 'var' cannot be inside another")
		} else if x.Let {
			return m.pattern(x.X, t, "let")
		}
		return m.pattern(x.X, t, "var")
	case *syntax.Ident:
		if x.Name == "_" {
			return nest(ir.Wildcard, t)
		} else if binder != "" {
			return m.bind(x, t, binder == "let")
		}
	case *syntax.Tuple:
		if len(x.Elements) == 1 && x.Elements[0].Label == "" {
			return m.pattern(x.Elements[0].X, t, binder)
		}
		return m.tuplePattern(x, x.Elements, t, binder)
	case *syntax.Postfix:
		if x.Op == "?" && t.Kind == ir.Optional {
			return nest(ir.IsSome, t, m.pattern(x.X, t.Elem, binder))
		}
	case *syntax.Cast:
		if x.Op == "is" && x.X == nil {
			return nest(ir.IsType, t, nest(ir.Wildcard, m.castTarget(x, t)))
		} else if x.Op == "as" {
			return nest(ir.IsType, t, m.pattern(x.X, m.castTarget(x, t), binder))
		}
	case *syntax.Member:
		if p := m.casePattern(x, nil, t, binder); p != nil {
			return p
		}
	case *syntax.Call:
		if name, ok := x.Fun.(*syntax.Member); ok {
			if p := m.casePattern(name, x, t, binder); p != nil {
				return p
			}
		}
	}
	if isNil(x) && t.Kind == ir.Optional {
		return nest(ir.IsNil, t)
	}
	value := m.expr(x, t)
	if isRange := value.Info().Type.Kind == ir.Range; isRange && t != ir.IntType && unwrapped(t).IsNumber() {
		unsupported(x, "matching '%s' against a range", t)
	} else if !isRange || t != ir.IntType {
		if t.Kind == ir.Optional && value.Info().Type == t.Elem && m.equatable(t, false) {
			return nest(ir.IsSome, t, &ir.Pattern{Kind: ir.Equals, Type: t.Elem, Value: value})
		} else if value = m.convert(value, t); !m.equatable(t, false) {
			invalid(x, "a value of type '%s' cannot be matched against an expression", t)
		}
	}
	return &ir.Pattern{Kind: ir.Equals, Type: t, Value: value}
}

func (m *matcher) bind(x *syntax.Ident, t *ir.Type, let bool) *ir.Pattern {
	v := &ir.Var{Pos: x.Pos, Name: x.Name, Type: t, Let: let}
	if slices.ContainsFunc(m.bound, func(o *ir.Var) bool { return o.Name == v.Name }) {
		invalid(x, "invalid redeclaration of '%s'", v.Name)
	}
	if i := slices.IndexFunc(m.same, func(o *ir.Var) bool { return o.Name == v.Name && o.Type == t && o.Let == let }); i >= 0 {
		v = m.same[i]
	}
	m.bound = append(m.bound, v)
	return &ir.Pattern{Kind: ir.Binding, Type: t, Var: v}
}

func (m *matcher) tuplePattern(at syntax.Node, elements []syntax.Arg, t *ir.Type, binder string) *ir.Pattern {
	if t.Kind != ir.Tuple || len(t.Parts) != len(elements) {
		invalid(at, "a pattern of %d elements cannot match '%s'", len(elements), t)
	}
	p := nest(ir.Elements, t)
	for i, e := range elements {
		if e.Label != "" && e.Label != t.Parts[i].Label {
			invalid(e.X, "the label '%s' does not match '%s'", e.Label, t)
		}
		p.Parts = append(p.Parts, m.pattern(e.X, t.Parts[i].Type, binder))
	}
	return p
}

// casePattern returns nil if name is no case.
func (m *matcher) casePattern(name *syntax.Member, call *syntax.Call, t *ir.Type, binder string) *ir.Pattern {
	if t.Kind == ir.Optional {
		if name.X == nil && name.Name == "none" && call == nil {
			return nest(ir.IsNil, t)
		} else if name.X == nil && name.Name == "some" && call == nil {
			return nest(ir.IsSome, t, nest(ir.Wildcard, t.Elem))
		} else if name.X == nil && name.Name == "some" && len(call.Args) == 1 {
			return nest(ir.IsSome, t, m.pattern(call.Args[0].X, t.Elem, binder))
		} else if inner := m.casePattern(name, call, t.Elem, binder); inner != nil {
			return nest(ir.IsSome, t, inner)
		}
	}
	found := findCase(t, name.Name)
	if found == nil || name.X != nil && m.asType(name.X) != t {
		return nil
	}
	p := &ir.Pattern{Kind: ir.IsCase, Type: t, Case: found}
	switch {
	case found.Payload == nil && call != nil:
		invalid(call, "case '%s' has no associated values", found.Name)
	case found.Payload == nil:
	case call == nil:
		p.Parts = []*ir.Pattern{nest(ir.Elements, found.Payload)} // Swift reads .a as .a(_, _)
		for _, part := range found.Payload.Parts {
			p.Parts[0].Parts = append(p.Parts[0].Parts, nest(ir.Wildcard, part.Type))
		}
	case len(call.Args) == 1 && len(found.Payload.Parts) > 1:
		p.Parts = []*ir.Pattern{m.pattern(call.Args[0].X, found.Payload, binder)}
	default:
		p.Parts = []*ir.Pattern{m.tuplePattern(call, call.Args, found.Payload, binder)}
	}
	return p
}

// shapes lists the forms that a value can take, each as the types of its parts. It returns
// false for a type whose values cannot be listed.
func shapes(t *ir.Type) (all [][]*ir.Type, finite bool) {
	switch t.Kind {
	case ir.Bool:
		return make([][]*ir.Type, 2), true
	case ir.Optional:
		return [][]*ir.Type{nil, {t.Elem}}, true
	case ir.Tuple:
		return [][]*ir.Type{partsOf(t)}, true
	case ir.Enum:
		all = make([][]*ir.Type, len(t.Cases))
		for i, each := range t.Cases {
			if each.Payload != nil {
				all[i] = []*ir.Type{each.Payload}
			}
		}
		return all, true
	}
	return nil, false
}

const (
	everyShape = -1
	someValues = -2
)

// shapeOf returns which of its type's shapes a pattern is for.
func shapeOf(p *ir.Pattern) int {
	switch p.Kind {
	case ir.Wildcard, ir.Binding:
		return everyShape
	case ir.Elements, ir.IsNil:
		return 0
	case ir.IsSome:
		return 1
	case ir.IsCase:
		return p.Case.Index
	case ir.IsType:
		if p.Type.IsA(p.Parts[0].Type) && shapeOf(p.Parts[0]) == everyShape {
			return everyShape
		}
	case ir.Equals:
		if constant, ok := p.Value.(*ir.Const); ok && p.Type == ir.BoolType {
			return int(constant.Bits)
		}
	}
	return someValues
}

// covers reports whether some row of patterns matches each list of values of the types.
func (c *checker) covers(at syntax.Node, rows [][]*ir.Pattern, types []*ir.Type) bool {
	if len(types) == 0 {
		return len(rows) > 0
	}
	defer c.descend(at)()
	narrow := func(shape int, parts []*ir.Type) bool {
		c.spend(at, len(rows)*len(types))
		var kept [][]*ir.Pattern
		for _, row := range rows {
			if s := shapeOf(row[0]); s == everyShape {
				kept = append(kept, append(slices.Repeat([]*ir.Pattern{{}}, len(parts)), row[1:]...))
			} else if s == shape {
				kept = append(kept, slices.Concat(row[0].Parts, row[1:]))
			}
		}
		return len(kept) > 0 && c.covers(at, kept, slices.Concat(parts, types[1:]))
	}
	all, finite := shapes(types[0])
	if !finite || len(all) > 0 && !slices.ContainsFunc(rows, func(row []*ir.Pattern) bool { return shapeOf(row[0]) >= 0 }) {
		return narrow(everyShape, nil)
	}
	for shape, parts := range all {
		if !narrow(shape, parts) {
			return false
		}
	}
	return true
}
