package check

import (
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

func node(at syntax.Node, t *ir.Type) ir.Node { return ir.Node{Pos: at.Position(), Type: t} }

func isNil(x syntax.Expr) bool {
	literal, ok := x.(*syntax.Literal)
	return ok && literal.Kind == "nil"
}

// coerce checks an expression that must have a type, or convert to it.
func (c *checker) coerce(x syntax.Expr, want *ir.Type) ir.Expr {
	return c.convert(c.expr(x, want), want)
}

// expr checks an expression. The hint, which may be nil, is the type that its context wants.
func (c *checker) expr(x syntax.Expr, hint *ir.Type) ir.Expr {
	e := c.chained(x, func() ir.Expr { return c.link(x, hint) })
	return storable(x, e)
}

// storable refuses the values that can only be used on the spot.
func storable(at syntax.Node, e ir.Expr) ir.Expr {
	if t := e.Info().Type; t.Kind == ir.View {
		unsupported(at, "'%s' anywhere but in 'for', in 'Array(...)' or before a method", t)
	} else if ref, ok := e.(*ir.VarRef); ok && ref.Var.NoEscape {
		invalid(at, "the non-escaping parameter '%s' can only be called or passed on; mark it '@escaping'", ref.Var.Name)
	}
	return e
}

// chained checks a whole postfix expression, and makes it optional if it has a "?".
func (c *checker) chained(at syntax.Node, check func() ir.Expr) ir.Expr {
	var links []*ir.Chain
	outer := c.chain
	c.chain = &links
	e := check()
	if c.chain = outer; links == nil {
		return e
	}
	if last, ok := e.(*ir.Opened); ok {
		invalid(last, "'?' must be followed by a member, a call or a subscript")
	}
	if t := storable(at, e).Info().Type; t.Kind != ir.Optional {
		e = c.convert(e, c.optional(at, t))
	}
	for _, link := range slices.Backward(links) {
		link.Body, link.Type = e, e.Info().Type
		e = link
	}
	return e
}

// link is expr for an expression that may be the start of a longer chain.
func (c *checker) link(x syntax.Expr, hint *ir.Type) ir.Expr {
	defer c.descend(x)()
	switch x := x.(type) {
	case *syntax.Literal:
		return c.literal(x, hint, "")
	case *syntax.String:
		if len(x.Values) == 0 {
			return &ir.Const{Node: node(x, ir.StringType), Text: x.Texts[0]}
		}
		e := &ir.Interpolation{Node: node(x, ir.StringType), Texts: x.Texts}
		for _, value := range x.Values {
			e.Values = append(e.Values, c.expr(value, nil))
		}
		return e
	case *syntax.ArrayLit:
		return c.arrayLiteral(x, hinted(hint, ir.Array))
	case *syntax.DictLit:
		return c.dictionaryLiteral(x, hinted(hint, ir.Dictionary))
	case *syntax.Tuple:
		return c.tupleLiteral(x, hint)
	case *syntax.Closure:
		return c.closure(x, hint, true)
	case *syntax.Ident:
		return c.value(x, c.lookup(x))
	case *syntax.Member:
		return c.value(x, c.member(x, hint))
	case *syntax.Call:
		return c.call(x, hint)
	case *syntax.Index:
		return c.index(x)
	case *syntax.Postfix:
		return c.postfix(x)
	case *syntax.Prefix:
		return c.prefix(x, hint)
	case *syntax.Binary:
		return c.binary(x, hint)
	case *syntax.Ternary:
		condition := c.coerce(x.Condition, ir.BoolType)
		both, t := c.alike(x, []syntax.Expr{x.Then, x.Else}, hint, hint != nil)
		return &ir.Choice{Node: node(x, t), Condition: condition, Then: both[0], Else: both[1]}
	case *syntax.Cast:
		return c.cast(x)
	case *syntax.StmtExpr:
		if choice := ternary(x.Stmt); choice != nil {
			return c.link(choice, hint)
		}
		unsupported(x, "this 'if' or 'switch' as a value, other than as a whole body,")
	case *syntax.OtherExpr:
		if name := c.functionName(); x.What == "'#function'" && name != "" {
			return &ir.Const{Node: node(x, ir.StringType), Text: name}
		}
		unsupported(x, "%s", x.What)
	case *syntax.BadExpr:
		unparsed(x.Err)
	}
	invalid(x, "a pattern cannot be used as a value")
	return nil
}

// ternary rewrites an if with plain conditions, whose branches are values, with ?:. It returns nil for any other.
func ternary(s syntax.Stmt) syntax.Expr {
	switch s := s.(type) {
	case *syntax.ExprStmt:
		return s.X
	case *syntax.Block:
		if len(s.Stmts) == 1 {
			return ternary(s.Stmts[0])
		}
	case *syntax.If:
		if then, otherwise := ternary(s.Then), ternary(s.Else); then != nil && otherwise != nil && len(s.Conditions) == 1 && s.Conditions[0].Kind == "" {
			return &syntax.Ternary{Pos: s.Pos, Condition: s.Conditions[0].X, Then: then, Else: otherwise}
		}
	}
	return nil
}

// functionName returns the value of #function, or "" outside a named function.
func (c *checker) functionName() string {
	f := c.fn
	for f != nil && f.closure {
		f = f.outer
	}
	if f == nil {
		return ""
	} else if f.Owner != nil && f.Func == f.Owner.Deinit {
		return "deinit"
	} else if f.Owner != nil && f.Func == f.Owner.Equals {
		return "==(_:_:)"
	}
	return f.Name
}

var (
	integerForm = regexp.MustCompile(`^(0x[[:xdigit:]]+|0o[0-7]+|0b[01]+|\d+)$`)
	floatForm   = regexp.MustCompile(`^\d+(\.\d+)?([eE][-+]?\d+)?$`)
)

func (c *checker) literal(x *syntax.Literal, hint *ir.Type, sign string) ir.Expr {
	e, text := &ir.Const{Node: node(x, unwrapped(hint))}, strings.ReplaceAll(x.Text, "_", "")
	switch x.Kind {
	case "nil":
		if e.Type = hint; hint == nil || hint.Kind != ir.Optional {
			invalid(x, "'nil' needs an optional type here")
		}
		return e
	case "bool":
		if e.Type = ir.BoolType; x.Text == "true" {
			e.Bits = 1
		}
		return e
	case "int":
		if !integerForm.MatchString(text) || len(text) > 400 {
			invalid(x, "'%.40s' is not a valid number", x.Text)
		}
		n, ok := new(big.Int).SetString(sign+text, 10) // Go would read 010 as octal
		if !ok {
			n, _ = new(big.Int).SetString(sign+text, 0)
		}
		if e.Type == nil || !e.Type.IsNumber() {
			e.Type = ir.IntType
		}
		if e.Type.Kind == ir.Int {
			if e.Bits = ir.BitsOf(n); !ir.Fits(n, e.Type) {
				invalid(x, "the literal %s overflows '%s'", n, e.Type)
			}
			return e
		}
		if text = new(big.Int).Abs(n).String(); n.Sign() == 0 {
			sign = "" // there is no whole -0
		}
	}
	if e.Type == nil || e.Type.Kind != ir.Float {
		e.Type = ir.DoubleType
	}
	if !floatForm.MatchString(text) {
		unsupported(x, "the number '%.40s'", x.Text)
	}
	f, _ := strconv.ParseFloat(sign+text, e.Type.Bits) // out of range, it is infinite, as in Swift
	e.Bits = int64(math.Float64bits(f))
	return e
}

// A firmness says how far an expression's type is its own, and not its context's.
type firmness int

const (
	needsContext firmness = iota // nil, .name, []
	integerLiteral
	floatLiteral
	firm
)

func firmnessOf(x syntax.Expr) (f firmness) {
	switch x := x.(type) {
	case *syntax.Literal:
		return map[string]firmness{"int": integerLiteral, "float": floatLiteral, "bool": firm}[x.Kind]
	case *syntax.Prefix:
		return firmnessOf(x.X)
	case *syntax.Binary:
		if slices.Contains(arithmetic, x.Op) {
			return max(firmnessOf(x.X), firmnessOf(x.Y))
		}
	case *syntax.Ternary:
		return max(firmnessOf(x.Then), firmnessOf(x.Else))
	case *syntax.Tuple:
		for _, e := range x.Elements {
			f = max(f, firmnessOf(e.X))
		}
		return f
	case *syntax.ArrayLit:
		for _, e := range x.Elements {
			f = max(f, firmnessOf(e))
		}
		return f
	case *syntax.DictLit:
		for _, e := range x.Values {
			f = max(f, firmnessOf(e))
		}
		return f
	case *syntax.Member:
		if x.X == nil {
			return needsContext
		}
	case *syntax.Call:
		if name, ok := x.Fun.(*syntax.Member); ok && name.X == nil {
			return needsContext
		}
	}
	return firm
}

// firmestFirst checks expressions that want one type, so that literals can follow the rest.
func (c *checker) firmestFirst(xs []syntax.Expr, hint *ir.Type) []ir.Expr {
	all := make([]ir.Expr, len(xs))
	levels := make([]firmness, len(xs))
	for i, x := range xs {
		levels[i] = firmnessOf(x)
	}
	led := false
	for level := firm; level >= needsContext; level-- {
		for i, x := range xs {
			if levels[i] != level {
				continue
			}
			if isNil(x) && hint != nil && hint.Kind != ir.Optional {
				hint = c.optional(x, hint)
			}
			if all[i] = c.expr(x, hint); !led {
				hint, led = all[i].Info().Type, true
			}
		}
	}
	return all
}

// alike checks expressions and converts them to one type: the hint if they all convert to
// it and prefer is set, or else the nearest that they share.
func (c *checker) alike(at syntax.Node, xs []syntax.Expr, hint *ir.Type, prefer bool) (all []ir.Expr, t *ir.Type) {
	if prefer && (unwrapped(hint).Kind == ir.Existential || slices.ContainsFunc(xs, isNil)) {
		for _, x := range xs {
			all = append(all, c.expr(x, hint))
		}
		if hint == ir.AnyType && (all[0].Info().Type.Kind == ir.Optional) != (all[1].Info().Type.Kind == ir.Optional) {
			unsupported(at, "a choice between an optional and another value, as 'Any',") // Swift wraps only some
		}
	} else {
		all = c.firmestFirst(xs, hint)
	}
	if prefer && !slices.ContainsFunc(all, func(e ir.Expr) bool { return !converts(e.Info().Type, hint) }) {
		t = hint
	} else {
		t = all[0].Info().Type
		for _, e := range all[1:] {
			both := c.join(at, t, e.Info().Type)
			if both == nil {
				invalid(e.Info(), "'%s' and '%s' have no type in common; write the type that you mean", t, e.Info().Type)
			}
			t = both
		}
	}
	for i, e := range all {
		all[i] = c.convert(e, t)
	}
	return all, t
}

// column checks a literal's elements, keys or values.
func (c *checker) column(at syntax.Node, xs []syntax.Expr, want *ir.Type) (all []ir.Expr, t *ir.Type) {
	if want != nil {
		for _, x := range xs {
			all = append(all, c.coerce(x, want))
		}
		return all, want
	} else if len(xs) == 0 {
		invalid(at, "an empty collection needs a type")
	}
	all, t = c.alike(at, xs, nil, false)
	for _, x := range xs {
		requireSettled(x, t)
	}
	return all, t
}

// requireSettled refuses arithmetic on whole literals that only its neighbours make
// floating-point. Where 'Any' would do, Swift may work it out as Int instead.
func requireSettled(x syntax.Expr, t *ir.Type) {
	if _, ok := x.(*syntax.Binary); ok && firmnessOf(x) == integerLiteral && unwrapped(t).Kind == ir.Float {
		unsupported(x, "arithmetic on whole literals that stands for a '%s' here", unwrapped(t))
	}
}

func (c *checker) arrayLiteral(x *syntax.ArrayLit, hint *ir.Type) ir.Expr {
	var want *ir.Type
	if hint != nil {
		want = hint.Elem
	}
	elements, t := c.column(x, x.Elements, want)
	return &ir.List{Node: node(x, c.array(x, t)), Elements: elements}
}

func (c *checker) dictionaryLiteral(x *syntax.DictLit, hint *ir.Type) ir.Expr {
	if hint == nil {
		hint = &ir.Type{}
	}
	keys, key := c.column(x, x.Keys, hint.Key)
	values, value := c.column(x, x.Values, hint.Elem)
	e := &ir.List{Node: node(x, c.dictionary(x, key, value))}
	for i := range keys {
		e.Elements = append(e.Elements, keys[i], values[i])
	}
	return e
}

func (c *checker) tupleLiteral(x *syntax.Tuple, hint *ir.Type) ir.Expr {
	if len(x.Elements) == 1 {
		if x.Elements[0].Label != "" {
			invalid(x, "a tuple of one element cannot have a label")
		}
		return c.expr(x.Elements[0].X, hint)
	}
	if hint = hinted(hint, ir.Tuple); hint != nil && len(hint.Parts) != len(x.Elements) {
		hint = nil
	}
	e := &ir.List{}
	var parts []*ir.Var
	for i, each := range x.Elements {
		var element ir.Expr
		if hint != nil && (each.Label == "" || each.Label == hint.Parts[i].Label) {
			element = c.coerce(each.X, hint.Parts[i].Type)
		} else {
			element = c.expr(each.X, nil)
		}
		e.Elements, parts = append(e.Elements, element), append(parts, &ir.Var{Label: each.Label, Type: element.Info().Type})
	}
	e.Node = node(x, c.tuple(x, parts...))
	return e
}

func (c *checker) cast(x *syntax.Cast) ir.Expr {
	if x.X == nil {
		invalid(x, "'is' needs a value before it")
	} else if x.Op == "as" {
		t := c.resolve(x.Type)
		e := c.coerce(x.X, t)
		if !e.Info().Mutable && !c.implicit[e] {
			return e
		}
		return &ir.Convert{Node: node(x, t), X: e} // no longer a place
	}
	e := &ir.Cast{Node: node(x, ir.BoolType), Op: x.Op, X: c.expr(x.X, nil)}
	switch e.To = c.castTarget(x, e.X.Info().Type); x.Op {
	case "as?":
		e.Type = c.optional(x, e.To)
	case "as!":
		e.Type = e.To
	}
	return e
}

// castTarget returns the type that a cast tests for. Swift's rules for the others bridge,
// box and unwrap in ways that the interpreter does not follow.
func (c *checker) castTarget(x *syntax.Cast, from *ir.Type) *ir.Type {
	to := c.resolve(x.Type)
	inner := to
	for inner.Kind == ir.Array {
		inner = inner.Elem
	}
	switch {
	case inner.Kind == ir.Optional, inner.Kind == ir.Tuple, inner.Kind == ir.Function, inner.Kind == ir.Dictionary,
		inner == ir.AnyType, inner == ir.Describable, inner == ir.AnyObject && !unwrapped(from).IsReference():
		unsupported(x, "a cast from '%s' to '%s'", from, to)
	}
	return to
}
