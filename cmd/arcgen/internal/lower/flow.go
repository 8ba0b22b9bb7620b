package lower

import (
	"go/ast"
	"go/token"
	"slices"
)

// The functions of this file say where control goes in the source.

// destination returns the statement that a branch leaves or repeats, or the label of a goto.
func (f *file) destination(branch *ast.BranchStmt) ast.Node {
	if branch.Label != nil {
		for node := range ast.Preorder(f.frame.node) {
			if labeled, ok := node.(*ast.LabeledStmt); ok && f.Defs[labeled.Label] == f.Uses[branch.Label] {
				if branch.Tok == token.GOTO {
					return labeled
				}
				return labeled.Stmt
			}
		}
	}
	for n := f.Parent(branch); ; n = f.Parent(n) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return n
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if branch.Tok != token.CONTINUE {
				return n
			}
		}
	}
}

// completes reports whether control can pass from s to the statement after it.
func (f *file) completes(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return false
	case *ast.ExprStmt:
		call := f.AsCall(s.X)
		return call == nil || call.Builtin != "panic"
	case *ast.LabeledStmt:
		return f.completes(s.Stmt)
	case *ast.BlockStmt:
		return f.allComplete(s.List)
	case *ast.IfStmt:
		return s.Else == nil || f.completes(s.Body) || f.completes(s.Else)
	case *ast.ForStmt:
		return s.Cond != nil || f.isBrokenOutOf(s)
	case *ast.SwitchStmt:
		return f.clausesComplete(s, s.Body, false)
	case *ast.TypeSwitchStmt:
		return f.clausesComplete(s, s.Body, false)
	case *ast.SelectStmt:
		return f.clausesComplete(s, s.Body, true)
	}
	return true
}

func (f *file) allComplete(list []ast.Stmt) bool {
	for _, s := range slices.Backward(list) {
		if _, empty := s.(*ast.EmptyStmt); !empty {
			return f.completes(s)
		}
	}
	return true
}

func (f *file) clausesComplete(s ast.Stmt, body *ast.BlockStmt, exhaustive bool) bool {
	for _, clause := range body.List {
		var list []ast.Stmt
		switch clause := clause.(type) {
		case *ast.CaseClause:
			list, exhaustive = clause.Body, exhaustive || clause.List == nil
		case *ast.CommClause:
			list = clause.Body
		}
		if f.allComplete(list) {
			return true
		}
	}
	return !exhaustive || f.isBrokenOutOf(s)
}

func (f *file) isBrokenOutOf(s ast.Stmt) bool {
	for node := range ast.Preorder(s) {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Tok == token.BREAK && f.destination(branch) == s {
			return true
		}
	}
	return false
}

// isIdle reports whether control goes on to the same place whichever branch of s it takes.
func (f *file) isIdle(s *ast.IfStmt) bool {
	if s.Else != nil {
		return f.arrival(s.Body) == f.arrival(s.Else)
	}
	return f.arrival(s.Body) == f.successor(s)
}

// arrival returns the first statement from s on that is more than a break or a continue.
// The body of a loop stands for the end of its turn, and that of a function for its own end.
func (f *file) arrival(s ast.Stmt) ast.Node {
	switch s := s.(type) {
	case *ast.BlockStmt:
		if len(s.List) == 0 {
			return f.successor(s)
		}
		return f.arrival(s.List[0])
	case *ast.BranchStmt:
		if s.Tok == token.BREAK {
			return f.successor(f.destination(s))
		} else if loop, ok := f.destination(s).(*ast.ForStmt); ok && s.Tok == token.CONTINUE {
			return loop.Body
		} else if loop, ok := f.destination(s).(*ast.RangeStmt); ok && s.Tok == token.CONTINUE {
			return loop.Body
		}
	}
	return s
}

// successor is arrival for what comes after s.
func (f *file) successor(s ast.Node) ast.Node {
	var list []ast.Stmt
	switch parent := f.Parent(s).(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.FuncDecl, *ast.FuncLit:
		return s
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	switch s.(type) {
	case *ast.CaseClause, *ast.CommClause:
	default:
		if i := slices.Index(list, s.(ast.Stmt)); i+1 < len(list) {
			return f.arrival(list[i+1])
		}
	}
	return f.successor(f.Parent(s))
}
