package syntax

import (
	"fmt"
	"strings"
	"unicode"
)

type tokenKind uint8

const (
	tEnd    tokenKind = iota
	tName             // a name or a keyword
	tQuoted           // a name in backticks
	tInt
	tFloat
	tString
	tOperator
	tPunct
	tPound // #if, #selector
	tRegex
	tBad // text says what is wrong; it is an error only if it is not skipped
)

type token struct {
	Pos
	kind    tokenKind
	text    string
	newline bool // it is the first on its line
	// An operator that touches only what is on its left is postfix, and one that
	// touches only what is on its right is prefix.
	left, right bool

	texts  []string  // of a string
	values [][]token // its interpolations, each ending in ")" and tEnd
}

type lexer struct {
	src   []rune
	at    int
	pos   Pos
	depth int // of interpolations
}

func lex(source string) []token {
	source = strings.TrimPrefix(source, "\uFEFF")
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	l := lexer{src: []rune(source), pos: Pos{1, 1}}
	if l.has("#!") {
		l.skipLine()
	}
	return l.tokens(false)
}

const eof = -1

func (l *lexer) peek(n int) rune {
	if l.at+n >= len(l.src) {
		return eof
	}
	return l.src[l.at+n]
}

func (l *lexer) has(ascii string) bool {
	for i := range len(ascii) {
		if l.peek(i) != rune(ascii[i]) {
			return false
		}
	}
	return true
}

func (l *lexer) skip(n int) {
	for ; n > 0 && l.at < len(l.src); n-- {
		if l.pos.Column++; l.src[l.at] == '\n' {
			l.pos = Pos{l.pos.Line + 1, 1}
		}
		l.at++
	}
}

func (l *lexer) while(ok func(rune) bool) string {
	start := l.at
	for l.peek(0) != eof && ok(l.peek(0)) {
		l.skip(1)
	}
	return string(l.src[start:l.at])
}

func (l *lexer) skipLine() { l.while(func(r rune) bool { return r != '\n' }) }

// tokens reads to the end of the source, or of an interpolation.
func (l *lexer) tokens(interpolation bool) (all []token) {
	for open := 1; ; {
		line, before := l.pos.Line, l.at
		if start, closed := l.skipSpace(); !closed {
			all = append(all, token{Pos: start, kind: tBad, text: "this comment never ends"})
		}
		t := token{Pos: l.pos, newline: l.pos.Line > line}
		t.left = l.at == before && l.at > 0 && !strings.ContainsRune("([{,;:", l.src[l.at-1])
		if l.scan(&t); (t.kind == tName || t.kind == tQuoted) && len(t.text) > maxName {
			t.kind, t.text = tBad, tooLong
		}
		next := l.peek(0)
		t.right = next != eof && !isSpace(next) && !strings.ContainsRune(")]},;:", next) &&
			!l.has("//") && !l.has("/*") && (next != '.' || !t.left)
		if all = append(all, t); t.kind == tEnd {
			return all
		}
		if interpolation && t.kind == tPunct {
			if t.text == "(" {
				open++
			} else if t.text == ")" {
				if open--; open == 0 {
					return append(all, token{Pos: l.pos})
				}
			}
		}
	}
}

func isSpace(r rune) bool { return r == ' ' || r >= '\t' && r <= '\r' || r == '\u00a0' }

// skipSpace passes white space and comments. It fails at a comment that has no end.
func (l *lexer) skipSpace() (start Pos, closed bool) {
	for {
		l.while(isSpace)
		switch start = l.pos; {
		case l.has("//"):
			l.skipLine()
		case l.has("/*"):
			l.skip(2)
			for open := 1; open > 0; l.skip(1) {
				if l.peek(0) == eof {
					return start, false
				} else if l.has("/*") {
					open++
					l.skip(1)
				} else if l.has("*/") {
					open--
					l.skip(1)
				}
			}
		default:
			return start, true
		}
	}
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isNameStart(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || r >= 0x10000 && r < 0xF0000 || r > 0x7f && unicode.IsNumber(r)
}

func isNamePart(r rune) bool {
	return isNameStart(r) || isDigit(r) || unicode.IsMark(r) || r == '\u200c' || r == '\u200d'
}

func isOperator(r rune) bool {
	return strings.ContainsRune("/=-+!*%<>&|^~?", r) || r > 0x7f && r < 0x3040 && unicode.In(r, unicode.Sm, unicode.So)
}

func (l *lexer) scan(t *token) {
	switch r := l.peek(0); {
	case r == eof:
	case isNameStart(r):
		t.kind, t.text = tName, l.while(isNamePart)
	case isDigit(r):
		l.number(t)
	case r == '`':
		l.skip(1)
		if t.kind, t.text = tQuoted, l.while(isNamePart); t.text == "" || l.peek(0) != '`' {
			t.kind, t.text = tBad, "expected a name between backticks"
			return
		}
		l.skip(1)
	case r == '"':
		l.string(t, "")
	case r == '#':
		l.pound(t)
	case isOperator(r) || l.has(".."):
		t.kind = tOperator
		if t.left && (r == '?' || r == '!' && l.peek(1) != '=') {
			t.text = string(r)
			l.skip(1)
			return
		}
		t.text = l.while(func(next rune) bool {
			return (isOperator(next) || next == '.' && r == '.') && !l.has("//") && !l.has("/*")
		})
	case strings.ContainsRune("()[]{},:;.@\\", r):
		t.kind, t.text = tPunct, string(r)
		l.skip(1)
	default:
		t.kind, t.text = tBad, fmt.Sprintf("unexpected character %q", r)
		if strings.ContainsRune("'‘’“”", r) {
			t.text += `; a string goes between straight double quotes (")`
		}
		l.skip(1)
	}
}

func (l *lexer) pound(t *token) {
	pounds := l.while(func(r rune) bool { return r == '#' })
	switch l.peek(0) {
	case '"':
		l.string(t, pounds)
	case '/':
		l.skip(1)
		end := "/" + pounds
		l.while(func(rune) bool { return !l.has(end) })
		l.skip(len(end))
		t.kind = tRegex
	default:
		t.kind, t.text = tPound, pounds+l.while(isNamePart)
	}
}

func (l *lexer) number(t *token) {
	start := l.at
	// In pair.0.1 the digits name elements.
	member := start > 0 && l.src[start-1] == '.' && (start < 2 || l.src[start-2] != '.')
	hex := l.has("0x")
	exponent := "eE"
	if hex {
		exponent = "pP"
	}
	t.kind = tInt
	l.while(isNamePart)
	if !member && l.peek(0) == '.' && isDigit(l.peek(1)) {
		t.kind = tFloat
		l.skip(1)
		l.while(isNamePart)
	}
	if strings.ContainsRune(exponent, l.src[l.at-1]) && (l.peek(0) == '-' || l.peek(0) == '+') && isDigit(l.peek(1)) {
		l.skip(1)
		l.while(isNamePart)
	}
	if t.text = string(l.src[start:l.at]); strings.ContainsAny(t.text, exponent) {
		t.kind = tFloat
	}
}
