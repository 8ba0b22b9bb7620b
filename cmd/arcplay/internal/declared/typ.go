package declared

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	nominal     kind = iota // a declaration with its generic arguments
	tuple                   // of args
	function                // whose parameters and result are args
	existential             // of protocols, and of the superclass in args if it has one
	metatype                // of args[0]
	parameter               // a generic parameter that has no argument
	placeholder             // a type that was left to inference, and is not known
)

// A typ is a type with its names looked up. There is one of each, so == compares them.
// A nominal typ is also the scope in which its declaration is read.
type typ struct {
	kind   kind
	name   string
	decl   *decl
	outer  *typ // the type or the file that declares it
	args   []*typ
	labels []string // of a tuple

	protocols  []*decl
	classBound bool // of an existential
	isC        bool // a function that is @convention(c)
	unbound    bool // some of its generic arguments were left out
	abstract   bool // it mentions a parameter

	id int
	// What has been worked out, and whether that is under way.
	target                         *typ // of a typealias
	supers, ancestors              []*typ
	form                           *form
	hasSupers, hasAncestors        bool
	resolving, inheriting, forming bool
}

// intern returns the one typ that is like t.
func (p *program) intern(t typ) *typ {
	key := fmt.Appendf(nil, "%d %p %p %t %t %t %q %q", t.kind, t.decl, t.outer, t.classBound, t.isC, t.unbound, t.name, t.labels)
	for _, arg := range t.args {
		key = strconv.AppendInt(append(key, ' '), int64(arg.id), 10)
		t.unbound, t.abstract = t.unbound || arg.unbound, t.abstract || arg.abstract
	}
	for _, protocol := range t.protocols {
		key = fmt.Appendf(key, " %p", protocol)
	}
	p.spend(4 + len(key)/16)
	if known := p.types[string(key)]; known != nil {
		return known
	}
	if t.outer != nil {
		t.unbound, t.abstract = t.unbound || t.outer.unbound, t.abstract || t.outer.abstract
	}
	t.id, t.name = len(p.types), clip(t.name)
	p.types[string(key)] = &t
	return &t
}

// instantiate returns d with arguments, as declared in outer.
func (p *program) instantiate(d *decl, outer *typ, args ...*typ) *typ {
	return p.intern(typ{decl: d, outer: outer, args: args, name: spellNominal(d, outer, args)})
}

func spellNominal(d *decl, outer *typ, args []*typ) string {
	switch {
	case len(args) == 0 || d.kind == "protocol":
	case d.is("Optional"):
		return parenthesized(args[0]) + "?"
	case d.is("Array"):
		return "[" + args[0].name + "]"
	case d.is("Dictionary"):
		return "[" + args[0].name + ": " + args[1].name + "]"
	}
	name := clip(d.name)
	if outer != nil && outer.name != "" {
		name = outer.name + "." + name
	}
	if len(args) > 0 && d.kind != "protocol" {
		name += "<" + spellList(args, nil) + ">"
	}
	return name
}

func parenthesized(t *typ) string {
	if t.kind == function || strings.HasPrefix(t.name, "any ") {
		return "(" + t.name + ")"
	}
	return t.name
}

func spellList(types []*typ, labels []string) string {
	names := make([]string, len(types))
	for i, t := range types {
		if names[i] = t.name; labels != nil && labels[i] != "" {
			names[i] = labels[i] + ": " + t.name
		}
	}
	return strings.Join(names, ", ")
}

// builtIn returns one of the library's types, whatever the source calls by that name.
func (p *program) builtIn(name string, args ...*typ) *typ {
	return p.instantiate(p.library.nested[name], p.abstract(p.library), args...)
}

func (p *program) tupleOf(elements []*typ, labels []string) *typ {
	if len(elements) == 0 {
		return p.intern(typ{kind: tuple, name: "Void"})
	}
	return p.intern(typ{kind: tuple, args: elements, labels: labels, name: "(" + spellList(elements, labels) + ")"})
}

func (p *program) unknown() *typ { return p.intern(typ{kind: placeholder, name: "_", unbound: true}) }

// wrapped returns T if t is T?, and otherwise nil.
func (t *typ) wrapped() *typ {
	if t.kind == nominal && t.decl.is("Optional") {
		return t.args[0]
	}
	return nil
}

func (t *typ) isClass() bool { return t.kind == nominal && t.decl.isClass() }

// general returns a generic type that was named without arguments as its declaration
// sees it, and any other type as it is.
func (t *typ) general(p *program) *typ {
	if t.kind == nominal && t.unbound && !slices.ContainsFunc(t.args, func(arg *typ) bool { return arg.kind != placeholder }) {
		return p.abstract(t.decl)
	}
	return t
}

// abstract returns d as it sees itself, with its parameters for arguments.
func (p *program) abstract(d *decl) *typ {
	var outer *typ
	if d.parent != nil {
		outer = p.abstract(d.parent)
	}
	args := make([]*typ, len(d.generics.Params))
	for i, param := range d.generics.Params {
		args[i] = p.intern(typ{kind: parameter, decl: d, name: param.Name, abstract: true})
	}
	return p.instantiate(d, outer, args...)
}

// composition returns the existential of some existentials and at most one class.
func (p *program) composition(parts ...*typ) *typ {
	all := typ{kind: existential}
	for _, part := range parts {
		switch {
		case part.kind == existential:
			all.protocols, all.args = append(all.protocols, part.protocols...), append(all.args, part.args...)
			all.classBound = all.classBound || part.classBound
		case part.isClass():
			all.args, all.classBound = append(all.args, part), true
		default:
			p.fail("'%s' is neither a protocol nor a class", part.name)
		}
	}
	// Swift orders witness tables by nesting, module and name.
	slices.SortFunc(all.protocols, func(a, b *decl) int { return cmp.Or(a.rank()-b.rank(), strings.Compare(a.name, b.name)) })
	all.protocols = slices.Compact(all.protocols)
	if len(all.protocols) == 0 && len(all.args) == 1 {
		return all.args[0]
	}

	var names []string
	for _, class := range all.args {
		names = append(names, class.name)
	}
	for _, protocol := range all.protocols {
		names = append(names, clip(protocol.name))
	}
	if all.classBound && len(all.args) == 0 {
		names = append(names, "AnyObject")
	}
	if all.name = cmp.Or(strings.Join(names, " & "), "Any"); len(all.protocols) > 0 {
		all.name = "any " + all.name
	}
	return p.intern(all)
}

// rank puts the library's protocols before those of a module called main, and nested ones last.
func (d *decl) rank() int {
	switch {
	case d.parent != nil:
		return d.parent.rank() + 2
	case d.library:
		return 0
	}
	return 1
}
