package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/swiftarc/swiftarc/internal/model"
)

func suggest(message string, edits ...analysis.TextEdit) []analysis.SuggestedFix {
	return []analysis.SuggestedFix{{Message: message, TextEdits: edits}}
}

func insert(at token.Pos, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: at, End: at, NewText: []byte(text)}
}

func (c *Checker) fileAt(pos token.Pos) *ast.File {
	return c.pass.Files[slices.IndexFunc(c.pass.Files, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })]
}

// isEditable reports whether pos is in a file that people edit. What the analyzer sees of
// a cgo file is a generated copy.
func (c *Checker) isEditable(pos token.Pos) bool {
	return pos.IsValid() && !ast.IsGenerated(c.fileAt(pos))
}

// commentIn reports whether a comment overlaps the source between two positions.
func (c *Checker) commentIn(start, end token.Pos) bool {
	return slices.ContainsFunc(c.fileAt(start).Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(comment *ast.Comment) bool { return comment.Pos() < end && start < comment.End() })
	})
}

// mover returns the method that hands the caller a variable whose release is deferred.
// Take would zero it under any other result, func literal or pointer that reads it.
func (m *machine) mover(r *ref) string {
	for node := range ast.Preorder(m.fn.body) {
		switch node := node.(type) {
		case *ast.UnaryExpr:
			if node.Op == token.AND && m.syntax.mentions(node, r.variable) {
				return model.Copier(r.Type)
			}
		case *ast.FuncLit:
			if m.syntax.mentions(node, r.variable) {
				return model.Copier(r.Type)
			}
		case *ast.ReturnStmt:
			if len(slices.DeleteFunc(slices.Clone(m.syntax.uses[r.variable]), func(pos token.Pos) bool { return !contains(node, pos) })) > 1 {
				return model.Copier(r.Type)
			}
		}
	}
	return "Take"
}

// fixByCalling turns e, if it is exactly r, into e.method().
func (m *machine) fixByCalling(r *ref, e ast.Expr, method string) []analysis.SuggestedFix {
	if _, isStar := e.(*ast.StarExpr); isStar || r.Kind != model.Handle || method == "" || !types.Identical(m.info.TypeOf(e), r.Type) {
		return nil
	}
	if id, ok := e.(*ast.Ident); ok && m.info.Uses[id] == nil {
		return nil
	}
	return suggest("Call "+method, insert(e.End(), "."+method+"()"))
}

// isPlain reports whether r is the whole of a variable that no other name reaches.
func (m *machine) isPlain(r *ref) bool {
	return r.variable != nil && r.Kind == model.Handle && r.name == r.variable.Name() && !r.listed && !r.wrapped
}

// fixNeverReleased defers a release after the statement that declares the variable.
// In a loop or a nested block that would come too late, so there is no fix.
func (m *machine) fixNeverReleased(r *ref) []analysis.SuggestedFix {
	list := m.fn.body.List
	i := slices.IndexFunc(list, func(s ast.Stmt) bool { return contains(s, r.origin.Pos()) })
	if !m.isPlain(r) || r.displaced.IsValid() || i < 0 || i+1 == len(list) || !contains(list[i], r.variable.Pos()) || isWritten(m.info, m.fn.body, r.variable) {
		return nil
	}
	if _, ok := list[i].(*ast.AssignStmt); !ok || m.returnsAddress() {
		return nil
	}
	// The new line goes below any trailing comment. A //line directive must not count.
	file, text := m.pass.Fset.File(list[i].End()), "defer "+r.name+".Release()"
	if line := file.PositionFor(list[i].End(), false).Line; line < file.PositionFor(list[i+1].Pos(), false).Line {
		if next := file.LineStart(line + 1); !m.commentIn(next-1, next) {
			return suggest("Defer the release", insert(next, m.indent(list[i])+text+"\n"))
		}
	}
	return suggest("Defer the release", insert(list[i].End(), "\n"+m.indent(list[i])+text))
}

// returnsAddress reports whether a result could still need a variable that is released.
func (m *machine) returnsAddress() bool {
	return slices.ContainsFunc(slices.Collect(m.fn.sig.Results().Variables()), func(v *types.Var) bool {
		_, isBasic := v.Type().Underlying().(*types.Basic)
		return isAddress(v.Type()) || !isBasic && !isError(v.Type()) && !model.IsHandle(v.Type())
	})
}

// fixLoss releases a variable before the statement that loses it.
func (m *machine) fixLoss(r *ref, at loss) []analysis.SuggestedFix {
	if !m.isPlain(r) || at.stmt == nil {
		return nil
	}
	if assign, ok := at.stmt.(*ast.AssignStmt); ok {
		id, _ := assign.Lhs[0].(*ast.Ident)
		_, isCall := assign.Rhs[0].(*ast.CallExpr)
		if len(assign.Lhs) != 1 || m.info.Uses[id] != r.variable || !isCall || !model.HasMethod(r.Type, "Set") ||
			r.displaced != id.Pos() || m.commentIn(id.End(), assign.Rhs[0].Pos()) {
			return nil
		}
		return suggest("Use Set, which releases the old value",
			analysis.TextEdit{Pos: id.End(), End: assign.Rhs[0].Pos(), NewText: []byte(".Set(")}, insert(assign.End(), ")"))
	}
	if _, visible := m.pass.Pkg.Scope().Innermost(at.pos).LookupParent(r.name, at.pos); visible != r.variable || r.displaced.IsValid() {
		return nil
	}
	for n := range ast.Preorder(at.stmt) {
		id, _ := n.(*ast.Ident)
		if v, ok := m.info.Uses[id].(*types.Var); ok && !isError(v.Type()) {
			if _, isBasic := v.Type().Underlying().(*types.Basic); !isBasic || isAddress(v.Type()) {
				return nil // the results may still need the object
			}
		}
	}
	return suggest("Release it first", insert(at.pos, r.name+".Release()\n"+m.indent(at.stmt)))
}

// indent returns the tabs that gofmt puts before a statement.
func (m *machine) indent(s ast.Stmt) string {
	return strings.Repeat("\t", m.pass.Fset.PositionFor(s.Pos(), false).Column-1)
}

// isUsedAsGetter reports whether the package calls a method on the function's result
// without keeping that. Such a caller would leak a result that was retained.
func (m *machine) isUsedAsGetter() bool {
	for e, selection := range m.info.Selections {
		if call, ok := ast.Unparen(e.X).(*ast.CallExpr); ok && selection.Kind() == types.MethodVal && m.Declaration(m.callee(call)) == m.fn.node {
			return true
		}
	}
	return false
}
