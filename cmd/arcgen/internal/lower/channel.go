package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
)

// sending returns the operands of a send. A reference waits in a temporary, which keeps it
// if the channel is closed or another case is chosen.
func (f *file) sending(s *ast.SendStmt) []operand {
	element := facts.Shape(f.TypeOf(s.Chan)).(*types.Chan).Elem()
	f.checkKept(s.Value, "a channel")
	value := f.consumed(s.Value, element)
	return []operand{f.borrowed(s.Chan, false), {s.Value, false, func(exposed bool) code {
		c := value.rewrite(exposed)
		if c.owned {
			return f.held(c)
		}
		return c
	}}}
}

// sent empties the temporary whose reference the receiver now owns.
func (f *file) sent(s *ast.SendStmt, value code) {
	if f.Owns(value.typ) && !value.empty {
		f.emit(value.text + " = " + f.zero(value.typ, s))
	}
}

func (f *file) sendStmt(s *ast.SendStmt) {
	all, codes := f.sequence(f.sending(s)...)
	f.flush(all)
	f.emitMain(f.splice(s, part{s.Chan, codes[0].text}, part{s.Value, codes[1].text}))
	if f.sent(s, codes[1]); f.Owns(codes[1].typ) && !codes[1].empty {
		codes[1].steady.owner.spent = true
	}
}

// receipt returns the <-ch of a case that receives, and what it is assigned to.
func receipt(comm ast.Stmt) (*ast.UnaryExpr, []ast.Expr) {
	if s, ok := comm.(*ast.AssignStmt); ok {
		return ast.Unparen(s.Rhs[0]).(*ast.UnaryExpr), s.Lhs
	}
	return ast.Unparen(comm.(*ast.ExprStmt).X).(*ast.UnaryExpr), nil
}

func (f *file) selectStmt(s *ast.SelectStmt) {
	var codes []code
	f.headed(s, nil, func() {
		var operands []operand
		for _, clause := range s.Body.List {
			switch comm := clause.(*ast.CommClause).Comm.(type) {
			case nil:
			case *ast.SendStmt:
				operands = append(operands, f.sending(comm)...)
			default:
				receive, _ := receipt(comm)
				operands = append(operands, f.borrowed(receive.X, false))
			}
		}
		var all code
		all, codes = f.sequence(operands...)
		f.flush(all)
	}, func(parts []part, _ bool) string {
		for _, clause := range s.Body.List {
			clause := clause.(*ast.CommClause)
			body := f.clause(clause, clause.Colon, clause.Body, func() {
				switch comm := clause.Comm.(type) {
				case nil:
				case *ast.SendStmt:
					parts = append(parts, part{comm.Chan, codes[0].text}, part{comm.Value, codes[1].text})
					f.sent(comm, codes[1])
					codes = codes[2:]
				default:
					f.within(comm, true, func() { parts = append(parts, part{comm, f.received(comm, codes[0].text)}) })
					codes = codes[1:]
				}
			})
			parts = append(parts, body)
		}
		return f.splice(s, parts...)
	})
}

// received returns the head of a case that receives from channel, and emits the rest.
func (f *file) received(comm ast.Stmt, channel string) (head string) {
	receive, targets := receipt(comm)
	element := facts.Shape(f.TypeOf(receive.X)).(*types.Chan).Elem()
	value, setHead := f.splice(receive, part{receive.X, channel}), func(text string) { head = text }
	if len(targets) == 0 {
		if !f.Owns(element) {
			return value
		}
		got := f.fresh("got")
		f.emit(f.release(got, element))
		return got + " := " + value
	}
	f.checkConversion(receive, element, f.TypeOf(targets[0]))
	defines := comm.(*ast.AssignStmt).Tok == token.DEFINE
	var bindings []binding
	var places []ast.Expr
	var values []code
	for i, target := range targets {
		t := []types.Type{element, f.TypeOf(target)}[i]
		switch v := f.Local(target); {
		case facts.IsBlank(target) && f.Owns(t):
			bindings = append(bindings, bind(f.temporary(t)))
		case facts.IsBlank(target):
			bindings = append(bindings, binding{name: "_", old: true})
		case defines:
			bindings = append(bindings, f.newVariable(v))
		default:
			got := f.fresh("got")
			bindings, places = append(bindings, binding{name: got}), append(places, target)
			values = append(values, code{text: got, typ: t, addressable: true, owned: f.Owns(t), settled: true})
		}
	}
	f.declare(bindings, value, setHead)
	if len(places) > 0 {
		f.assignReady(places, values)
	}
	return head
}
