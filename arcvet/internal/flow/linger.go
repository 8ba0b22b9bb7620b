package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A linger is a borrow that goes on after its statement: a goroutine has it until the
// function waits, or it is kept in something that outlives the function.
type linger struct {
	lender *ref  // what keeps the memory good, or
	slot   *slot // the variable or field that is read
	what   string
	pos    token.Pos
	keptIn string // empty for a goroutine
	unsure bool   // a call since then may have waited for the goroutine
}

// lendUntilLater notes that a, which is spelled what, stays borrowed.
func (m *machine) lendUntilLater(a atom, what string, pos token.Pos, keptIn string) {
	var lenders []*ref
	switch a := a.(type) {
	case *ref:
		lenders = []*ref{a}
		if a.Kind == model.Collection {
			lenders = append(lenders, a.members...)
		}
	case *loan:
		lenders = a.lenders
		// A Deinit may wait for the goroutine, or take the pointer back.
		if m.fn.name != "Deinit" && a.typ != nil && model.HasMethod(a.typ, "Deinit") && (keptIn != "" || m.mayWait(m.method(a.typ, "Deinit")) != never) && !model.IsLibrary(typeName(a.typ)) {
			m.expose(lenders...)
			return
		}
	}
	m.expose(lenders...)
	for _, r := range lenders {
		if r.Kind != model.Closer {
			m.addLinger(linger{lender: r, what: what, pos: pos, keptIn: keptIn})
		}
	}
}

func (m *machine) addLinger(l linger) {
	if !slices.Contains(m.lingers, l) {
		m.lingers = append(slices.Clip(m.lingers), l)
	}
}

func (m *machine) endLingers(ends func(linger) bool) {
	if len(m.lingers) > 0 {
		m.lingers = slices.DeleteFunc(slices.Clone(m.lingers), ends)
	}
}

// keep notes that v is stored in e. Memory that it borrows must last as long as e does.
func (m *machine) keep(v value, e, from ast.Expr) {
	if !m.outlives(e) {
		return
	}
	if _, isIndexed := ast.Unparen(e).(*ast.IndexExpr); !isIndexed {
		m.endLingers(func(l linger) bool {
			return l.keptIn == brief(e) && !strings.Contains(types.ExprString(from), l.keptIn)
		})
	}
	if l, ok := v[0].(*loan); ok {
		if self := viewed(l.lenders); self != nil && self.variable == rootOf(m.info, e) {
			return // it points into the same object
		}
	}
	m.keepIn(v, brief(e), from)
}

func (m *machine) keepIn(v value, target string, from ast.Expr) {
	for _, a := range v {
		if l, ok := a.(*loan); ok {
			m.lendUntilLater(&loan{place: place{typ: l.typ, lenders: l.borrowed()}}, brief(from), from.Pos(), target)
		}
	}
}

// outlives reports whether e is a variable or memory that was there before the function.
func (m *machine) outlives(e ast.Expr) bool {
	v := rootOf(m.info, e)
	if v == nil || isGlobal(v) {
		return v != nil
	}
	if m.frame.caller != nil || !slices.Contains(inputs(m.fn), v) {
		return false
	}
	_, isName := ast.Unparen(e).(*ast.Ident)
	return slices.Contains(m.fn.captured, v) || !isName && !isStruct(v.Type())
}

// checkKeeper notes the borrowed memory that a function of this package stores.
func (m *machine) checkKeeper(c *call) {
	decl := m.decls[c.fn.Origin()]
	operands := c.operands()
	for i, x := range operands {
		l, ok := x.value[0].(*loan)
		if !ok || decl == nil || len(l.lenders) == 0 {
			continue
		}
		vars := inputs(&function{sig: c.fn.Origin().Signature()})
		for node := range ast.Preorder(decl.Body) {
			assign, ok := node.(*ast.AssignStmt)
			for j := 0; ok && i < len(vars) && j < len(assign.Rhs); j++ {
				_, isName := assign.Lhs[j].(*ast.Ident)
				into := rootOf(m.info, assign.Lhs[j])
				if into == nil || !sharesMemory(m.info, assign.Rhs[j], vars[i]) {
					continue
				}
				if k := slices.Index(vars, into); isGlobal(into) {
					m.keepIn(x.value, brief(assign.Lhs[j]), x.expr)
				} else if k >= 0 && k != i && k < len(operands) && !isName && m.outlives(&ast.StarExpr{X: unaddressed(operands[k].expr)}) {
					m.keepIn(x.value, brief(operands[k].expr), x.expr)
				}
			}
		}
	}
}

// checkLingering reports the borrows that a release ends: that of what s held, if it is
// not nil, or of any lender.
func (m *machine) checkLingering(s *slot, e ast.Expr, at event) {
	m.endLingers(func(l linger) bool {
		var gone *ref
		if s != nil && l.slot == s {
			gone = &ref{name: brief(e)}
		} else if s == nil && l.lender != nil {
			gone = expired([]*ref{l.lender})
		}
		if gone == nil {
			return false
		}
		d := diagnostic("dangling", l.pos, at, "a goroutine borrows %s, and may still run when %s is %s at line %d; Retain before it starts and Release in it, or wait for it",
			l.what, gone.label(), at.verb, m.line(at.pos))
		switch {
		case l.keptIn != "":
			m.add(diagnostic("dangling", l.pos, at, "%s is kept in %s, but is good only until %s is %s at line %d; copy it, or keep a reference beside it",
				l.what, l.keptIn, gone.label(), at.verb, m.line(at.pos)))
		case l.unsure:
			m.unchecked(l.pos, at, "cannot tell that the goroutine has finished with %s when it is %s at line %d; give it a reference of its own", l.what, at.verb, m.line(at.pos))
		default:
			skips := slices.ContainsFunc(m.decisions, func(d decision) bool {
				return d.stmt.Pos() > l.pos && m.waitsIn(d.stmt) != never && !contains(d.stmt, at.pos) && isLoop(d.stmt)
			})
			m.findings = append(m.findings, finding{Diagnostic: d, site: useAt(l.pos), tentative: skips, quiet: true})
		}
		return true
	})
}

// leaveLingering passes on to the caller what is still borrowed at a return.
func (m *machine) leaveLingering() {
	reported := map[token.Pos]bool{} // one finding for each goroutine
	for _, l := range m.lingers {
		found := len(m.findings)
		entries := entriesOf(l.lender)
		if l.slot != nil {
			entries = []int{l.slot.entry}
		}
		for _, entry := range entries {
			switch {
			case entry == 0 || reported[l.pos]:
			case m.fn.name == "Deinit" && m.inputs[entry-1].Index == 0 && l.keptIn != "":
				m.add(diagnostic("dangling", l.pos, event{}, "%s is kept in %s, but is gone once Deinit returns; copy what is needed", l.what, l.keptIn))
			case m.fn.name == "Deinit" && m.inputs[entry-1].Index == 0 && !l.unsure:
				m.add(diagnostic("dangling", l.pos, event{}, "a goroutine borrows %s, which is gone once Deinit returns; Take the fields that it needs before it starts", l.what))
			case l.keptIn != "":
				m.mark(entry, model.Keeps)
			case l.unsure:
			case m.inputs[entry-1].ref != nil && m.inputs[entry-1].ref.Kind == model.Handle && !m.callerCanWait():
				m.add(diagnostic("dangling", l.pos, event{}, "a goroutine borrows %s, which the caller may release once this function returns; Retain before it starts and Release in it", l.what))
			default:
				m.mark(entry, model.Lingers)
			}
			reported[l.pos] = reported[l.pos] || len(m.findings) > found
		}
	}
}

// callerCanWait reports whether the function shares with its caller a way to wait for a
// goroutine: a channel, a func or something with a method Wait.
func (m *machine) callerCanWait() bool {
	return slices.ContainsFunc(slices.AppendSeq(inputs(m.fn), m.fn.sig.Results().Variables()), func(v *types.Var) bool {
		_, found := model.Find(cmp.Or(pointee(v.Type()), v.Type()), func(t types.Type) bool {
			switch t.Underlying().(type) {
			case *types.Chan, *types.Signature:
				return true
			}
			return model.HasMethod(t, "Wait")
		})
		return found != nil
	})
}

// entriesOf lists the inputs that r, which may be nil, is or is borrowed from.
func entriesOf(r *ref) (entries []int) {
	switch {
	case r == nil:
	case r.status == lent:
		for _, lender := range r.lenders {
			entries = append(entries, entriesOf(lender)...)
		}
		if r.from != nil && r.from.entry > 0 {
			entries = append(entries, r.from.entry)
		}
	case r.entry > 0 && !r.isGivenUp() && r.status != promised:
		entries = []int{r.entry}
	}
	return entries
}

// A waiting says whether some code waits for another goroutine.
type waiting uint8

const (
	never waiting = iota
	perhaps
	surely
)

// wait notes that the function may have waited for its goroutines.
func (m *machine) wait(w waiting) {
	if w == never || len(m.lingers) == 0 {
		return
	}
	m.endLingers(func(l linger) bool {
		if l.keptIn == "" && w == surely {
			m.passes(l.pos)
		}
		return l.keptIn == "" && w == surely
	})
	for i := range m.lingers {
		m.lingers[i].unsure = m.lingers[i].keptIn == ""
	}
}

// mayWait says whether calling fn, which is nil for a func value, waits.
func (c *Checker) mayWait(fn *types.Func) waiting {
	if fn == nil {
		return perhaps
	}
	fn = fn.Origin()
	w, known := c.waits[fn]
	switch decl := c.decls[fn]; {
	case known:
		return w
	case decl != nil:
		c.waits[fn] = never // for recursion
		w = c.waitsIn(decl.Body)
	case model.Waits(fn):
		w = surely
	case !model.NeverWaits(fn):
		w = perhaps
	}
	c.waits[fn] = w
	return w
}

func (c *Checker) waitsIn(n ast.Node) (w waiting) {
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt:
			return false
		case *ast.SendStmt:
			w = max(w, perhaps)
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				w = surely
			}
		case *ast.RangeStmt:
			if _, isChan := c.info.TypeOf(n.X).Underlying().(*types.Chan); isChan {
				w = surely
			}
		case *ast.CallExpr:
			if tv := c.info.Types[n.Fun]; !tv.IsType() && !tv.IsBuiltin() {
				fn, _ := typeutil.Callee(c.info, n).(*types.Func)
				w = max(w, c.mayWait(fn))
				return !model.StartsGoroutine(fn)
			}
		}
		return w != surely
	})
	return w
}
