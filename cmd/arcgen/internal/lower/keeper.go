package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
)

// A variable that is given a loan keeps the loan's object. If it is never assigned again,
// the temporaries of its declaration simply last as long as it does. Otherwise it has
// keepers, which are declared with it and replaced at each assignment.

// loanVariable returns the variable that e names, if it may need keepers.
func (f *file) loanVariable(e ast.Expr) *types.Var {
	v := f.Local(e)
	if v == nil || f.Owns(v.Type()) || !facts.CanPoint(v.Type()) || !f.Usage(v).Deferred && f.isSealed(f.Extent(v)) {
		return nil
	}
	return v
}

// isSealed reports whether loans need no holding in n: nothing is released there, and no
// variable outside it is given one.
func (f *file) isSealed(n ast.Node) bool {
	for node := range ast.Preorder(n) {
		if s, ok := node.(*ast.AssignStmt); ok && slices.ContainsFunc(s.Lhs, func(target ast.Expr) bool {
			v := f.Local(target)
			return v != nil && facts.CanPoint(v.Type()) && !facts.Contains(n, v.Pos())
		}) {
			return false
		}
	}
	return f.IsQuiet(n)
}

// narrows reports whether value is a part of what v has already, or more of the same.
func (f *file) narrows(v *types.Var, value ast.Expr) bool {
	if call := f.AsCall(value); call != nil && call.Builtin == "append" {
		return f.narrows(v, call.Args[0]) || f.Local(call.Args[0]) == v
	}
	slice, ok := ast.Unparen(value).(*ast.SliceExpr)
	return ok && f.Local(slice.X) == v
}

// lasting makes o an operand whose value stays good for as long as the variables do.
func (f *file) lasting(o operand, loans ...*types.Var) operand {
	if len(loans) == 0 {
		return o
	}
	longest := loans[0]
	for _, v := range loans {
		if !facts.Outlasts(longest, v) {
			longest = v
		}
	}
	f.checkElementPointer(o.Expr, longest)
	return operand{o.Expr, true, func(bool) code {
		f.horizon = longest
		c := o.rewrite(true)
		f.horizon = nil
		for _, v := range loans {
			for _, a := range c.anchors {
				if a.owner != nil && isMadeBy(c, a.owner) && !f.Usage(v).Assigned {
					a.owner.variable, a.owner.lasting = v, a.owner.lasting || f.Usage(v).Deferred
				}
			}
		}
		return c
	}}
}

func isMadeBy(c code, o *owner) bool {
	return slices.ContainsFunc(c.steps, func(s step) bool { return slices.Contains(s.bindings, bind(o)) })
}

// checkElementPointer refuses v := &s[i] if s is resized while v exists: a reference that
// was then stored through v would go to the old array, and one read from it could be stale.
func (f *file) checkElementPointer(e ast.Expr, v *types.Var) {
	if !facts.IsAddress(e) {
		return
	}
	for node := range ast.Preorder(e) {
		index, ok := node.(*ast.IndexExpr)
		if !ok || !facts.Is[*types.Slice](f.TypeOf(index.X)) || !f.Owns(f.TypeOf(index.X)) || !f.Owns(facts.Pointee(f.TypeOf(e))) {
			continue
		}
		mentions := f.Usage(v).Mentions
		for node := range ast.Preorder(f.Extent(v)) {
			if s, ok := node.(*ast.AssignStmt); ok && s.Pos() > e.Pos() && len(mentions) > 0 &&
				(s.End() < mentions[len(mentions)-1].Pos() || f.IsRepeatedWithin(s, v)) &&
				slices.ContainsFunc(s.Lhs, func(target ast.Expr) bool { return sameText(target, index.X) }) {
				f.refuse(s, fmt.Sprintf("this can move the elements of %s while %s points to one", describe(index.X), v.Name()), "keep the index instead of the address")
			}
		}
	}
}

// isPointedInto reports whether a loan that relies on v can be used from this statement on.
func (f *file) isPointedInto(v *types.Var) bool {
	for loan, anchors := range f.anchors {
		if slices.ContainsFunc(anchors, func(a anchor) bool { return a.variable == v }) &&
			slices.ContainsFunc(f.Usage(loan).Mentions, func(id *ast.Ident) bool {
				return id.Pos() >= f.current.Pos() || f.Function(id) != f.frame.node
			}) {
			return true
		}
	}
	return false
}

func (f *file) declareKeepers(v *types.Var) {
	for _, t := range f.keeps[v] {
		o := &owner{name: f.fresh("keep"), typ: t, variable: v, lasting: f.Usage(v).Deferred}
		f.declareEmpty(o, f.current)
		f.keepers[v] = append(f.keepers[v], o)
		f.anchors[v] = append(f.anchors[v], anchor{text: o.name, typ: t, owner: o})
	}
}

// adopt sees to a variable that a statement's header declares, with a value that the
// anchors hold until that statement ends.
func (f *file) adopt(v *types.Var, anchors []anchor) {
	if !facts.CanPoint(v.Type()) {
		return
	}
	if f.declareKeepers(v); f.Usage(v).Deferred {
		f.fillKeepers(v, anchors, false)
	} else {
		f.anchors[v] = append(f.anchors[v], anchors...)
	}
}

// hold follows an assignment to v of a value that the anchors hold for now. If sole, no
// other variable needs them.
func (f *file) hold(v *types.Var, anchors []anchor, sole bool) {
	if f.Usage(v).Assigned {
		f.fillKeepers(v, anchors, sole)
	} else {
		f.anchors[v] = anchors
	}
}

func (f *file) fillKeepers(v *types.Var, anchors []anchor, sole bool) {
	free := slices.Clone(f.keepers[v])
	for _, a := range anchors {
		isTemporary := a.owner != nil && a.owner.scope == f.scopes[len(f.scopes)-1]
		value := code{text: a.text, typ: a.typ, addressable: true}
		switch {
		case a.variable != nil && (facts.IsParameter(a.variable) || isInPlace(a.typ) || !isRetainable(a.typ)) && f.outlasts(a, v):
			f.anchors[v] = append(f.anchors[v], a)
			continue
		case isInPlace(a.typ) && !facts.IsCollection(a.typ), !isRetainable(a.typ) && !(isTemporary && sole):
			f.refuse(f.current, fmt.Sprintf("%s would outlive the value that it points into", v.Name()),
				"put that value in a variable that lasts as long, or declare a new variable for the pointer")
			continue
		case isTemporary && sole && a.text == a.owner.name:
			value, a.owner.spent = f.moved(value), true
		default:
			value = f.copied(value)
		}
		i := slices.IndexFunc(free, func(o *owner) bool { return types.Identical(o.typ, a.typ) })
		if i < 0 {
			f.addKeeper(v, a.typ)
			continue
		}
		f.emit(f.set(free[i].name, a.typ, value.text))
		free = slices.Delete(free, i, i+1)
	}
	if !facts.Contains(f.current, v.Pos()) {
		f.releaseAll(free, f.current.Pos())
	}
}

// maxKeepers stops a variable that gathers ever more loans, as in v = join(v, h.Get()).
const maxKeepers = 8

func (f *file) addKeeper(v *types.Var, t types.Type) {
	switch {
	case len(f.keeps[v]) > len(f.keepers[v]): // one is added in each pass
	case len(f.keeps[v]) == maxKeepers:
		f.refuse(f.current, fmt.Sprintf("%s could come to point into any number of objects", v.Name()), "keep handles or copies instead")
	default:
		f.keeps[v], f.again = append(f.keeps[v], t), true
	}
}

// outlasts reports whether a holds the same references for the whole scope of v.
func (f *file) outlasts(a anchor, v *types.Var) bool {
	holder := a.variable
	if a.owner != nil {
		if holder = a.owner.variable; holder == nil {
			return a.owner.scope != nil && facts.Contains(a.owner.scope.node, v.Pos()) && !f.Usage(v).Deferred
		}
	}
	return holder != nil && len(f.Usage(holder).Changes) == 0 && facts.Outlasts(holder, v) &&
		(!f.Usage(v).Deferred || f.Usage(holder).Deferred || facts.IsParameter(holder))
}
