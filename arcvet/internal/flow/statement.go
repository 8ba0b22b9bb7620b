package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A jump is the return or branch statement that is leaving a statement, or nil.
type jump ast.Stmt

func (m *machine) statements(list []ast.Stmt) jump {
	for i, gotos := 0, 0; i < len(list); i++ {
		j := m.statement(list[i], "")
		if branch, ok := j.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			if target := slices.IndexFunc(list, isLabelled(branch.Label.Name)); target >= 0 {
				if gotos++; target <= i && gotos > maxIterations {
					m.stop()
				}
				i = target - 1
				continue
			}
		}
		if j != nil {
			return j
		}
		m.retireDeferred(list[i].End())
	}
	return nil
}

func isLabelled(name string) func(ast.Stmt) bool {
	return func(s ast.Stmt) bool {
		labelled, ok := s.(*ast.LabeledStmt)
		return ok && labelled.Label.Name == name
	}
}

// scoped runs body, then ends the variables that it declared.
func (m *machine) scoped(end token.Pos, body func() jump) jump {
	outer := len(m.frame.variables)
	j := body()
	at := loss{pos: end - 1, how: "before it goes out of scope"}
	switch j := j.(type) {
	case *ast.ReturnStmt:
		return j // the deferred calls come first
	case *ast.BranchStmt:
		at = loss{pos: j.Pos(), how: "before this " + j.Tok.String(), stmt: j}
	}
	if len(m.frame.variables) > outer {
		m.frame.variables = m.frame.variables[:outer]
		m.sweep(at)
	}
	return j
}

func (m *machine) block(list []ast.Stmt, end token.Pos) jump {
	return m.scoped(end, func() jump { return m.statements(list) })
}

// step runs one statement or condition, then ends its temporaries.
func (m *machine) step(at ast.Node, run func()) {
	outer := len(m.frame.temporaries)
	run()
	m.frame.temporaries = m.frame.temporaries[:outer]
	end := loss{pos: at.Pos(), how: "before this statement drops it"}
	switch at := at.(type) {
	case *ast.AssignStmt:
		end.how, end.stmt = "before it is overwritten", at
	case *ast.CommClause:
		end.how = "if this case is chosen instead of its send"
	}
	m.sweep(end)
}

func (m *machine) statement(s ast.Stmt, label string) (j jump) {
	if s == nil {
		return nil
	}
	m.visit(s.Pos())
	switch s := s.(type) {
	case *ast.LabeledStmt:
		return m.statement(s.Stmt, s.Label.Name)
	case *ast.BlockStmt:
		return m.block(s.List, s.End())
	case *ast.BranchStmt:
		return s
	case *ast.ReturnStmt:
		m.step(s, func() { m.setResults(s) })
		m.frame.returned = s
		return s
	case *ast.IfStmt:
		return m.scoped(s.End(), func() jump { return m.ifStatement(s) })
	case *ast.ForStmt:
		return m.scoped(s.End(), func() jump { return m.forLoop(s, label) })
	case *ast.RangeStmt:
		m.step(s, func() { j = m.rangeLoop(s, label) })
	case *ast.SwitchStmt:
		j = m.scoped(s.End(), func() jump { return m.switchStatement(s) })
	case *ast.TypeSwitchStmt:
		j = m.scoped(s.End(), func() jump { return m.typeSwitch(s) })
	case *ast.SelectStmt:
		j = m.scoped(s.End(), func() jump { return m.selectStatement(s) })
	default:
		m.step(s, func() { m.simple(s) })
	}
	if targets(j, token.BREAK, label) {
		return nil
	}
	return j
}

func (m *machine) simple(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		m.evalAll(s.X)
	case *ast.IncDecStmt:
		m.place(s.X)
	case *ast.SendStmt:
		m.send(s, m.offer(s))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			m.assign(s.Lhs, s.Rhs)
		} else {
			m.place(s.Lhs[0])
			m.eval(s.Rhs[0])
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				m.declaration(spec)
			}
		}
	case *ast.DeferStmt:
		if c := m.prepare(s.Call); c != nil {
			c.deferred, c.liveUntil = true, m.syntax.lastOwnerUse(s.Call)
			m.frame.deferred = append(m.frame.deferred, c)
		}
	case *ast.GoStmt:
		if c := m.prepare(s.Call); c != nil {
			m.applyLater(c, true)
		}
	}
}

func (m *machine) declaration(spec *ast.ValueSpec) {
	var names []ast.Expr
	for _, name := range spec.Names {
		object, isVar := m.info.Defs[name].(*types.Var)
		if !isVar {
			return
		}
		if names = append(names, name); len(spec.Values) == 0 {
			m.store(m.declare(object).place, m.zero(object.Type()), name)
		}
	}
	if len(spec.Values) > 0 {
		m.assign(names, spec.Values)
	}
}

func (m *machine) assign(lhs, rhs []ast.Expr) {
	// The values come first, since a call among them may change what the places hold.
	m.assignAll(lhs, m.operands(rhs))
}

func (m *machine) assignAll(lhs []ast.Expr, values []operand) {
	places := make([]*place, len(lhs))
	for i, e := range lhs {
		id, _ := e.(*ast.Ident)
		if id == nil || id.Name != "_" {
			if object, ok := m.info.Defs[id].(*types.Var); ok {
				m.declare(object)
			}
			p := m.place(e)
			places[i] = &p
		}
	}
	for i, p := range places {
		if p != nil && i < len(values) {
			v := m.convert(values[i], p.typ)
			m.keep(v, lhs[i], values[i].expr)
			m.store(*p, v, lhs[i])
			if _, isField := lhs[i].(*ast.SelectorExpr); isField && p.variable != nil && isStruct(p.variable.Type()) && len(m.shapes.Parts(p.variable.Type())) == 0 {
				m.lookup(p.variable).slots[0].atom = nil // this may have been the field that borrowed
			}
		}
	}
}

func (m *machine) setResults(s *ast.ReturnStmt) {
	for i, result := range m.operands(s.Results) {
		p := m.frame.results[i]
		p.variable = nil // the refs keep the names that they have
		m.store(p, m.convert(result, p.typ), result.expr)
	}
}

// offer evaluates the operands of a send.
func (m *machine) offer(s *ast.SendStmt) value {
	m.eval(s.Chan)
	sent := m.operand(s.Value)
	if ch, ok := m.info.TypeOf(s.Chan).Underlying().(*types.Chan); ok {
		return m.convert(sent, ch.Elem())
	}
	m.escape(sent.value)
	return nil
}

func (m *machine) send(s *ast.SendStmt, v value) {
	m.epoch++
	m.wait(perhaps)
	at := event{s.Value.Pos(), "sent"}
	for _, a := range v {
		if l, ok := a.(*loan); ok {
			m.lendUntilLater(&loan{place: place{typ: l.typ, lenders: l.borrowed()}}, brief(s.Value), at.pos, "")
		}
		if r, ok := m.adopt(a, at).(*ref); ok && r.Kind != model.Opaque {
			m.giveUp(r, moved, at)
		} else {
			m.escape(value{a})
		}
	}
}

// targets reports whether j is a break or continue that ends at the statement with this label.
func targets(j jump, tok token.Token, label string) bool {
	branch, ok := j.(*ast.BranchStmt)
	return ok && branch.Tok == tok && (branch.Label == nil || branch.Label.Name == label)
}
