package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/model"
)

// leave hands the results to the caller, and records the exit.
func (m *machine) leave(results []value) {
	x := exit{loss: m.exitOf(m.fn.body)}
	m.pos = x.pos
	for _, v := range results {
		switch a := v[0].(type) {
		case *closure:
			if a.method != nil {
				if l, ok := a.method.recv.value[0].(*loan); ok {
					m.checkLoan(l, a.method.expr)
				}
			}
			m.escapeClosure(a) // first, since it may be what releases another result
		case *truth:
			if a.known && len(results) == 1 {
				x.verdict = new(a.value)
			}
		}
	}
	for i, v := range results {
		at := event{x.pos, "returned"}
		var e ast.Expr
		if ret := m.frame.returned; ret != nil && len(ret.Results) == len(results) {
			e = ret.Results[i]
			at.pos = e.Pos()
		}
		parts := m.shapes.Parts(m.fn.sig.Results().At(i).Type())
		for j, part := range parts {
			result := model.Result{Index: i, Path: part.Path, Source: model.Obscure}
			if part.Plain && !m.ownsCloser(part.Field) {
				m.exposeAtom(v[j])
			} else if r, ok := m.adopt(v[j], at).(*ref); ok {
				result.Unguarded = m.checkVerdict(r, results, i, at)
				result.Exposed, result.Captures = r.exposed, r.capturedInput()
				m.noteFill(part.Field, part.Path, r, at)
				result.Source, result.From = m.giveBack(r, at, e)
			} else {
				m.escape(v[j : j+1])
			}
			x.results = append(x.results, result)
		}
		if len(parts) == 0 {
			x.results = append(x.results, m.giveBackMemory(i, v[0], at, e))
		}
	}
	m.leaveLingering()
	m.checkCopies()
	m.frame = &frame{}
	m.sweep(x.loss)
	for _, in := range m.inputs {
		x.inputs = append(x.inputs, m.outcome(in))
	}
	m.exits = append(m.exits, x)
}

// checkVerdict checks what callers assume of r, which is part of result i: that it is zero
// if the last result is an error or false. It reports whether r comes with a false.
func (m *machine) checkVerdict(r *ref, results []value, i int, at event) (unguarded bool) {
	last := len(results) - 1
	verdict, _ := results[last][0].(*truth)
	isOpen := func(r *ref) bool {
		return r.status == owned && !r.excused && (r.guard == nil || r.guard.known || r.guard != verdict && !r.guard.observed)
	}
	if i == last || !isOpen(r) && !slices.ContainsFunc(r.members, isOpen) {
		return false
	}
	switch t := m.fn.sig.Results().At(last).Type(); {
	case isBool(t) && verdict != nil && verdict.known:
		return !verdict.value
	case isBool(t):
		if ret := m.frame.returned; ret == nil || len(ret.Results) <= last || !strings.Contains(types.ExprString(ret.Results[last]), "IsZero") {
			m.unchecked(at.pos, event{}, "callers take %s to be zero if the last result is false, which is not known here; return a constant", r.label())
		}
	case !isError(t), verdict != nil && verdict.known && !verdict.value:
	default:
		isSure := verdict != nil && (verdict.known || !verdict.observed) || verdict == nil && m.frame.results[last].slots[0].home == local
		d := diagnostic("leak", at.pos, event{}, "%s is returned beside an error, and callers take it to be zero then; release it first", r.label())
		if r.origin != nil {
			d = diagnostic("leak", at.pos, event{r.origin.Pos(), "acquired"}, "%s", d.Message)
		}
		if isSure && !r.unsure && !m.doubts(r) {
			m.add(d)
		} else {
			m.addUnchecked(d)
		}
	}
	return false
}

// giveBack returns r, which is spelled e if that is not nil.
func (m *machine) giveBack(r *ref, at event, e ast.Expr) (source model.Source, from int) {
	source = model.Obscure
	isLent := func(r *ref) bool { return r.status == lent && !r.byHand }
	switch {
	case r.status == zero, r.status == holder && len(r.members) == 0:
		source = model.Zero
	case r.status == promised:
		return model.Borrowed, 0
	case (r.Kind == model.Opaque || r.Kind == model.Closer) && r.status == passed:
		if r.Path == "" && (model.IsTypeParam(r.Type) || r.Kind == model.Closer) {
			r.returned = true
			return model.Same, r.input - 1
		}
		m.forget(r)
	case r.Kind == model.Closer && (r.status == lent || r.isGivenUp()), m.fn.contract.Borrowed && !r.isGivenUp(),
		r.Kind == model.Collection && (isLent(r) || r.status == holder && !slices.ContainsFunc(r.members, func(r *ref) bool { return !isLent(r) })):
		m.expose(r)
		return model.Borrowed, 0
	case r.Kind == model.Collection && (r.status == lent || r.status == passed || !slices.ContainsFunc(r.members, isOwned) && r.status != owned):
		m.because("it is returned, and may be owned or borrowed", "return a refs.Copy of it", func() { m.forget(r) })
	case r.status == holder && slices.ContainsFunc(r.members, func(r *ref) bool { return r.status != owned }):
		if !slices.ContainsFunc(r.members, isLent) || r.Plain {
			m.because("the list that is returned may mix owned and borrowed references", "Retain each", func() { m.forget(r) })
		}
	case r.status == owned && !r.excused, r.status == passed, r.status == holder:
		source = model.Owned
	case r.status == released && r.end.verb == releasedByDefer && e != nil && r.Kind == model.Handle:
		m.reportReturnedReleased(r, e)
		return source, 0
	}
	m.giveUp(r, moved, at)
	return source, 0
}

// giveBackMemory returns result i, which owns nothing but may borrow.
func (m *machine) giveBackMemory(i int, a atom, at event, e ast.Expr) model.Result {
	result := model.Result{Index: i, Source: model.Obscure}
	if l, ok := a.(*loan); ok {
		if e != nil {
			m.checkLoan(&loan{place: place{lenders: l.borrowed()}, origin: l.origin}, e)
		}
		if from := viewed(l.lenders); from != nil {
			result.Source, result.From = model.View, from.input-1
		}
		a = m.adopt(a, at)
	} else if e != nil && m.info.Types[e].IsNil() {
		result.Source = model.Zero
	}
	m.because("it is returned as a type that has no teardown", "return one that has", func() { m.escape(value{a}) })
	return result
}
