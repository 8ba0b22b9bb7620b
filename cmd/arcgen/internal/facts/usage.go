package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A Usage is what a function does with one of its variables.
type Usage struct {
	Mentions []*ast.Ident // in order, without the declaration
	Values   []ast.Expr   // what it is given, at its declaration or later
	Changes  []ast.Node   // what may change it: an assignment, a call or an & expression
	Assigned bool         // one of the changes is an assignment to the whole of it
	Aliased  bool         // a change can come through a pointer or a func literal
	Deferred bool         // a deferred call can reach it

	// PlainChanges is Changes for the parts of an owning variable that hold no references.
	PlainChanges []ast.Node

	// ElementWrite is a place where an element of a slice or map in it may be written.
	ElementWrite ast.Node

	elementWrites []ast.Node // all such places
	drops         []ast.Node // those that may release a slice or map inside another
}

// Usage returns the usage of a local variable or a parameter.
func (k *Package) Usage(v *types.Var) *Usage {
	if k.usages[v] == nil {
		k.usages[v] = &Usage{}
	}
	return k.usages[v]
}

// Root returns the local variable that the place e is a part of, or nil. If indirect, the
// way there passes through an element of a slice or a map.
func (k *Package) Root(e ast.Expr) (v *types.Var, indirect bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if s := k.Selections[e]; s != nil && s.Kind() == types.FieldVal && !s.Indirect() {
			return k.Root(e.X)
		}
	case *ast.IndexExpr:
		if t := k.TypeOf(e.X); Is[*types.Array](t) || IsCollection(t) {
			v, indirect = k.Root(e.X)
			return v, indirect || IsCollection(t)
		}
	case *ast.SliceExpr:
		v, _ = k.Root(e.X)
		return v, true
	case *ast.CallExpr:
		if k.renames(e) {
			v, _ = k.Root(e.Args[0])
			return v, true
		}
	case *ast.Ident:
		return k.Local(e), false
	}
	return nil, false
}

func (k *Package) readUsages(file *ast.File) {
	var deferred []ast.Node
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.Ident:
			if v := k.Local(node); v != nil && k.Defs[node] == nil {
				k.Usage(v).Mentions = append(k.Usage(v).Mentions, node)
			}
		case *ast.AssignStmt:
			for i, target := range node.Lhs {
				k.readAssignment(node, target, node.Rhs[min(i, len(node.Rhs)-1)])
			}
		case *ast.ValueSpec:
			for i := 0; i < len(node.Names) && len(node.Values) > 0; i++ {
				k.readAssignment(node, node.Names[i], node.Values[min(i, len(node.Values)-1)])
			}
		case *ast.RangeStmt:
			for _, target := range []ast.Expr{node.Key, node.Value} {
				if target != nil && node.Tok == token.ASSIGN {
					k.readAssignment(node, target, nil)
				}
			}
		case *ast.TypeSwitchStmt:
			for _, clause := range node.Body.List {
				if v := k.Implicit(clause); v != nil {
					k.Usage(v).Values = append(k.Usage(v).Values, Switched(node))
				}
			}
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				k.readAddress(node)
			}
		case *ast.SliceExpr:
			if Is[*types.Array](k.TypeOf(node.X)) {
				k.change(node, node.X, true)
			}
		case *ast.SelectorExpr:
			k.readMethod(node)
		case *ast.IncDecStmt:
			k.change(node, node.X, false)
		case *ast.DeferStmt:
			deferred = append(deferred, node.Call)
		}
	}
	for _, call := range deferred {
		k.markDeferred(call)
	}
}

func (k *Package) readAssignment(at ast.Node, target, value ast.Expr) {
	if v := k.Local(target); v != nil {
		if value != nil {
			k.Usage(v).Values = append(k.Usage(v).Values, value)
		}
		if v.Pos() == target.Pos() {
			return // its declaration
		}
		k.Usage(v).Assigned = true
	}
	k.change(at, target, false)
}

// readAddress reads &x. The library's functions keep no pointer, and some only read.
func (k *Package) readAddress(e *ast.UnaryExpr) {
	if call, ok := k.Parent(e).(*ast.CallExpr); ok {
		if op, ok := model.Describe(k.function(call.Fun)); ok && op.Action != model.NoSubject && ast.Unparen(call.Args[0]) == e {
			if !onlyReads(op) {
				k.change(call, e.X, false)
			}
			return
		}
	}
	k.change(e, e.X, true)
}

// readMethod reads x.m, which takes the address of x if m has a pointer receiver.
func (k *Package) readMethod(e *ast.SelectorExpr) {
	s := k.Selections[e]
	if s == nil || s.Kind() != types.MethodVal {
		return
	}
	fn := s.Obj().(*types.Func)
	op, isLibrary := model.Describe(fn)
	if Pointee(fn.Signature().Recv().Type()) != nil && Pointee(s.Recv()) == nil && !(isLibrary && onlyReads(op)) {
		call, isCall := k.Parent(e).(*ast.CallExpr)
		k.change(e, e.X, !isLibrary || !isCall || ast.Unparen(call.Fun) != e)
	}
}

func onlyReads(op model.Operation) bool {
	return op.Action == model.Read || op.Action == model.Inspect || op.Action == model.TestZero
}

// change notes that at may write to place.
func (k *Package) change(at ast.Node, place ast.Expr, aliases bool) {
	t := k.TypeOf(place)
	if k.hasCollection(t) {
		k.markResized(place, t)
	}
	v, indirect := k.Root(place)
	switch {
	case v == nil:
	case k.Owns(v.Type()) && !k.Owns(t):
		if indirect && k.Owns(k.TypeOf(k.collectionOf(place))) {
			k.writeElement(v, place, false)
		} else if !indirect {
			k.Usage(v).PlainChanges = append(k.Usage(v).PlainChanges, at)
		}
	case indirect:
		k.writeElement(v, place, k.hasCollection(t))
	default:
		u := k.Usage(v)
		u.Changes = append(u.Changes, at)
		if function := k.Function(at); aliases || function == nil || !Contains(function, v.Pos()) && !k.runsLast(function) {
			u.Aliased = true
		}
	}
}

// runsLast reports whether function is a literal that is deferred where it stands.
func (k *Package) runsLast(function ast.Node) bool {
	call, ok := k.Parent(function).(*ast.CallExpr)
	if ok && ast.Unparen(call.Fun) == function {
		_, ok = k.Parent(call).(*ast.DeferStmt)
		return ok
	}
	return false
}

// IsSteady reports whether v keeps its value while the code in during runs. If that is an
// assignment, its own store comes after and does not count.
func (k *Package) IsSteady(v *types.Var, during ast.Node) bool {
	u := k.Usage(v)
	_, isAssignment := during.(*ast.AssignStmt)
	return !u.Aliased && !slices.ContainsFunc(u.Changes, func(at ast.Node) bool {
		return Contains(during, at.Pos()) && !(isAssignment && at == during) || k.isYieldedTo(at, v) && k.literalAround(during, v) != nil
	})
}

// literalAround returns the outermost func literal that has n in it and captures v, or nil.
func (k *Package) literalAround(n ast.Node, v *types.Var) (outermost ast.Node) {
	for ; n != nil && !Contains(n, v.Pos()); n = k.parents[n] {
		if _, ok := n.(*ast.FuncLit); ok {
			outermost = n
		}
	}
	return outermost
}

// isYieldedTo reports whether n is in a loop over a func, in the scope of v. The body of
// such a loop is a callback, which runs in the middle of other code.
func (k *Package) isYieldedTo(n ast.Node, v *types.Var) bool {
	for ; n != nil && !Contains(n, v.Pos()); n = k.parents[n] {
		if loop, ok := n.(*ast.RangeStmt); ok && Is[*types.Signature](k.TypeOf(loop.X)) {
			return true
		}
	}
	return false
}

// MayFollow reports whether a change to v can come after the func literal has been made.
func (k *Package) MayFollow(change ast.Node, literal *ast.FuncLit, v *types.Var) bool {
	if other := k.literalAround(change, v); change.Pos() > literal.Pos() || other != nil && k.AsCall(k.Parent(other)) == nil {
		return true
	}
	for n := k.parents[literal]; n != nil && !Contains(n, v.Pos()); n = k.parents[n] {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if Contains(n, change.Pos()) {
				return true
			}
		}
	}
	return false
}

// Overwrite returns a place that can replace the references in v, or if elements those in
// its slices and maps too, while the code in during runs: one in that code, or in a func
// literal that it might call. It is nil if there is none.
func (k *Package) Overwrite(v *types.Var, elements bool, during ast.Node) ast.Node {
	places := slices.Clone(k.Usage(v).Changes)
	for _, at := range k.Usage(v).elementWrites {
		if elements && k.Owns(k.TypeOf(at.(ast.Expr))) {
			places = append(places, at)
		}
	}
	for _, at := range places {
		literal := k.literalAround(at, v)
		if at != during && Contains(during, at.Pos()) || literal != nil && !Contains(literal, during.Pos()) && !k.runsLast(literal) {
			return at
		}
	}
	return nil
}

// AllChanges returns each place where any part of the variable may be written.
func (u *Usage) AllChanges() []ast.Node {
	return slices.Concat(u.Changes, u.PlainChanges, u.elementWrites)
}

// markDeferred marks the variables that n mentions, and those behind the func literals
// and loans among them.
func (k *Package) markDeferred(n ast.Node) {
	for node := range ast.Preorder(n) {
		id, _ := node.(*ast.Ident)
		if id == nil {
			continue
		}
		if v := k.Local(id); v != nil && !Contains(n, v.Pos()) && !k.Usage(v).Deferred && k.declares(k.Function(n), v) {
			k.Usage(v).Deferred = true
			for _, value := range k.Usage(v).Values {
				if CanPoint(v.Type()) && !k.Owns(v.Type()) {
					k.markDeferred(value)
				}
			}
		}
	}
}

func (k *Package) declares(function ast.Node, v *types.Var) bool {
	return function != nil && Contains(function, v.Pos())
}

// IsLastMention reports whether nothing can use the variable after this mention of it.
func (k *Package) IsLastMention(id *ast.Ident) bool {
	v := k.Local(id)
	u := k.Usage(v)
	function := k.Function(id)
	if u.Deferred || !k.declares(function, v) {
		return false
	}
	var statement ast.Node = id
	for _, ok := statement.(ast.Stmt); !ok; _, ok = statement.(ast.Stmt) {
		statement = k.parents[statement]
	}
	_, returns := statement.(*ast.ReturnStmt)
	for _, other := range u.Mentions {
		if other != id && (other.Pos() > id.Pos() && (!returns || Contains(statement, other.Pos())) || !returns && k.outlastsCall(other, function)) {
			return false
		}
	}
	if returns {
		return true
	}
	_, inLoopHeader := k.Extent(v).(*ast.ForStmt)
	return !inLoopHeader && !k.IsRepeatedWithin(id, v) && v.Kind() != types.ResultVar && !HasGoto(function)
}

// IsRepeatedWithin reports whether n is in a loop that runs in the scope of v.
func (k *Package) IsRepeatedWithin(n ast.Node, v *types.Var) bool {
	for n = k.parents[n]; n != nil && !Contains(n, v.Pos()); n = k.parents[n] {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		}
	}
	return false
}

// outlastsCall reports whether a mention leaves a way to the variable in another one: it
// is in a func literal or under an & that is not simply passed to a call.
func (k *Package) outlastsCall(mention *ast.Ident, function ast.Node) bool {
	for n := k.parents[mention]; n != function; n = k.parents[n] {
		_, isLiteral := n.(*ast.FuncLit)
		if unary, ok := n.(*ast.UnaryExpr); isLiteral || ok && unary.Op == token.AND {
			if _, passed := k.Parent(n).(*ast.CallExpr); !passed {
				return true
			}
		}
	}
	return false
}

// HasGoto reports whether there is a goto in n.
func HasGoto(n ast.Node) bool {
	for node := range ast.Preorder(n) {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			return true
		}
	}
	return false
}
