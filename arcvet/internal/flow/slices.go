package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// applyToList calls a function of package slices, maps or sort on a collection of handles.
func (m *machine) applyToList(c *call, effect model.ListEffect, list *ref) []value {
	results, e := m.results(c, m.unknown), c.args[0].expr
	m.unsettle(list)
	for _, arg := range c.args[1:] {
		if f, ok := arg.value[0].(*closure); ok {
			m.escapeClosure(f)
		}
	}
	switch effect {
	case model.ReadsList:
		return m.results(c, func(t types.Type) value { return m.lend(t, nil, c.expr) })
	case model.KeepsList:
		results[0] = value{list}
	case model.ClonesList:
		results[0] = m.appended(c.args[0].typ, c.args[:1], true)
	case model.InsertsInList:
		results[0] = m.appended(c.args[0].typ, slices.Delete(slices.Clone(c.args), 1, 2), c.spreads)
	case model.FiltersList:
		if m.releasesDropped(c.args[len(c.args)-1]) {
			m.spend(list, event{})
			m.quietly(func() { m.drain(list, model.Part{}, event{}, true) })
		}
		fallthrough
	case model.CutsList:
		if len(results) == 0 {
			m.remove(list, e, c.name())
		} else if results[0] = (value{m.cut(list, c.expr, e, c.name())}); c.fn.Name() == "Replace" {
			results[0] = m.appended(c.args[0].typ, append([]operand{{e, c.args[0].typ, results[0]}}, c.args[3:]...), c.spreads)
		}
	}
	for _, v := range results {
		m.hold(v)
	}
	return results
}

// releasesDropped reports whether the callback of a filter may see to the elements for
// which it returns true: it releases them, or they are zero.
func (m *machine) releasesDropped(callback operand) bool {
	f := m.functionOf(callback.expr)
	if c, ok := callback.value[0].(*closure); ok && c.lit != nil {
		f = m.literal(c.lit)
	}
	if f == nil || f.summary == nil {
		return true
	}
	for node := range ast.Preorder(f.body) {
		if e, ok := node.(*ast.SelectorExpr); ok && e.Sel.Name == "IsZero" {
			return true
		}
	}
	return slices.ContainsFunc(f.summary.Inputs, func(in model.Input) bool {
		return in.Index < f.sig.Params().Len() && (in.Use != model.Borrows || in.Traits.Has(model.GivesUp))
	})
}

// checkFilter reports a filter's callback that releases an element which stays, or keeps
// one that goes, although it releases others.
func (x *explorer) checkFilter(i int, consuming, keeping []exit) {
	for _, e := range consuming {
		if end := e.inputs[i].final.end; e.verdict != nil && !*e.verdict {
			x.add(diagnostic("use", e.pos, end, "%s stays in the collection, but is %s at line %d", e.inputs[i].final.label(), end.verb, x.line(end.pos)))
		}
	}
	for _, e := range keeping {
		if r := e.inputs[i].final; e.verdict != nil && *e.verdict {
			x.add(diagnostic("leak", e.pos, event{}, "%s is deleted from the collection, and is not released before this return", r.label()))
		}
	}
}
