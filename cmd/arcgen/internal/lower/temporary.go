package lower

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
)

// As in Swift, a temporary goes as soon as the call or the read that used it is over. What
// that gave is put in a variable, and steps then release the temporaries. If nothing else
// happens in the statement, its end does as well and reads better.

// unneeded returns the temporaries that the steps of c make and its value does not need.
// If keepsLoans, the value needs those that it points into or lies in.
func unneeded(c code, keepsLoans bool) (owners []*owner) {
	for _, s := range c.steps {
		for _, b := range s.bindings {
			o := b.owner
			if o != nil && !o.spent && !(keepsLoans && slices.ContainsFunc(c.anchors, func(a anchor) bool { return a.owner == o })) {
				owners = append(owners, o)
			}
		}
	}
	return owners
}

// releasing adds the steps that release owners, last first, to c, which has been evaluated.
func releasing(c code, owners []*owner) code {
	for _, o := range slices.Backward(owners) {
		o.spent, c.steps = true, append(c.steps, step{release: o})
	}
	c.anchors = slices.DeleteFunc(slices.Clone(c.anchors), func(a anchor) bool { return slices.Contains(owners, a.owner) })
	return c
}

// afterCall ends the temporaries of c, the code of the call e.
func (f *file) afterCall(c code, e *ast.CallExpr) code {
	c.typ = f.TypeOf(e)
	owners := unneeded(c, facts.CanPoint(c.typ) || f.Owns(c.typ) && f.Call(e).BorrowsResult(0))
	if len(owners) == 0 || f.isLast(e) {
		return c
	}
	anchors := c.anchors
	if isTuple(c.typ) {
		all, members := f.split(e, c, func(int) bool { return true })
		for i, member := range members {
			if member.steady != nil {
				members[i] = f.spend(member)
			}
		}
		c.steps, c.text, c.hazards = all.steps, joined(members), hazards{}
	} else {
		c = f.spill(c)
	}
	c.anchors = anchors
	return releasing(c, owners)
}

// afterRead ends the temporaries that c, the value of e, was read from. It may then be owned.
func (f *file) afterRead(c code, e ast.Expr) code {
	owns := f.Owns(c.typ)
	if c.owned || c.constant || c.empty || owns && !isRetainable(c.typ) || c.steady != nil && c.steady.owner != nil && c.steady.owner.name == c.text {
		return c
	}
	owners := unneeded(c, !owns && facts.CanPoint(c.typ))
	if len(owners) == 0 || isTuple(c.typ) || f.isLast(e) || owns && f.isAssignedField(e) {
		return c
	}
	if owns {
		c = f.copied(c)
	}
	c.place = false
	return releasing(f.spill(c), owners)
}

// isAssignedField reports whether e is a field of an object, and is all that an assignment
// stores. Swift holds the object until the store is over.
func (f *file) isAssignedField(e ast.Expr) bool {
	if s, ok := f.Parent(e).(*ast.AssignStmt); !ok || len(s.Rhs) > 1 || ast.Unparen(s.Rhs[0]) != ast.Unparen(e) {
		return false
	}
	for field, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && f.Selections[field] != nil; field, ok = ast.Unparen(field.X).(*ast.SelectorExpr) {
		if f.Selections[field].Indirect() {
			return true
		}
	}
	return false
}

// isLast reports whether nothing that a Deinit could be ordered with happens between the
// end of e and the end of its statement.
func (f *file) isLast(e ast.Expr) bool {
	e = ast.Unparen(e)
	endsList := func(list []ast.Expr) bool {
		i := slices.IndexFunc(list, func(other ast.Expr) bool { return ast.Unparen(other) == e })
		return i >= 0 && !slices.ContainsFunc(list[i+1:], func(later ast.Expr) bool { return !f.isInert(later) })
	}
	switch parent := f.Parent(e).(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.CaseClause, *ast.GoStmt, *ast.DeferStmt:
		return true
	case *ast.ExprStmt:
		return !f.Owns(f.TypeOf(e))
	case *ast.ReturnStmt:
		return endsList(parent.Results) && !f.results.wrapped
	case *ast.ValueSpec:
		return endsList(parent.Values)
	case *ast.AssignStmt:
		return endsList(parent.Rhs) && !slices.ContainsFunc(parent.Lhs, func(target ast.Expr) bool {
			return f.declared(target) == nil && (f.Local(target) == nil && f.Owns(f.TypeOf(e)) || f.Owns(f.TypeOf(target)))
		})
	case *ast.UnaryExpr:
		return parent.Op == token.NOT && f.isLast(parent)
	case *ast.BinaryExpr:
		if parent.Op == token.LAND || parent.Op == token.LOR {
			return ast.Unparen(parent.Y) == e
		}
		return endsList([]ast.Expr{parent.X, parent.Y}) && f.isLast(parent)
	}
	return false
}

// isInert reports whether e is a constant, nil or a plain local.
func (f *file) isInert(e ast.Expr) bool {
	return f.Types[e].Value != nil || f.Types[e].IsNil() || f.Local(e) != nil && !f.Owns(f.TypeOf(e))
}
