package check

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// This file has the extensions of protocols. Each conforming type gets its own copy of a
// member, as if it had declared it. Swift has one copy, which it finds by the static type
// unless the protocol requires it, so a program where the two ways could differ is refused.

// An offer is a member of a protocol's extension.
type offer struct {
	name     string // a property's, or a method's full one
	decl     syntax.Stmt
	part     *syntax.TypeDecl
	required bool // it is the default for a requirement
}

func (n *nominal) has(name string) bool { return n.Method(name) != nil || n.Property(name) != nil }

// declareOffer checks a member against its protocol alone, and lets an existential use it.
func (c *checker) declareOffer(p *nominal, part *syntax.TypeDecl, s syntax.Stmt) {
	switch d := s.(type) {
	case *syntax.FuncDecl:
		allow(d.Modifiers, "mutating @discardableResult")
	case *syntax.VarDecl:
		if len(d.Bindings) > 1 || d.Bindings[0].IsStored() {
			invalid(d, "an extension cannot have stored properties")
		}
	}
	methods, properties := p.Methods, p.Properties
	p.Methods, p.Properties = map[string]*ir.Func{}, map[string]*ir.Var{}
	alone := &nominal{Type: p.Type, funcs: map[string][]*ir.Func{}, offering: true}
	c.declareMember(alone, part, s)
	p.Methods, p.Properties = methods, properties

	o := offer{decl: s, part: part}
	for base, funcs := range alone.funcs {
		f := funcs[0]
		if o.name, o.required = f.Name, p.has(f.Name); !o.required {
			p.Methods[f.Name], p.funcs[base] = f, append(p.funcs[base], f)
		} else if !c.sameSignature(f, p.Method(f.Name)) {
			unsupported(f, "a second '%s' with the same argument labels", f.Name)
		}
	}
	for _, v := range alone.vars {
		if o.name, o.required = v.Name, p.has(v.Name); !o.required {
			p.Properties[v.Name] = v
		} else if v.Type != p.Property(v.Name).Type {
			unsupported(v, "a second '%s' of another type", v.Name)
		}
	}
	if slices.ContainsFunc(p.offers, func(other offer) bool { return other.name == o.name }) {
		unsupported(s, "a second '%s' in the extensions of '%s'", o.name, bare(p.Type))
	}
	c.spend(s, len(p.offers))
	p.offers = append(p.offers, o)
}

// takeOffers gives a type the members of its protocols' extensions that it lacks.
func (c *checker) takeOffers(n *nominal) {
	taken := map[string]bool{}
	for _, p := range n.Protocols {
		if n.Kind == ir.Existential || c.nominal[p] == nil || n.Super != nil && n.Super.IsA(p) {
			continue
		}
		for _, o := range c.nominal[p].offers {
			c.spend(n, 1)
			method, _ := o.decl.(*syntax.FuncDecl)
			switch has := n.has(o.name); {
			case taken[o.name]:
				unsupported(n, "getting '%s' from the extensions of two protocols", o.name)
			case has && !o.required:
				unsupported(n, "having its own '%s' beside that of an extension of '%s', which does not require it,", o.name, bare(p))
			case has:
				continue
			case method != nil && method.Modifiers.Has("mutating") && n.Kind == ir.Class:
				unsupported(n, "a class that gets the mutating '%s' from a protocol's extension", o.name)
			}
			taken[o.name] = true
			c.within(context{owner: n.Type, scope: c.globals}, func() { c.declareMember(n, o.part, o.decl) })
			if method != nil {
				c.members[n.Methods[o.name]] = member{offeredBy: p}
			} else {
				v := n.Properties[o.name]
				c.members[v] = member{offeredBy: p}
				c.members[v.Get] = c.members[v]
				if v.Set != nil {
					c.members[v.Set] = c.members[v]
				}
			}
		}
	}
}

// hides reports whether the code is a protocol's, copied to a type, and so cannot see a member of that name.
func (c *checker) hides(name string) bool {
	p := c.members[c.fn.outermost().Func].offeredBy
	return p != nil && p.Property(name) == nil && c.methods(p, name, false) == nil
}
