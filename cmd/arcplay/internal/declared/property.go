package declared

import (
	"regexp"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/layout"
)

// A property is a binding, as one use of its type sees it.
type property struct {
	*syntax.Binding
	scope *typ
}

func isStatic(m syntax.Modifiers) bool { return m.Has("static") || m.Has("class") }

// eachStored calls f for each binding that takes room in a value or an instance of d.
// An override only adds observers to the room that a superclass has.
func eachStored(d *decl, f func(v *syntax.VarDecl, i int)) {
	for _, m := range d.members {
		if v, ok := m.Stmt.(*syntax.VarDecl); ok && m.extension == nil && !isStatic(v.Modifiers) && !v.Modifiers.Has("override") {
			for i, b := range v.Bindings {
				if b.IsStored() {
					f(v, i)
				}
			}
		}
	}
}

// addFields adds t's own stored properties to f.
func (p *program) addFields(f *form, t *typ) {
	p.spend(len(t.decl.members))
	taken := map[string]bool{}
	eachStored(t.decl, func(v *syntax.VarDecl, i int) {
		b := v.Bindings[i]
		defer p.visit(b, t)()
		add := func(name string, stored *typ) {
			if taken[name] {
				p.fail("%s has two properties called '%s'", t.name, clip(name))
			}
			taken[name] = true
			added := p.owned(v.Modifiers, stored)
			added.name = clip(name)
			p.include(f, added.form)
			f.fields = append(f.fields, added)
		}
		switch name, isName := b.Pattern.(*syntax.Ident); {
		case isName && len(p.wrappers(v, t)) > 0:
			add("_"+name.Name, p.wrapperStorage(v, i, t))
		case isName && v.Modifiers.Has("lazy"):
			add(name.Name+" (lazy)", p.builtIn("Optional", p.bindingType(v, i, t)))
		default:
			p.destructure(b.Pattern, p.bindingType(v, i, t), add)
		}
	})
}

// destructure calls f with each name in a pattern, and its part of type t.
func (p *program) destructure(pattern syntax.Expr, t *typ, f func(string, *typ)) {
	names, ok := pattern.(*syntax.Tuple)
	switch {
	case !ok:
		if name := pattern.(*syntax.Ident).Name; name != "_" {
			f(name, t)
		}
	case len(names.Elements) == 1:
		p.destructure(names.Elements[0].X, t, f)
	case t.kind != tuple || len(t.args) != len(names.Elements):
		p.fail("these names do not match the type %s", t.name)
	default:
		for i, e := range names.Elements {
			p.destructure(e.X, t.args[i], f)
		}
	}
}

// annotation returns the type that is written for a binding, or nil. In "var x, y: Int"
// y's is also x's.
func annotation(v *syntax.VarDecl, i int) syntax.Type {
	for j, b := range v.Bindings[i:] {
		if b.Type != nil && (j == 0 || b.Init == nil) {
			return b.Type
		} else if b.Init != nil {
			break
		}
	}
	return nil
}

// bindingType returns the type of a declaration's binding number i.
func (p *program) bindingType(v *syntax.VarDecl, i int, scope *typ) *typ {
	b := v.Bindings[i]
	key := property{b, scope}
	if t, seen := p.inferred[key]; t != nil {
		return t
	} else if seen {
		p.fail("this property's type depends on itself; write the type")
	}
	var t *typ
	p.inferred[key] = nil
	defer func() {
		if p.inferred[key] = t; t == nil {
			delete(p.inferred, key)
		}
	}()
	defer p.visit(b, scope)()
	p.spend(len(v.Bindings) / 64)

	switch written := annotation(v, i); {
	case written != nil:
		t = p.resolve(written, scope)
		if t.unbound && b.Init != nil { // var r: Range = 0..<3
			p.attempt(func() {
				if whole := p.infer(b.Init, scope); whole.kind == nominal && whole.decl == t.decl && t.general(p) != t {
					t = whole
				}
			})
		}
	case b.Init == nil:
		p.fail("this property has neither a type nor a value")
	default:
		if t = p.infer(b.Init, scope); v.Modifiers.Has("weak") && t.wrapped() == nil {
			t = p.builtIn("Optional", t)
		}
	}
	return t
}

// owned describes a property of type t that may be weak or unowned.
func (p *program) owned(modifiers syntax.Modifiers, t *typ) field {
	m, ok := modifiers.Find("weak")
	if !ok {
		if m, ok = modifiers.Find("unowned"); !ok {
			return field{typeName: t.name, form: p.formOf(t)}
		}
	}
	object := t
	if t.wrapped() != nil {
		object = t.wrapped()
	} else if m.Name == "weak" {
		p.fail("a weak property must be optional, and this is %s", t.name)
	}
	f := *p.formOf(object)
	switch {
	case object.isClass() || object.kind == parameter && (f.open == nil || object.decl == nil):
		f = *referenceForm(reference, "")
	case object.kind != existential || !p.containerOf(object).classBound:
		p.fail("'%s' needs a class or a class-bound protocol, and this is %s", m.Name, object.name)
	}
	if f.measured = nil; object != t {
		f.Type = layout.Optional(f.Type)
	}
	switch {
	case m.Name == "weak":
		f.Type = layout.Weak(f.Type)
	case m.Detail == "unsafe":
		f.Type, m.Name = layout.UnownedUnsafe(f.Type), "unowned(unsafe)"
	default:
		f.Type = layout.Unowned(f.Type)
	}
	return field{typeName: m.Name + " " + t.name, form: &f}
}

// The attributes of a property that leave its storage alone.
var plainPropertyAttributes = words(`@available @usableFromInline @MainActor @preconcurrency @objc @nonobjc
	@IBOutlet @IBInspectable @NSCopying @exclusivity @_spi @_documentation`)

type wrapper struct {
	syntax.Modifier
	*typ
}

// wrappers returns a declaration's property wrappers, outermost first.
func (p *program) wrappers(v *syntax.VarDecl, scope *typ) (all []wrapper) {
	p.spend(len(v.Modifiers))
	for _, m := range v.Modifiers {
		if m.Name[0] != '@' || plainPropertyAttributes[m.Name] || p.isMarkedAs(m.Name, scope, "@globalActor", "@resultBuilder") {
			continue
		}
		t := p.attributeType(m.Name, m.Args, scope)
		if t == nil || !t.decl.modifiers.Has("@propertyWrapper") {
			defer p.visit(m, scope)()
			p.fail("unknown attribute '%s'; if it is a property wrapper, add its declaration to the source", clip(m.Name))
		}
		all = append(all, wrapper{m, t})
	}
	return all
}

// onlyIntegers matches arguments that cannot make an integer literal any type but Int.
var onlyIntegers = regexp.MustCompile(`^(\w+:|\.\.[.<]|[-\d_,])*$`)

// wrapperStorage returns the type that is stored for a wrapped property.
func (p *program) wrapperStorage(v *syntax.VarDecl, i int, scope *typ) *typ {
	wrappers := p.wrappers(v, scope)
	if !wrappers[0].unbound {
		return wrappers[0].typ
	}
	t := p.bindingType(v, i, scope)
	mayConvert := annotation(v, i) == nil && hasLiteral(v.Bindings[i].Init)
	for _, w := range slices.Backward(wrappers) {
		if !w.unbound {
			t, mayConvert = w.typ, false
			continue
		}
		self, bound := p.abstract(w.decl), map[*typ]*typ{}
		value := p.valueOf(self, "wrappedValue", false)
		byArguments := !onlyIntegers.MatchString(w.Detail) && !t.decl.is("Bool") && !t.decl.is("String")
		if value == nil || !p.unify(value, t, bound) || mayConvert && (p.isConstrained(w.decl) || byArguments) {
			p.fail("cannot infer the generic arguments of '%s'; write the property's type", clip(strings.TrimPrefix(w.Name, "@")))
		}
		t = p.bind(w.typ, bound)
	}
	return t
}
