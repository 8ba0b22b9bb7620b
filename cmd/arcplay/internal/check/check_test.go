package check

import (
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var live = flag.Bool("live", false, "put each refused program to swiftc")

type refusal struct {
	source, message string
	kind            trace.ProblemKind
	column          int
}

func refusals(t testing.TB) (all []refusal) {
	for line := range strings.Lines(swifttest.ReadFile(t, "testdata/refused.txt")) {
		if source, want, ok := strings.Cut(strings.TrimSpace(line), " => "); ok {
			r := refusal{source: source, message: strings.SplitN(want, " ", 3)[2]}
			_, err := fmt.Sscan(want, &r.kind, &r.column)
			require.NoError(t, err)
			all = append(all, r)
		}
	}
	require.NotEmpty(t, all)
	return all
}

func TestRefusals(t *testing.T) {
	for _, want := range refusals(t) {
		_, got := Program("\n" + want.source)
		if got == nil || got.Kind != want.kind || got.Line != 2 || got.Column != want.column || !strings.Contains(got.Message, want.message) {
			t.Errorf("%s\ngot %+v", want.source, got)
		}
	}
}

func TestSwiftRejectsJustWhatIsCalledInvalid(t *testing.T) {
	if !*live || !swifttest.Available() {
		t.Skip("needs -live and swiftc")
	}
	for _, r := range refusals(t) {
		if strings.HasPrefix(r.source, "import") {
			continue // it depends on the system
		}
		file := swifttest.Source(t, "main.swift", r.source)
		out, err := exec.CommandContext(t.Context(), "swiftc", "-frontend", "-emit-sil", "-o", file+".sil", file).CombinedOutput()
		assert.Equal(t, r.kind == trace.Invalid, err != nil, "%s\n%s", r.source, out)
	}
}

func TestLimits(t *testing.T) {
	repeat := func(first, format string, n int) string {
		for i := range n {
			first += fmt.Sprintf("\n"+format, i, i+1)
		}
		return first
	}
	for source, want := range map[string]string{
		repeat("let a0 = 1", "let a%[2]d = (a%[1]d, a%[1]d)", 40):                                             "characters to spell",
		repeat("struct S0 {}", "struct S%[2]d { var a: S%[1]d, b: S%[1]d }", 40):                              "parts",
		repeat("class C0 {}", "class C%[2]d: C%[1]d {}", 200):                                                 "superclasses",
		repeat("let a: T0 = 1", "typealias T%d = T%d", 2100):                                                  "levels deep",
		"class A<T> { var a: A<[T]>? }\n_ = A<Int>()":                                                         "from generic ones",
		"let a = [1]\n_ = " + strings.Repeat("a.reduce(0) { x, y in ", 40) + `"a"` + strings.Repeat(" }", 40): "too complex",
		"class " + strings.Repeat("A", 501) + " {}":                                                           "500 bytes",
		strings.Repeat("enum Outer { ", 200) + strings.Repeat("}", 200):                                       "characters to spell",
		"_ = " + strings.Repeat("[", 999):                                                                     "levels deep",
	} {
		_, got := Program(source)
		require.NotNil(t, got, want)
		assert.Equal(t, trace.Limit, got.Kind, got.Message)
		assert.Contains(t, got.Message, want)
	}
}

func FuzzProgram(f *testing.F) {
	for _, r := range refusals(f) {
		f.Add(r.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		main, problem := Program(source)
		require.NotEqual(t, main == nil, problem == nil)
		if problem != nil {
			require.Positive(t, problem.Line)
			require.Positive(t, problem.Column)
		}
	})
}
