package arcvet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/arcvet/internal/flow"
	"github.com/swiftarc/swiftarc/internal/model"
)

// checkCaptures reports a closure's body that reaches a reference other than through
// its capture list.
func (c *checker) checkCaptures(node ast.Node) {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) != 2 {
		return
	}
	fn, _ := typeutil.Callee(c.TypesInfo, call).(*types.Func)
	body, ok := ast.Unparen(call.Args[1]).(*ast.FuncLit)
	if op, _ := model.Describe(fn); !ok || op.Yield != model.Bound {
		return
	}
	outer := flow.Captured(c.TypesInfo, body)
	ast.Inspect(body, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		v := c.rootOf(e)
		i := slices.Index(outer, v)
		if i >= 0 && c.shapes.Owns(c.TypesInfo.TypeOf(e)) {
			outer = slices.Delete(outer, i, i+1) // one report for each variable
			c.report(analysis.Diagnostic{Pos: e.Pos(), Category: "closure",
				Message: fmt.Sprintf("%s is captured by the func literal, which holds no count on it; put it in the capture list of %s", types.ExprString(e), fn.Name()),
				Related: []analysis.RelatedInformation{{Pos: v.Pos(), Message: "declared here"}}})
		}
		return v == nil
	})
}

// rootOf returns the variable that e is, or is a field of, and otherwise nil.
func (c *checker) rootOf(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := c.TypesInfo.Uses[e].(*types.Var)
		return v
	case *ast.SelectorExpr:
		if selection := c.TypesInfo.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			return c.rootOf(e.X)
		}
	}
	return nil
}
