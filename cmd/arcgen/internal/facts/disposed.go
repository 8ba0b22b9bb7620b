package facts

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// findDisposed notes the fields that a Deinit closes or gives away, as to munmap or a pool.
// What such a field points to goes with its object, though Go's collector would keep it.
func (k *Package) findDisposed(funcs []*types.Func) {
	seen := map[*types.Func]bool{}
	var read func(method *types.Func)
	read = func(method *types.Func) {
		if seen[method] || k.bodies[method].in != k {
			return
		}
		seen[method] = true
		for _, self := range k.Usage(method.Signature().Recv()).Mentions {
			for e, ok := k.Parent(self).(*ast.SelectorExpr); ok; e, ok = k.Parent(e).(*ast.SelectorExpr) {
				switch member := k.ObjectOf(e.Sel).(type) {
				case *types.Func:
					read(member.Origin())
				case *types.Var:
					k.disposed[member.Origin()] = k.disposed[member.Origin()] || k.isDisposal(e)
				}
			}
		}
	}
	for _, fn := range funcs {
		if fn.Name() == "Deinit" && fn.Signature().Recv() != nil {
			read(fn)
		}
	}
}

// isDisposal reports whether the code around e may free what e points to.
func (k *Package) isDisposal(e ast.Expr) bool {
	if !CanPoint(k.TypeOf(e)) || k.Owns(k.TypeOf(e)) {
		return false
	}
	switch parent := k.Parent(e).(type) {
	case *ast.SelectorExpr:
		return model.IsClosingName(parent.Sel.Name)
	case *ast.SliceExpr:
		return k.isDisposal(parent)
	case *ast.AssignStmt:
		for i, value := range parent.Rhs {
			if v := k.Local(parent.Lhs[i]); v != nil && ast.Unparen(value) == e && v.Pos() == parent.Lhs[i].Pos() {
				return slices.ContainsFunc(k.Usage(v).Mentions, func(id *ast.Ident) bool { return k.isDisposal(id) })
			}
		}
	case *ast.CallExpr:
		switch fun := k.Types[parent.Fun]; {
		case fun.IsType():
			return k.isDisposal(parent)
		case fun.IsBuiltin(), ast.Unparen(parent.Fun) == e:
			return false
		}
		fn := k.function(parent.Fun)
		return fn == nil || !onlyComputes(fn) && !model.OnlyReads(fn)
	}
	return false
}
