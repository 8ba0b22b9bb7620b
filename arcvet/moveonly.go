package arcvet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/swiftarc/swiftarc/internal/model"
)

// checkMoveOnly reports an assignment, a literal or a send that copies a refs.Owned,
// or another value that has one owner.
func (c *checker) checkMoveOnly(node ast.Node) {
	var copied []ast.Expr
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, e := range node.Rhs {
			isTarget := func(name string) func(ast.Expr) bool {
				return func(lhs ast.Expr) bool { return types.ExprString(lhs) == name }
			}
			// A swap overwrites what it reads, and so leaves one owner.
			if !isTarget("_")(node.Lhs[i]) && !slices.ContainsFunc(node.Lhs, isTarget(types.ExprString(e))) {
				copied = append(copied, e)
			}
		}
	case *ast.ValueSpec:
		copied = node.Values
	case *ast.SendStmt:
		copied = []ast.Expr{node.Value}
	case *ast.CompositeLit:
		for _, e := range node.Elts {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				e = pair.Value
			}
			copied = append(copied, e)
		}
	}
	for _, e := range copied {
		if tv := c.TypesInfo.Types[e]; tv.Addressable() && slices.ContainsFunc(c.shapes.Parts(tv.Type), isMoveOnly) {
			mover := "refs.Move"
			if model.IsMoveOnly(tv.Type) {
				mover = "Take"
			}
			c.report(analysis.Diagnostic{Pos: e.Pos(), Category: "copy",
				Message: fmt.Sprintf("%s is copied, but can have only one owner; move it with %s", types.ExprString(e), mover)})
		}
	}
}

func isMoveOnly(part model.Part) bool { return model.IsMoveOnly(part.Type) }
