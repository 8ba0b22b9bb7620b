package layout_test

import (
	"fmt"
	"slices"
	"strings"
)

// A program is Swift source that declares the types of some nodes. Non-frozen
// types, and all that they mention, go in the library.
type program struct {
	library, client strings.Builder
	declared        int
}

// A scope is where a node stands.
type scope struct {
	self      string // the nearest enum around it
	inLibrary bool
}

// spell declares what n needs and returns its name in Swift.
func (p *program) spell(n *node, in scope) string {
	in.inLibrary = in.inLibrary || n.NonFrozen
	switch n.Kind {
	case "scalar":
		return n.Name
	case "string":
		return "String"
	case "closure":
		return "(() -> Void)"
	case "error":
		return "(any Error)"
	case "self":
		return in.self
	case "set":
		return "Set<Int>"
	case "simd":
		return fmt.Sprintf("SIMD%d<%s>", n.Count, p.spell(n.Element, in))
	case "array":
		return "[" + p.spell(n.Element, in) + "]"
	case "dictionary":
		return "[Int: " + p.spell(n.Element, in) + "]"
	case "optional":
		return p.spell(n.Wrapped, in) + "?"
	case "repeat":
		return "(" + strings.Join(slices.Repeat([]string{p.spell(n.Element, in)}, n.Count), ", ") + ")"
	case "existential", "metatype":
		return spellExistential(n)
	case "ref":
		if n.Target == nil {
			return "Ref"
		}
		return p.spell(n.Target, in)
	case "tuple":
		var elements []string
		for _, e := range n.Elements {
			elements = append(elements, p.spell(e, in))
		}
		return "(" + strings.Join(elements, ", ") + ")"
	case "enum":
		return p.declareEnum(n, in)
	}
	return p.declareRecord(n, in)
}

func spellExistential(n *node) string {
	bound := "Any"
	if n.ClassBound {
		bound = "AnyObject"
	}
	composition := strings.Join(append([]string{bound}, n.protocolNames()...), " & ")
	if n.Kind == "metatype" {
		return "(any (" + composition + ").Type)"
	}
	return "(any " + composition + ")"
}

func (p *program) newName() string {
	p.declared++
	return fmt.Sprint("D", p.declared)
}

func (p *program) emit(n *node, in scope, head string, members []string) {
	out, access := &p.client, "public"
	if in.inLibrary {
		out = &p.library
		if n.Kind == "class" {
			access = "open"
		} else if !n.NonFrozen {
			access = "@frozen public"
		}
	}
	fmt.Fprintf(out, "%s %s %s { %s }\n", access, n.Kind, head, strings.Join(members, "; "))
}

func (p *program) declareRecord(n *node, in scope) string {
	name := p.newName()
	var members []string
	for i, f := range n.Fields {
		keyword := map[string]string{"weak": "weak ", "unowned": "unowned ", "unowned_unsafe": "unowned(unsafe) "}[f.Ownership]
		if n.isClass() {
			keyword = "final " + keyword // an overridable getter cannot return an empty enum
		}
		members = append(members, fmt.Sprintf("%svar %sf%d: %s", keyword, strings.ToLower(name), i, p.spell(f, in)))
	}
	head := name
	if n.Super != nil {
		head += ": " + p.spell(n.Super, in)
	}
	// An initializer of its own spares the compiler the memberwise one.
	members = append(members, fmt.Sprintf("init(%s: ()) { fatalError() }", name))
	p.emit(n, in, head, members)
	return name
}

func (p *program) declareEnum(n *node, in scope) string {
	in.self = p.newName()
	var members, parameters, arguments []string
	for i, c := range n.Payloads {
		keyword, t := "case", p.spell(c.Type, in)
		if c.Indirect {
			keyword = "indirect case"
		}
		if c.Generic {
			arguments = append(arguments, t)
			t = fmt.Sprint("G", i)
			parameters = append(parameters, t)
		}
		members = append(members, fmt.Sprintf("%s p%d(%s)", keyword, i, t))
	}
	for i := range n.EmptyCases {
		members = append(members, fmt.Sprint("case e", i))
	}
	p.emit(n, in, in.self+angled(parameters), members)
	return in.self + angled(arguments)
}

func angled(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "<" + strings.Join(list, ", ") + ">"
}
