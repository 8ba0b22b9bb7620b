package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

// deferStmt holds the operands of a deferred call until it has run. The call itself stays
// directly deferred where it can, so that a recover in the callee works.
func (f *file) deferStmt(s *ast.DeferStmt) {
	discards := f.Owns(f.TypeOf(s.Call))
	f.deferred, f.detached, f.launched = true, discards, s.Call
	c := f.expr(s.Call, false)
	f.deferred, f.detached, f.launched = false, false, nil
	if !discards {
		f.emitMain("defer " + f.flush(c))
		return
	}
	if f.Call(s.Call).MayRecover() {
		f.refuse(s, "the results of this call must be released, and then its recover would not work", "defer a function that returns no references")
	}
	f.flush(c)
	f.emitMain("defer " + f.later(s.Call, c, nil))
}

// later returns a call of a func literal that makes the call c, whose steps have run, and
// then releases the results and the owners.
func (f *file) later(e *ast.CallExpr, c code, owners []*owner) string {
	c.steps = nil
	text, simple := f.inLiteral(&ast.EmptyStmt{Semicolon: e.End()}, func() {
		f.current = e
		for _, o := range owners {
			f.emit("defer " + f.release(o.name, o.typ))
		}
		f.discard(e, c)
	})
	if simple {
		text = "{ " + text + " }"
	}
	return "func() " + text + "()"
}

// goStmt gives the goroutine its own references to what it is passed or captures.
func (f *file) goStmt(s *ast.GoStmt) {
	call := f.Call(s.Call)
	needsOwners := f.Owns(f.TypeOf(s.Call))
	for i := facts.Receiver; i < len(call.Args); i++ {
		operand := call.Operand(i)
		if operand == nil {
			continue
		}
		needsOwners = needsOwners || f.Owns(f.TypeOf(operand)) && !call.Consumes(i) || i == facts.Receiver && f.holdsObject(operand)
		for _, lender := range f.Lenders(operand) {
			if needsOwners = needsOwners || lender.Subject != nil; lender.IsCounted() && (!facts.Contains(s, lender.Subject.Pos()) || facts.IsAddress(operand) && f.Local(lender.Subject) != nil) {
				f.refuseLoan(operand, lender, "a goroutine")
			}
		}
	}
	literal, _ := ast.Unparen(call.Fun).(*ast.FuncLit)
	if literal != nil && !f.Owns(f.TypeOf(s.Call)) && f.goLiteral(s, literal) {
		return
	}
	if !needsOwners && literal == nil {
		f.emitMain("go " + f.flush(f.expr(s.Call, false)))
		return
	}
	f.outlivesFunction, f.detached, f.launched = true, true, s.Call
	c := f.expr(s.Call, false)
	f.outlivesFunction, f.detached, f.launched = false, false, nil

	// Every temporary of the statement is handed over, in a variable of the same name.
	var owners []*owner
	var moves []string
	for _, step := range c.steps {
		for _, b := range step.bindings {
			if o := b.owner; o != nil && (strings.Contains(c.text, f.take(o.name, o.typ)) || slices.ContainsFunc(c.anchors, func(a anchor) bool { return a.owner == o })) {
				owners, moves = append(owners, o), append(moves, f.mark(s.Pos())+o.name+" := "+f.take(o.name, o.typ))
				o.spent = true
			}
		}
	}
	f.flush(c)
	f.emitMain(f.block(append(moves, f.mark(s.Pos())+"go "+f.later(s.Call, c, owners))))
}

// holdsObject reports whether the place e lies in a counted object or in an owning local.
func (f *file) holdsObject(e ast.Expr) bool {
	return slices.ContainsFunc(f.Lenders(&ast.ParenExpr{X: e}), func(l facts.Lender) bool { return l.Subject != nil }) ||
		facts.Has[*ast.CallExpr](e)
}

func (f *file) block(lines []string) string { return "{\n" + strings.Join(lines, "\n") + "\n}" }

// goLiteral rewrites go func(...) {...}(...), whose parameters can simply own their
// arguments. It reports false if an argument is a loan, which needs more than that.
func (f *file) goLiteral(s *ast.GoStmt, literal *ast.FuncLit) bool {
	call := f.Call(s.Call)
	for _, arg := range call.Args {
		if isTuple(f.TypeOf(arg)) || slices.ContainsFunc(f.Lenders(arg), facts.Lender.IsCounted) {
			return false
		}
	}
	var operands []operand
	for i, arg := range call.Args {
		operands = append(operands, f.consumed(arg, call.ParameterType(i)))
	}
	all, codes := f.sequence(operands...)
	f.flush(all)
	copies, owners := f.captures(literal)
	var parts []part
	for i, c := range codes {
		if len(copies) > 0 && (c.hazards != hazards{}) {
			c.steps = nil // the argument is evaluated before the copies are made
			c.text = f.flush(f.spill(c))
		}
		parts = append(parts, part{call.Args[i], c.text})
	}
	f.consuming = append(f.consuming, literal)
	text := "go " + f.splice(s.Call, append([]part{{literal, f.function(literal, literal.Type, literal.Body, owners)}}, parts...)...)
	if len(copies) > 0 {
		text = f.block(append(copies, f.mark(s.Pos())+text))
	}
	f.emitMain(text)
	return true
}

// handOver rewrites a func literal that runs exactly once, later, and owns what it captures.
func (f *file) handOver(literal *ast.FuncLit) code {
	copies, owners := f.captures(literal)
	text := f.function(literal, literal.Type, literal.Body, owners)
	if len(copies) == 0 {
		return code{text: text}
	}
	return code{text: "func() " + f.splice(literal.Type) + " " + f.block(append(copies, f.mark(literal.Pos())+"return "+text)) + "()",
		hazards: hazards{effects: true}}
}

// captures returns the statements that give a func literal its own variables for the
// references that it captures, and the owners that those are.
func (f *file) captures(literal *ast.FuncLit) (copies []string, owners []*owner) {
	for _, id := range f.Captures(literal) {
		v := f.Local(id)
		if !f.Owns(v.Type()) {
			if !f.isAllowed(literal) {
				f.checkKept(id, "a func literal that runs later")
			}
			continue
		}
		if change := f.sharedChange(v, literal); change != nil || !facts.IsCopyable(v.Type()) {
			if f.isAllowed(literal) {
				continue // it borrows the variable
			}
			cure := "pass it as an argument, or share it through an object; if the literal ends before " + v.Name() + " does, say so on its line with " + allow + " REASON"
			if change == nil {
				f.refuse(id, fmt.Sprintf("this func literal runs later, and %s cannot be copied for it", v.Name()), cure)
			} else {
				f.refuse(change, fmt.Sprintf("the func literal on line %d runs later with its own copy of %s, so the two would not share this change", f.line(literal.Pos()), v.Name()), cure)
			}
			continue
		}
		if f.onlyReleases(literal, v) {
			f.doubt(id, fmt.Sprintf("this goroutine would release only its own copy of %s", v.Name()),
				fmt.Sprintf("release %s after you start the goroutine; if the copy is meant to keep the object for a while, say so with %s REASON", v.Name(), allow))
		}
		name := f.name(v)
		copies = append(copies, f.mark(literal.Pos())+name+" := "+f.copied(code{text: name, typ: v.Type(), addressable: true}).text)
		owners = append(owners, &owner{name: name, typ: v.Type()})
	}
	return copies, owners
}

// onlyReleases reports whether a goroutine does nothing with v but release it. Its author
// most likely means to end the outer variable, which the goroutine's copy cannot do.
func (f *file) onlyReleases(literal *ast.FuncLit, v *types.Var) bool {
	if call := f.AsCall(f.Parent(literal)); call != nil && call.Func != nil && call.Func.Name() == "Cleanup" {
		return false
	}
	return !slices.ContainsFunc(f.Usage(v).Mentions, func(id *ast.Ident) bool {
		if !facts.Contains(literal, id.Pos()) {
			return false
		}
		selector, ok := f.Parent(id).(*ast.SelectorExpr)
		return !ok || selector.Sel.Name != "Release" || !model.IsHandle(v.Type())
	})
}

// sharedChange returns a change to v that would cross between a literal that captures it
// and the code around, or nil. Each side may still let go of its own reference.
func (f *file) sharedChange(v *types.Var, literal *ast.FuncLit) ast.Node {
	for _, change := range f.Usage(v).AllChanges() {
		call := f.AsCall(change)
		if selector, ok := change.(*ast.SelectorExpr); ok {
			call = f.AsCall(f.Parent(selector))
		}
		if call != nil && call.Empties() {
			continue
		}
		if e, ok := change.(*ast.UnaryExpr); f.MayFollow(change, literal, v) || ok && (f.AsCall(f.Parent(e)) == nil || f.Escape(e) == facts.Escapes) {
			return change
		}
	}
	return nil
}
