package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// named returns the variable or field that e names, or nil.
func named(info *types.Info, e ast.Expr) *types.Var {
	id, _ := ast.Unparen(e).(*ast.Ident)
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		id = selector.Sel
	}
	v, _ := info.ObjectOf(id).(*types.Var)
	return v
}

// isWritten reports whether n assigns to v or takes its address.
func isWritten(info *types.Info, n ast.Node, v *types.Var) bool {
	is := func(e ast.Expr) bool { return named(info, e) == v && e.Pos() != v.Pos() }
	for n := range ast.Preorder(n) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if slices.ContainsFunc(n.Lhs, is) {
				return true
			}
		case *ast.IncDecStmt:
			if is(n.X) {
				return true
			}
		case *ast.UnaryExpr:
			if n.Op == token.AND && is(n.X) {
				return true
			}
		}
	}
	return false
}

// Captured lists the local variables that lit uses and does not declare.
func Captured(info *types.Info, lit *ast.FuncLit) (vars []*types.Var) {
	for n := range ast.Preorder(lit.Body) {
		if id, ok := n.(*ast.Ident); ok {
			v, ok := info.Uses[id].(*types.Var)
			if ok && !v.IsField() && !isGlobal(v) && !contains(lit, v.Pos()) && !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
		}
	}
	return vars
}

// unaddressed returns x for &x, and otherwise e.
func unaddressed(e ast.Expr) ast.Expr {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return address.X
	}
	return e
}

// brief spells e for a report, without the arguments of its calls.
func brief(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return brief(e.X) + "." + e.Sel.Name
	case *ast.CallExpr:
		if len(e.Args) == 0 {
			return brief(e.Fun) + "()"
		}
		return brief(e.Fun) + "(…)"
	case *ast.FuncLit:
		return "a func literal"
	}
	return types.ExprString(e)
}

// keyOf returns the variable or field that e names, or is an element of; or nil.
func keyOf(info *types.Info, e ast.Expr) *types.Var {
	if indexed, ok := ast.Unparen(e).(*ast.IndexExpr); ok {
		return keyOf(info, indexed.X)
	}
	if v := named(info, e); v != nil {
		return v.Origin()
	}
	return nil
}

// rootOf returns the variable that e starts from, through fields, elements, pointers and
// methods with no arguments; or nil.
func rootOf(info *types.Info, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if info.Selections[e] != nil {
			return rootOf(info, e.X)
		}
	case *ast.IndexExpr:
		return rootOf(info, e.X)
	case *ast.SliceExpr:
		return rootOf(info, e.X)
	case *ast.StarExpr:
		return rootOf(info, e.X)
	case *ast.UnaryExpr:
		return rootOf(info, e.X)
	case *ast.CallExpr:
		if _, isMethod := e.Fun.(*ast.SelectorExpr); isMethod && len(e.Args) == 0 {
			return rootOf(info, e.Fun)
		}
	}
	return named(info, e)
}

// sharesMemory reports whether e is the pointer or slice v, a slice of it, or a literal
// or an appended list that holds it.
func sharesMemory(info *types.Info, e ast.Expr, v *types.Var) bool {
	shares := func(e ast.Expr) bool { return sharesMemory(info, e, v) }
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return info.Uses[e] == v
	case *ast.SliceExpr:
		return shares(e.X)
	case *ast.KeyValueExpr:
		return shares(e.Value)
	case *ast.UnaryExpr:
		return e.Op == token.AND && shares(e.X)
	case *ast.CompositeLit:
		return slices.ContainsFunc(e.Elts, shares)
	case *ast.CallExpr:
		return brief(e.Fun) == "append" && !e.Ellipsis.IsValid() && slices.ContainsFunc(e.Args, shares)
	}
	return false
}

// uninstantiated returns f for f[T], and otherwise e.
func uninstantiated(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return ast.Unparen(e.X)
	case *ast.IndexListExpr:
		return ast.Unparen(e.X)
	}
	return ast.Unparen(e)
}

// resultsOf returns the results of n if it is a function, and otherwise nil.
func resultsOf(info *types.Info, n ast.Node) *types.Tuple {
	switch n := n.(type) {
	case *ast.FuncLit:
		return info.TypeOf(n).(*types.Signature).Results()
	case *ast.FuncDecl:
		return info.Defs[n.Name].Type().(*types.Signature).Results()
	}
	return nil
}
