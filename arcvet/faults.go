package arcvet

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// expectedFaults returns the arguments of a call that are meant to panic, so that
// what they do wrong is the point: those of an assertion such as arctest.Faults, and
// the one-statement funcs given to a function of this package that recovers.
func (c *checker) expectedFaults(node ast.Node) (spans []span) {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	fn, _ := typeutil.Callee(c.TypesInfo, call).(*types.Func)
	for _, arg := range call.Args {
		if _, isFunc := c.TypesInfo.TypeOf(arg).(*types.Signature); !isFunc || fn == nil {
			continue
		}
		lit, _ := arg.(*ast.FuncLit)
		if model.ExpectsPanic(fn) || (lit == nil || len(lit.Body.List) == 1) && c.paths.RefersTo(c.paths.Declaration(fn), c.isRecovery) {
			spans = append(spans, span{arg.Pos(), arg.End()})
		}
	}
	return spans
}

func (c *checker) isRecovery(node ast.Node) bool {
	id, _ := node.(*ast.Ident)
	fn, _ := c.TypesInfo.Uses[id].(*types.Func)
	return c.TypesInfo.Uses[id] == types.Universe.Lookup("recover") || fn != nil && model.ExpectsPanic(fn)
}
