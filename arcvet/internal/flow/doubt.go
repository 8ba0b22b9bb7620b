package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A decision is a branch that the machine took without knowing that it could.
type decision struct {
	stmt     ast.Stmt
	cond     ast.Expr // nil if a loop or a switch was passed over
	exact    bool     // it is remembered as a truth, and so cannot be contradicted
	deferred bool
}

func (m *machine) decided(s ast.Stmt, cond ast.Expr, exact bool) {
	m.decisions = append(m.decisions, decision{s, cond, exact, m.frame.isDeferred})
}

func (m *machine) skipped(s ast.Stmt) { m.decided(s, nil, false) }

// doubts reports whether what this path has done to r depends on decisions that may
// not go together, or that may be tests of whether r is zero.
func (m *machine) doubts(r *ref) bool {
	concerns := func(d decision) bool {
		return m.syntax.mentions(d.stmt, r.variable) || m.syntax.mentions(d.stmt, r.list)
	}
	causes := func(d decision) bool {
		return contains(d.stmt, r.end.pos) || r.origin != nil && contains(d.stmt, r.origin.Pos())
	}
	mayBeZero := r.Kind != model.Handle || model.IsUsableWhenZero(r.Type) || !r.nonzero && !r.needed
	testsZero := func(cond ast.Expr) bool {
		return mayBeZero && m.syntax.measures(cond, r.variable) && (r.Kind != model.Closer || m.mayTellTornDown(cond, r.Type))
	}
	for i, d := range m.decisions {
		switch {
		case d.cond == nil || d.deferred:
			if concerns(d) {
				return true
			}
			continue
		case !d.exact && (testsZero(d.cond) || m.syntax.measures(d.cond, r.list)):
			return true
		case isLoop(d.stmt):
			continue
		case r.listed && concerns(d) && !causes(d):
			return true
		}
		for _, earlier := range m.decisions[:i] {
			if earlier.cond != nil && (causes(earlier) || causes(d) || concerns(earlier) && concerns(d)) && m.areRelated(earlier, d, r.variable) {
				return true
			}
		}
	}
	return false
}

// areRelated reports whether the outcome of a later decision may follow from an earlier one.
func (m *machine) areRelated(earlier, later decision, except *types.Var) bool {
	if earlier.exact && later.exact || earlier.stmt == later.stmt && earlier.cond != later.cond && !isSwitch(later.stmt) {
		return false
	}
	return slices.ContainsFunc(m.syntax.subjects(later.cond), func(v *types.Var) bool {
		return v != except && (slices.Contains(m.syntax.subjects(earlier.cond), v) ||
			!later.exact && !isLoop(earlier.stmt) && isWritten(m.info, earlier.stmt, v))
	})
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

func isSwitch(s ast.Stmt) bool {
	_, ok := s.(*ast.SwitchStmt)
	return ok
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}
