package check

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// A type's own subscript is a computed property of this name, whose accessors take the
// indices as their last parameters.
const subscript = "subscript(…)"

func (c *checker) declareSubscript(n *nominal, d *syntax.FuncDecl) {
	if n.Kind == ir.Existential || n.Property(subscript) != nil || len(d.Params) == 0 {
		unsupported(d, "a subscript in a protocol, a second one, or one with no index")
	} else if d.Result == nil || d.Accessors == nil {
		invalid(d, "a subscript needs a result type and a getter")
	}
	f := c.signature(d)
	if slices.ContainsFunc(f.Params, func(p *ir.Var) bool { return p.InOut || p.NoEscape || p.Init != nil }) {
		unsupported(d, "an index that is inout, is a function or has a default")
	}
	for _, p := range f.Params {
		if p.Label == p.Name {
			p.Label = "" // an index has a label only if one is written
		}
	}
	v := &ir.Var{Pos: d.Pos, Name: subscript, Owner: n.Type, Type: f.Result}
	c.members[v], n.Properties[subscript] = allow(d.Modifiers, "final"), v
	c.accessors(n, v, &syntax.Binding{Accessors: d.Accessors})
	if v.Get.Params = f.Params; v.Set != nil {
		v.Set.Params = append(v.Set.Params, c.signature(d).Params...)
	}
}

func (c *checker) ownIndex(x *syntax.Index, base ir.Expr, v *ir.Var) ir.Expr {
	e := c.property(x, base, v, false).(*ir.Property)
	_, e.Indices = c.choose(&syntax.Call{Pos: x.Pos, Args: x.Args}, &ir.Func{Name: fullName("subscript", v.Get.Params), Params: v.Get.Params})
	return e
}
