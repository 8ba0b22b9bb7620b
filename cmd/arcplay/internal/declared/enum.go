package declared

import (
	"cmp"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/layout"
)

func (p *program) enumForm(t *typ) *form {
	type declaredCase struct {
		syntax.EnumCase
		indirect bool
	}
	var cases []declaredCase
	payloads := 0
	for _, m := range t.decl.members {
		if d, ok := m.Stmt.(*syntax.CaseDecl); ok && m.extension == nil {
			for _, c := range d.Cases {
				cases = append(cases, declaredCase{c, d.Modifiers.Has("indirect") || t.decl.modifiers.Has("indirect")})
				payloads += min(len(c.Payload), 1)
			}
		}
	}

	e, f, taken := layout.NewEnum(t.name), new(form), map[string]bool{}
	add := func(c declaredCase) {
		defer p.visit(c, t)()
		if taken[c.Name] {
			p.fail("%s has two cases called '%s'", t.name, clip(c.Name))
		}
		taken[c.Name] = true
		added := enumCase{name: c.Name, title: clip(c.Name)}
		types, labels := p.elements(c.Payload, t)
		if len(types) > 0 {
			added.title = clip(c.Name + "(" + spellList(types, labels) + ")")
		}
		switch {
		case len(types) == 0:
			e.Case(c.Name)
		case c.indirect:
			added.payload = referenceForm(reference, "box reference")
			e.Case(c.Name, reference)
		default:
			added.payload = p.tupleForm(types, labels)
			p.addPayload(e, c.EnumCase, added.payload, t, payloads > 1)
		}
		p.include(f, cmp.Or(added.payload, new(form)))
		f.cases = append(f.cases, added)
	}
	for _, c := range cases {
		add(c)
	}
	f.Type, f.opaque = e, t.decl.library && strings.HasPrefix(t.decl.name, "_")
	return f
}

// addPayload adds a case to e, which is t. Swift chooses one strategy for all uses of a
// generic enum, so what counts is the payload before its parameters are bound.
func (p *program) addPayload(e *layout.Enum, c syntax.EnumCase, payload *form, t *typ, several bool) {
	general := payload
	if self := p.abstract(t.decl); self != t {
		general = p.tupleForm(p.elements(c.Payload, self))
	}
	switch {
	case general.open != nil:
		// If the parameter is a class, its size is known after all.
		if several && payload.open == nil && p.isClassBound(general.open, p.abstract(t.decl)) {
			p.fail("cannot lay out %s, where only an extension makes %s a class", t.name, general.open.name)
		}
		e.GenericCase(c.Name, payload.Type)
	case several:
		p.include(payload, general)
		e.Case(c.Name, general.Type)
	default:
		e.Case(c.Name, payload.Type)
	}
}
