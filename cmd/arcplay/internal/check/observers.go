package check

import (
	"cmp"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// observers declares a stored property's willSet and didSet.
func (c *checker) observers(n *nominal, v *ir.Var, d *syntax.VarDecl, b *syntax.Binding) {
	for _, a := range b.Accessors {
		if v.Shared || d.Modifiers.Has("lazy") || d.Modifiers.Has("override") {
			unsupported(a, "'%s' on a static, lazy or overriding property", a.Kind)
		}
		noEffects(a, a.Effects)
		allow(a.Modifiers, "")
		slot, name := &v.WillSet, "newValue"
		if a.Kind == "didSet" {
			slot, name = &v.DidSet, "oldValue"
		}
		if v.Let || *slot != nil || n.Kind == ir.Existential {
			invalid(a, "only a stored 'var' can have '%s', and only one", a.Kind)
		}
		f := c.accessor(v, a.Pos, v.Name+"."+a.Kind, n.Kind != ir.Class)
		p := &ir.Var{Pos: a.Pos, Name: cmp.Or(a.Param, name), Let: true}
		*slot, f.Params = f, []*ir.Var{p}
		c.bodies = append(c.bodies, func() { p.Type, p.Implicit = c.typeOf(v), v.Implicit })
		c.deferBody(n, f, a.Body)
		c.bodies = append(c.bodies, func() {
			if a.Kind == "didSet" && a.Param == "" && !c.mentioned[p] {
				f.Params = nil
			}
		})
	}
}

// unobserved reports whether a change to self's property skips its observers here: in its
// own type's initializers and deinit, and in those observers.
func (c *checker) unobserved(at syntax.Node, v *ir.Var) bool {
	f := c.fn.Func
	skips := v.IsObserved() && f.Owner == v.Owner && (f.IsInit || f == v.Owner.Deinit || f == v.WillSet || f == v.DidSet)
	if skips && c.fn.deferring {
		unsupported(at, "using the observed '%s' in this 'defer'", v.Name)
	}
	return skips
}
