package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// syntax answers questions about one function that do not depend on the path.
type syntax struct {
	info *types.Info
	body *ast.BlockStmt

	uses      map[*types.Var][]token.Pos
	liveUntil map[*types.Var]token.Pos
	rewrites  []rewrite
}

// A rewrite is a statement that overwrites or removes what a path leads to.
type rewrite struct {
	path  string
	until token.Pos // its end, or the end of the outermost loop around it
}

func newSyntax(info *types.Info, f *function) *syntax {
	s := &syntax{info: info, body: f.body, uses: map[*types.Var][]token.Pos{}, liveUntil: map[*types.Var]token.Pos{}}
	ast.PreorderStack(f.body, nil, func(n ast.Node, stack []ast.Node) bool {
		// A loop can come back to n, and a literal or a goto can run it at any time.
		until := func(since token.Pos) token.Pos {
			for _, outer := range stack {
				if _, isLit := outer.(*ast.FuncLit); isLit && outer.Pos() > since {
					return f.body.End()
				} else if isLoop(outer) && outer.End() > since && !contains(loopBody(outer), since) {
					return outer.End()
				}
			}
			return n.End()
		}
		var written []ast.Expr
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := info.ObjectOf(n).(*types.Var); ok {
				s.uses[v] = append(s.uses[v], n.Pos())
				s.liveUntil[v] = max(s.liveUntil[v], until(v.Pos()))
			}
		case *ast.AssignStmt:
			if n.Tok == token.ASSIGN {
				written = n.Lhs
			}
		case *ast.CallExpr:
			if id, ok := n.Fun.(*ast.Ident); ok && info.Types[id].IsBuiltin() && slices.Contains([]string{"delete", "clear", "copy"}, id.Name) {
				written = n.Args[:1]
			}
		}
		for _, e := range written {
			s.rewrites = append(s.rewrites, rewrite{pathOf(e), until(token.NoPos)})
		}
		return true
	})
	for v := range f.sig.Results().Variables() {
		s.liveUntil[v] = f.body.End()
	}
	return s
}

func loopBody(loop ast.Node) *ast.BlockStmt {
	if s, ok := loop.(*ast.ForStmt); ok {
		return s.Body
	}
	return loop.(*ast.RangeStmt).Body
}

// isLive reports whether v can be read at or after pos.
func (s *syntax) isLive(v *types.Var, pos token.Pos) bool { return pos < s.liveUntil[v] }

// mentions reports whether v, which may be nil, appears in n.
func (s *syntax) mentions(n ast.Node, v *types.Var) bool {
	return slices.ContainsFunc(s.uses[v], func(pos token.Pos) bool { return contains(n, pos) })
}

// isRewrittenAfter reports whether the function goes on to overwrite what e has read.
func (s *syntax) isRewrittenAfter(e ast.Expr) bool {
	if len(s.rewrites) == 0 {
		return false
	}
	path := pathOf(e)
	return slices.ContainsFunc(s.rewrites, func(r rewrite) bool {
		rest, isInside := strings.CutPrefix(path+".", r.path+".")
		// Pointing a variable elsewhere does not empty what it pointed to.
		isRepointed := rest != "" && !strings.Contains(r.path, ".") && !strings.HasPrefix(r.path, "*")
		return r.until > e.Pos() && (isInside && !isRepointed && !strings.Contains(rest, "()") ||
			strings.HasPrefix(r.path, path+".") || strings.HasPrefix(r.path, "*") && strings.HasPrefix(path, r.path[1:]+"."))
	})
}

// pathOf spells e without its indices and arguments.
func pathOf(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return pathOf(e.X) + "." + e.Sel.Name
	case *ast.IndexExpr:
		return pathOf(e.X)
	case *ast.SliceExpr:
		return pathOf(e.X)
	case *ast.StarExpr:
		return "*" + pathOf(e.X)
	case *ast.CallExpr:
		return pathOf(e.Fun) + "()"
	}
	return types.ExprString(e)
}

// subjects lists what a condition tests: its variables, and for a field the field
// and not the variable that leads to it.
func (s *syntax) subjects(cond ast.Expr) (vars []*types.Var) {
	ast.Inspect(cond, func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		if selector, ok := n.(*ast.SelectorExpr); ok {
			id = selector.Sel
		}
		v, ok := s.info.Uses[id].(*types.Var)
		if ok {
			vars = append(vars, v)
		}
		return !ok
	})
	return vars
}

// measures reports whether cond asks about v itself, as len(v), v.Len() and v.ID() do,
// and not about the object that it refers to.
func (s *syntax) measures(cond ast.Expr, v *types.Var) (found bool) {
	ast.Inspect(cond, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && v != nil && s.info.Uses[id] == v {
			found = true
		}
		selector, ok := n.(*ast.SelectorExpr)
		return !ok || selector.Sel.Name != "Get" && selector.Sel.Name != "IsUnique"
	})
	return found
}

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
