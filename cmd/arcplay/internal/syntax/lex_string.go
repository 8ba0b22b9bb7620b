package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

var escapes = map[rune]rune{'0': 0, 'n': '\n', 'r': '\r', 't': '\t', '"': '"', '\'': '\'', '\\': '\\'}

// A piece is one character of a string literal, or the place of an interpolation.
type piece struct {
	r    rune
	kind pieceKind
}

type pieceKind uint8

const (
	plain pieceKind = iota
	escaped
	joined // a line end after a backslash
	value
)

// string reads a literal whose quotes are wrapped in pounds, of which there may be none.
func (l *lexer) string(t *token, pounds string) {
	quote := `"`
	if l.has(`"""`) && (pounds == "" || l.peek(3) == '\n') {
		quote = `"""`
	}
	l.skip(len(quote))
	t.kind = tString
	bad := func(at Pos, message string) {
		if t.kind != tBad {
			t.Pos, t.kind, t.text = at, tBad, message
		}
	}
	var pieces []piece
	end, escape := quote+pounds, `\`+pounds
	for !l.has(end) {
		r, at := l.peek(0), l.pos
		if r == eof || r == '\n' && quote == `"` {
			bad(t.Pos, "this string never ends")
			return
		}
		if !l.has(escape) {
			pieces = append(pieces, piece{r, plain})
			l.skip(1)
			continue
		}
		l.skip(len(escape))
		r = l.peek(0)
		l.skip(1)
		if meant, ok := escapes[r]; ok {
			pieces = append(pieces, piece{meant, escaped})
		} else if r == '\n' && quote != `"` {
			pieces = append(pieces, piece{r, joined})
		} else if r == 'u' && l.peek(0) == '{' {
			l.skip(1)
			n, err := strconv.ParseInt(l.while(isNamePart), 16, 32)
			if err != nil || !utf8.ValidRune(rune(n)) || l.peek(0) != '}' {
				bad(at, "invalid Unicode escape")
				continue
			}
			l.skip(1)
			pieces = append(pieces, piece{rune(n), escaped})
		} else if r != '(' {
			bad(at, "invalid escape sequence in a string")
		} else if l.depth >= MaxDepth {
			bad(at, tooDeep)
			l.skip(len(l.src))
		} else {
			l.depth++
			t.values = append(t.values, l.tokens(true))
			l.depth--
			pieces = append(pieces, piece{kind: value})
			if quote == `"` && l.pos.Line > at.Line {
				bad(at, "this interpolation does not end on its line")
			}
		}
	}
	l.skip(len(end))
	if quote != `"` {
		var problem string
		if pieces, problem = dedent(pieces); problem != "" {
			bad(t.Pos, problem)
		}
	}
	var text strings.Builder
	for _, p := range pieces {
		if p.kind == value {
			t.texts = append(t.texts, text.String())
			text.Reset()
		} else if p.kind != joined {
			text.WriteRune(p.r)
		}
	}
	t.texts = append(t.texts, text.String())
}

// dedent takes from a multi-line literal its first and last line ends, and from each
// line the indentation of the closing quotes.
func dedent(pieces []piece) (kept []piece, problem string) {
	isBlank := func(p piece) bool { return p.kind == plain && (p.r == ' ' || p.r == '\t') }
	isLineEnd := func(p piece) bool { return p.r == '\n' && p.kind != escaped }
	last := len(pieces) - 1
	for last >= 0 && isBlank(pieces[last]) {
		last--
	}
	if last < 0 || pieces[0] != (piece{'\n', plain}) || pieces[last] != (piece{'\n', plain}) {
		return nil, `the text of a """ string goes on lines of its own, between the quotes`
	}
	indent := pieces[last+1:]
	for i := 0; i < last; i++ {
		if i > 0 {
			kept = append(kept, pieces[i])
		}
		if !isLineEnd(pieces[i]) {
			continue
		}
		for _, want := range indent {
			if pieces[i+1] == (piece{'\n', plain}) {
				break
			} else if pieces[i+1] != want {
				return nil, "a line of this string is indented less than its closing quotes"
			}
			i++
		}
	}
	return kept, ""
}
