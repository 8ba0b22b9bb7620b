package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const pasted = `import Foundation
/* a /* nested */ comment */
@available(macOS 13, *) @frozen
public struct Stack<Element: Equatable & Sendable>: Sequence, ~Copyable where Element: Hashable {
    public private(set) var items: Array<Array<Element>>? = nil, count = 0
    @Published var names = [String: [Int]]() { didSet { print("\(names["a"] ?? []) }") } }
    unowned(unsafe) let owner: any P & Q
    var run: (@Sendable (inout Int, _ b: String...) async throws -> (x: Int, y: Int))?
    var top: Element? { items?.last?.last }
    static func ==<T>(a: Self, b: T) -> Bool { a.count<b.count && b.0.1 > 2 }
    func odd() { let r = /[a-z]+ '/; for await x in y { } }
    let pattern = /a b'/
    subscript(i: Int) -> Element { get { items![i][0] } nonmutating set(v) { } }
    indirect enum Tree { case leaf, node(left: Tree, Int = 3); case ` + "`default`" + ` }
    typealias Pair<T> = (T, T)
    #if DEBUG
    class func f() {}
    #endif
}
extension Stack.Tree: P where Element == Int { init?(_ größe: Int) { return nil } }
protocol P: AnyObject { associatedtype A: Q; var x: Int { get set }; func f() }
let f = { [weak self, n = 1] (a: Int, b) -> Int in a + b }
outer: for case let (a, b?) in pairs where a > 0 { switch a { case 1...3, -1: continue outer; default: break } }
`

func TestPastedDeclarations(t *testing.T) {
	file, err := Parse(pasted)
	require.NoError(t, err)
	require.Len(t, file.Stmts, 6)
	stack := file.Stmts[1].(*TypeDecl)
	assert.Equal(t, Pos{4, 15}, stack.Pos)
	assert.True(t, stack.Modifiers.Has("@frozen"))
	require.Len(t, stack.Members, 12)
	assert.True(t, stack.Members[1].(*VarDecl).Bindings[0].IsStored())
	assert.False(t, stack.Members[4].(*VarDecl).Bindings[0].IsStored())
	assert.Nil(t, stack.Members[5].(*FuncDecl).Body.Err)
	assert.NotNil(t, stack.Members[6].(*FuncDecl).Body.Err)
	assert.IsType(t, &BadExpr{}, stack.Members[7].(*VarDecl).Bindings[0].Init)

	saved, err := Parse("\uFEFF" + strings.ReplaceAll(pasted, "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, file, saved)
}

func grouped(x Expr) string {
	switch x := x.(type) {
	case *Ident:
		return x.Name
	case *Binary:
		return "(" + grouped(x.X) + " " + x.Op + " " + grouped(x.Y) + ")"
	case *Prefix:
		return "(" + x.Op + grouped(x.X) + ")"
	case *Postfix:
		return "(" + grouped(x.X) + x.Op + ")"
	case *Member:
		return grouped(x.X) + "." + x.Name
	case *Ternary:
		return "(" + grouped(x.Condition) + " ? " + grouped(x.Then) + " : " + grouped(x.Else) + ")"
	case *Cast:
		return "(" + grouped(x.X) + " " + x.Op + " T)"
	case *String:
		return fmt.Sprintf("%q", x.Texts)
	}
	return "?"
}

func TestExpressions(t *testing.T) {
	for source, want := range map[string]string{
		"a = b + c * -d":       "(a = (b + (c * (-d))))",
		"a ?? b ?? c == d":     "((a ?? (b ?? c)) == d)",
		"a?.b!.c != d":         "(((a?).b!).c != d)",
		"a ? b : c ? d : e":    "(a ? b : (c ? d : e))",
		"a as? T ?? b":         "((a as? T) ?? b)",
		"a..<b-c":              "(a ..< (b - c))",
		"a<b || c>d":           "((a < b) || (c > d))",
		"a\n  .b\n  + c":       "(a.b + c)",
		`"a\t\(f(")"))\u{e9}"`: `["a\t" "é"]`,
		`#"\n"\#(a)"#`:         `["\\n\"" ""]`,

		"\"\"\"\n  a\n\n   b\\\n  c\n  \"\"\"": `["a\n\n bc"]`,
	} {
		file, err := Parse(source)
		require.NoError(t, err, source)
		assert.Equal(t, want, grouped(file.Stmts[0].(*ExprStmt).X), source)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"let é = \"abc":           "1:9: this string never ends",
		"let a = 1 let b = 2":     "1:11: expected a new line",
		"if a {\n":                "1:6: this '{' is never closed",
		"print('a')":              "1:7: unexpected character",
		"/* a":                    "1:1: this comment never ends",
		"a < b < c":               "1:7: '<' cannot be chained",
		"\xff":                    "not UTF-8",
		strings.Repeat("(", 9999): "levels deep",

		"a" + strings.Repeat("+a", 9999): "levels deep",
	} {
		_, err := Parse(source)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(pasted)
	for line := range strings.Lines(pasted) {
		f.Add(line)
	}
	f.Add("let s = \"\"\"\n a\\(1)\n \"\"\"; do { try x() } catch let e as E { defer {} }; repeat {} while 0x1p-2 > 1e3")
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := Parse(source); err != nil {
			at := err.(*Error).Pos
			require.Positive(t, at.Line)
			require.Positive(t, at.Column)
			require.LessOrEqual(t, at.Line, 1+strings.Count(source, "\n")+strings.Count(source, "\r"))
		}
	})
}
