package check

import (
	"math/big"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

var (
	arithmetic  = strings.Fields("+ - * / % &+ &- &* & | ^ << >>")
	comparisons = strings.Fields("== != < <= > >=")
)

// forced unwraps an expression whose type was written T!, and returns any other as it is.
func (c *checker) forced(e ir.Expr) ir.Expr {
	if !c.implicit[e] {
		return e
	}
	n := e.Info()
	return &ir.Force{Node: ir.Node{Pos: n.Pos, Type: n.Type.Elem, Mutable: n.Mutable}, X: e}
}

func (c *checker) postfix(x *syntax.Postfix) ir.Expr {
	if x.Op != "!" && x.Op != "?" {
		unsupported(x, "the postfix operator '%s'", x.Op)
	}
	e := c.link(x.X, nil)
	n := *e.Info()
	if n.Type.Kind != ir.Optional {
		invalid(x, "'%s' needs an optional value, not '%s'", x.Op, n.Type)
	}
	if n.Pos, n.Type = x.Pos, n.Type.Elem; x.Op == "!" {
		return &ir.Force{Node: n, X: e}
	}
	link := &ir.Chain{Node: node(x, nil), Subject: e}
	*c.chain = append(*c.chain, link)
	return &ir.Opened{Node: n, Chain: link}
}

func (c *checker) prefix(x *syntax.Prefix, hint *ir.Type) ir.Expr {
	if x.Op == "&" {
		invalid(x, "'&' can only be used to pass an argument to an inout parameter")
	} else if !slices.Contains([]string{"-", "+", "!", "~"}, x.Op) {
		unsupported(x, "'%s' before a value", x.Op)
	}
	if number, ok := x.X.(*syntax.Literal); ok && x.Op == "-" && (number.Kind == "int" || number.Kind == "float") {
		return c.literal(number, hint, "-")
	}
	e := c.forced(c.expr(x.X, unwrapped(hint)))
	t := e.Info().Type
	if !map[string]bool{"!": t == ir.BoolType, "~": t.Kind == ir.Int, "+": t.IsNumber(), "-": t.IsNumber() && !t.Unsigned}[x.Op] {
		invalid(x, "operator '%s' cannot be applied to '%s'", x.Op, t)
	}
	return &ir.Operator{Node: node(x, t), Op: x.Op, Args: []ir.Expr{e}}
}

func (c *checker) binary(x *syntax.Binary, hint *ir.Type) ir.Expr {
	both := []syntax.Expr{x.X, x.Y}
	switch op := x.Op; {
	case op == "=":
		return c.assignment(x)
	case op == "&&":
		return &ir.Choice{Node: node(x, ir.BoolType), Condition: c.coerce(x.X, ir.BoolType), Then: c.coerce(x.Y, ir.BoolType), Else: &ir.Const{Node: node(x, ir.BoolType)}}
	case op == "||":
		return &ir.Choice{Node: node(x, ir.BoolType), Condition: c.coerce(x.X, ir.BoolType), Then: &ir.Const{Node: node(x, ir.BoolType), Bits: 1}, Else: c.coerce(x.Y, ir.BoolType)}
	case op == "??":
		return c.coalesce(x, hint)
	case op == "===" || op == "!==":
		anyObject := c.optional(x, ir.AnyObject)
		return &ir.Operator{Node: node(x, ir.BoolType), Op: op, Args: []ir.Expr{c.coerce(x.X, anyObject), c.coerce(x.Y, anyObject)}}
	case op == "..." || op == "..<":
		e := &ir.List{Node: node(x, halfOpenRange)}
		for _, bound := range c.firmestFirst(both, nil) {
			if bound = c.forced(bound); bound.Info().Type != ir.IntType {
				unsupported(x, "a range of '%s'", bound.Info().Type)
			}
			e.Elements = append(e.Elements, bound)
		}
		if op == "..." {
			e.Type = closedRange
		}
		return e
	case slices.Contains(comparisons, op):
		return c.comparison(x)
	case op == "<<" || op == ">>":
		return c.arithmetic(x, op, c.forced(c.expr(x.X, unwrapped(hint))), c.expr(x.Y, nil))
	case slices.Contains(arithmetic, op):
		args := c.firmestFirst(both, unwrapped(hint))
		return c.arithmetic(x, op, c.forced(args[0]), args[1])
	case slices.Contains(arithmetic, strings.TrimSuffix(op, "=")):
		to := c.inOut(c.forced(c.link(x.X, nil)))
		e := c.arithmetic(x, strings.TrimSuffix(op, "="), to, c.expr(x.Y, to.Info().Type))
		e.Info().Type = ir.VoidType
		return e
	}
	unsupported(x, "the operator '%s'", x.Op)
	return nil
}

func (c *checker) arithmetic(at syntax.Node, op string, x, y ir.Expr) ir.Expr {
	y = c.forced(y)
	t, other := x.Info().Type, y.Info().Type
	if t.Kind == ir.Array && other.Kind == ir.Array && converts(other, t) {
		y, other = c.convert(y, t), t
	}
	switch {
	case (op == "<<" || op == ">>") && t.Kind == ir.Int && other.Kind == ir.Int:
	case t == other && t.Kind == ir.Int:
		if zero, ok := y.(*ir.Const); ok && zero.Bits == 0 && (op == "/" || op == "%") {
			invalid(at, "division by zero")
		}
		if folded := fold(at, op, x, y); folded != nil {
			return folded
		}
	case t == other && t.Kind == ir.Float && len(op) == 1 && strings.Contains("+-*/", op):
	case t == other && op == "+" && (t.Kind == ir.String || t.Kind == ir.Array):
	case op == "+" && t.Kind == ir.Array:
		unsupported(at, "adding '%s' to '%s'", other, t)
	default:
		invalid(at, "operator '%s' cannot be applied to '%s' and '%s'", op, t, other)
	}
	return &ir.Operator{Node: node(at, t), Op: op, Args: []ir.Expr{x, y}}
}

// fold works out +, - and * of integer constants, as Swift does to find an overflow early.
func fold(at syntax.Node, op string, x, y ir.Expr) ir.Expr {
	a, _ := x.(*ir.Const)
	b, _ := y.(*ir.Const)
	compute := map[string]func(z, x, y *big.Int) *big.Int{"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul}[op]
	if a == nil || b == nil || compute == nil {
		return nil
	}
	n := compute(new(big.Int), ir.Exact(a.Bits, a.Type), ir.Exact(b.Bits, b.Type))
	if !ir.Fits(n, a.Type) {
		invalid(at, "this '%s' results in an overflow of '%s'", op, a.Type)
	}
	return &ir.Const{Node: node(at, a.Type), Bits: ir.BitsOf(n)}
}

func (c *checker) comparison(x *syntax.Binary) ir.Expr {
	args := c.firmestFirst([]syntax.Expr{x.X, x.Y}, nil)
	equality := x.Op == "==" || x.Op == "!="
	if !equality {
		args[0], args[1] = c.forced(args[0]), c.forced(args[1])
	}
	a, b := args[0].Info().Type, args[1].Info().Type
	t := c.join(x, a, b)
	switch {
	case t == nil && a.Kind == ir.Int && b.Kind == ir.Int, t != nil && t.Kind == ir.Metatype, t != nil && t.Kind == ir.Tuple && !equality:
		unsupported(x, "comparing '%s' with '%s'", a, b)
	case t != nil && equality && (isNil(x.X) || isNil(x.Y) || c.equatable(t, false)):
	case t != nil && t.Kind == ir.Tuple && len(t.Parts) <= 6 && !slices.ContainsFunc(t.Parts, func(v *ir.Var) bool { return !c.equatable(v.Type, false) }):
	case t != nil && (t.IsNumber() || t.Kind == ir.String):
	default:
		invalid(x, "operator '%s' cannot be applied to '%s' and '%s'", x.Op, a, b)
	}
	return &ir.Operator{Node: node(x, ir.BoolType), Op: x.Op, Args: []ir.Expr{c.convert(args[0], t), c.convert(args[1], t)}}
}

func (c *checker) coalesce(x *syntax.Binary, hint *ir.Type) ir.Expr {
	left := c.expr(x.X, nil)
	from := left.Info().Type
	if from.Kind != ir.Optional {
		unsupported(x, "'??' after '%s', which is not optional,", from)
	}
	want := from.Elem
	if isNil(x.Y) {
		want = from
	}
	if hint == nil || hint == ir.AnyType {
		requireSettled(x.Y, want)
	}
	right := c.expr(x.Y, want)
	t := c.join(x, from.Elem, right.Info().Type)
	if t == nil && hint != nil && converts(from.Elem, hint) {
		t = hint
	} else if t == nil {
		unsupported(x, "'??' between '%s' and '%s'", from, right.Info().Type)
	}
	if c.implicit[right] && hint != nil && hint.Kind != ir.Optional && hint.Kind != ir.Existential {
		t = unwrapped(t)
	}
	return &ir.Coalesce{Node: node(x, t), X: left, Else: c.convert(right, t)}
}

func (c *checker) assignment(x *syntax.Binary) ir.Expr {
	e := &ir.Assign{Node: node(x, ir.VoidType), To: c.destination(x.X)}
	switch to := e.To.(type) {
	case nil:
		e.Value = c.expr(x.Y, nil)
	case *ir.List:
		e.Value = c.expr(x.Y, to.Type)
		c.spreadOver(x, to, e.Value.Info().Type)
	default:
		e.Value = c.coerce(x.Y, to.Info().Type)
		if from, ok := e.Value.(*ir.VarRef); ok && ir.Spell(to) == from.Var.Name && from.Var.Storage != ir.Static {
			invalid(x, "assigning '%s' to itself", from.Var.Name)
		}
	}
	if len(*c.chain) == 0 {
		c.assigned(e.To)
	}
	return e
}

// destination checks the left side of an assignment. A List that has a "_" in it has no type.
func (c *checker) destination(x syntax.Expr) ir.Expr {
	if name, ok := x.(*syntax.Ident); ok && name.Name == "_" {
		return nil
	}
	if tuple, ok := x.(*syntax.Tuple); ok {
		if len(tuple.Elements) == 1 {
			return c.destination(tuple.Elements[0].X)
		}
		e := &ir.List{Node: node(x, nil)}
		var parts []*ir.Var
		for _, each := range tuple.Elements {
			to := c.destination(each.X)
			if _, nested := to.(*ir.List); nested || each.Label != "" || len(*c.chain) > 0 {
				unsupported(each.X, "a tuple, a label or '?' inside the tuple that is assigned")
			}
			if e.Elements = append(e.Elements, to); to != nil {
				parts = append(parts, &ir.Var{Type: to.Info().Type})
			}
		}
		if len(parts) == len(e.Elements) {
			e.Type = c.tuple(x, parts...)
		}
		return e
	}
	c.assigning = x
	to := c.link(x, nil)
	c.assigning = nil
	c.mutate(to)
	return to
}

func (c *checker) spreadOver(at syntax.Node, to *ir.List, from *ir.Type) {
	if from.Kind != ir.Tuple || !slices.EqualFunc(to.Elements, from.Parts, func(e ir.Expr, part *ir.Var) bool { return e == nil || e.Info().Type == part.Type }) {
		invalid(at, "cannot assign a value of type '%s' to these variables", from)
	}
}
