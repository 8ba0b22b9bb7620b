package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

// A target is a place that is assigned to. Only its operands, which are the calls and the
// indices in it, are evaluated in order. The variables and fields between them are read
// when the store is made, since code that runs before that may replace a slice.
type target struct {
	ast.Expr // nil for a result variable
	text     string
	typ      types.Type
	operands []operand
	codes    []code

	traps bool       // finding it may panic
	entry *types.Map // the map that it is an entry of, and so has no address
}

// target splits a place into operands. If exposed, the object that it lies in is held.
func (f *file) target(e ast.Expr, exposed bool) *target {
	t := &target{Expr: e, typ: f.TypeOf(e)}
	if index, ok := ast.Unparen(e).(*ast.IndexExpr); ok {
		t.entry, _ = facts.Shape(f.TypeOf(index.X)).(*types.Map)
	}
	var walk func(e ast.Expr)
	walk = func(e ast.Expr) {
		switch e := ast.Unparen(e).(type) {
		case *ast.Ident:
			if v := f.Local(e); v != nil {
				t.operands = append(t.operands, operand{e, false, func(bool) code { return code{text: f.name(v), settled: true} }})
			}
		case *ast.SelectorExpr:
			if s := f.Selections[e]; s != nil {
				walk(e.X)
				t.traps = t.traps || s.Indirect() && (len(s.Index()) > 1 || !f.isNotNil(e.X))
			}
		case *ast.StarExpr:
			walk(e.X)
			t.traps = t.traps || !f.isNotNil(e.X)
		case *ast.IndexExpr:
			walk(e.X)
			t.operands = append(t.operands, f.borrowed(e.Index, false))
			t.traps = t.traps || !facts.Is[*types.Array](f.TypeOf(e.X)) || f.Types[e.Index].Value == nil
		default:
			t.operands = append(t.operands, f.borrowed(e, exposed))
		}
	}
	walk(e)
	return t
}

// evaluate emits the steps of the targets and then of the values, and returns the values.
func (f *file) evaluate(targets []*target, values ...operand) []code {
	var operands []operand
	for _, t := range targets {
		operands = append(operands, t.operands...)
	}
	all, codes := f.sequence(append(operands, values...)...)
	f.flush(all)
	for i := range codes {
		codes[i].steps = nil
	}
	for _, t := range targets {
		t.codes, codes = codes[:len(t.operands)], codes[len(t.operands):]
		f.spell(t)
	}
	return codes
}

func (f *file) spell(t *target) {
	var parts []part
	for i, c := range t.codes {
		parts = append(parts, part{t.operands[i].Expr, c.text})
	}
	t.text = f.splice(t.Expr, parts...)
}

// settle evaluates c now, unless it is a constant or has been evaluated.
func (f *file) settle(c code) code {
	if c.constant || c.empty || c.settled && !c.owned {
		return c
	}
	c = f.spill(c)
	f.flush(c)
	c.steps = nil
	return c
}

// pin evaluates the operands that have effects, so that t can be spelled twice, or late.
func (f *file) pin(t *target) {
	for i, c := range t.codes {
		if c.effects || c.fragile {
			t.codes[i] = f.settle(c)
		}
	}
	if t.Expr != nil {
		f.spell(t)
	}
}

// locate finds t now, so that no later store can change which place it is.
func (f *file) locate(t *target) {
	name := f.fresh("slot")
	if t.entry == nil {
		f.emit(name + " := " + address(t.text))
		t.text, t.traps = "*"+name, false
		return
	}
	index, last := ast.Unparen(t.Expr).(*ast.IndexExpr), len(t.codes)-1
	whole := &target{Expr: index.X, operands: t.operands[:last], codes: t.codes[:last]}
	f.spell(whole)
	f.emit(name + " := " + whole.text)
	t.text = name + "[" + f.settle(t.codes[last]).text + "]"
}

// dependsOn reports whether storing to one of the earlier targets could move t.
func (f *file) dependsOn(t *target, earlier []*target) bool {
	if t.Expr == nil || len(earlier) == 0 {
		return false
	}
	e := ast.Unparen(t.Expr)
	if field, ok := e.(*ast.SelectorExpr); ok && f.Selections[field] != nil && len(f.Selections[field].Index()) == 1 {
		v := f.Local(field.X)
		return v == nil || len(f.Usage(v).Changes) > 0 && facts.Pointee(v.Type()) != nil
	}
	_, isVariable := e.(*ast.Ident)
	return !isVariable
}

// store assigns values to targets, and then releases what those held. The values of
// owning types are owned or empty, and have no steps.
func (f *file) store(targets []*target, values []code) {
	owns := func(t *target) bool { return f.Owns(t.typ) }
	first := slices.IndexFunc(targets, owns)
	if first < 0 {
		var places []string
		for _, t := range targets {
			places = append(places, t.text)
		}
		f.emitMain(strings.Join(places, ", ") + " = " + joined(values))
		return
	}
	if t, value := targets[0], values[0]; len(targets) == 1 && t.entry == nil && !(t.traps && (value.effects || value.settled || value.from != nil)) {
		if t.traps && !value.empty {
			f.locate(t)
		}
		f.emitMain(f.replace(t, value))
		return
	}

	for _, t := range targets {
		f.pin(t)
	}
	for i, t := range targets {
		switch {
		case !owns(t):
			values[i] = f.settle(values[i])
		case values[i].empty:
			o := f.temporary(t.typ)
			f.declareEmpty(o, f.current)
			values[i] = code{text: o.name, typ: t.typ, steady: &anchor{owner: o}}
		default:
			values[i] = f.held(values[i])
			f.flush(values[i])
		}
	}
	for i, t := range targets {
		if f.dependsOn(t, targets[:i]) {
			f.locate(t)
		}
	}
	// With variables alone, and one that owns, nothing can tell that it is stored last.
	if !slices.ContainsFunc(targets[first+1:], owns) && !slices.ContainsFunc(targets, func(t *target) bool { return t.Expr != nil && f.Local(t.Expr) == nil }) {
		for i, t := range targets {
			if i != first {
				f.emit(t.text + " = " + values[i].text)
			}
		}
		f.emitMain(f.replace(targets[first], f.spend(values[first])))
		return
	}
	for i, t := range targets {
		if owns(t) {
			f.emitMain(t.text + ", " + values[i].text + " = " + values[i].text + ", " + t.text)
		} else {
			f.emitMain(t.text + " = " + values[i].text)
		}
	}
	for i, t := range targets {
		if owns(t) {
			f.emit(f.release(values[i].text, values[i].typ))
			values[i].steady.owner.spent = true
		}
	}
}

// replace returns the statement that stores one value in a place with an address.
func (f *file) replace(t *target, value code) string {
	if value.empty && !hasOwn(t.typ, "Set") && model.IsHandle(t.typ) {
		return f.release(t.text, t.typ)
	}
	return f.set(t.text, t.typ, value.text)
}

// checkTarget refuses to put value in a place that would not count it, or would outlast it.
func (f *file) checkTarget(place, value ast.Expr) {
	for e := ast.Unparen(place); f.Owns(f.TypeOf(place)); {
		if index, ok := e.(*ast.IndexExpr); ok {
			e = ast.Unparen(index.X)
			continue
		}
		field, ok := e.(*ast.SelectorExpr)
		if !ok || f.Selections[field] == nil {
			break
		}
		holder := f.Selections[field].Recv()
		for _, i := range f.Selections[field].Index() {
			if pointee := facts.Pointee(holder); pointee != nil {
				holder = pointee
			}
			s := facts.Shape(holder).(*types.Struct)
			if holder = s.Field(i).Type(); model.IsOptedOut(s, i) {
				f.refuseUncounted(place)
			}
		}
		if e = ast.Unparen(field.X); f.Selections[field].Indirect() {
			break
		}
	}
	if entry, ok := ast.Unparen(place).(*ast.IndexExpr); ok && facts.Is[*types.Map](f.TypeOf(entry.X)) {
		// A local map of pointers is how a walk notes where it has been.
		if v := f.Local(entry.X); v == nil {
			f.checkKept(entry.Index, "a key of "+describe(entry.X))
		}
	}
	if value == nil || facts.IsBlank(place) {
		return
	}
	f.checkLoan(place, value, f.Local(place) != nil && !f.Owns(f.TypeOf(place)))
	// A variable has keepers for what it is assigned, but not for all that it gathers.
	for call := f.AsCall(value); f.loanVariable(place) != nil && call != nil && call.Builtin == "append" && f.narrows(f.Local(place), value); call = f.AsCall(call.Args[0]) {
		for i := 1; i < len(call.Args); i++ {
			if call.View(i) != nil {
				f.checkLoan(place, call.Args[i], false)
			}
		}
	}
}

// checkLoan refuses to put value in a place that would outlast what it points into. If
// kept, the place is a variable whose keepers will hold that.
func (f *file) checkLoan(place, value ast.Expr, kept bool) {
	root, _ := f.Root(place)
	for _, lender := range f.Lenders(value) {
		switch {
		case !lender.IsCounted():
		case lender.Callback != nil && root != nil && !facts.Contains(lender.Callback, root.Pos()):
			f.refuseLoan(value, lender, describe(place)+", which outlives the func literal")
			return
		case kept:
			// Keepers hold an object, but nothing can hold a variable past its block.
			if v := f.Local(lender.Subject); v != nil && isInPlace(v.Type()) && !facts.Outlasts(v, root) || f.takesAddress(value, root) {
				f.refuseLoan(value, lender, root.Name()+", which outlives it")
			}
		case root != nil && !facts.IsParameter(root) && lender.Var != nil && !lender.Remote &&
			len(f.Usage(lender.Var).Changes) == 0 && facts.Outlasts(lender.Var, root):
		case slices.ContainsFunc(f.Lenders(&ast.UnaryExpr{Op: token.AND, X: place}), func(l facts.Lender) bool {
			return l.Subject != nil && sameText(l.Subject, lender.Subject)
		}):
			// An object may point into itself.
		default:
			f.refuseLoan(value, lender, describe(place))
			return
		}
	}
}

// takesAddress reports whether e is the address of an owner that goes before v does.
func (f *file) takesAddress(e ast.Expr, v *types.Var) bool {
	if !facts.IsAddress(e) {
		return false
	}
	root, _ := f.Root(ast.Unparen(e).(*ast.UnaryExpr).X)
	return f.owners[root] != nil && !facts.Outlasts(root, v)
}

// sameText reports whether two expressions are written alike.
func sameText(a, b ast.Expr) bool {
	return a != nil && b != nil && types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}

// isRepeatable reports whether evaluating e twice is the same as evaluating it once.
func (f *file) isRepeatable(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if call, ok := node.(*ast.CallExpr); ok && !f.Call(call).IsPure() && f.Call(call).Builtin != "len" {
			return false
		}
	}
	return f.IsQuiet(e) && !facts.Has[*ast.CompositeLit](e)
}
