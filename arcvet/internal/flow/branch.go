package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

func (m *machine) ifStatement(s *ast.IfStmt) jump {
	m.statement(s.Init, "")
	if m.condition(s.Cond, s) {
		return m.block(s.Body.List, s.Body.End())
	}
	return m.statement(s.Else, "")
}

// condition decides e, which controls the statement s.
func (m *machine) condition(e ast.Expr, s ast.Stmt) (result bool) {
	m.step(e, func() { result = m.decide(e, s) })
	return result
}

func (m *machine) decide(e ast.Expr, s ast.Stmt) bool {
	e = ast.Unparen(e)
	if c := m.info.Types[e].Value; c != nil {
		return constant.BoolVal(c)
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return !m.decide(e.X, s)
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			return m.decide(e.X, s) && m.decide(e.Y, s)
		case token.LOR:
			return m.decide(e.X, s) || m.decide(e.Y, s)
		case token.EQL, token.NEQ:
			if isError(m.info.TypeOf(e.X)) {
				return m.isError(e.X, e.Y, s) == (e.Op == token.EQL)
			}
			if m.info.Types[e.Y].IsNil() && m.isCloser(m.info.TypeOf(e.X)) {
				return m.resolve(isZero(m.eval(e.X)), e, s) == (e.Op == token.EQL)
			}
		}
		if list := m.testedList(e); list != nil {
			result := m.resolve(m.eval(e)[0], e, s)
			if result == (e.Op == token.EQL) {
				m.note(spending{key: list, sign: absent})
			}
			return result
		}
	case *ast.CallExpr:
		if fn := m.callee(e); fn != nil && len(e.Args) == 2 && (fn.FullName() == "errors.Is" || fn.FullName() == "errors.As") {
			return m.isError(e.Args[0], e.Args[1], s)
		}
	}
	return m.resolve(m.eval(e)[0], e, s)
}

// testedList returns the collection that e compares with nil, or whose length it compares with 0.
func (m *machine) testedList(e *ast.BinaryExpr) *types.Var {
	list, other := e.X, m.info.Types[e.Y]
	if call, ok := list.(*ast.CallExpr); ok && brief(call.Fun) == "len" && other.Value != nil && constant.Sign(other.Value) == 0 {
		list = call.Args[0]
	} else if !other.IsNil() {
		return nil
	}
	if e.Op != token.EQL && e.Op != token.NEQ && e.Op != token.GTR || !m.shapes.Owns(m.info.TypeOf(list)) {
		return nil
	}
	return keyOf(m.info, list)
}

// resolve decides an atom that stands for the truth of e.
func (m *machine) resolve(a atom, e ast.Expr, s ast.Stmt) bool {
	t, isTruth := a.(*truth)
	if isTruth && t.known {
		return t.value
	}
	result := m.choose(2) == 0
	m.decided(s, e, isTruth)
	if isTruth {
		if t.assume(result); !result {
			m.note(spending{key: t.lookup, sign: absent})
		}
	}
	return result
}

// isError decides whether err is other, which is nil or some error.
func (m *machine) isError(err, other ast.Expr, s ast.Stmt) bool {
	a := m.eval(err)[0]
	if m.info.Types[other].IsNil() {
		return !m.resolve(a, err, s)
	}
	m.eval(other)
	t, isTruth := a.(*truth)
	if isTruth && t.known && !t.value {
		return false
	}
	matches := m.choose(2) == 0
	if m.decided(s, other, false); matches && isTruth {
		t.assume(true)
	}
	return matches
}

// iterate runs the iterations of a loop. again says whether iteration n, from 0, happens.
func (m *machine) iterate(label string, again func(n int) bool, body func() jump) jump {
	for n := 0; again(n); n++ {
		if n == maxIterations {
			m.stop()
		}
		switch j := body(); {
		case targets(j, token.BREAK, label):
			return nil
		case j != nil && !targets(j, token.CONTINUE, label):
			return j
		}
	}
	return nil
}

func (m *machine) forLoop(s *ast.ForStmt, label string) jump {
	m.statement(s.Init, "")
	return m.iterate(label, func(n int) bool {
		if n > 0 {
			m.statement(s.Post, "")
		}
		again := s.Cond == nil || m.condition(s.Cond, s)
		if !again && n == 0 {
			m.skippedLoop(s)
		}
		return again
	}, func() jump { return m.block(s.Body.List, s.Body.End()) })
}

func (m *machine) rangeLoop(s *ast.RangeStmt, label string) jump {
	if list := m.iterated(s); list != nil {
		direct := *s
		direct.X, direct.Key, direct.Value = list, nil, s.Key
		s = &direct
	}
	over := m.place(s.X)
	v := m.load(over, s.X)
	_, isFunc := over.typ.Underlying().(*types.Signature)
	if isFunc {
		m.escape(v)
	}
	for _, r := range v.refs() {
		m.unsettle(r)
	}
	return m.iterate(label, func(n int) bool {
		if n == 0 && m.isNotEmpty(s.X) || n < maxIterations && m.choose(2) == 0 {
			return true
		}
		if _, isChan := over.typ.Underlying().(*types.Chan); isChan {
			m.wait(surely)
		}
		if n == 0 {
			m.skippedLoop(s)
		}
		return false
	}, func() jump {
		return m.scoped(s.End(), func() jump {
			if isFunc {
				m.epoch++
			}
			m.step(s, func() { m.nextElement(s, over) })
			return m.statements(s.Body.List)
		})
	})
}

// iterated returns x if s ranges over maps.Values(x) or slices.Values(x), and otherwise nil.
func (m *machine) iterated(s *ast.RangeStmt) ast.Expr {
	if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
		if fn := m.callee(call); fn != nil && (fn.FullName() == "maps.Values" || fn.FullName() == "slices.Values") {
			return call.Args[0]
		}
	}
	return nil
}

// skippedLoop notes that a loop ran no times, so the collections in it may be empty.
func (m *machine) skippedLoop(loop ast.Stmt) {
	m.skipped(loop)
	for node := range ast.Preorder(loop) {
		if id, ok := node.(*ast.Ident); ok && m.syntax.drops {
			if v, ok := m.info.Uses[id].(*types.Var); ok && model.Element(v.Type()) != nil && m.shapes.Owns(v.Type()) {
				m.note(spending{key: v.Origin(), sign: unvisited})
			}
		}
	}
}

func (m *machine) isNotEmpty(e ast.Expr) bool {
	if lit, ok := ast.Unparen(e).(*ast.CompositeLit); ok {
		return len(lit.Elts) > 0
	}
	c := m.info.Types[e].Value
	return c != nil && c.Kind() == constant.Int && constant.Sign(c) > 0
}

// nextElement sets the variables of a range loop.
func (m *machine) nextElement(s *ast.RangeStmt, over place) {
	ch, isChan := over.typ.Underlying().(*types.Chan)
	if isChan && s.Key == nil {
		m.receive(ch.Elem(), s.X)
	}
	for _, e := range []ast.Expr{s.Key, s.Value} {
		if e == nil {
			continue
		}
		next := operand{expr: e, typ: m.info.TypeOf(e)}
		switch {
		case isChan:
			next.typ, next.value = ch.Elem(), m.receive(ch.Elem(), s.X)
		case next.typ == nil:
			continue
		case e == s.Value && model.Element(over.typ) != nil:
			next.typ = model.Element(over.typ)
			elem := m.element(over, s.X, next.typ)
			for _, slot := range elem.slots {
				slot.anyElement = true
			}
			next.value = m.load(elem, s.X)
		case m.lendsElements(s.X):
			next.value = m.lend(next.typ, nil, e)
		default:
			m.unknownOrigin(e, next.typ, "it comes from an iterator or a map's keys", "range over the slice or map itself")
			next.value = m.unknown(next.typ)
		}
		m.assignAll([]ast.Expr{e}, []operand{next})
	}
}

// lendsElements reports whether e is an iterator that keeps to the default contract. Those
// of the standard library pass on whatever their collection holds.
func (m *machine) lendsElements(e ast.Expr) bool {
	if _, isFunc := m.info.TypeOf(e).Underlying().(*types.Signature); !isFunc {
		return false
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && m.callee(call) != nil && !model.IsStandard(m.callee(call).Pkg())
}

func (m *machine) switchStatement(s *ast.SwitchStmt) jump {
	m.statement(s.Init, "")
	clauses := s.Body.List
	chosen := -1
	if s.Tag != nil {
		m.step(s.Tag, func() { m.escape(m.eval(s.Tag)) })
		chosen = m.chooseClause(clauses)
		m.decided(s, s.Tag, false)
	} else {
		chosen = slices.IndexFunc(clauses, func(clause ast.Stmt) bool {
			return slices.ContainsFunc(clause.(*ast.CaseClause).List, func(e ast.Expr) bool { return m.condition(e, s) })
		})
		if chosen < 0 {
			chosen = slices.IndexFunc(clauses, isDefault)
		}
	}
	if chosen < 0 {
		m.skipped(s)
		return nil
	}
	for _, clause := range clauses[chosen:] {
		if j := m.block(clause.(*ast.CaseClause).Body, clause.End()); !targets(j, token.FALLTHROUGH, "") {
			return j
		}
	}
	return nil
}

func isDefault(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil }

// chooseClause returns the index of a clause, or -1 for none.
func (m *machine) chooseClause(clauses []ast.Stmt) int {
	if slices.ContainsFunc(clauses, isDefault) {
		return m.choose(len(clauses))
	}
	if chosen := m.choose(len(clauses) + 1); chosen < len(clauses) {
		return chosen
	}
	return -1
}

func (m *machine) typeSwitch(s *ast.TypeSwitchStmt) jump {
	m.statement(s.Init, "")
	var subject ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		subject = assign.X
	case *ast.AssignStmt:
		subject = assign.Rhs[0]
	}
	subject = ast.Unparen(subject).(*ast.TypeAssertExpr).X
	m.step(subject, func() {
		m.because("a type switch gives it another name", "call a method of the interface", func() { m.escape(m.eval(subject)) })
	})
	chosen := m.chooseClause(s.Body.List)
	if m.decided(s, subject, false); chosen < 0 {
		m.skipped(s)
		return nil
	}
	clause := s.Body.List[chosen].(*ast.CaseClause)
	if object, ok := m.info.Implicits[clause].(*types.Var); ok {
		m.declare(object)
		m.unknownOrigin(subject, object.Type(), "it comes out of an interface", "keep it in a field, a slice or a map of its own type")
	}
	return m.block(clause.Body, clause.End())
}

func (m *machine) selectStatement(s *ast.SelectStmt) jump {
	if len(s.Body.List) == 0 {
		m.stop()
	}
	chosen := s.Body.List[m.choose(len(s.Body.List))].(*ast.CommClause)
	m.step(chosen, func() {
		// Every value that is offered is evaluated, whichever case then goes ahead.
		var offered value
		for _, clause := range s.Body.List {
			if send, ok := clause.(*ast.CommClause).Comm.(*ast.SendStmt); ok {
				if v := m.offer(send); clause == chosen {
					offered = v
				}
			}
		}
		if send, ok := chosen.Comm.(*ast.SendStmt); ok {
			m.send(send, offered)
		} else if chosen.Comm != nil {
			m.simple(chosen.Comm)
		}
	})
	return m.block(chosen.Body, chosen.End())
}
