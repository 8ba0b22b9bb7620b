package arcvet

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A dispatch is a call of a protocol's method on the value that lies in a container.
type dispatch struct {
	container *types.Var // a field or a global
	call      *ast.SelectorExpr
	through   string // Get, Mutable or Mutate
}

// checkContainers reports a method that replaces the value in an existential container
// which it may have been called through, and so releases its own receiver.
func (c *checker) checkContainers() {
	var dispatches []dispatch
	var methods []*ast.FuncDecl
	lent := map[types.Object]dispatch{} // the parameters of Mutate's callbacks
	for _, file := range c.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv != nil {
					methods = append(methods, node)
				}
			case *ast.CallExpr:
				if container, name := c.containerCall(node); name == "Mutate" {
					if lit, ok := c.paths.Definition(node.Args[0]).(*ast.FuncLit); ok {
						for param := range c.TypesInfo.TypeOf(lit).(*types.Signature).Params().Variables() {
							lent[param] = dispatch{container: container, through: name}
						}
					}
				}
			case *ast.SelectorExpr:
				source := c.paths.Definition(node.X)
				if container, name := c.containerCall(source); name == "Get" || name == "Mutable" {
					dispatches = append(dispatches, dispatch{container, node, name})
				} else if d, ok := lent[model.Denoted(c.TypesInfo, source)]; ok {
					dispatches = append(dispatches, dispatch{d.container, node, d.through})
				}
			}
		}
	}
	for _, d := range dispatches {
		protocol, ok := c.TypesInfo.TypeOf(d.call.X).Underlying().(*types.Interface)
		for _, method := range methods {
			if ok && method.Name.Name == d.call.Sel.Name && implements(c.TypesInfo.Defs[method.Name].(*types.Func), protocol) {
				c.paths.RefersTo(method, func(node ast.Node) bool { return c.checkReplacement(node, d) })
			}
		}
	}
}

func implements(method *types.Func, protocol *types.Interface) bool {
	recv := method.Signature().Recv().Type()
	return types.Implements(recv, protocol) || types.Implements(types.NewPointer(recv), protocol)
}

// containerCall returns the container and the method if node calls a method of a
// container in a field or a global.
func (c *checker) containerCall(node ast.Node) (container *types.Var, method string) {
	if call, ok := node.(*ast.CallExpr); ok {
		if e, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && c.container(e.X) != nil {
			return c.container(e.X), e.Sel.Name
		}
	}
	return nil, ""
}

func (c *checker) container(e ast.Expr) *types.Var {
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	if v, ok := model.Denoted(c.TypesInfo, e).(*types.Var); ok && model.IsContainer(v.Type()) && (v.IsField() || v.Kind() == types.PackageVar) {
		return v.Origin()
	}
	return nil
}

// checkReplacement reports node if it assigns to or releases the container of d.
func (c *checker) checkReplacement(node ast.Node, d dispatch) (reported bool) {
	var target *types.Var
	switch node := node.(type) {
	case *ast.AssignStmt:
		target = c.container(node.Lhs[0])
	case *ast.CallExpr:
		fn := typeutil.StaticCallee(c.TypesInfo, node)
		if op, _ := model.Describe(fn); op.Action != model.Set && op.Action != model.Release {
			return false
		}
		if target, _ = c.containerCall(node); fn.Signature().Recv() == nil {
			target = c.container(node.Args[0])
		}
	}
	if target != d.container {
		return false
	}
	c.report(analysis.Diagnostic{Pos: node.Pos(), Category: "dangling",
		Message: fmt.Sprintf("%s is replaced while %s may be running on the value in it, through %s; call the method through With", target.Name(), d.call.Sel.Name, d.through),
		Related: []analysis.RelatedInformation{{Pos: d.call.Pos(), Message: "called here"}}})
	return true
}
