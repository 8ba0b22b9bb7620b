package arcvet

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// checkQueues reports a field that is given a new queue of handles, if the package never
// closes it or hands it on. The runtime does not follow the pointer, so the items leak.
func (c *checker) checkQueues() {
	made, seenTo := map[*types.Var]ast.Expr{}, map[*types.Var]bool{}
	for _, file := range c.Files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			id, _ := node.(*ast.Ident)
			field, ok := c.TypesInfo.Uses[id].(*types.Var)
			if !ok || !field.IsField() || field.Pkg() != c.Pkg || field.Exported() && c.Pkg.Name() != "main" {
				return true
			}
			if item, ok := model.IsQueue(field.Type()); !ok || !c.shapes.Owns(item) {
				return true
			}
			use, parent := ast.Node(id), stack[len(stack)-1]
			if _, isSelected := parent.(*ast.SelectorExpr); isSelected {
				use, parent = parent, stack[len(stack)-2]
			}
			if value := assignedTo(use, parent); value != nil {
				if c.makesLastingQueue(value) {
					made[field.Origin()] = value
				}
			} else if method, ok := parent.(*ast.SelectorExpr); ok {
				seenTo[field.Origin()] = seenTo[field.Origin()] || method.Sel.Name == "Close"
			} else if _, isCompared := parent.(*ast.BinaryExpr); !isCompared {
				seenTo[field.Origin()] = true
			}
			return true
		})
	}
	for field, value := range made {
		if !seenTo[field] {
			c.report(analysis.Diagnostic{Pos: value.Pos(), Category: "leak",
				Message: fmt.Sprintf("nothing closes the queue in the field %s, so the items left in it are never released; call its Close in a Deinit or a teardown", field.Name()),
				Related: []analysis.RelatedInformation{{Pos: field.Pos(), Message: "declared here"}}})
		}
	}
}

// assignedTo returns the value that parent gives to target, or nil.
func assignedTo(target, parent ast.Node) ast.Expr {
	switch parent := parent.(type) {
	case *ast.KeyValueExpr:
		if parent.Key == target {
			return parent.Value
		}
	case *ast.AssignStmt:
		for i, lhs := range parent.Lhs {
			if lhs == target {
				return parent.Rhs[min(i, len(parent.Rhs)-1)]
			}
		}
	}
	return nil
}

// makesLastingQueue reports whether e calls NewQueue with a context that the function
// has not made for the purpose. A queue closes itself when its context ends.
func (c *checker) makesLastingQueue(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	if fn := typeutil.StaticCallee(c.TypesInfo, call); fn == nil || !model.IsCore(fn.Pkg()) || fn.Name() != "NewQueue" {
		return false
	}
	ctx, isVariable := model.Denoted(c.TypesInfo, c.paths.Definition(call.Args[0])).(*types.Var)
	return !isVariable || ctx.Kind() == types.ParamVar && !c.isAssigned(ctx)
}

func (c *checker) isAssigned(v *types.Var) bool {
	for _, file := range c.Files {
		for node := range ast.Preorder(file) {
			if assign, ok := node.(*ast.AssignStmt); ok && model.Denoted(c.TypesInfo, assign.Lhs[0]) == v {
				return true
			}
		}
	}
	return false
}
