package syntax

import "strings"

var (
	modifierWords = words(`public private fileprivate internal open package static class final override required
		convenience mutating nonmutating lazy weak unowned indirect dynamic optional nonisolated isolated
		prefix postfix infix consuming borrowing __consuming distributed async`)
	declWords = words(`class struct enum protocol extension let var func init deinit subscript typealias
		import associatedtype operator precedencegroup`)
	accessorWords = words("get set willSet didSet _read _modify unsafeAddress unsafeMutableAddress")
)

// modifierLength returns how many tokens the modifier n tokens ahead takes, or 0.
func (p *parser) modifierLength(n int) int {
	t, next := p.ahead(n), p.ahead(n+1)
	if t.kind != tName || !modifierWords[t.text] || t.is("class") && !declWords[next.text] && !next.is("final", "override", "private", "public", "open") {
		return 0
	}
	if next.is("(") && p.ahead(n+2).is("set", "safe", "unsafe") && p.ahead(n+3).is(")") {
		return 4
	}
	return 1
}

// atDecl reports whether a declaration starts here. Most modifiers are also names.
func (p *parser) atDecl(member bool) bool {
	for n := 0; n < 32; {
		t, next := p.ahead(n), p.ahead(n+1)
		if t.is("@") || t.kind == tName && declWords[t.text] || member && t.is("case") ||
			t.is("actor", "macro") && next.isName() && !next.newline {
			return true
		}
		length := p.modifierLength(n)
		if length == 0 || !member && !keywords[t.text] && p.ahead(n+length).newline {
			break
		}
		n += length
	}
	return false
}

// attribute reads "@name(detail)". In "@escaping (Int) -> Void" the parentheses are the type's.
func (p *parser) attribute(ofType bool) Modifier {
	m := Modifier{Pos: p.expect("@")}
	if !p.tok.isWord() {
		p.expected("an attribute's name")
	}
	for m.Name = "@" + p.next().text; p.accept("."); {
		m.Name += "." + p.name().text
	}
	m.Args = p.genericArgs()
	if p.tok.is("(") && p.tok.left && (!ofType || m.Name == "@convention" || m.Name == "@isolated") {
		m.Detail = strings.TrimSuffix(p.skipGroup()[1:], ")")
	}
	return m
}

func (p *parser) modifiers() (all Modifiers) {
	for {
		if p.tok.is("@") {
			all = append(all, p.attribute(false))
			continue
		}
		m, length := Modifier{Pos: p.tok.Pos, Name: p.tok.text}, p.modifierLength(0)
		if length == 0 {
			return all
		} else if length > 1 {
			m.Detail = p.ahead(2).text
		}
		all = append(all, m)
		p.seek(p.at + length)
	}
}

func (p *parser) decl(member bool) Stmt {
	modifiers := p.modifiers()
	switch {
	case p.tok.is("class", "struct", "enum", "protocol", "actor", "extension"):
		return p.typeDecl(modifiers)
	case p.tok.is("let", "var"):
		return p.varDecl(modifiers, member)
	case p.tok.is("func", "init", "deinit", "subscript"):
		return p.funcDecl(modifiers)
	case p.tok.is("case"):
		return p.caseDecl(modifiers)
	case p.accept("typealias"):
		name := p.name()
		d := &AliasDecl{Pos: name.Pos, Modifiers: modifiers, Name: name.text}
		d.Generics.Params = p.genericParams()
		p.expect("=")
		d.Type, d.Generics.Where = p.typ(), p.whereClause()
		return d
	case p.tok.is("import", "associatedtype", "operator", "precedencegroup", "macro"):
		keyword := p.next()
		d := &OtherDecl{keyword.Pos, keyword.text, p.next().text}
		p.skipLine()
		return d
	}
	p.expected("a declaration")
	return nil
}

func (p *parser) typeDecl(modifiers Modifiers) *TypeDecl {
	d := &TypeDecl{Modifiers: modifiers, Kind: p.next().text}
	if d.Pos = p.tok.Pos; d.Kind == "extension" {
		d.Extended = p.typ()
	} else {
		d.Name, d.Generics.Params = p.name().text, p.genericParams()
	}
	for more := p.accept(":"); more; more = p.accept(",") {
		d.Inherits = append(d.Inherits, p.typ())
	}
	d.Generics.Where = p.whereClause()
	p.expect("{")
	d.Members = p.statements(true)
	p.expect("}")
	return d
}

func (p *parser) varDecl(modifiers Modifiers, member bool) *VarDecl {
	keyword := p.next()
	d := &VarDecl{Pos: keyword.Pos, Modifiers: modifiers, Let: keyword.is("let")}
	for more := true; more; more = p.accept(",") {
		pattern := p.namePattern()
		b := &Binding{Pos: pattern.Position(), Pattern: pattern, Type: p.annotation()}
		if p.accept("=") {
			b.Init = p.initialValue(member)
		}
		if p.tok.is("{") && (b.Init == nil || p.ahead(1).is("willSet", "didSet")) {
			b.Accessors = p.accessors()
		}
		d.Bindings = append(d.Bindings, b)
	}
	return d
}

func (p *parser) initialValue(member bool) (x Expr) {
	if !member {
		return p.expr()
	}
	err := p.try(func() {
		if x = p.expr(); !p.tok.newline && !p.tok.is(";", ",", "{", "}") {
			p.expected("a new line or ';' after the value")
		}
	})
	if err == nil {
		return x
	}
	if p.tok.newline || p.tok.is("}") || p.tok.kind == tEnd {
		panic(err)
	}
	x = &BadExpr{p.tok.Pos, err}
	p.skipLine()
	return x
}

// namePattern reads a name, or names in parentheses.
func (p *parser) namePattern() Expr {
	defer p.ascend(p.descend())
	at := p.tok.Pos
	if p.accept("self") {
		return &Ident{Pos: at, Name: "self"}
	}
	if !p.accept("(") {
		return &Ident{Pos: at, Name: p.name().text}
	}
	t := &Tuple{Pos: at}
	p.list(")", func() { t.Elements = append(t.Elements, Arg{Label: p.argLabel(), X: p.namePattern()}) })
	return t
}

func (p *parser) accessors() (all []*Accessor) {
	explicit := false
	start := p.state
	p.next()
	if p.try(func() { p.modifiers() }) == nil && p.tok.kind == tName && accessorWords[p.tok.text] {
		explicit = p.ahead(1).is("{", "}", ";") || p.ahead(1).kind == tName || p.ahead(1).is("(") && p.ahead(4).is("{")
	}
	if p.state = start; !explicit {
		return []*Accessor{{Pos: start.tok.Pos, Kind: "get", Body: p.body()}}
	}
	for p.next(); !p.accept("}"); p.accept(";") {
		a := &Accessor{Modifiers: p.modifiers()}
		if !accessorWords[p.tok.text] && !p.tok.is("init") {
			p.expected("'get', 'set', 'willSet' or 'didSet'")
		}
		a.Pos = p.tok.Pos
		if a.Kind = p.next().text; p.accept("(") {
			a.Param = p.name().text
			p.expect(")")
		}
		if a.Effects = p.effects(); p.tok.is("{") {
			a.Body = p.body()
		}
		all = append(all, a)
	}
	return all
}

func (p *parser) funcDecl(modifiers Modifiers) *FuncDecl {
	keyword := p.next()
	d := &FuncDecl{Pos: keyword.Pos, Modifiers: modifiers, Kind: keyword.text}
	switch d.Name = d.Kind; {
	case d.Kind == "init":
		d.Failable = p.acceptPrefix("?") || p.acceptPrefix("!")
	case d.Kind != "func":
	case p.tok.kind == tOperator:
		d.Pos, d.Name = p.tok.Pos, p.tok.text
		if generic := strings.TrimSuffix(d.Name, "<"); generic != "" && generic != d.Name && p.ahead(1).isName() {
			d.Name, p.tok.text = generic, "<"
		} else {
			p.next()
		}
	default:
		name := p.name()
		d.Pos, d.Name = name.Pos, name.text
	}
	if d.Kind != "deinit" {
		d.Generics.Params = p.genericParams()
		p.expect("(")
		d.Params = p.params(false)
		if d.Effects = p.effects(); p.accept("->") {
			d.Result = p.typ()
		}
		d.Generics.Where = p.whereClause()
	}
	if p.tok.is("{") && d.Kind == "subscript" {
		d.Accessors = p.accessors()
	} else if p.tok.is("{") {
		d.Body = p.body()
	}
	return d
}

// params reads what follows the "(" of a function, or of a closure, which may leave out types.
func (p *parser) params(closure bool) (all []Param) {
	p.list(")", func() {
		for p.tok.is("@") {
			p.attribute(false)
		}
		if !p.tok.isWord() {
			p.expected("a parameter's name")
		}
		first := p.next()
		param := Param{Pos: first.Pos, Label: label(first), Name: first.text}
		if p.tok.isWord() {
			param.Name = p.next().text
		}
		if param.Type = p.annotation(); param.Type == nil && !closure {
			p.expected("':' and the parameter's type")
		}
		if param.Variadic = p.accept("..."); !closure && p.accept("=") {
			param.Default = p.expr()
		}
		all = append(all, param)
	})
	return all
}

// body reads a function's block, or skips it if it does not parse.
func (p *parser) body() (b *Block) {
	err := p.try(func() { b = p.block() })
	if err == nil {
		return b
	}
	b = &Block{Pos: p.tok.Pos, Err: err}
	if p.try(func() { p.skipGroup() }) != nil {
		panic(err)
	}
	return b
}

func (p *parser) caseDecl(modifiers Modifiers) *CaseDecl {
	d := &CaseDecl{Pos: p.next().Pos, Modifiers: modifiers}
	for more := true; more; more = p.accept(",") {
		name := p.name()
		c := EnumCase{Pos: name.Pos, Name: name.text}
		if p.accept("(") {
			c.Payload = p.elements()
		}
		if p.accept("=") {
			c.Raw = p.expr()
		}
		d.Cases = append(d.Cases, c)
	}
	return d
}
