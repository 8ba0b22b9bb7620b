// Package syntax parses Swift into a tree. It reads far more than arcplay can run, so
// that declarations can be laid out as people paste them, and so that the checker can
// refuse a construct by its name.
//
// The parser is written here because tree-sitter's Swift grammar is generated C, and
// its maintained Go bindings need cgo.
package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxDepth is how deep a tree may be. Each link of a chain such as a+b+c is a level.
const MaxDepth = 400

const maxName = 500 // bytes

var (
	tooDeep = fmt.Sprintf("this is nested or chained more than %d levels deep", MaxDepth)
	tooLong = fmt.Sprintf("this name is over the limit of %d bytes", maxName)
)

// A Pos is a place in the source. Both numbers start at 1, and a column counts code points.
type Pos struct{ Line, Column int }

// Position returns p, which makes a [Node] of whatever embeds it.
func (p Pos) Position() Pos { return p }

// An Error is the first thing that is wrong with a source.
type Error struct {
	Pos
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// IsLimit reports whether the source is only deeper than [MaxDepth], or has too long a name.
func (e *Error) IsLimit() bool { return e.Message == tooDeep || e.Message == tooLong }

// Parse reads a program. Its error is an *[Error]. A function's body or a property's
// initial value that does not parse is no error: see [Block] and [BadExpr].
func Parse(source string) (file *File, err error) {
	err = parse(source, func(p *parser) { file = &File{Stmts: p.statements(false)} })
	return file, err
}

// ParseType reads one type, such as "[String: Int?]". Its error is an *[Error].
func ParseType(source string) (t Type, err error) {
	err = parse(source, func(p *parser) { t = p.typ() })
	return t, err
}

func parse(source string, whole func(*parser)) error {
	if !utf8.ValidString(source) {
		return &Error{Pos{1, 1}, "the source is not UTF-8 text"}
	}
	p := &parser{tokens: lex(source)}
	p.seek(0)
	if err := p.try(func() { whole(p); p.expectEnd() }); err != nil {
		return err
	}
	return nil
}

type parser struct {
	tokens []token
	state
}

// state is what a failed attempt puts back.
type state struct {
	at        int
	tok       token // tokens[at], less any ">" that has been split from its front
	depth     int
	condition bool // a "{" here opens a statement's block, and no trailing closure
	pattern   bool // "let", "var" and "is" may start an expression
}

func (p *parser) seek(at int) {
	p.at = min(at, len(p.tokens)-1)
	p.tok = p.tokens[p.at]
}

func (p *parser) next() token {
	t := p.tok
	p.seek(p.at + 1)
	return t
}

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }

// is reports whether t is one of some keywords, operators or punctuation marks.
func (t *token) is(texts ...string) bool {
	return (t.kind == tName || t.kind == tOperator || t.kind == tPunct || t.kind == tPound) && slices.Contains(texts, t.text)
}

func (t *token) isWord() bool { return t.kind == tName || t.kind == tQuoted }

func (t *token) isName() bool { return t.kind == tQuoted || t.kind == tName && !keywords[t.text] }

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var keywords = words(`associatedtype class deinit enum extension fileprivate func import init inout internal
	let operator private precedencegroup protocol public rethrows static struct subscript typealias var
	break case catch continue default defer do else fallthrough for guard if in repeat return throw
	switch where while as false is nil self super throws true try`)

func (p *parser) accept(text string) bool {
	if !p.tok.is(text) {
		return false
	}
	p.next()
	return true
}

// acceptPrefix takes one character off the front of an operator, as in "A<B<C>>?".
func (p *parser) acceptPrefix(char string) bool {
	if p.tok.kind != tOperator || !strings.HasPrefix(p.tok.text, char) {
		return false
	}
	if p.tok.text == char {
		p.next()
	} else {
		p.tok.text, p.tok.left, p.tok.newline = p.tok.text[1:], true, false
		p.tok.Column++
	}
	return true
}

func (p *parser) expect(text string) Pos {
	if !p.tok.is(text) {
		p.expected("'" + text + "'")
	}
	return p.next().Pos
}

func (p *parser) expectEnd() {
	if p.tok.kind != tEnd {
		p.expected("nothing more")
	}
}

func (p *parser) name() token {
	if !p.tok.isName() {
		p.expected("a name")
	}
	return p.next()
}

func (p *parser) expected(what string) {
	found := "'" + p.tok.text + "'"
	switch p.tok.kind {
	case tBad:
		p.fail(p.tok.Pos, p.tok.text)
	case tEnd:
		found = "the end of the source"
	case tString:
		found = "a string"
	case tRegex:
		found = "a regex"
	}
	p.fail(p.tok.Pos, "expected "+what+", found "+found)
}

func (p *parser) fail(at Pos, message string) { panic(&Error{at, message}) }

// try runs a part of the parser. If that fails, it goes back to where it was.
func (p *parser) try(part func()) (err *Error) {
	saved := p.state
	defer func() {
		if value := recover(); value != nil {
			var ok bool
			if err, ok = value.(*Error); !ok {
				panic(value)
			}
			p.state = saved
		}
	}()
	part()
	return nil
}

// descend goes down a level, and returns the level to come back to.
func (p *parser) descend() int {
	if p.depth++; p.depth > MaxDepth {
		p.fail(p.tok.Pos, tooDeep)
	}
	return p.depth - 1
}

func (p *parser) ascend(depth int) { p.depth = depth }

// list reads items with commas between them, up to and with the closing mark.
func (p *parser) list(closing string, item func()) {
	condition := p.condition
	p.condition = false
	for !p.tok.is(closing) {
		if item(); !p.accept(",") {
			break
		}
		if closing == ")" && p.tok.is(closing) {
			p.expected("something after ','")
		}
	}
	p.expect(closing)
	p.condition = condition
}

// skipGroup passes one token, or a bracket and all up to its partner. It returns their text.
func (p *parser) skipGroup() string {
	var text strings.Builder
	start := p.tok
	for open := 0; ; {
		switch {
		case p.tok.kind == tEnd:
			p.fail(start.Pos, "this '"+start.text+"' is never closed")
		case p.tok.is("(", "[", "{"):
			open++
		case p.tok.is(")", "]", "}"):
			open--
		}
		if text.WriteString(p.next().text); open <= 0 {
			return text.String()
		}
	}
}

// skipLine passes the rest of a declaration that ends with its line.
func (p *parser) skipLine() {
	for p.tok.kind != tEnd && !p.tok.newline && !p.tok.is(";", "}") {
		p.skipGroup()
	}
}
