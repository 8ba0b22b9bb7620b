package declared

import (
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// The words before a type that change nothing in how it is stored.
var plainPrefixes = words(`any inout borrowing consuming __owned __shared isolated sending @escaping @autoclosure
	@Sendable @MainActor @unchecked @retroactive @preconcurrency @convention(swift)`)

// resolve looks up the names of a type that is written in a scope, which is nil for the
// command line.
func (p *program) resolve(written syntax.Type, scope *typ) *typ {
	defer p.visit(written, scope)()
	switch w := written.(type) {
	case *syntax.NamedType:
		t := p.named(w, scope)
		if t.kind == nominal && (t.decl.kind == "unknown" || t.decl.kind == "file") {
			p.failUnknown(strings.Join(path(w), "."))
		}
		return t
	case *syntax.OptionalType:
		return p.builtIn("Optional", p.resolve(w.Wrapped, scope))
	case *syntax.ArrayType:
		return p.builtIn("Array", p.resolve(w.Element, scope))
	case *syntax.DictType:
		return p.builtIn("Dictionary", p.resolve(w.Key, scope), p.resolve(w.Value, scope))
	case *syntax.TupleType:
		return p.tupleOf(p.elements(w.Elements, scope))
	case *syntax.FuncType:
		params, _ := p.elements(w.Params, scope)
		result := p.resolve(w.Result, scope)
		name := strings.Join(slices.Concat([]string{"(" + spellList(params, nil) + ")"}, w.Effects, []string{"->", result.name}), " ")
		return p.intern(typ{kind: function, name: name, args: append(params, result)})
	case *syntax.CompositionType:
		return p.composition(p.resolveAll(w.Types, scope)...)
	}
	w := written.(*syntax.PrefixedType)
	switch {
	case w.Prefix == "~":
		return p.composition()
	case w.Prefix == "@convention(c)":
		t := p.resolve(w.Type, scope)
		return p.intern(typ{kind: function, isC: true, name: w.Prefix + " " + t.name, args: t.args})
	case w.Prefix == "some":
		p.fail("'some' hides the type that is stored; write that type")
	case !plainPrefixes[w.Prefix] && !p.isMarkedAs(w.Prefix, scope, "@globalActor"):
		p.fail("cannot lay out a type that is '%s'", clip(w.Prefix))
	}
	return p.resolve(w.Type, scope)
}

func (p *program) resolveAll(written []syntax.Type, scope *typ) (all []*typ) {
	for _, w := range written {
		all = append(all, p.resolve(w, scope))
	}
	return all
}

func (p *program) elements(written []syntax.Element, scope *typ) (types []*typ, labels []string) {
	for _, e := range written {
		types, labels = append(types, p.resolve(e.Type, scope)), append(labels, e.Label)
	}
	return types, labels
}

func (p *program) failUnknown(name string) {
	p.fail("unknown type '%s'; add its declaration to the source", clip(name))
}

func (p *program) named(w *syntax.NamedType, scope *typ) *typ {
	var t *typ
	if w.Base == nil {
		if t = p.lookUp(w.Name, scope, w.Args); t == nil {
			p.failUnknown(w.Name)
		}
		return t
	}
	defer p.visit(w, scope)()
	var base *typ
	if named, ok := w.Base.(*syntax.NamedType); ok && w.Name != "Type" {
		base = p.named(named, scope) // it may be a module, or a type that is only extended
	} else {
		base = p.resolve(w.Base, scope)
	}
	switch {
	case w.Name == "Type":
		// (any P).Type, the type of P.self, parses like any P.Type but for the word "any".
		spelled := w.Base
		if alias := p.declOf(spelled); alias != nil {
			spelled = alias.aliased
		}
		if _, ok := spelled.(*syntax.PrefixedType); ok && base.kind == existential {
			p.fail("cannot lay out the metatype of the protocol %s itself", base.name)
		}
		name := base.name
		if rest, ok := strings.CutPrefix(name, "any "); ok && strings.Contains(rest, "&") {
			name = "any (" + rest + ")"
		}
		return p.intern(typ{kind: metatype, name: name + ".Type", args: []*typ{base}})
	case base.kind == parameter:
		return p.intern(typ{kind: parameter, outer: base, name: base.name + "." + w.Name, abstract: true})
	case base.kind == nominal:
		if t = p.memberType(base, w.Name, p.resolveAll(w.Args, scope)); t == nil {
			t = p.associatedType(base, w.Name)
		}
	}
	if t == nil {
		p.failUnknown(strings.TrimPrefix(base.name+"."+w.Name, "."))
	}
	return t
}

// lookUp returns the type that a bare name has in a scope, or nil.
func (p *program) lookUp(name string, scope *typ, written []syntax.Type) *typ {
	args := p.resolveAll(written, scope)
	for s := scope; s != nil && s.decl.kind != "file"; s = s.outer {
		switch {
		case name == "Self" && s.decl.kind == "protocol" && len(s.args) > 0:
			return s.args[0]
		case s.decl.kind == "typealias" || s.decl.kind == "protocol":
		case name == "Self" || name == s.decl.name && len(args) == 0 && s.decl.nested[name] == nil && s.argument(name) == nil:
			return s
		}
		if t := p.memberType(s, name, args); t != nil {
			return t
		}
	}
	for _, root := range p.roots(scope) {
		if t := p.memberType(root, name, args); t != nil {
			return t
		}
	}
	switch {
	case name == "Any":
		return p.composition()
	case name == "AnyObject" || name == "class":
		return p.composition(&typ{kind: existential, classBound: true})
	case name == "_":
		return p.unknown()
	case modules[name]:
		return p.abstract(p.library)
	}
	return nil
}

// roots returns the source and the library, in the order in which a scope sees them.
func (p *program) roots(scope *typ) []*typ {
	if scope != nil && scope.decl.library {
		return []*typ{p.abstract(p.library), p.abstract(p.file)}
	}
	return []*typ{p.abstract(p.file), p.abstract(p.library)}
}

// argument returns what t has for its generic parameter of a name, or nil.
func (t *typ) argument(name string) *typ {
	for i, param := range t.decl.generics.Params {
		if param.Name == name {
			return t.args[i]
		}
	}
	return nil
}

// memberType returns the type base.name<args>, or nil.
func (p *program) memberType(base *typ, name string, args []*typ) *typ {
	p.spend(1 + len(base.args))
	if t := base.argument(name); t != nil {
		return t
	}
	if d := base.decl.nested[name]; d != nil {
		return p.apply(d, base, args)
	}
	ancestors := p.ancestors(base)
	p.spend(len(ancestors))
	for _, a := range ancestors {
		if d := a.decl.nested[name]; d != nil {
			return p.apply(d, a, args)
		}
	}
	return nil
}

// associatedType returns base.name for the two associated types that Swift most often
// infers, and otherwise nil.
func (p *program) associatedType(base *typ, name string) *typ {
	switch {
	case name == "ID" && p.conformsTo(base, "Identifiable"):
		return p.valueOf(base, "id", false)
	case name == "RawValue" && base.decl.kind == "enum" && len(base.decl.inherits) > 0:
		if raw := p.resolve(base.decl.inherits[0], base); raw.kind == nominal {
			return raw
		}
	}
	return nil
}

// apply returns the type that d stands for, given the arguments written after its name.
func (p *program) apply(d *decl, outer *typ, args []*typ) *typ {
	p.checkUnique(d)
	if d.kind == "associatedtype" {
		p.fail("cannot tell which type the associated type '%s' is; add a typealias for it", clip(d.name))
	}
	want := len(d.generics.Params)
	switch {
	case d.kind == "protocol":
		args = nil
	case len(args) == 0:
		args = slices.Repeat([]*typ{p.unknown()}, want)
	case want == 0 && d.kind == "typealias": // typealias List = Array
		if t := p.denoted(p.instantiate(d, outer)); t.kind == nominal && t.unbound {
			return p.apply(t.decl, t.outer, args)
		}
	}
	if len(args) != want {
		p.fail("'%s' has %s, and is given %d", clip(d.name), counted(want, "generic parameter"), len(args))
	}
	return p.denoted(p.instantiate(d, outer, args...))
}

// denoted returns what a typealias stands for, `any P` for a protocol, and other types as they are.
func (p *program) denoted(t *typ) *typ {
	switch {
	case t.decl.kind == "protocol":
		return p.composition(&typ{kind: existential, protocols: []*decl{t.decl}})
	case t.decl.kind != "typealias":
		return t
	case t.resolving:
		p.fail("the typealias '%s' refers to itself", t.name)
	case t.target == nil:
		t.resolving = true
		defer func() { t.resolving = false }()
		t.target = p.resolve(t.decl.aliased, t)
	}
	return t.target
}

// supers returns the types in t's inheritance clauses, less the unknown ones. Most of
// those cannot change a layout, and the callers to whom they matter look again.
func (p *program) supers(t *typ) []*typ {
	if t.hasSupers || t.inheriting {
		return t.supers
	}
	t.inheriting = true
	p.inheriting++
	defer func() { t.inheriting, p.inheriting = false, p.inheriting-1 }()
	var found []*typ
	for _, w := range slices.Concat(t.decl.inherits, t.decl.conforms, bounds("Self", t.decl.generics.Where)) {
		p.attempt(func() { found = append(found, p.resolve(w, t)) })
	}
	t.supers, t.hasSupers = found, true
	return found
}

// bounds returns what some requirements say that a name conforms to.
func bounds(name string, requirements []syntax.Requirement) (all []syntax.Type) {
	for _, r := range requirements {
		if !r.Same && slices.Equal(path(r.Left), []string{name}) {
			all = append(all, r.Right)
		}
	}
	return all
}

// ancestors returns t's superclasses and protocols, nearest first. Each protocol has t
// for its one argument, which is what Self means there.
func (p *program) ancestors(t *typ) []*typ {
	if t.hasAncestors {
		return t.ancestors
	}
	all, seen := []*typ{t}, map[*decl]bool{t.decl: true}
	add := func(a *typ) {
		if p.spend(1); !seen[a.decl] {
			all, seen[a.decl] = append(all, a), true
		}
	}
	for i := 0; i < len(all); i++ {
		from := all[i]
		if from.decl.kind == "protocol" {
			from = p.abstract(from.decl)
		}
		for _, s := range p.supers(from) {
			if s.isClass() {
				add(s)
			}
			for _, protocol := range s.protocols {
				add(p.instantiate(protocol, p.abstract(protocol.parent), t))
			}
		}
	}
	t.ancestors, t.hasAncestors = all[1:], p.inheriting == 0
	return t.ancestors
}

// conformsTo reports whether t is known to have the library's protocol of a name.
func (p *program) conformsTo(t *typ, name string) bool {
	return t.kind == nominal && slices.ContainsFunc(p.ancestors(t), func(a *typ) bool { return a.decl.is(name) })
}

// attributeType returns the type that an attribute such as "@Clamped" names, or nil.
func (p *program) attributeType(name string, args []syntax.Type, scope *typ) (t *typ) {
	written, err := syntax.ParseType(strings.TrimPrefix(name, "@"))
	if named, ok := written.(*syntax.NamedType); ok && err == nil {
		if p.attempt(func() { t = p.resolve(named, scope) }) == nil && t.kind == nominal {
			if len(args) > 0 {
				t = p.apply(t.decl, t.outer, p.resolveAll(args, scope))
			}
			return t
		}
	}
	return nil
}

// isMarkedAs reports whether an attribute names a type that itself has one of some attributes.
func (p *program) isMarkedAs(attribute string, scope *typ, marks ...string) bool {
	t := p.attributeType(attribute, nil, scope)
	return t != nil && slices.ContainsFunc(marks, t.decl.modifiers.Has)
}
