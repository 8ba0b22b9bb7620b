package declared

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

func TestRefusals(t *testing.T) {
	const box, wrapper = "struct Box<T> { var t: T }\n", "@propertyWrapper struct W<T> { var wrappedValue: T }\n"
	for source, want := range map[string]string{
		"struct S {\n  var a: Int\n  var 色: UIColor\n}":                         "3:10: unknown type 'UIColor'",
		"\uFEFFstruct S {\r\n  var a: [String: Item?]\r\n}":                     "2:19: unknown type 'Item'",
		"struct S { var a = Item() }":                                           "1:20: unknown type 'Item'",
		"struct S { var a: S.Inner }":                                           "1:19: unknown type 'S.Inner'",
		"extension View {}\nstruct S { var a: View }":                           "2:19: unknown type 'View'",
		"class S: UIView {}":                                                    "1:10: unknown type 'UIView'",
		"class S: JSONDecoder {}":                                               "1:10: the stored properties of 'JSONDecoder' are not known",
		"protocol S: Other {}":                                                  "1:13: unknown type 'Other'",
		"enum S { indirect case a(Item) }":                                      "1:26: unknown type 'Item'",
		"struct S { @State var a = 0 }":                                         "1:12: unknown attribute '@State'",
		"@Observable class S {}":                                                "1:1: cannot tell what '@Observable' does",
		"@objc enum S: Int { case a }":                                          "1:1: cannot tell what '@objc' does",
		"struct S { #fields }":                                                  "1:12: cannot tell what this macro adds",
		"actor S { var unownedExecutor: X { x } }":                              "1:7: cannot lay out S, an actor with an executor",
		"struct S {\n#if hasFeature(X)\n#endif\n}":                              "2:5: cannot tell whether this condition",
		"struct S { var a: some Equatable = 1 }":                                "1:19: 'some' hides the type",
		"struct S { var a: Int.Type }":                                          "1:16: cannot lay out 'Int.Type'",
		"typealias S = (any Error).Type":                                        "1:16: cannot lay out the metatype of the protocol",
		"typealias S = Error & AnyObject":                                       "1:11: cannot tell whether Swift stores",
		"struct S { var a: @convention(block) () -> () }":                       "1:19: cannot lay out a type that is '@convention(block)'",
		"struct S { var a = load() }":                                           "1:20: cannot infer",
		"struct S { var a = try? Int8(1) }":                                     "1:20: cannot infer",
		"struct S { var a = nil }":                                              "1:20: cannot infer",
		"struct S { var a = Date() + 1 }":                                       "1:27: cannot infer",
		"struct S { var a = Unicode.Scalar(65) }":                               "1:28: cannot infer",
		"struct S { static var b = c, c = b; var a = b }":                       "depends on itself",
		"struct S { var a }":                                                    "1:16: this property has neither a type nor a value",
		box + "struct S { var a: Box<Int, Int> }":                               "2:19: 'Box' has 1 generic parameter, and is given 2",
		box + "struct S { var a = Box(t: load()) }":                             "1:21: cannot infer a generic argument",
		wrapper + "struct S { @W(step: 0.5) var a = 1 }":                        "2:30: cannot infer the generic arguments of 'W'",
		"struct S { var a: S? }":                                                "1:16: 'S' contains itself",
		"enum S { case a(Range<S>) }":                                           "1:15: 'S' contains itself",
		"typealias S = [S]":                                                     "1:16: the typealias 'S' refers to itself",
		"class S: B {}\nclass B: S {}":                                          "1:7: the class 'S' inherits from itself",
		"protocol S: B {}\nprotocol B: S {}":                                    "2:10: the protocol 'S' inherits from itself",
		"struct S {}\nenum S {}":                                                "2:6: 'S' is declared twice",
		"struct S { var a = 1, a = 2 }":                                         "1:23: S has two properties called 'a'",
		"enum S { case a, a }":                                                  "1:18: S has two cases called 'a'",
		"struct S { weak var a: Int? }":                                         "1:21: 'weak' needs a class",
		"class S { weak var a: S }":                                             "1:20: a weak property must be optional",
		"typealias S = SIMD4<Bool>":                                             "1:11: invalid type: a vector holds integers or floats",
		"struct S { var a: }":                                                   "1:19: expected a type",
		"struct B<T: FloatingPoint> { var t: T }\nstruct S { var a = B(t: 1) }": "cannot infer a generic argument",
		"func f(_: Int8) -> Bool {}\nfunc f(_: Int16) -> Int {}\nstruct S { var a = f(1) }":                 "3:20: cannot infer",
		"protocol P { associatedtype Item }\nstruct Item {}\nstruct S: P { var a: Item }":                   "3:22: cannot tell which type the associated type 'Item' is",
		"enum E<C: Collection> { case a(C.Element), b(Bool) }\nstruct S { var a: E<[Int]> }":                "stores the associated type C.Element",
		"enum E<T> {}\nextension E where T == Bool { enum F { case a(T), b(T) } }\ntypealias S = E<Bool>.F": "requires T to be the same",
	} {
		r := Layouts(source, "S")
		if assert.Len(t, r.Errors, 1, source) {
			assert.Contains(t, r.Errors[0].Error(), want, source)
			assert.False(t, r.Errors[0].IsLimit, source)
		}
		assert.Empty(t, r.Types, source)
	}
}

func TestListing(t *testing.T) {
	r := Layouts(`
		struct Good { var next: Bad }
		class Bad { var view: View }
		class Worse: Bad {}
		struct Pair<T> { var a, b: T }
		struct Stack<T> { var items: [T] }
		extension Good { enum Kind {} }
		func main() { struct Local {} }
		print("hello")`)
	var names []string
	for _, typ := range r.Types {
		names = append(names, fmt.Sprint(typ.Line, " ", typ.Name))
	}
	assert.Equal(t, []string{"2 Good", "6 Stack<T>", "7 Good.Kind"}, names)
	require.Len(t, r.Errors, 1, "two types have one fault")
	assert.Equal(t, 3, r.Errors[0].Line)
	assert.Equal(t, []string{"The layout of Pair<T> depends on T; name it with arguments, as in Pair<Int>."}, r.Notes)
}

func TestWordsOfExistentials(t *testing.T) {
	buffer := "value buffer, word 0; value buffer, word 1; value buffer, word 2; type metadata"
	for name, want := range map[string]string{
		"Any":                             buffer,
		"Z & P & CustomStringConvertible": buffer + "; witness table for CustomStringConvertible; witness table for P; witness table for Z",
		"any Z & AnyObject & Sendable":    "object; witness table for Z",
		"any Error":                       "reference to the error's box",
		"any P.Type":                      "type metadata; witness table for P",
	} {
		var words []string
		for _, r := range Layouts("protocol Z {}\nprotocol P {}", name).Types[0].Runs {
			words = append(words, r.Name)
		}
		assert.Equal(t, want, strings.Join(words, "; "))
	}
}

// chain returns first, and then a line for each number from 1 to n, given it and the one before.
func chain(first, line string, n int) string {
	lines := []string{first}
	for i := 1; i <= n; i++ {
		lines = append(lines, fmt.Sprintf(line, i, i-1))
	}
	return strings.Join(lines, "\n")
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct{ source, typ, want string }{
		"endless":   {"struct S<T> { var next: S<(T, T)> }", "S<Int>", "limit of 500 levels"},
		"deep":      {chain("struct S0 {}", "struct S%d { var a: S%d }", 600), "S600", "limit of 500 levels"},
		"aliases":   {chain("struct S0 {}", "typealias S%d = S%d", 600), "S600", "limit of 500 levels"},
		"brackets":  {"typealias S = " + strings.Repeat("[", 9999), "S", "levels deep"},
		"doubling":  {chain("typealias S0 = Int", "struct S%d { var a, b: S%d }", 70), "S70", "size overflows Int"},
		"payload":   {chain("enum E { case a(S14), b(Bool) }; typealias S0 = Int", "struct S%d { var a, b: S%d }", 14), "E", "over 65536 bytes"},
		"branching": {chain("struct S0<T> {}", "struct S%d<T> { var a: S%[2]d<(T, Int)>, b: S%[2]d<(T, Bool)> }", 60), "S60<Int>", "million steps"},
	} {
		if testing.Short() && name == "branching" {
			continue
		}
		r := Layouts(c.source, c.typ)
		require.Len(t, r.Errors, 1, name)
		assert.Contains(t, r.Errors[0].Message, c.want, name)
		assert.True(t, r.Errors[0].IsLimit, name)
	}
}

func TestHugeTypeIsExactAndCutShort(t *testing.T) {
	r := Layouts(chain("typealias S0 = Int", "struct S%d { var a, b: S%d }", 40), "S40")
	require.Empty(t, r.Errors)
	typ := r.Types[0]
	checkRuns(t, typ)
	assert.Equal(t, 8<<40, typ.Size)
	assert.Equal(t, bytemap.Run{Offset: 8000, Size: 8<<40 - 8000, Role: bytemap.Data, Name: "the rest, which is not drawn"}, typ.Runs[maxRuns])
}

func FuzzLayouts(f *testing.F) {
	for line := range strings.Lines(swifttest.ReadFile(f, "testdata/rules.swift")) {
		if strings.Contains(line, "{") && strings.Count(line, "{") == strings.Count(line, "}") {
			f.Add("class Ref {}; protocol Shape {}; struct Box<T> { var value: T }\n" + line)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		r := Layouts(source)
		for _, typ := range r.Types {
			checkRuns(t, typ)
			require.NotEmpty(t, typ.Diagram())
		}
		for _, err := range r.Errors {
			require.Positive(t, err.Line, err.Message)
		}
	})
}
