package arcvet_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/arcvet"
	"github.com/swiftarc/swiftarc/internal/model"
)

// Each is repeated to make a long function, with # for the number of the repetition.
var longFunctions = map[string]string{
	"conditional defers": "if c[#] { h := refs.New(#); defer h.Release() }\n",
	"deferred literals":  "h# := refs.New(#); if c[#] { defer func() { h#.Release() }() } else { h#.Release() }\n",
	"early returns":      "h# := refs.New(#); defer h#.Release(); if c[#] { return }\n",
	"branches and loops": "h# := refs.New(#); for range c { if c[#] { h#.Set(refs.New(0)) } }; h#.Release()\n",
}

var loadRefs = sync.OnceValues(func() ([]*packages.Package, error) {
	return packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, model.Module+"/refs")
})

type importer struct{ refs *types.Package }

func (i importer) Import(string) (*types.Package, error) { return i.refs, nil }

// vetter returns a func that analyzes a function with that body, and returns the messages.
func vetter(t testing.TB, body string) func() []string {
	return fileVetter(t, fmt.Sprintf("package long\nimport %q\nfunc f(c []bool) {\n%s}", model.Module+"/refs", body))
}

// fileVetter is vetter for a whole file, which may import only package refs.
func fileVetter(t testing.TB, source string) func() []string {
	refs, err := loadRefs()
	require.NoError(t, err)
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "long.go", source, 0)
	require.NoError(t, err)
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}}
	pkg, err := (&types.Config{Importer: importer{refs[0].Types}}).Check("long", fset, []*ast.File{file}, info)
	require.NoError(t, err)
	return func() (messages []string) {
		pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info, ResultOf: map[*analysis.Analyzer]any{},
			Report:           func(d analysis.Diagnostic) { messages = append(messages, d.Message) },
			ImportObjectFact: func(types.Object, analysis.Fact) bool { return false },
			ExportObjectFact: func(types.Object, analysis.Fact) {}}
		for _, a := range []*analysis.Analyzer{inspect.Analyzer, ctrlflow.Analyzer, arcvet.Analyzer} {
			pass.ResultOf[a], err = a.Run(pass)
			require.NoError(t, err)
		}
		return messages
	}
}

func repeat(text string, n int) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return b.String()
}

func TestLongFunctionsAreFollowedToTheEnd(t *testing.T) {
	setStrict(t)
	for name, text := range longFunctions {
		vet := func(n int) func() []string { return vetter(t, repeat(text, n)+"refs.New(0)\n") }
		short, long := vet(50), vet(200)
		assert.Equal(t, []string{"the result of refs.New(…) is owned, and is dropped without a release"}, long(), name)
		allocations := func(vet func() []string) float64 { return testing.AllocsPerRun(1, func() { vet() }) }
		assert.Less(t, allocations(long)/allocations(short), 6.0, "%s: four times the size", name)
	}
}

func TestStrictSaysWhenThereAreTooManyPaths(t *testing.T) {
	setStrict(t)
	body := repeat("var h# refs.Strong[int]; if c[#] { h# = refs.New(#) }\n", 20) + repeat("h#.Release()\n", 20)
	assert.Equal(t, []string{"this function has too many paths to follow; split it into smaller ones"}, vetter(t, body)())
}

func BenchmarkLongFunctions(b *testing.B) {
	for name, text := range longFunctions {
		for _, n := range []int{200, 800} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for vet := vetter(b, repeat(text, n)); b.Loop(); {
					vet()
				}
			})
		}
	}
}
