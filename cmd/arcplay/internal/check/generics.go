package check

import (
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// This file has generic classes and structs. Each list of type arguments makes a type of
// its own from the declaration. Arguments that would change what its code means are refused.

const maxSpecializations = 200

// A generic is a declaration with type parameters.
type generic struct {
	*syntax.TypeDecl
	extensions []*syntax.TypeDecl
}

func (c *checker) specialize(at syntax.Node, g *generic, args []*ir.Type) *ir.Type {
	if len(args) != len(g.Generics.Params) {
		invalid(at, "'%s' takes %d type arguments, not %d", g.Name, len(g.Generics.Params), len(args))
	}
	var names []string
	for _, arg := range args {
		if names = append(names, arg.Name); arg.Kind == ir.Optional || arg.Kind == ir.Function {
			unsupported(at, "an optional or a function as a type argument")
		}
	}
	name := g.Name + "<" + strings.Join(names, ", ") + ">"
	if t := c.types[name]; t != nil {
		return t
	} else if c.specializations++; c.specializations > maxSpecializations {
		fail(trace.Limit, at, "the program makes more than %d types from generic ones", maxSpecializations)
	}
	t := c.intern(at, &ir.Type{Kind: kinds[g.Kind], Name: name, Args: args, Properties: map[string]*ir.Var{}, Methods: map[string]*ir.Func{}})
	n := c.addNominal(t, append([]*syntax.TypeDecl{g.TypeDecl}, g.extensions...)...)
	c.aliases[qualify(t, g.Name)] = &alias{typ: t}
	for i, p := range g.Generics.Params {
		c.aliases[qualify(t, p.Name)] = &alias{typ: args[i]}
		c.bodies = append(c.bodies, func() { c.within(context{owner: t}, func() { c.requireBound(at, p.Bound, args[i]) }) })
	}
	for _, part := range n.parts {
		c.nameTypes(t, part.Members)
	}
	if c.settled {
		c.settle()
	}
	return t
}

func (c *checker) requireBound(at syntax.Node, bound syntax.Type, arg *ir.Type) {
	if bound == nil {
		return
	} else if name, ok := bound.(*syntax.NamedType); ok && (name.Name == "Equatable" || name.Name == "Hashable") {
		if !c.equatable(arg, name.Name == "Hashable") {
			invalid(at, "'%s' does not conform to '%s'", arg, name.Name)
		}
	} else if t := c.resolve(bound); !arg.IsA(t) || arg.Kind == ir.Existential && arg != ir.AnyObject {
		invalid(at, "the type argument must be a concrete type that is '%s', and '%s' is not", bare(t), arg)
	}
}

// typeArguments returns those of a type, or of the generic one around it.
func typeArguments(t *ir.Type) []*ir.Type {
	for ; t != nil; t = t.Outer {
		if t.Args != nil {
			return t.Args
		}
	}
	return nil
}

func (g *generic) made(t *ir.Type) bool {
	return t != nil && t.Args != nil && strings.HasPrefix(t.Name, g.Name+"<")
}

// infer finds the type that Name(...) makes: that of the context, or else that which the arguments give.
func (c *checker) infer(x *syntax.Call, g *generic, hint *ir.Type) *ir.Type {
	if g.made(unwrapped(hint)) {
		return unwrapped(hint)
	}
	args := make([]*ir.Type, len(g.Generics.Params))
	var unify func(written syntax.Type, t *ir.Type)
	unify = func(written syntax.Type, t *ir.Type) {
		switch w := written.(type) {
		case *syntax.OptionalType:
			unify(w.Wrapped, unwrapped(t))
		case *syntax.ArrayType:
			if t.Kind == ir.Array {
				unify(w.Element, t.Elem)
			}
		case *syntax.NamedType:
			if i := slices.IndexFunc(g.Generics.Params, func(p syntax.GenericParam) bool { return p.Name == w.Name }); i >= 0 {
				if args[i] != nil && args[i] != t {
					unsupported(x, "inferring '%s' from both '%s' and '%s'", w.Name, args[i], t)
				}
				args[i] = t
			} else if other := c.generics[w.Name]; other != nil && other.made(t) && len(w.Args) == len(t.Args) {
				for i, arg := range w.Args {
					unify(arg, t.Args[i])
				}
			}
		}
	}
	for i, written := range g.parameterTypes(x) {
		// An argument that has no type without its context tells nothing.
		var t *ir.Type
		if _, closure := x.Args[i].X.(*syntax.Closure); !closure && c.attempt(func() { t = c.forced(c.expr(x.Args[i].X, nil)).Info().Type }) == nil {
			unify(written, t)
		}
	}
	if slices.Contains(args, nil) {
		unsupported(x, "'%s' without its type arguments here", g.Name)
	}
	return c.specialize(x, g, args)
}

// parameterTypes returns the written type of each argument of an initializer, or nil if none fits.
func (g *generic) parameterTypes(x *syntax.Call) []syntax.Type {
	var inits [][]syntax.Param
	var memberwise []syntax.Param
	for _, s := range g.Members {
		if d, ok := s.(*syntax.FuncDecl); ok && d.Kind == "init" {
			inits = append(inits, d.Params)
		} else if d, ok := s.(*syntax.VarDecl); ok {
			for _, b := range bindings(d) {
				if name, ok := b.Pattern.(*syntax.Ident); ok {
					memberwise = append(memberwise, syntax.Param{Label: name.Name, Type: b.Type})
				}
			}
		}
	}
	for _, params := range append(inits, memberwise) {
		var types []syntax.Type
		for _, p := range params {
			if len(types) < len(x.Args) && x.Args[len(types)].Label == p.Label {
				types = append(types, p.Type)
			}
		}
		if len(types) == len(x.Args) {
			return types
		}
	}
	return nil
}
