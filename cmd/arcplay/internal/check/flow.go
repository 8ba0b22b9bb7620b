package check

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// A flow is what is known, at one point of a function, of the variables that were declared
// without a value. In an initializer those include the stored properties, and self stands
// for the call of super.init or self.init. Its slices are never changed in place.
type flow struct {
	dead  bool      // no path leads here
	unset []*ir.Var // on some path
	fresh []*ir.Var // on every path
}

func (f *flow) add(v *ir.Var) {
	f.unset, f.fresh = append(slices.Clip(f.unset), v), append(slices.Clip(f.fresh), v)
}

func (f *flow) set(v *ir.Var) {
	if slices.Contains(f.unset, v) {
		other := func(each *ir.Var) bool { return each == v }
		f.unset, f.fresh = slices.DeleteFunc(slices.Clone(f.unset), other), slices.DeleteFunc(slices.Clone(f.fresh), other)
	}
}

// merge returns the flow where two paths meet.
func (c *checker) merge(at syntax.Node, a, b flow) flow {
	if a.dead {
		return b
	} else if b.dead {
		return a
	}
	c.spend(at, len(a.unset)*len(b.unset)/16)
	both := flow{unset: slices.Clip(a.unset)}
	for _, v := range b.unset {
		if !slices.Contains(a.unset, v) {
			both.unset = append(both.unset, v)
		} else if slices.Contains(a.fresh, v) && slices.Contains(b.fresh, v) {
			both.fresh = append(both.fresh, v)
		}
	}
	return both
}

// requireSet refuses the use of a variable that may have no value.
func (c *checker) requireSet(at syntax.Node, v *ir.Var) {
	if c.flow.dead {
		return
	}
	for _, unset := range c.flow.unset {
		switch isSelf := v == c.fn.outermost().Self; {
		case unset == v && !isSelf:
			invalid(at, "'%s' is used before it is initialized", v.Name)
		case unset == v && v.Type.Kind == ir.Enum:
			invalid(at, "'self' is used before it is assigned")
		case unset == v:
			invalid(at, "'self' is used before the call of 'super.init' or 'self.init'")
		case isSelf && unset.Storage == ir.Field:
			invalid(at, "'self' is used before all stored properties are initialized: '%s' is not", unset.Name)
		}
	}
}

// requireFields refuses to go on in an initializer that may not have set every property.
func (c *checker) requireFields(at syntax.Node, when string) {
	for _, v := range c.flow.unset {
		if v.Storage == ir.Field && !c.flow.dead {
			invalid(at, "property '%s' is not initialized %s", v.Name, when)
		}
	}
}

// initializes reports whether an assignment here would be a constant's first.
func (c *checker) initializes(v *ir.Var) bool { return slices.Contains(c.flow.fresh, v) }

// assigned notes that a place has got a value.
func (c *checker) assigned(to ir.Expr) {
	switch to := to.(type) {
	case *ir.VarRef:
		if c.flow.set(to.Var); to.Var == c.fn.Self {
			for _, v := range to.Type.Parts {
				c.flow.set(v)
			}
		}
	case *ir.Property:
		if base, ok := to.Base.(*ir.VarRef); ok && base.Var == c.fn.Self && c.fn.IsInit {
			c.flow.set(to.Var)
		}
	case *ir.List:
		for _, each := range to.Elements {
			c.assigned(each)
		}
	}
}
