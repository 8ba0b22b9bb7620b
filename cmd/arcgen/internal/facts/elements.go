package facts

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A slice or map of references is lent without a retain, so two things must be known of
// it: whether the borrower writes its elements, and whether it can go while it is lent.

// hasCollection reports whether t owns references, and has a slice or a map in it.
func (k *Package) hasCollection(t types.Type) bool { return k.Owns(t) && holds(t, IsCollection) }

// renames reports whether e converts a slice or map to another type, with the same elements.
func (k *Package) renames(e *ast.CallExpr) bool {
	return k.Types[e.Fun].IsType() && IsCollection(k.TypeOf(e.Args[0])) && k.Owns(k.TypeOf(e.Args[0])) &&
		(IsCollection(k.TypeOf(e)) || IsInterface(k.TypeOf(e)))
}

// writeElement notes that at may write an element in v, and reports whether that is news.
func (k *Package) writeElement(v *types.Var, at ast.Node, drops bool) bool {
	u := k.Usage(v)
	if slices.Contains(u.elementWrites, at) {
		return false
	}
	if u.ElementWrite, u.elementWrites = at, append(u.elementWrites, at); drops {
		u.drops = append(u.drops, at)
	}
	return true
}

// findPassedWrites notes the slices and maps whose elements are written under another name.
// It takes each callee to write none until it is found to, so that a recursive walk does not.
func (k *Package) findPassedWrites(files []*ast.File) {
	var lent []ast.Expr
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if e, ok := node.(ast.Expr); ok && k.Types[e].IsValue() && IsCollection(k.TypeOf(e)) && k.Owns(k.TypeOf(e)) {
				lent = append(lent, e)
			} else if method, ok := node.(*ast.SelectorExpr); ok && k.isPromotedFromCollection(method) {
				lent = append(lent, method.X)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, e := range lent {
			writes, drops := k.writesThrough(ast.Unparen(e))
			if drops {
				k.markResized(&ast.IndexExpr{X: e}, k.TypeOf(e))
			}
			if v, _ := k.Root(e); v != nil && writes && k.writeElement(v, e, drops) {
				changed = true
			}
		}
	}
}

func (k *Package) isPromotedFromCollection(e *ast.SelectorExpr) bool {
	s := k.Selections[e]
	if s == nil || s.Kind() != types.MethodVal || len(s.Index()) == 1 {
		return false
	}
	t := s.Obj().(*types.Func).Signature().Recv().Type()
	return IsCollection(t) && k.Owns(t)
}

// writesThrough reports whether what e is given to may write its elements, and whether it
// may thereby release a slice or map that is in one.
func (k *Package) writesThrough(e ast.Expr) (writes, drops bool) {
	switch parent := k.Parent(e).(type) {
	case *ast.CallExpr:
		c, i := k.Call(parent), slices.IndexFunc(parent.Args, func(arg ast.Expr) bool { return ast.Unparen(arg) == e })
		if c.Conversion {
			return IsInterface(k.TypeOf(parent)), false
		}
		if c.Builtin == "" {
			return c.writesElements(i)
		}
		writes = i == 0 && (c.Builtin == "delete" || c.Builtin == "clear" || c.Builtin == "copy")
		return writes, writes && k.hasCollection(model.Element(Shape(k.TypeOf(e))))
	case *ast.SelectorExpr:
		if c := k.AsCall(k.Parent(parent)); c != nil && c.Recv != nil && ast.Unparen(c.Recv) == e {
			return c.writesElements(Receiver)
		}
	case *ast.RangeStmt:
		if v := k.Local(parent.Value); v != nil && ast.Unparen(parent.X) == e {
			return k.Usage(v).ElementWrite != nil, len(k.Usage(v).drops) > 0
		}
	case *ast.CompositeLit, *ast.KeyValueExpr, *ast.ValueSpec:
		v, _ := k.Root(e)
		return v != nil && IsParameter(v), false // only hand-written code can give it a second name
	case *ast.AssignStmt:
		v, _ := k.Root(e)
		return v != nil && IsParameter(v) && IsCollection(v.Type()) && !slices.ContainsFunc(parent.Lhs, func(target ast.Expr) bool {
			return IsBlank(target) || k.Local(target) == v
		}), false
	}
	return false, false
}

// writesElements is writesThrough for operand i.
func (c *Call) writesElements(i int) (writes, drops bool) {
	if in, v := c.declared(i); v != nil && !IsInterface(v.Type()) {
		return in.Usage(v).ElementWrite != nil, len(in.Usage(v).drops) > 0
	}
	return !c.OnlyReadsElements(i), false
}

// OnlyReadsElements reports whether the callee is known not to write the elements of
// operand i, a slice or a map, so that it could as well be given a copy.
func (c *Call) OnlyReadsElements(i int) bool {
	if in, v := c.declared(i); v != nil {
		return !IsInterface(v.Type()) && Pointee(v.Type()) == nil && in.Usage(v).ElementWrite == nil
	}
	return c.Library || model.OnlyReads(c.Func) || standard[c.Name]&reads != 0
}

// collectionOf returns the innermost slice or map that a place lies in. There must be one.
func (k *Package) collectionOf(place ast.Expr) ast.Expr {
	switch e := ast.Unparen(place).(type) {
	case *ast.SelectorExpr:
		return k.collectionOf(e.X)
	case *ast.IndexExpr:
		if IsCollection(k.TypeOf(e.X)) {
			return e.X
		}
		return k.collectionOf(e.X)
	}
	return place
}

// markResized notes that the slices and maps in a place of type t may be replaced.
func (k *Package) markResized(place ast.Expr, t types.Type) {
	if v := k.holder(place); v != nil {
		k.resized[v] = true
	}
	if v, indirect := k.Root(place); v != nil && !indirect && !k.isCalledBack(place, v) {
		return // no other function's loop can be walking the fields of a local
	}
	model.Find(t, func(t types.Type) bool {
		if s, ok := t.Underlying().(*types.Struct); ok {
			for field := range s.Fields() {
				k.resized[field.Origin()] = true
			}
		}
		return false
	})
}

// isCalledBack reports whether n can run in the middle of another statement of v's function.
func (k *Package) isCalledBack(n ast.Node, v *types.Var) bool {
	return k.literalAround(n, v) != nil || k.isYieldedTo(n, v)
}

// holder returns the field or variable that e is, or is an element of.
func (k *Package) holder(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return k.holder(e.X)
	case *ast.SliceExpr:
		return k.holder(e.X)
	case *ast.CallExpr:
		if k.renames(e) {
			return k.holder(e.Args[0])
		}
	}
	if v, ok := model.Denoted(k.Info, e).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// MayResize reports whether the slice or map e, or one that is an element of it, can be
// replaced or resized while the code in during runs, if that is not quiet.
func (k *Package) MayResize(e ast.Expr, during ast.Node) bool {
	holder := k.holder(e)
	replaced := holder == nil || holder.Exported() || k.resized[holder] || k.varying[holder.Name()]
	v, indirect := k.Root(e)
	if v == nil {
		return replaced
	}
	nested := indirect || IsCollection(model.Element(Shape(k.TypeOf(e))))
	return !k.IsSteady(v, during) ||
		nested && slices.ContainsFunc(k.Usage(v).drops, func(at ast.Node) bool { return Contains(during, at.Pos()) || k.literalAround(at, v) != nil }) ||
		indirect && holder != v && replaced
}
