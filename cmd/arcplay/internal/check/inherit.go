package check

import (
	"maps"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// This file has what a type gets from others, and what it owes them: stored properties
// and initializers from its superclass, overrides, and conformances.

func (c *checker) finishType(n *nominal) {
	if n.ready {
		return
	}
	if n.ready = true; n.Kind != ir.Existential {
		c.declareMembers(n)
	}
	if n.Super != nil {
		c.finishType(c.nominal[n.Super])
		n.Parts = append(slices.Clone(n.Super.Parts), n.Parts...)
	}
	c.takeOffers(n)
	c.spend(n, len(n.Parts))
	for i, v := range n.Parts {
		v.Index = i
	}
	for _, v := range n.vars {
		if n.Methods[v.Name+"()"] != nil || findCase(n.Type, v.Name) != nil {
			unsupported(v, "a property with the name of a method or a case, '%s',", v.Name)
		}
	}
	c.synthesizeInits(n)
	c.bodies = append(c.bodies, func() {
		c.weigh(n, n.Type)
		c.checkOverrides(n)
		c.checkConformances(n)
	})
}

// ownFields returns the stored properties that a type's initializers must set or default.
func ownFields(t *ir.Type) []*ir.Var {
	return slices.DeleteFunc(slices.Clone(t.Parts), func(v *ir.Var) bool { return v.Owner != t || v.Lazy != nil })
}

func (c *checker) synthesizeInits(n *nominal) {
	made := &ir.Func{Pos: n.Position(), Owner: n.Type, IsInit: true, Consumes: true, Result: ir.VoidType}
	switch {
	case n.Kind == ir.Enum && n.raw != nil:
		made.Builtin, made.Failable, made.Params = true, true, []*ir.Var{{Label: "rawValue", Type: n.raw}}
	case n.Kind == ir.Struct && !n.ownInit:
		// The memberwise initializer's parameters are the properties themselves.
		for _, v := range n.Parts {
			if !v.Let || v.Init == nil {
				v.Label, made.Params = v.Name, append(made.Params, v)
				if c.members[v].private {
					c.members[made] = member{private: true}
				}
			}
		}
		if c.members[made].private && !slices.ContainsFunc(ownFields(n.Type), func(v *ir.Var) bool { return v.Init == nil }) {
			made.Params = nil // the default initializer, which is not private
			delete(c.members, made)
		}
	case n.Kind == ir.Class && !n.ownInit:
		if i := slices.IndexFunc(ownFields(n.Type), func(v *ir.Var) bool { return v.Init == nil }); i >= 0 {
			invalid(n, "class '%s' has no initializers, and its property '%s' has no initial value", n.Type, ownFields(n.Type)[i].Name)
		}
		if n.Super == nil {
			break
		}
		fallthrough
	default:
		c.inheritInits(n)
		return
	}
	made.Name = fullName("init", made.Params)
	made.Title = qualify(n.Type, made.Name)
	n.inits, n.Methods[made.Name] = c.overload(n.inits, made), made
}

// inheritInits adds the superclass's designated initializers if the class has none, and
// its convenience initializers if the class has all the designated ones.
func (c *checker) inheritInits(n *nominal) {
	if n.Super == nil {
		return
	}
	theirs := c.nominal[n.Super].inits
	complete := !n.ownInit || !slices.ContainsFunc(theirs, func(f *ir.Func) bool { return !f.Delegates && n.Methods[f.Name] == nil })
	for _, f := range theirs {
		if n.Methods[f.Name] != nil {
			continue
		} else if complete {
			n.inits = append(n.inits, f)
		} else if c.members[f].required {
			invalid(n, "'%s' must provide the required initializer '%s'", n.Type, f.Name)
		}
	}
}

func (c *checker) sameSignature(a, b *ir.Func) bool {
	return a.Static == b.Static && c.funcType(a, a.Params, a.Result) == c.funcType(b, b.Params, b.Result) &&
		slices.EqualFunc(a.Params, b.Params, func(p, q *ir.Var) bool { return p.Variadic == q.Variadic })
}

func (c *checker) checkOverrides(n *nominal) {
	check := func(at syntax.Node, name string, mine, theirs member, exists bool) {
		switch {
		case !exists && mine.override:
			invalid(at, "'%s' does not override anything in a superclass", name)
		case !exists:
		case theirs.offeredBy != nil:
			unsupported(at, "redeclaring '%s', which a superclass gets from a protocol's extension,", name)
		case theirs.private:
			unsupported(at, "a member with the name of a superclass's private one, '%s',", name)
		case theirs.final:
			invalid(at, "'%s' overrides a final member", name)
		case theirs.required && !mine.required:
			invalid(at, "'%s' must be marked 'required'", name)
		case !mine.override && !theirs.required:
			invalid(at, "overriding '%s' requires the 'override' keyword", name)
		}
	}
	super := n.Super
	if super == nil {
		super = ir.VoidType // which has no members
	}
	for _, name := range slices.Sorted(maps.Keys(n.Methods)) {
		f, base := n.Methods[name], super.Method(name)
		if f.IsInit && base != nil && (!slices.Contains(c.nominal[super].inits, base) || base.Delegates && !c.members[base].required) {
			base = nil
		}
		if base != nil && (!c.sameSignature(f, base) || f.Static && !c.members[base].class || f.Failable != base.Failable || f.IsInit && f.Delegates != base.Delegates) {
			unsupported(f, "redeclaring '%s' with other types, or as another kind of member,", name)
		}
		check(f, name, c.members[f], c.members[base], base != nil)
	}
	for _, v := range n.vars {
		base := super.Property(v.Name)
		if base != nil && !c.members[base].private && c.members[base].offeredBy == nil {
			if v.Storage != ir.Computed || base.Let || v.Shared != c.members[base].class || v.Shared != base.Shared || base.Settable() && !v.Settable() {
				invalid(v, "only a computed property can override '%s', which must be an instance or 'class' variable, and it needs a setter if that has one", v.Name)
			} else if v.Type != c.typeOf(base) {
				unsupported(v, "overriding '%s' with another type", v.Name)
			}
		}
		check(v, v.Name, c.members[v], c.members[base], base != nil)
	}
}

func (c *checker) checkConformances(n *nominal) {
	if n.equatable && n.Kind == ir.Class && n.Equality() == nil {
		invalid(n, "'%s' does not conform to 'Equatable': a class needs its own '=='", n.Type)
	} else if n.equatable && n.Equality() == nil {
		for _, part := range partsOf(n.Type) {
			if !c.equatable(part, n.hashable) {
				invalid(n, "'%s' cannot be Equatable or Hashable, because '%s' is not", n.Type, part)
			}
		}
	}
	if n.Kind == ir.Existential {
		return
	}
	for _, p := range n.Protocols {
		c.spend(n, len(p.Properties)+len(p.Methods))
		for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
			want, v := p.Properties[name], n.Property(name)
			if v == nil || v.Shared || c.typeOf(v) != want.Type || c.members[v].private || v.Lazy != nil && n.Kind != ir.Class ||
				want.Settable() && (!v.Settable() || c.members[v].privateSet) {
				invalid(n, "'%s' does not conform to '%s': it needs the property '%s: %s'", n.Type, bare(p), name, want.Type)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(p.Methods)) {
			want, f := p.Methods[name], n.Method(name)
			if f == nil || !c.sameSignature(f, want) || f.Mutating && !want.Mutating || c.members[f].private {
				invalid(n, "'%s' does not conform to '%s': it needs the method '%s'", n.Type, bare(p), name)
			}
		}
	}
}

// partsOf lists the types of a value's stored properties and payloads.
func partsOf(t *ir.Type) (all []*ir.Type) {
	for _, v := range t.Parts {
		if v.Lazy == nil {
			all = append(all, v.Type)
		}
	}
	for _, each := range t.Cases {
		if each.Payload != nil {
			all = append(all, partsOf(each.Payload)...)
		}
	}
	return all
}

// equatable reports whether a type is Equatable, and Hashable too if that is asked.
func (c *checker) equatable(t *ir.Type, hashable bool) bool {
	switch n := c.nominal[t]; t.Kind {
	case ir.Int, ir.Float, ir.Bool, ir.String, ir.Range, ir.Identifier:
		return true
	case ir.Class:
		return !hashable && t.Equality() != nil
	case ir.Optional, ir.Array, ir.Dictionary:
		return c.equatable(t.Elem, hashable)
	case ir.Struct, ir.Enum:
		return n.hashable || n.equatable && !hashable || t.Kind == ir.Enum && len(partsOf(t)) == 0
	}
	return false
}

func (c *checker) requireHashable(at syntax.Node, key *ir.Type) {
	if !c.equatable(key, true) {
		invalid(at, "'%s' is not Hashable, so it cannot be a dictionary's key", key)
	}
}
