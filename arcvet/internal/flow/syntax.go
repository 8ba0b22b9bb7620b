package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// syntax answers questions about one function that do not depend on the path.
type syntax struct {
	info *types.Info
	body *ast.BlockStmt

	uses      map[*types.Var][]token.Pos
	liveUntil map[*types.Var]token.Pos
	rewrites  []rewrite
	isOwner   func(*types.Var) bool

	grown    map[*types.Var]bool // the collections that it makes or appends to
	selfCuts map[ast.Expr]bool   // what stands on the right in x = x[1:] and its like

	size, defers     int
	drops            bool // it overwrites or removes something that owns references
	hasGoto          bool
	startsGoroutines bool
}

// A rewrite is a statement that overwrites or removes what a path leads to.
type rewrite struct {
	path  string
	until token.Pos // its end, or the end of the outermost loop around it
}

func newSyntax(info *types.Info, shapes *model.Shapes, f *function) *syntax {
	s := &syntax{info: info, body: f.body, uses: map[*types.Var][]token.Pos{}, liveUntil: map[*types.Var]token.Pos{},
		grown: map[*types.Var]bool{}, selfCuts: map[ast.Expr]bool{}, isOwner: func(v *types.Var) bool { return shapes.Owns(v.Type()) }}
	ast.PreorderStack(f.body, nil, func(n ast.Node, stack []ast.Node) bool {
		// A loop can come back to n.
		until := func(since token.Pos) token.Pos {
			for _, outer := range stack {
				if isLoop(outer) && outer.End() > since && !contains(loopBody(outer), since) {
					return outer.End()
				}
			}
			return n.End()
		}
		var written []ast.Expr
		switch s.size++; n := n.(type) {
		case *ast.Ident:
			if v, ok := info.ObjectOf(n).(*types.Var); ok {
				s.uses[v] = append(s.uses[v], n.Pos())
				s.liveUntil[v] = max(s.liveUntil[v], until(v.Pos()))
			}
		case *ast.AssignStmt:
			written = s.assignment(n)
		case *ast.CallExpr:
			fn, _ := typeutil.Callee(info, n).(*types.Func)
			s.startsGoroutines = s.startsGoroutines || model.StartsGoroutine(fn)
			if info.Types[n.Fun].IsBuiltin() && slices.Contains([]string{"delete", "clear", "copy"}, brief(n.Fun)) || model.OnList(fn) == model.FiltersList {
				written = n.Args[:1]
			}
		case *ast.DeferStmt:
			s.defers++
		case *ast.GoStmt:
			s.startsGoroutines = true
		case *ast.BranchStmt:
			s.hasGoto = s.hasGoto || n.Tok == token.GOTO
		}
		for _, e := range written {
			r := rewrite{pathOf(e), until(token.NoPos)}
			if slices.ContainsFunc(stack, func(outer ast.Node) bool { _, isLit := outer.(*ast.FuncLit); return isLit }) {
				r.until = f.body.End() // a literal can run at any time
			}
			if t := info.TypeOf(e); t != nil && shapes.Owns(t) {
				s.rewrites, s.drops = append(s.rewrites, r), true
			}
		}
		return true
	})
	for v := range f.sig.Results().Variables() {
		s.liveUntil[v] = f.body.End()
	}
	return s
}

// assignment notes what n does to collections, and returns the places that may lose something.
func (s *syntax) assignment(n *ast.AssignStmt) (written []ast.Expr) {
	for i, lhs := range n.Lhs {
		if len(n.Rhs) == len(n.Lhs) {
			rhs := ast.Unparen(n.Rhs[i])
			for node := range ast.Preorder(rhs) {
				switch e := node.(type) {
				case *ast.SliceExpr:
					s.selfCuts[e] = pathOf(e.X) == pathOf(lhs)
				case *ast.CallExpr:
					s.selfCuts[e] = len(e.Args) > 0 && pathOf(e.Args[0]) == pathOf(lhs)
				}
			}
			if call, ok := rhs.(*ast.CallExpr); ok && s.info.Types[call.Fun].IsBuiltin() && (brief(call.Fun) == "make" || brief(call.Fun) == "append") {
				if s.grown[keyOf(s.info, lhs)] = true; types.ExprString(call.Args[0]) == types.ExprString(lhs) {
					continue
				}
			}
		}
		if n.Tok == token.ASSIGN {
			written = append(written, lhs)
		}
	}
	return written
}

// lastOwnerUse returns the position up to which the owning variables in n are used.
func (s *syntax) lastOwnerUse(n ast.Node) (last token.Pos) {
	for node := range ast.Preorder(n) {
		id, _ := node.(*ast.Ident)
		if v, ok := s.info.Uses[id].(*types.Var); ok && !v.IsField() && s.isOwner(v) {
			last = max(last, s.liveUntil[v])
		}
	}
	return last
}

func loopBody(loop ast.Node) *ast.BlockStmt {
	if s, ok := loop.(*ast.ForStmt); ok {
		return s.Body
	}
	return loop.(*ast.RangeStmt).Body
}

// isLive reports whether v can be read at or after pos.
func (s *syntax) isLive(v *types.Var, pos token.Pos) bool { return s.hasGoto || pos < s.liveUntil[v] }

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
