package model

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

// libraryFunctions returns the exported functions and methods of the core, each with
// its doc comment.
func libraryFunctions(t *testing.T) map[*types.Func]string {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes},
		Module+"/object", Module+"/refs", Module+"/cow", Module+"/existential")
	require.NoError(t, err)
	require.Zero(t, packages.PrintErrors(pkgs))

	docs := map[*types.Func]string{}
	for _, pkg := range pkgs {
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
			require.NoError(t, err)
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.IsExported() {
					if fn := lookUp(pkg.Types, decl); fn != nil {
						docs[fn] = strings.Join(strings.Fields(decl.Doc.Text()), " ")
					}
				}
			}
		}
	}
	return docs
}

func lookUp(pkg *types.Package, decl *ast.FuncDecl) *types.Func {
	found := pkg.Scope().Lookup(decl.Name.Name)
	if decl.Recv != nil {
		name, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*"), "[")
		if !ast.IsExported(name) {
			return nil
		}
		found, _, _ = types.LookupFieldOrMethod(pkg.Scope().Lookup(name).Type(), true, pkg, decl.Name.Name)
	}
	return found.(*types.Func)
}

func TestTheTableMatchesTheLibrary(t *testing.T) {
	functions := libraryFunctions(t)

	t.Run("what is documented to consume does", func(t *testing.T) {
		saysConsumes, checked := regexp.MustCompile(`\bconsumes\b`), 0
		for fn, doc := range functions {
			if saysConsumes.MatchString(doc) {
				checked++
				op, _ := Describe(fn)
				assert.NotZero(t, op.Consumes, "add %s to the table of operations", fn.FullName())
			}
		}
		assert.Greater(t, checked, 30)
	})

	t.Run("each key names a function", func(t *testing.T) {
		var names []string
		for fn := range functions {
			name := fn.Name()
			if recv := fn.Signature().Recv(); recv != nil {
				typeName, _, _ := strings.Cut(types.TypeString(recv.Type(), types.RelativeTo(fn.Pkg())), "[")
				name = strings.TrimPrefix(typeName, "*") + "." + name
			}
			names = append(names, fn.Pkg().Name()+"."+name)
		}
		for key := range operations {
			pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(key), `\*`, `\w+`) + "$")
			assert.True(t, slices.ContainsFunc(names, pattern.MatchString), "no function matches %s", key)
		}
	})
}
