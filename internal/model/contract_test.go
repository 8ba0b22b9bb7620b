package model

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readContracts(t *testing.T, source string) (*ast.File, *types.Info, Contracts, []Problem) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\n"+source, parser.ParseComments)
	require.NoError(t, err)
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	_, err = new(types.Config).Check("p", fset, []*ast.File{file}, info)
	require.NoError(t, err)
	contracts, problems := ReadContracts(info, []*ast.File{file})
	return file, info, contracts, problems
}

func TestContractsOfCalls(t *testing.T) {
	file, info, contracts, problems := readContracts(t, `
//arcvet:consumes c, a
func put[T any](a, b, c T) {}

type sink[T any] interface {
	//arcvet:consumes v
	Add(k, v T)
	Peek() T //arcvet:borrowed
}

//arcvet:consumes v
type handler func(v int)

type server struct {
	done func(v int) //arcvet:consumes v
}

func calls(s sink[int], hs []handler, srv server, plain func(int)) {
	put[int](1, 2, 3)
	s.Add(1, 2)
	sink[int].Add(s, 1, 2)
	s.Peek()
	hs[0](1)
	srv.done(1)
	plain(1)
}`)
	require.Empty(t, problems)
	var got []Contract
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok {
			c, stated := contracts.OfFunc(info, call.Fun)
			assert.Equal(t, !c.IsDefault(), stated)
			got = append(got, c)
		}
	}
	consumes := func(params ...int) Contract { return Contract{Consumed: params} }
	assert.Equal(t, []Contract{consumes(0, 2), consumes(1), consumes(2), {Borrowed: true}, consumes(0), consumes(0), {}}, got)
}

func TestMalformedContracts(t *testing.T) {
	for source, want := range map[string]string{
		"//arcvet:consumes b\nfunc f(a int) {}":    "f has no parameter of that name",
		"//arcvet:consumes\nfunc f(a int) {}":      "needs the name of a parameter",
		"//arcvet:borrowed\nfunc f() {}":           "f has none",
		"//arcvet:borrowed r\ntype f func() int":   "takes no name",
		"//arcvet:consumes a\ntype f struct{}":     "belongs on a function",
		"//arcvet:consumes a\n\nfunc f(a int) {}":  "belongs on a function",
		"//arcvet:borrowed\ntype f = func() error": "belongs on a function",
	} {
		_, _, contracts, problems := readContracts(t, source)
		require.Len(t, problems, 1, source)
		assert.Contains(t, problems[0].Message, want)
		assert.Empty(t, contracts)
	}
}
