package syntax

// statements reads up to whatever ends a block, a case or a branch of an #if. The
// members of a type are read in the same way.
func (p *parser) statements(members bool) (all []Stmt) {
	for {
		for p.accept(";") {
		}
		if p.atStatementsEnd(members) {
			return all
		}
		all = append(all, p.statement(members))
		if !p.tok.newline && !p.tok.is(";") && !p.atStatementsEnd(members) {
			p.expected("a new line or ';' after the statement")
		}
	}
}

func (p *parser) atStatementsEnd(members bool) bool {
	return p.tok.kind == tEnd || p.tok.is("}", "#else", "#elseif", "#endif") ||
		!members && (p.tok.is("case", "default") || p.tok.is("@") && p.ahead(1).is("unknown"))
}

func (p *parser) block() *Block { return p.blockAfter(p.expect("{")) }

func (p *parser) blockAfter(brace Pos) *Block {
	condition, pattern := p.condition, p.pattern
	p.condition, p.pattern = false, false
	b := &Block{Pos: brace, Stmts: p.statements(false)}
	if p.tok.kind == tEnd {
		p.fail(brace, "this '{' is never closed")
	}
	b.End = p.expect("}")
	p.condition, p.pattern = condition, pattern
	return b
}

func (p *parser) statement(member bool) Stmt {
	defer p.ascend(p.descend())
	switch at := p.tok.Pos; {
	case p.tok.is("#if"):
		return p.ifConfig(member)
	case p.atDecl(member) || member && p.tok.kind != tPound:
		return p.decl(member)
	case p.tok.isName() && p.ahead(1).is(":") && p.ahead(2).is("for", "while", "repeat", "switch", "if", "do"):
		name := p.next().text
		p.next()
		return &Labeled{at, name, p.statement(false)}
	case p.accept("if"):
		s := &If{Pos: at, Conditions: p.conditions(), Then: p.block()}
		if p.accept("else") {
			if p.tok.is("if") {
				s.Else = p.statement(false)
			} else {
				s.Else = p.block()
			}
		}
		return s
	case p.accept("guard"):
		conditions := p.conditions()
		p.expect("else")
		return &Guard{at, conditions, p.block()}
	case p.accept("while"):
		return &While{Pos: at, Conditions: p.conditions(), Body: p.block()}
	case p.accept("repeat"):
		body := p.block()
		return &While{at, true, []Condition{{Pos: p.expect("while"), X: p.expr()}}, body}
	case p.accept("for"):
		return p.forIn(at)
	case p.accept("switch"):
		return p.switchCases(at)
	case p.accept("defer"):
		return &Defer{at, p.block()}
	case p.accept("do"):
		p.effects()
		s := &Do{Pos: at, Body: p.block()}
		for p.tok.is("catch") {
			c := SwitchCase{Pos: p.next().Pos}
			if !p.tok.is("{") {
				c.Items = p.caseItems()
			}
			c.Body = p.block()
			s.Catches = append(s.Catches, c)
		}
		return s
	case p.tok.is("return", "throw"):
		s := &Jump{Pos: at, Kind: p.next().text}
		if !p.atStatementsEnd(false) && !p.tok.is(";", "for", "while", "guard", "do", "defer", "return") && !p.atDecl(false) {
			s.Value = p.expr()
		}
		return s
	case p.tok.is("break", "continue", "fallthrough"):
		s := &Jump{Pos: at, Kind: p.next().text}
		if p.tok.isName() && !p.tok.newline {
			s.Label = p.next().text
		}
		return s
	default:
		return &ExprStmt{at, p.expr()}
	}
}

func (p *parser) ifConfig(members bool) *IfConfig {
	s := &IfConfig{Pos: p.tok.Pos}
	for !p.accept("#endif") {
		var clause ConfigClause
		if !p.tok.is("#if", "#elseif", "#else") {
			p.expected("'#endif'")
		}
		if directive := p.next(); !directive.is("#else") {
			clause.Condition = p.beforeBlock(false)
		}
		clause.Stmts = p.statements(members)
		s.Clauses = append(s.Clauses, clause)
	}
	return s
}

// beforeBlock reads an expression or a pattern that a statement's "{" may follow.
func (p *parser) beforeBlock(pattern bool) Expr {
	saved := p.state
	p.condition, p.pattern = true, pattern
	x := p.expr()
	p.condition, p.pattern = saved.condition, saved.pattern
	return x
}

func (p *parser) conditions() (all []Condition) {
	for more := true; more; more = p.accept(",") {
		c := Condition{Pos: p.tok.Pos}
		switch {
		case p.tok.is("let", "var"):
			c.Kind, c.Pattern, c.Type = p.next().text, p.namePattern(), p.annotation()
			if c.X = c.Pattern; p.accept("=") {
				c.X = p.beforeBlock(false)
			}
		case p.tok.is("case"):
			c.Kind, c.Pattern = p.next().text, p.beforeBlock(true)
			p.expect("=")
			c.X = p.beforeBlock(false)
		default:
			c.X = p.beforeBlock(false)
		}
		all = append(all, c)
	}
	return all
}

func (p *parser) forIn(at Pos) *For {
	s := &For{Pos: at}
	p.accept("try")
	if p.accept("await") {
		p.fail(at, "'for await' is not supported")
	}
	if s.Case = p.accept("case"); s.Case || p.tok.is("var") {
		s.Case, s.Pattern = true, p.beforeBlock(true)
	} else {
		s.Pattern = p.namePattern()
	}
	s.Type = p.annotation()
	p.expect("in")
	if s.Sequence = p.beforeBlock(false); p.accept("where") {
		s.Where = p.beforeBlock(false)
	}
	s.Body = p.block()
	return s
}

func (p *parser) switchCases(at Pos) *Switch {
	s := &Switch{Pos: at, Subject: p.beforeBlock(false)}
	for p.expect("{"); !p.tok.is("}"); {
		if p.tok.is("@") {
			p.attribute(false)
		}
		c := SwitchCase{Pos: p.tok.Pos}
		if !p.accept("default") {
			p.expect("case")
			c.Items = p.caseItems()
		}
		c.Body = &Block{Pos: p.expect(":"), Stmts: p.statements(false)}
		c.Body.End = p.tokens[p.at-1].Pos
		s.Cases = append(s.Cases, c)
	}
	s.End = p.next().Pos
	return s
}

func (p *parser) caseItems() (all []CaseItem) {
	for more := true; more; more = p.accept(",") {
		item := CaseItem{Pattern: p.beforeBlock(true)}
		if p.accept("where") {
			item.Where = p.beforeBlock(false)
		}
		all = append(all, item)
	}
	return all
}
