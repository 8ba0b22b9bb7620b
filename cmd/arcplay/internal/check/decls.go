package check

import (
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

const maxAncestors = 100 // superclasses and protocols of one type

// A nominal is what only the checker needs to know of a declared type.
type nominal struct {
	*ir.Type
	parts []*syntax.TypeDecl // the declaration, then its extensions

	funcs    map[string][]*ir.Func // its own, by base name
	vars     []*ir.Var
	inits    []*ir.Func // those that can make one, inherited ones too
	ownInit  bool       // its declaration has an initializer that is no convenience
	raw      *ir.Type
	offers   []offer // of a protocol
	offering bool    // it stands in for a protocol, to declare a member of an extension

	equatable, hashable          bool
	inheriting, inherited, ready bool
}

func (n *nominal) Position() syntax.Pos { return n.parts[0].Pos }

// A member has the modifiers of a property or a function.
type member struct {
	private, privateSet       bool
	override, final, required bool
	convenience               bool
	class                     bool     // it is static, and can be overridden
	offeredBy                 *ir.Type // the protocol from whose extension it is copied
}

var accessWords = strings.Fields("public internal fileprivate private open")

// allow refuses any modifier but those listed, and those of access.
func allow(all syntax.Modifiers, allowed string) (m member) {
	for _, each := range all {
		if !slices.Contains(accessWords, each.Name) && !slices.Contains(strings.Fields(allowed), each.Name) {
			unsupported(each, "'%s' on this declaration", each.Name)
		}
		if each.Name == "private" {
			m.privateSet, m.private = true, m.private || each.Detail == ""
		}
	}
	m.override, m.final, m.required, m.convenience = all.Has("override"), all.Has("final"), all.Has("required"), all.Has("convenience")
	m.class = all.Has("class")
	return m
}

func noGenerics(at syntax.Node, g syntax.Generics) {
	if g.Params != nil || g.Where != nil {
		unsupported(at, "a generic function, enum, alias or nested type, or a 'where' clause,")
	}
}

// declareTypes learns every type's name and extensions, and the members of protocols.
func (c *checker) declareTypes(stmts []syntax.Stmt) {
	c.nameTypes(nil, stmts)
	for _, s := range stmts {
		if d, ok := s.(*syntax.TypeDecl); ok && d.Kind == "extension" {
			noGenerics(d, d.Generics)
			allow(d.Modifiers, "")
			if name, ok := d.Extended.(*syntax.NamedType); ok && name.Base == nil && c.generics[name.Name] != nil {
				if name.Args != nil || c.specializations > 0 {
					unsupported(d, "this extension of the generic '%s'", name.Name)
				}
				c.generics[name.Name].extensions = append(c.generics[name.Name].extensions, d)
				continue
			}
			t := c.resolve(d.Extended)
			n := c.nominal[t]
			if n == nil || n.inherited || typeArguments(t) != nil {
				unsupported(d, "an extension of '%s'", t)
			} else if t.Kind == ir.Existential && d.Inherits != nil {
				invalid(d, "an extension of a protocol cannot inherit")
			}
			n.parts = append(n.parts, d)
			c.nameTypes(t, d.Members)
		}
	}
	protocols := slices.DeleteFunc(slices.Clone(c.declared), func(n *nominal) bool { return n.Kind != ir.Existential })
	for _, p := range protocols {
		c.declareMembers(p)
	}
	// A protocol's extensions come last, since they must know every requirement.
	for _, p := range protocols {
		for _, part := range p.parts[1:] {
			for _, s := range part.Members {
				c.within(context{owner: p.Type, scope: c.globals}, func() { c.declareOffer(p, part, s) })
			}
		}
	}
}

// settle gives every type its members, whose signatures may make more types from generic ones.
func (c *checker) settle() {
	for c.settled = false; c.finished < len(c.declared); c.finished++ {
		c.finishType(c.declared[c.finished])
	}
	c.settled = true
}

func (c *checker) declareMembers(n *nominal) {
	c.inherit(n)
	for i, part := range n.parts {
		if i > 0 && n.Kind == ir.Existential {
			break
		}
		for _, s := range part.Members {
			c.within(context{owner: n.Type, scope: c.globals}, func() { c.declareMember(n, part, s) })
		}
	}
}

func (c *checker) addNominal(t *ir.Type, parts ...*syntax.TypeDecl) *nominal {
	n := &nominal{Type: t, parts: parts, funcs: map[string][]*ir.Func{}}
	c.nominal[t], c.declared = n, append(c.declared, n)
	return n
}

var kinds = map[string]ir.Kind{"class": ir.Class, "struct": ir.Struct, "enum": ir.Enum, "protocol": ir.Existential}

func (c *checker) nameTypes(outer *ir.Type, stmts []syntax.Stmt) {
	claim := func(at syntax.Node, name string) string {
		full := qualify(outer, name)
		requireShort(at, full)
		if c.types[full] != nil || c.aliases[full] != nil || c.generics[full] != nil {
			invalid(at, "invalid redeclaration of '%s'", name)
		} else if standardTypes[name] != nil || slices.Contains(strings.Fields("Array Dictionary Optional Equatable Hashable Self Type _"), name) {
			unsupported(at, "a type of your own called '%s'", name)
		} else if outer != nil && outer.Kind == ir.Existential {
			unsupported(at, "a type inside a protocol")
		}
		return full
	}
	for _, s := range stmts {
		switch d := s.(type) {
		case *syntax.AliasDecl:
			noGenerics(d, d.Generics)
			allow(d.Modifiers, "")
			c.aliases[claim(d, d.Name)] = &alias{decl: d, owner: outer}
			c.bodies = append(c.bodies, func() { c.typeIn(outer, d.Name) })
		case *syntax.TypeDecl:
			if d.Kind == "extension" && outer == nil {
				continue
			} else if kinds[d.Kind] == 0 {
				unsupported(d, "this %s", d.Kind)
			}
			allow(d.Modifiers, map[string]string{"class": "final", "enum": "indirect"}[d.Kind])
			if d.Generics.Params != nil && d.Generics.Where == nil && outer == nil && (d.Kind == "class" || d.Kind == "struct") {
				c.generics[claim(d, d.Name)] = &generic{TypeDecl: d}
				continue
			}
			noGenerics(d, d.Generics)
			t := &ir.Type{Kind: kinds[d.Kind], Name: claim(d, d.Name), Outer: outer, Properties: map[string]*ir.Var{}, Methods: map[string]*ir.Func{}}
			if c.types[t.Name] = t; t.Kind == ir.Existential {
				t.Name, t.Protocols = "any "+t.Name, []*ir.Type{t}
			}
			c.addNominal(t, d)
			c.nameTypes(t, d.Members)
		}
	}
}

// inherit resolves what follows the colon of a type and of its extensions.
func (c *checker) inherit(n *nominal) {
	if n == nil || n.inherited {
		return
	} else if n.inheriting {
		invalid(n, "'%s' inherits from itself", bare(n.Type))
	}
	defer c.descend(n)()
	n.inheriting = true
	owner := n.Outer
	if n.Args != nil {
		owner = n.Type // for its type parameters
	}
	c.within(context{owner: owner}, func() {
		for p, part := range n.parts {
			for i, written := range part.Inherits {
				c.inheritOne(n, written, p == 0 && i == 0)
			}
		}
	})
	if n.inherited = true; len(n.Ancestry())+len(n.Protocols) > maxAncestors {
		fail(trace.Limit, n, "'%s' has more than %d superclasses and protocols", n.Type, maxAncestors)
	}
}

func (c *checker) inheritOne(n *nominal, written syntax.Type, first bool) {
	if name, ok := written.(*syntax.NamedType); ok && name.Base == nil && (name.Name == "Equatable" || name.Name == "Hashable") {
		if n.Kind == ir.Existential || n.Kind == ir.Class && name.Name == "Hashable" {
			unsupported(written, "'%s' on a %s", name.Name, n.parts[0].Kind)
		}
		n.equatable, n.hashable = true, n.hashable || name.Name == "Hashable"
		return
	}
	t := c.resolve(written)
	c.inherit(c.nominal[t])
	switch {
	case t == ir.AnyObject && n.Kind != ir.Existential:
		invalid(written, "only a protocol can inherit from 'AnyObject'")
	case t.Kind == ir.Existential && t.ClassBound && n.Kind != ir.Class && n.Kind != ir.Existential:
		invalid(written, "'%s' is not a class, so it cannot conform to the class-bound protocol '%s'", n.Type, bare(t))
	case t.Kind == ir.Existential:
	case first && n.Kind == ir.Class && t.Kind == ir.Class:
		if n.Super = t; c.nominal[t].parts[0].Modifiers.Has("final") {
			invalid(written, "cannot inherit from the final class '%s'", t)
		}
	case first && n.Kind == ir.Enum && (t.Kind == ir.Int || t.Kind == ir.String):
		n.raw = t
	case n.Kind == ir.Existential && t.Kind == ir.Class, n.Kind == ir.Enum && t.Kind == ir.Float:
		unsupported(written, "'%s: %s'", bare(n.Type), t)
	default:
		invalid(written, "'%s' cannot inherit from '%s' here", bare(n.Type), t)
	}
	adopt(n.Type, t)
}

func (c *checker) declareMember(n *nominal, part *syntax.TypeDecl, s syntax.Stmt) {
	switch d := s.(type) {
	case *syntax.TypeDecl, *syntax.AliasDecl:
	case *syntax.VarDecl:
		for _, b := range bindings(d) {
			c.declareProperty(n, part, d, b)
		}
	case *syntax.FuncDecl:
		if d.Name == "==" && (n.Kind == ir.Class || n.Kind == ir.Struct) {
			c.declareEquals(n, d)
		} else if d.Kind == "subscript" {
			c.declareSubscript(n, d)
		} else {
			c.declareMethod(n, part, d)
		}
	case *syntax.CaseDecl:
		if part.Kind != "enum" {
			invalid(d, "a case can be declared only in an enum")
		}
		allow(d.Modifiers, "indirect")
		for _, each := range d.Cases {
			c.declareCase(n, each, d.Modifiers.Has("indirect") || part.Modifiers.Has("indirect"))
		}
	case *syntax.OtherDecl:
		unsupported(d, "'%s'", d.Kind)
	default:
		unsupported(s, "'#if' or a macro")
	}
}

func findCase(t *ir.Type, name string) *ir.Case {
	if i := slices.IndexFunc(t.Cases, func(c *ir.Case) bool { return c.Name == name }); i >= 0 {
		return t.Cases[i]
	}
	return nil
}

func (c *checker) declareCase(n *nominal, d syntax.EnumCase, indirect bool) {
	if c.spend(d, len(n.Cases)); findCase(n.Type, d.Name) != nil {
		invalid(d, "invalid redeclaration of '%s'", d.Name)
	}
	added := &ir.Case{Name: d.Name, Index: len(n.Cases)}
	if d.Payload != nil && typeArguments(n.Type) != nil {
		unsupported(d, "a case with a payload inside a generic type")
	} else if d.Payload != nil {
		added.Payload, added.Indirect = c.elements(d, d.Payload), indirect
	}
	switch {
	case n.raw == nil && d.Raw != nil, n.raw != nil && d.Payload != nil:
		invalid(d, "raw values need a raw type on the enum, and cases without payloads")
	case d.Raw != nil:
		if added.Raw, _ = c.coerce(d.Raw, n.raw).(*ir.Const); added.Raw == nil {
			invalid(d.Raw, "a raw value must be a literal")
		}
	case n.raw == ir.StringType:
		added.Raw = &ir.Const{Node: node(d, n.raw), Text: d.Name}
	case n.raw != nil:
		if added.Raw = (&ir.Const{Node: node(d, n.raw)}); added.Index > 0 {
			if added.Raw.Bits = n.Cases[added.Index-1].Raw.Bits + 1; added.Raw.Bits-1 == limitOf(n.raw, "max") {
				invalid(d, "the raw value of '%s' overflows '%s'", d.Name, n.raw)
			}
		}
	}
	if n.raw != nil && slices.ContainsFunc(n.Cases, func(o *ir.Case) bool { return o.Raw.Bits == added.Raw.Bits && o.Raw.Text == added.Raw.Text }) {
		invalid(d, "the raw value of '%s' is not unique", d.Name)
	}
	n.Cases = append(n.Cases, added)
}

func (c *checker) deferBody(n *nominal, f *ir.Func, body *syntax.Block) {
	if n.Kind != ir.Existential || n.offering {
		c.bodies = append(c.bodies, func() { c.within(context{owner: n.Type, scope: c.globals}, func() { c.body(f, body) }) })
	} else if body != nil {
		invalid(body, "a protocol's requirement cannot have a body")
	}
}

// declareEquals declares the == of a class or a struct.
func (c *checker) declareEquals(n *nominal, d *syntax.FuncDecl) {
	named := *d
	named.Name = "equals"
	f := c.signature(&named)
	if allow(d.Modifiers, "static"); !d.Modifiers.Has("static") {
		invalid(d, "an operator inside a type must be 'static'")
	} else if !n.equatable || n.hashable || n.Equals != nil || n.Super != nil || c.funcType(d, f.Params, f.Result) != c.taking(d, ir.BoolType, n.Type, n.Type) {
		unsupported(d, "'==' other than that of an Equatable type with no superclass, which is not Hashable,")
	}
	n.Equals, f.Owner, f.Static, f.Title = f, n.Type, true, qualify(n.Type, "==")
	c.deferBody(n, f, d.Body)
}

func (c *checker) declareMethod(n *nominal, part *syntax.TypeDecl, d *syntax.FuncDecl) {
	f := c.signature(d)
	f.Owner, f.Title, f.Static, f.Mutating = n.Type, qualify(n.Type, f.Name), isStatic(n, d.Modifiers), d.Modifiers.Has("mutating")
	switch {
	case n.Kind == ir.Existential:
		if c.members[f] = allow(d.Modifiers, "mutating @discardableResult"); d.Kind != "func" {
			unsupported(d, "'%s' in a protocol", d.Kind)
		} else if !n.offering && slices.ContainsFunc(d.Params, func(p syntax.Param) bool { return p.Default != nil }) {
			invalid(d, "a protocol's method cannot have default arguments")
		}
	case d.Kind == "deinit":
		if allow(d.Modifiers, ""); part.Kind != "class" || n.Deinit != nil {
			invalid(d, "only a class can have a deinit, and only one")
		}
		n.Deinit, f.Title = f, qualify(n.Type, "deinit")
	case d.Kind == "init":
		m := allow(d.Modifiers, "override convenience required")
		c.members[f], f.IsInit, f.Consumes, f.Failable, f.Delegates = m, true, true, d.Failable, m.convenience
		if n.Kind != ir.Class && (m.convenience || m.required) || n.Kind == ir.Class && part.Kind == "extension" && !m.convenience {
			invalid(d, "only a class has convenience and required initializers, and its extensions only the first kind")
		}
		n.inits, n.ownInit = append(n.inits, f), n.ownInit || part.Kind != "extension" && !m.convenience
	default:
		c.members[f] = allow(d.Modifiers, "static class mutating override final @discardableResult @inline")
	}
	if f.Mutating && (f.Static || n.IsReference()) {
		invalid(d, "'mutating' is only for instance methods of value types")
	}
	if !f.Static {
		f.Self = selfOf(d.Pos, n.Type, f.Mutating || f.IsInit && n.Kind != ir.Class)
	}
	if d.Kind != "deinit" {
		n.funcs[d.Name] = c.overload(n.funcs[d.Name], f)
		n.Methods[f.Name] = f
	}
	c.deferBody(n, f, d.Body)
}
