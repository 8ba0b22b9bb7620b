package syntax

var typePrefixes = words("any some inout borrowing consuming __owned __shared isolated sending each repeat")

func (p *parser) typ() Type {
	defer p.ascend(p.descend())
	at := p.tok.Pos
	switch next := p.ahead(1); {
	case p.tok.is("@"):
		m := p.attribute(true)
		if m.Detail != "" {
			m.Name += "(" + m.Detail + ")"
		}
		return &PrefixedType{at, m.Name, p.typ()}
	case p.tok.kind == tName && typePrefixes[p.tok.text] && !next.newline && (next.isWord() || next.is("(", "[", "@", "~")):
		return &PrefixedType{at, p.next().text, p.typ()}
	}
	t := p.simpleType()
	if !p.tok.is("&") {
		return t
	}
	all := &CompositionType{at, []Type{t}}
	for p.accept("&") {
		all.Types = append(all.Types, p.simpleType())
	}
	return all
}

func (p *parser) simpleType() (t Type) {
	defer p.ascend(p.descend())
	switch at := p.tok.Pos; {
	case p.accept("~"):
		return &PrefixedType{at, "~", p.simpleType()}
	case p.accept("["):
		element := p.typ()
		if t = (&ArrayType{at, element}); p.accept(":") {
			t = &DictType{at, element, p.typ()}
		}
		p.expect("]")
	case p.accept("("):
		elements := p.elements()
		if effects := p.effects(); len(effects) > 0 || p.tok.is("->") {
			p.expect("->")
			return &FuncType{at, elements, effects, p.typ()}
		}
		if t = (&TupleType{at, elements}); len(elements) == 1 && elements[0].Label == "" {
			t = elements[0].Type
		}
	case p.tok.isName() || p.tok.is("class"):
		t = &NamedType{Pos: at, Name: p.next().text, Args: p.genericArgs()}
	default:
		p.expected("a type")
	}
	for {
		switch at := t.Position(); {
		case p.tok.left && p.acceptPrefix("?"):
			t = &OptionalType{at, t, false}
		case p.tok.left && p.acceptPrefix("!"):
			t = &OptionalType{at, t, true}
		case p.tok.is(".") && !p.tok.newline && p.ahead(1).isName():
			p.next()
			t = &NamedType{at, t, p.next().text, p.genericArgs()}
		default:
			return t
		}
		p.descend()
	}
}

// elements reads what follows the "(" of a tuple type or a payload.
func (p *parser) elements() (all []Element) {
	p.list(")", func() {
		var e Element
		if p.tok.isWord() && (p.ahead(1).is(":") || p.ahead(1).isWord() && p.ahead(2).is(":")) {
			if e.Label = label(p.next()); !p.accept(":") {
				p.seek(p.at + 2)
			}
		}
		e.Type, e.Variadic = p.typ(), p.accept("...")
		if p.accept("=") {
			e.Default = p.expr()
		}
		all = append(all, e)
	})
	return all
}

func label(t token) string {
	if t.is("_") {
		return ""
	}
	return t.text
}

func (p *parser) effects() (all []string) {
	for p.tok.is("throws", "rethrows") || p.tok.is("async") && !p.ahead(1).is("let", "var") {
		if all = append(all, p.next().text); p.tok.is("(") && p.tok.left {
			p.skipGroup()
		}
	}
	return all
}

func (p *parser) genericArgs() (all []Type) {
	if !p.tok.left || !p.acceptPrefix("<") {
		return nil
	}
	for more := true; more; more = p.accept(",") {
		all = append(all, p.typ())
	}
	if !p.acceptPrefix(">") {
		p.expected("'>'")
	}
	return all
}

func (p *parser) genericParams() (all []GenericParam) {
	if !p.acceptPrefix("<") {
		return nil
	}
	for more := true; more; more = p.accept(",") {
		if p.tok.is("each") && p.ahead(1).isName() {
			p.next()
		}
		name := p.name()
		all = append(all, GenericParam{name.Pos, name.text, p.annotation()})
	}
	if !p.acceptPrefix(">") {
		p.expected("'>'")
	}
	return all
}

func (p *parser) whereClause() (all []Requirement) {
	for more := p.accept("where"); more; more = p.accept(",") {
		r := Requirement{Left: p.typ(), Same: p.accept("==")}
		if !r.Same {
			p.expect(":")
		}
		r.Right = p.typ()
		all = append(all, r)
	}
	return all
}

// annotation reads ": Type" if it is there.
func (p *parser) annotation() Type {
	if p.accept(":") {
		return p.typ()
	}
	return nil
}
