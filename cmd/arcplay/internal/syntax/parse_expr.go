package syntax

import "strings"

// Swift's precedence groups, loosest first.
const (
	assignment = iota + 1
	ternary
	custom
	disjunction
	conjunction
	comparison
	coalescing
	casting
	ranging
	addition
	multiplication
	shifting
)

var precedences = func() map[string]int {
	all := map[string]int{}
	for level, operators := range map[int]string{
		assignment: "= += -= *= /= %= &= |= ^= <<= >>= &+= &-= &*=", ternary: "?", disjunction: "||", conjunction: "&&",
		comparison: "< <= > >= == != === !== ~=", coalescing: "??", ranging: "... ..<",
		addition: "+ - &+ &- | ^", multiplication: "* / % &* &", shifting: "<< >> &<< &>>",
	} {
		for op := range strings.FieldsSeq(operators) {
			all[op] = level
		}
	}
	return all
}()

func (p *parser) expr() Expr {
	if p.pattern {
		return p.binary(custom)
	}
	return p.binary(assignment)
}

// precedence returns that of the binary operator here, or 0 if there is none.
func (p *parser) precedence() int {
	switch {
	case p.tok.is("as") || p.tok.is("is") && !p.tok.newline:
		return casting
	case p.tok.kind != tOperator || p.tok.left != p.tok.right || p.tok.is("->"):
		return 0
	}
	if level, ok := precedences[p.tok.text]; ok {
		return level
	}
	return custom
}

func (p *parser) binary(loosest int) Expr {
	defer p.ascend(p.descend())
	x := p.prefix()
	for last := 0; ; p.descend() {
		level := p.precedence()
		if level < loosest {
			return x
		}
		op := p.next()
		switch level {
		case casting:
			if op.is("as") && p.tok.left && p.tok.is("?", "!") {
				op.text += p.next().text
			}
			x = &Cast{op.Pos, op.text, x, p.typ()}
		case ternary:
			then := p.expr()
			p.expect(":")
			x = &Ternary{op.Pos, x, then, p.binary(ternary)}
		case assignment, coalescing:
			x = &Binary{op.Pos, op.text, x, p.binary(level)}
		default:
			if level == last && (level == comparison || level == ranging || level == shifting) {
				p.fail(op.Pos, "'"+op.text+"' cannot be chained; add parentheses")
			}
			x = &Binary{op.Pos, op.text, x, p.binary(level + 1)}
		}
		last = level
	}
}

func (p *parser) prefix() Expr {
	defer p.ascend(p.descend())
	switch at, next := p.tok.Pos, p.ahead(1); {
	case p.pattern && p.tok.is("let", "var"):
		return &Bind{at, p.next().text == "let", p.expr()}
	case p.pattern && p.accept("is"):
		return &Cast{at, "is", nil, p.typ()}
	case p.accept("try"):
		if p.tok.left && p.tok.is("?", "!") {
			p.next()
		}
		return &Prefix{at, "try", p.prefix()}
	case p.tok.is("await", "consume", "copy") && !next.newline && (next.isName() || next.is("self", "try")):
		return &Prefix{at, p.next().text, p.prefix()}
	case p.tok.kind != tOperator:
		return p.postfix(p.primary())
	case next.is(")", ",", "]"):
		return &Ident{Pos: at, Name: p.next().text}
	case !p.tok.right:
		p.expected("an expression")
	}
	op := p.next()
	return &Prefix{op.Pos, op.text, p.prefix()}
}

func (p *parser) postfix(x Expr) Expr {
	for ; ; p.descend() {
		switch at := p.tok.Pos; {
		case p.accept("."):
			x = p.member(x)
		case p.tok.is("(") && !p.tok.newline:
			p.next()
			x = &Call{x.Position(), x, p.args(")")}
		case p.tok.is("[") && !p.tok.newline:
			p.next()
			x = &Index{at, x, p.args("]")}
		case p.tok.is("{") && !p.condition && !p.ahead(1).is("willSet", "didSet") && takesClosure(x):
			call, ok := x.(*Call)
			if !ok || len(call.Args) > 0 && call.Args[len(call.Args)-1].Trailing {
				call = &Call{Pos: x.Position(), Fun: x}
			}
			call.Args = append(call.Args, Arg{X: p.closure(), Trailing: true})
			for p.tok.isName() && p.ahead(1).is(":") && p.ahead(2).is("{") {
				call.Args = append(call.Args, Arg{p.argLabel(), p.closure(), true})
			}
			x = call
		case p.tok.kind == tOperator && p.tok.left && (!p.tok.right || p.tok.is("?", "!")):
			if p.tok.is("=") {
				p.fail(at, "'=' must have a space on both sides or on neither")
			}
			x = &Postfix{at, p.next().text, x}
		default:
			return x
		}
	}
}

func takesClosure(x Expr) bool {
	switch x.(type) {
	case *Literal, *String, *Closure, *StmtExpr:
		return false
	}
	return true
}

func (p *parser) member(of Expr) Expr {
	if !p.tok.isWord() && p.tok.kind != tInt {
		p.expected("a member's name after '.'")
	}
	name := p.next()
	return &Member{name.Pos, of, name.text, p.explicitArgs()}
}

// explicitArgs reads the "<Int>" of "Stack<Int>()", and leaves the "<" of "a<b" alone.
func (p *parser) explicitArgs() (args []Type) {
	if !p.tok.left || !p.tok.is("<") {
		return nil
	}
	if p.try(func() {
		if args = p.genericArgs(); !p.tok.newline && p.tok.kind != tEnd && !p.tok.is("(", ".", ")", "]", ",", "{", "}", ";", ":", "?") {
			p.expected("'('")
		}
	}) != nil {
		return nil
	}
	return args
}

func (p *parser) argLabel() string {
	if !p.tok.isWord() || !p.ahead(1).is(":") {
		return ""
	}
	name := p.next()
	p.next()
	return label(name)
}

func (p *parser) args(closing string) (all []Arg) {
	p.list(closing, func() { all = append(all, Arg{Label: p.argLabel(), X: p.expr()}) })
	return all
}

func (p *parser) primary() Expr {
	switch at := p.tok.Pos; {
	case p.tok.kind == tInt:
		return &Literal{at, "int", p.next().text}
	case p.tok.kind == tFloat:
		return &Literal{at, "float", p.next().text}
	case p.tok.is("true", "false"):
		return &Literal{at, "bool", p.next().text}
	case p.tok.is("nil"):
		return &Literal{at, "nil", p.next().text}
	case p.tok.kind == tString:
		return p.interpolated(p.next())
	case p.tok.is("any") && p.ahead(1).isName() && !p.ahead(1).newline:
		return &OtherExpr{Pos: at, What: "a type used as a value", Type: p.typ()}
	case p.tok.isName() || p.tok.is("self", "super"):
		return &Ident{at, p.next().text, p.explicitArgs()}
	case p.accept("."):
		return p.member(nil)
	case p.accept("("):
		return &Tuple{at, p.args(")")}
	case p.accept("["):
		return p.collection(at)
	case p.tok.is("{"):
		return p.closure()
	case p.tok.is("if", "switch"):
		return &StmtExpr{at, p.statement(false)}
	case p.accept(`\`):
		return &OtherExpr{Pos: at, What: "a key path", Path: p.prefix()}
	case p.tok.kind == tRegex:
		p.next()
		return &OtherExpr{Pos: at, What: "a regex"}
	case p.tok.kind == tPound:
		x := &OtherExpr{Pos: at, What: "'" + p.next().text + "'"}
		if p.tok.is("(") && !p.tok.newline {
			p.skipGroup()
		}
		return x
	}
	p.expected("an expression")
	return nil
}

func (p *parser) interpolated(t token) Expr {
	s := &String{Pos: t.Pos, Texts: t.texts}
	for _, tokens := range t.values {
		inner := &parser{tokens: tokens, state: state{depth: p.depth}}
		inner.seek(0)
		at := inner.tok.Pos
		if args := inner.args(")"); len(args) == 1 && args[0].Label == "" {
			s.Values = append(s.Values, args[0].X)
		} else {
			s.Values = append(s.Values, &OtherExpr{Pos: at, What: "an interpolation that is not one value"})
		}
	}
	return s
}

func (p *parser) collection(at Pos) Expr {
	array, dict := &ArrayLit{Pos: at}, &DictLit{Pos: at}
	if p.accept(":") {
		p.expect("]")
		return dict
	}
	p.list("]", func() {
		x := p.expr()
		if len(dict.Keys) > 0 || len(array.Elements) == 0 && p.tok.is(":") {
			p.expect(":")
			dict.Keys, dict.Values = append(dict.Keys, x), append(dict.Values, p.expr())
		} else if p.accept("->") { // [() -> Void]()
			array.Elements = append(array.Elements, &Binary{x.Position(), "->", x, p.expr()})
		} else {
			array.Elements = append(array.Elements, x)
		}
	})
	if len(dict.Keys) > 0 {
		return dict
	}
	return array
}

func (p *parser) closure() *Closure {
	c := &Closure{Pos: p.expect("{")}
	if p.atSignature() {
		p.signature(c)
	}
	c.Body = p.blockAfter(c.Pos)
	return c
}

// atSignature looks for the "in" of a closure without parsing, which would take
// exponential time for closures in capture lists.
func (p *parser) atSignature() (found bool) {
	start := p.state
	p.try(func() {
		for p.tok.is("@", "[", "(", ",", "->", ".", "?", "!", "&", "<", ">", ">>", ">?", "throws") || p.tok.isName() {
			p.skipGroup()
		}
		found = p.tok.is("in")
	})
	p.state = start
	return found
}

func (p *parser) signature(c *Closure) {
	for p.tok.is("@") {
		c.Effects = append(c.Effects, p.attribute(true).Name)
	}
	if p.accept("[") {
		p.list("]", func() { c.Captures = append(c.Captures, p.capture()) })
	}
	if p.accept("(") {
		c.HasParams, c.Params = true, p.params(true)
	} else {
		for more := p.tok.isName(); more; more = p.accept(",") {
			name := p.name()
			c.HasParams, c.Params = true, append(c.Params, Param{Pos: name.Pos, Name: name.text})
		}
	}
	if c.Effects = append(c.Effects, p.effects()...); p.accept("->") {
		c.Result = p.typ()
	}
	p.expect("in")
}

func (p *parser) capture() (c Capture) {
	if p.tok.is("weak", "unowned") && !p.ahead(1).is(",", "]", "=") {
		if c.Strength = p.next().text; p.tok.is("(") && p.skipGroup() == "(unsafe)" {
			c.Strength += "(unsafe)"
		}
	}
	if !p.tok.isName() && !p.tok.is("self") {
		p.expected("a name to capture")
	}
	name := p.next()
	c.Pos, c.Name, c.X = name.Pos, name.text, &Ident{Pos: name.Pos, Name: name.text}
	if p.accept("=") {
		c.X = p.expr()
	}
	return c
}
