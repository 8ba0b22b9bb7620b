package interp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/check"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/gallery"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

func example(t *testing.T, name string) string {
	for _, p := range gallery.All() {
		if p.Name == name {
			return p.Source
		}
	}
	t.Fatalf("the gallery has no %q", name)
	return ""
}

// runFor is run with less work allowed.
func runFor(t testing.TB, source string, work int, steps bool) *trace.Trace {
	main, problem := check.Program(source)
	if problem != nil {
		return &trace.Trace{Problem: problem}
	}
	return checked(t, func() *trace.Trace { return newMachine(t.Context(), work).run(main, Options{Steps: steps}) })
}

func TestTraps(t *testing.T) {
	for source, want := range map[string]string{
		"class A {}\nvar a: A? = A()\nunowned let u = a!\na = nil\nprint(u)":           "5:7: Attempted to read an unowned reference but A #1",
		"class A {}\nvar a: A? = A()\nunowned(unsafe) let u = a!\na = nil\nprint(u)":   "5:7: 'u' is unowned(unsafe)",
		"var kept: A?\nclass A { deinit { kept = self } }\n_ = [A(), A()]":             "3:1: A #1 is deallocated with non-zero retain count 2",
		"class A { var a: A?\ndeinit { let me = self; _ = me.a!.a } }\n_ = [A(), A()]": "2:33: Unexpectedly found nil",

		"var a = 1\nfunc f(_ b: inout Int) { b = a }\nf(&a)":  "2:30: Simultaneous accesses to 'a'",
		"func f() { print(late) }\nf()\nlet late = [1]":       "1:18: 'late' is used before",
		"struct S { static let a: Int = S.a + 1 }\n_ = S.a":   "the initial value of 'a' needs itself",
		"var a = [1]\na[1] = 2":                               "2:2: Index out of range",
		"var a = [Int]()\na.removeLast()":                     "Can't remove last element",
		"var a: Int8 = 127\na += 1":                           "2:3: arithmetic overflow",
		"var a = Int.min, b = -1\nprint(a % b)":               "arithmetic overflow",
		"var a = 0\nprint(1 / a)":                             "Division by zero",
		"var a = -1\nprint(UInt(a))":                          "outside the range of 'UInt'",
		"var a = 0\nfor _ in 1...a {}":                        "Range requires",
		"let a: Any = 1\nprint(a as! String)":                 "Could not cast value of type 'Int' to 'String'",
		"let a = 1\nprint([a: 1, a: 2])":                      "duplicate keys",
		"precondition(1 > 2, \"no\")":                         "Precondition failed: no",
		"func f() -> Int { fatalError(\"why\") }\nprint(f())": "1:19: why",
	} {
		got := describeProblem(run(t, source, true).Problem)
		assert.Contains(t, got, want, source)
		assert.True(t, strings.HasPrefix(got, "fatal"), got)
	}
}

func TestLimits(t *testing.T) {
	for source, want := range map[string]string{
		"while true {}":                                                                           "operations",
		"var s = \"ab\"\nwhile true { s += s }":                                                   "operations",
		"var a = [1]\nwhile true { a += a }":                                                      "operations",
		"_ = Array(repeating: 0, count: Int.max)":                                                 "operations",
		"_ = String(repeating: \"a\", count: Int.max)":                                            "operations",
		"var a = [1]\na.reserveCapacity(Int.max)":                                                 "operations",
		`_ = "\([String(repeating: "\0", count: 70_000)])"`:                                       "operations",
		"var d = [0: 0]\nfor i in 0..<300 { d[i] = i }\nfor _ in 0..<99 { for _ in d { break } }": "operations",
		"_ = Array(0...Int.max)":                                                                  "operations",
		"func f() { f() }\nf()":                                                                   "2000 calls",
		"class A { deinit { _ = A() } }\n_ = A()":                                                 "2000 calls",
		"class A { let a = A() }\n_ = A()":                                                        "levels deep",
		"let s = String(repeating: \"a\", count: 600_000)\nprint(s, s)":                           "1 MiB",
	} {
		if testing.Short() && want == "levels deep" {
			continue
		}
		got := describeProblem(runFor(t, source, map[bool]int{true: 20_000, false: maxWork}[want == "operations"], false).Problem)
		assert.Contains(t, got, want, source)
		assert.True(t, strings.HasPrefix(got, "limit"), got)
	}
	assert.Contains(t, run(t, strings.Repeat(" ", MaxSource+1), false).Problem.Message, "256 KiB")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Contains(t, Run(ctx, "while true {}", Options{}).Problem.Message, "context canceled")
}

func TestManyObjects(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	got := run(t, "class A { var next: A? }\nvar head: A?\nwhile true { let a = A(); a.next = head; head = a }", false)
	assert.Contains(t, got.Problem.Message, "100000 objects")
}

func TestACutRecordingStillShowsTheEnd(t *testing.T) {
	got := run(t, "class A { var me: A? }\nfunc f(_ n: Int) { if n > 0 { f(n - 1) } }\nf(101)\ndo { let a = A(); a.me = a }\nprint(1)", true)
	assert.Contains(t, got.Cut, "100 calls")
	last := got.Steps[len(got.Steps)-1]
	assert.Equal(t, "1\n", last.Printed)
	require.Len(t, last.Objects, 1)
	assert.Equal(t, []int{got.Objects[last.Objects[0]].ID}, got.Leaks[0].Objects)
}

func TestLongSentencesEndTheRecording(t *testing.T) {
	main, problem := check.Program("var d = [\"\": 0]\nfor _ in 0..<9 { d[\"" + strings.Repeat("k", 1000) + "\"] = 1 }")
	require.Nil(t, problem)
	m := newMachine(t.Context(), maxWork)
	defer m.startRecording()()
	m.recorder.text = maxShownText - 3000
	assert.Contains(t, m.run(main, Options{}).Cut, "32 MiB of text")
}

func TestVerdicts(t *testing.T) {
	for source, want := range map[string]string{
		example(t, "retain-cycle"):  "‘weak var parent: Parent?’",
		example(t, "closure-cycle"): "{ [weak self] in … }",
		example(t, "leak-hunt"):     "Another cycle among these objects would remain",
		example(t, "weak-self"):     "",

		"class A { var me: A? }\nlet a = A()\na.me = a":                                      "",
		"class A { var all: [A] = [] }\ndo { let a = A(); a.all = [a] }":                     "store a struct with a ‘weak var’",
		"protocol P {}\nclass A: P { var delegate: P? }\ndo { let a = A(); a.delegate = a }": "‘weak var delegate: (any P)?’. Its type must be a class",
		"class A { var f = {} }\ndo { var a = A(); a = A(); a.f = { _ = a } }":               "the variable ‘a’ of line 2",
		"do { var f = {}; f = { f() } }":                                                     "this cycle has none",
		"struct S { var a: A? }\nclass A { var s = S() }\ndo { let a = A(); a.s.a = a }":     "at line 1: ‘weak var a: A?’",
	} {
		got := run(t, source, true)
		require.Nil(t, got.Problem, source)
		if want == "" {
			assert.Empty(t, got.Leaks, source)
		} else if assert.Len(t, got.Leaks, 1, source) {
			leak := got.Leaks[0]
			assert.Contains(t, leak.Advice, want)
			assert.Contains(t, leak.Path, leak.Weaken)
			for i, link := range leak.Path {
				assert.Equal(t, link.To, leak.Path[(i+1)%len(leak.Path)].From, source)
			}
		}
	}
	zombies := run(t, "class A {}\nclass B { unowned let a: A\ninit(_ a: A) { self.a = a } }\nlet b = B(A())", false).Zombies
	require.Len(t, zombies, 1)
	assert.Equal(t, []string{"B #2.a"}, zombies[0].Holders)
}

func TestStatesAndWords(t *testing.T) {
	got := run(t, "class A { var n = 1 }\nvar a: A? = A()\nunowned var u = a\nweak var w = a\na = nil\nu = nil\nw = nil", true)
	var seen []string
	for _, step := range got.Steps {
		if step.Event == trace.Created || step.Event == trace.SideTableMade || step.Event == trace.StateChanged {
			o := got.Objects[step.Objects[0]]
			seen = append(seen, fmt.Sprintf("%d %s %.4s %v %d", step.Line, o.State, o.Word, o.SideTable != nil, o.Size))
			assert.True(t, o.Word == "" || got.Words[o.Word] != nil)
		}
	}
	assert.Equal(t, []string{"2 Live 0x00 false 24", "4 Live 0xc0 true 24", "5 Deiniting 0xc0 true 24", "5 Deinited 0xc0 true 24", "6 Freed  true 24", "7 Dead  false 24"}, seen)
}

func TestSizesOfInstances(t *testing.T) {
	for fields, want := range map[string]int{"": 16, "var n = 1; weak var a: A?": 32, "unowned var a: A?; var on = true": 25, "var s = \"\"; var a: A?; weak var b: A?": 48} {
		got := run(t, "class A { "+fields+" }\nlet a = A()", true)
		assert.Equal(t, want, got.Objects[len(got.Objects)-1].Size, fields)
	}
}

func TestExistentialsAndBuffers(t *testing.T) {
	got := run(t, `protocol P { var n: Int { get set } }
protocol Q: AnyObject {}
class C: P, Q { var n = 0 }
struct Small: P { var n = 1, on = true }
struct Large: P { var n = 1, rest = (2, 3, 4) }
struct Watcher: P { var n = 1; weak var c: C? }
let small: any P = Small(), large: any P = Large(), watcher: any P = Watcher(), c: any P = C(), q: any Q = C()
var shared = large, copied = large
copied.n = 2`, true)
	last := got.Steps[len(got.Steps)-1]
	var seen []string
	for _, slot := range got.Frames[last.Frames[0]].Slots {
		seen = append(seen, fmt.Sprint(slot.Existential.Storage, " ", len(slot.Existential.Words), " ", slot.Existential.Words[0].Text))
	}
	assert.Equal(t, []string{"inline 5 n = 1", "boxed 5 Large box #1", "boxed 5 Watcher box #2", "reference 5 C #3", "reference 2 C #4", "boxed 5 Large box #1", "boxed 5 Large box #5"}, seen)
	assert.Contains(t, got.Frames[last.Frames[0]].Slots[2].Existential.Why, "weak reference")
	assert.Equal(t, &trace.Buffer{Shared: true}, got.Objects[last.Objects[0]].Buffer)
	assert.Equal(t, &trace.Buffer{CopiedFrom: 1}, got.Objects[last.Objects[4]].Buffer)
}

func TestALargeValueIsNeverShownInline(t *testing.T) {
	got := run(t, "class D {}\nstruct Large { var d = D(), rest = (1, 2, 3) }\nlet large = Large()\nlet boxed: Any = large", true)
	for _, frame := range got.Frames {
		for _, slot := range frame.Slots {
			assert.True(t, slot.Existential == nil || slot.Existential.Storage == "boxed")
		}
	}
}

func TestRunsAtOnceDoNotMeet(t *testing.T) {
	source := example(t, "closure-cycle") // it has no side table, whose address would differ
	encoded := func(source string) string {
		text, err := json.Marshal(Run(t.Context(), source, Options{Steps: true}))
		assert.NoError(t, err)
		return string(text)
	}
	want := encoded(source)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { assert.Equal(t, want, encoded("\uFEFF"+strings.ReplaceAll(source, "\n", "\r\n"))) })
	}
	runs.Wait()
}

// FuzzRun holds the parser, the checker and the interpreter to this: no panic, no object
// left, steps that agree with the counts, and a place for every problem.
func FuzzRun(f *testing.F) {
	for _, p := range gallery.All() {
		f.Add(p.Source)
	}
	f.Fuzz(runAnything)
}

func runAnything(t *testing.T, source string) {
	if p := runFor(t, source, 3000, len(source) < 1500).Problem; p != nil {
		require.Positive(t, p.Line, source)
		require.Positive(t, p.Column, source)
		require.NotContains(t, strings.ReplaceAll(p.Message, "'%!", ""), "%!s", source)
	}
}
