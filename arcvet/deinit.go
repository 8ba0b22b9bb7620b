package arcvet

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

func (c *checker) checkDeinit(node ast.Node) {
	switch node := node.(type) {
	case *ast.Ident:
		fn, _ := c.TypesInfo.Uses[node].(*types.Func)
		if args := c.TypesInfo.Instances[node].TypeArgs; model.MakesObject(fn) && args.Len() == 1 {
			c.checkObjectType(node, args.At(0))
			c.checkSpelling(node, args.At(0))
		}
	case *ast.CallExpr:
		c.checkAddressTaken(node)
	case *ast.FuncDecl:
		c.checkSkipped(node)
		if fn, ok := c.TypesInfo.Defs[node.Name].(*types.Func); ok && fn.Name() == "Deinit" && node.Recv != nil && node.Body != nil {
			c.checkBases(node, fn)
		}
	}
}

// checkObjectType reports a type that the runtime refuses to make an object of.
func (c *checker) checkObjectType(maker *ast.Ident, t types.Type) {
	problem := c.refusal(t)
	if problem == "" {
		return
	}
	d := analysis.Diagnostic{Pos: maker.Pos(), Category: "deinit", Message: fmt.Sprintf("%s will refuse %s: %s", maker.Name, c.spell(t), problem)}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() == c.Pkg {
		d.Related = []analysis.RelatedInformation{{Pos: named.Obj().Pos(), Message: "declared here"}}
	}
	c.report(d)
}

// checkSpelling reports a type whose only deinit has Swift's spelling. The runtime
// cannot, because reflection does not see unexported methods.
func (c *checker) checkSpelling(maker *ast.Ident, t types.Type) {
	found, _, _ := types.LookupFieldOrMethod(t, true, c.Pkg, "deinit")
	if method, ok := found.(*types.Func); ok && !model.HasMethod(t, "Deinit") {
		c.report(analysis.Diagnostic{Pos: maker.Pos(), Category: "deinit",
			Message: fmt.Sprintf("the last release of this %s will not call its method deinit; name that Deinit", c.spell(t)),
			Related: []analysis.RelatedInformation{{Pos: method.Pos(), Message: "declared here"}}})
	}
}

// checkAddressTaken reports New(&T{…}) for a T that holds handles. The object is then
// the pointer, which the runtime does not follow.
func (c *checker) checkAddressTaken(call *ast.CallExpr) {
	fn, _ := typeutil.Callee(c.TypesInfo, call).(*types.Func)
	if op, _ := model.Describe(fn); op.Yield != model.Made || !model.MakesObject(fn) || len(call.Args) != 1 {
		return
	}
	address, ok := ast.Unparen(call.Args[0]).(*ast.UnaryExpr)
	if !ok {
		return
	}
	if literal, ok := ast.Unparen(address.X).(*ast.CompositeLit); ok {
		if t := c.TypesInfo.TypeOf(literal); c.shapes.Owns(t) && !hasDeinit(t) {
			c.report(analysis.Diagnostic{Pos: address.Pos(), Category: "leak",
				Message: fmt.Sprintf("%s makes an object of the pointer, which will not release the handles in the %s; leave out the &", fn.Name(), c.spell(t))})
		}
	}
}

func (c *checker) spell(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.Pkg {
			return ""
		}
		return pkg.Name()
	})
}

// deinitOf returns the Deinit of an addressable t or nil, and whether t declares it itself.
func deinitOf(t types.Type) (method *types.Func, declared bool) {
	found, path, _ := types.LookupFieldOrMethod(t, true, nil, "Deinit")
	method, _ = found.(*types.Func)
	return method, method != nil && len(path) == 1
}

func isIndirect(t types.Type) bool {
	_, isPointer := t.Underlying().(*types.Pointer)
	return isPointer || types.IsInterface(t)
}

func hasDeinit(t types.Type) bool { return !isIndirect(t) && model.HasMethod(t, "Deinit") }

func lendsDeinit(t types.Type) bool {
	return isIndirect(t) && !model.IsTypeParam(t) && model.HasMethod(t, "Deinit")
}

// refusal explains why some Deinit in t would not run exactly once, or returns "". It
// gives the same verdict as the runtime, and a test compares the two.
func (c *checker) refusal(t types.Type) string {
	if lendsDeinit(t) {
		return "its Deinit belongs to the value that it points to, and would not run"
	}
	if method, _ := deinitOf(t); hasDeinit(t) {
		sig := method.Signature()
		if results := sig.Results().String(); sig.Params().Len() > 0 || sig.Results().Len() > 1 ||
			results != "()" && !types.Identical(sig.Results().At(0).Type(), types.Universe.Lookup("error").Type()) {
			return "the signature must be Deinit() or Deinit() error"
		}
	}
	return c.refusalOfParts(t)
}

func (c *checker) refusalOfParts(t types.Type) string {
	st, ok := t.Underlying().(*types.Struct)
	if !ok {
		return c.refusalOfOwned("", t, func(part types.Type) bool { return !types.Identical(part, t) && hasDeinit(part) })
	}
	_, declared := deinitOf(t)
	var bases []string
	for i := range st.NumFields() {
		var problem string
		switch field := st.Field(i); {
		case field.Embedded() && lendsDeinit(field.Type()):
			if !model.IsOptedOut(st, i) || !declared {
				problem = fmt.Sprintf("the Deinit of the embedded %s would run for each object that points to one value", c.spell(field.Type()))
			}
		case model.IsOptedOut(st, i):
		case field.Embedded():
			if problem = c.refusalOfParts(field.Type()); hasDeinit(field.Type()) {
				bases = append(bases, field.Name())
			}
		default:
			problem = c.refusalOfOwned(field.Name(), field.Type(), hasDeinit)
		}
		if problem != "" {
			return problem
		}
	}
	if len(bases) > 0 && !hasDeinit(t) || len(bases) > 1 && !declared {
		return fmt.Sprintf("the Deinit methods of the embedded %s would not all run; give %s a Deinit that calls each", strings.Join(bases, " and "), c.spell(t))
	}
	return ""
}

func (c *checker) refusalOfOwned(name string, t types.Type, match func(types.Type) bool) string {
	path, found := model.Find(t, match)
	if found == nil {
		return ""
	}
	if path != "" && path[0] != '[' && name != "" {
		name += "."
	}
	return fmt.Sprintf(`the Deinit of %s (a %s) would not run; make that an object of its own, or tag the field arc:"-"`, name+path, c.spell(found))
}

// checkBases reports a Deinit that hides the Deinit of an embedded base and never calls it.
func (c *checker) checkBases(decl *ast.FuncDecl, fn *types.Func) {
	t := fn.Signature().Recv().Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	st, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < st.NumFields(); i++ {
		base := st.Field(i)
		if !base.Embedded() || model.IsOptedOut(st, i) || !hasDeinit(base.Type()) {
			continue
		}
		if !c.mayCall(decl, base) {
			c.report(analysis.Diagnostic{Pos: decl.Name.Pos(), Category: "deinit",
				Message: fmt.Sprintf("this Deinit hides the Deinit of the embedded %s, and never calls it", base.Name()),
				Related: []analysis.RelatedInformation{{Pos: base.Pos(), Message: "embedded here"}}})
		}
	}
}

// mayCall reports whether decl can reach the Deinit of base, or hands on its address.
func (c *checker) mayCall(decl *ast.FuncDecl, base *types.Var) bool {
	hidden, _ := deinitOf(base.Type())
	return c.paths.RefersTo(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.UnaryExpr:
			field, ok := node.X.(*ast.SelectorExpr)
			return ok && c.TypesInfo.ObjectOf(field.Sel).Pos() == base.Pos()
		case *ast.Ident:
			fn, ok := c.TypesInfo.Uses[node].(*types.Func)
			return ok && fn.Origin() == hidden.Origin()
		}
		return false
	})
}

// checkSkipped reports refs.Destroy or refs.Assign on a value that has a Deinit, which
// they do not call. The type's own Deinit may do that, and so may a function that calls it.
func (c *checker) checkSkipped(decl *ast.FuncDecl) {
	for node := range ast.Preorder(decl) {
		id, _ := node.(*ast.Ident)
		fn, _ := c.TypesInfo.Uses[id].(*types.Func)
		args := c.TypesInfo.Instances[id].TypeArgs
		if op, _ := model.Describe(fn); args.Len() != 1 || op.Action != model.Release && op.Action != model.Set {
			continue
		}
		_, skipped := model.Find(args.At(0), hasDeinit)
		if skipped == nil {
			continue
		}
		deinit, _ := deinitOf(skipped)
		if !c.paths.RefersTo(decl, func(node ast.Node) bool {
			id, _ := node.(*ast.Ident)
			used, ok := c.TypesInfo.Uses[id].(*types.Func)
			return ok && used.Origin() == deinit.Origin()
		}) && c.TypesInfo.Defs[decl.Name] != deinit.Origin() {
			c.report(analysis.Diagnostic{Pos: id.Pos(), Category: "deinit",
				Message: fmt.Sprintf("%s does not call the Deinit of the %s; call that first, or make the value an object with refs.New", fn.Name(), c.spell(skipped))})
		}
	}
}
