package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

func (f *file) call(e *ast.CallExpr, exposed bool) code {
	call := f.Call(e)
	switch {
	case call.Conversion:
		return f.conversion(e, exposed)
	case f.Owns(f.TypeOf(e)) && (call.Name == "slices.Clone" || call.Name == "maps.Clone"):
		return f.afterCall(f.clone(e.Args[0]), e)
	case call.Builtin != "":
		if c, done := f.builtin(call); done {
			return c
		}
	case call.Doubt != "":
		f.doubt(e, call.Doubt, call.Cure)
	}

	noisy := !call.IsQuiet() || f.deferred || f.outlivesFunction
	lends := func(i int) bool { return exposed && call.View(i) != nil }
	// What the result points into is held for as long as the result. The rest is held for the call.
	horizon := f.horizon
	forCall := func(i int, o operand) operand {
		return operand{o.Expr, noisy || lends(i), func(exposed bool) code {
			if !lends(i) {
				f.horizon = nil
				defer func() { f.horizon = horizon }()
			}
			return o.rewrite(exposed)
		}}
	}
	var operands []operand
	var indices []int
	if callee, ok := f.callee(call); ok {
		operands, indices = append(operands, forCall(facts.Receiver, callee)), append(indices, facts.Receiver)
	}
	for i, arg := range e.Args {
		if !f.Types[arg].IsType() {
			operands, indices = append(operands, forCall(i, f.argument(call, i))), append(indices, i)
		}
	}
	// A call through nil panics before anything has taken over its arguments.
	mayDrop := e != f.launched && call.MayBeNil() && slices.ContainsFunc(indices[1:], func(i int) bool { return call.Consumes(i) && f.Owns(f.TypeOf(e.Args[i])) })
	detached := f.detached
	f.detached = detached || mayDrop
	c, codes := f.compose(e, operands...)
	f.detached = detached
	for _, operand := range slices.Backward(codes) {
		if mayDrop && operand.from != nil {
			c.steps = append(c.steps, step{release: operand.from, ifNil: codes[0].text})
		}
	}

	c.fragile = false
	for i, operand := range codes {
		if f.outlivesFunction && e == f.launched || call.View(indices[i]) != nil {
			c.anchors = append(c.anchors, operand.anchors...)
			c.fragile = c.fragile || !exposed && (operand.fragile || f.Owns(operand.typ) && operand.steady == nil)
		}
	}
	takes := call.Library && call.Op.Action == model.Take
	c.effects = c.effects || !call.IsPure()
	c.panics, c.traps = c.panics || c.traps || !takes && call.Builtin != "len" && call.Builtin != "cap", false
	c.owned = f.isOwned(e)
	if isTuple(f.TypeOf(e)) {
		c.owned = f.Owns(f.TypeOf(e))
	}
	return f.afterCall(c, e)
}

// clone rewrites slices.Clone(e) or maps.Clone(e), whose result must own its elements.
func (f *file) clone(e ast.Expr) code {
	c := f.borrow(e, false)
	if !facts.IsCopyable(c.typ) {
		f.refuse(e, "the elements of "+describe(e)+" cannot be copied", "hand it over with refs.Move")
	}
	return f.copied(c)
}

// callee returns the receiver or the func value, if the call has one to evaluate.
func (f *file) callee(call *facts.Call) (operand, bool) {
	switch {
	case call.Recv != nil:
		selector := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		if call.Consumes(facts.Receiver) && f.Owns(f.TypeOf(call.Recv)) {
			return f.consumed(call.Recv, nil), true
		}
		if call.CallExpr != f.launched && f.Escape(call.Recv) == facts.Escapes {
			kept := call.Recv
			if facts.Pointee(f.TypeOf(kept)) == nil && facts.Pointee(call.Func.Signature().Recv().Type()) != nil {
				kept = &ast.UnaryExpr{OpPos: kept.Pos(), Op: token.AND, X: kept}
			}
			f.checkKept(kept, "a method that keeps it")
		}
		return operand{call.Recv, false, func(exposed bool) code { return f.receiver(selector, exposed) }}, true
	case call.Func == nil && call.Builtin == "":
		return f.borrowed(call.Fun, false), true
	}
	return operand{}, false
}

// receiver rewrites the x of x.m, as far as the value that m is a method of.
func (f *file) receiver(e *ast.SelectorExpr, exposed bool) code {
	selection := f.Selections[e]
	method := selection.Obj().(*types.Func)
	op, isLibrary := model.Describe(method)
	byPointer := facts.Pointee(method.Signature().Recv().Type()) != nil

	var path string
	t, indirect := f.TypeOf(e.X), false
	for _, i := range selection.Index()[:len(selection.Index())-1] {
		if pointee := facts.Pointee(t); pointee != nil {
			t, indirect = pointee, true
		}
		field := t.Underlying().(*types.Struct).Field(i)
		if !field.Exported() && field.Pkg() != f.Pkg {
			break
		}
		path, t = path+"."+field.Name(), field.Type()
	}
	pointee := facts.Pointee(t)
	subject := t
	if pointee != nil {
		subject = pointee
	}
	// A method that only reads a value of the library can as well be given a copy.
	byValue := f.Owns(subject) && (!byPointer || isLibrary && op.Action == model.Read && isRetainable(subject))
	if !byValue {
		c := f.expr(e.X, exposed && (byPointer || facts.CanPoint(f.TypeOf(e.X))))
		if !byPointer && !f.Owns(c.typ) {
			c = f.afterRead(c, e.X)
		}
		if c.owned {
			return f.held(c)
		}
		c.place = byPointer && c.addressable && facts.Pointee(c.typ) == nil && !facts.IsInterface(c.typ)
		c.traps = c.traps || !byPointer && pointee != nil
		if c.place && f.outlivesFunction && f.Parent(e) == f.launched {
			if v, _ := f.Root(e.X); v != nil && f.Owns(v.Type()) {
				f.refuse(e, fmt.Sprintf("the goroutine would use the variable %s, which goes at the end of its block", v.Name()), "make it an object with refs.New")
			}
		}
		return c
	}

	c := f.expr(e.X, exposed && !isRetainable(subject))
	if c.owned {
		c = f.held(c)
	}
	whole := c
	if c.text, c.typ = primary(c.text)+path, subject; indirect || pointee != nil {
		c.steady, c.addressable, c.traps = nil, true, c.traps || !f.isNotNil(e.X) || path != ""
	}
	if pointee != nil && !model.IsHandle(subject) {
		c.text = "*" + c.text
	}
	if call := f.AsCall(f.Parent(e)); call != nil && exposed && !isRetainable(subject) && !isLibrary {
		switch {
		case f.outlivesFunction && call.CallExpr == f.launched && path == "" && pointee == nil:
			return f.held(f.owning(c, e.X))
		case f.outlivesFunction && call.CallExpr == f.launched:
			f.refuse(e, "the goroutine would borrow a part of "+describe(e.X), "call the method in a func literal")
		case !facts.IsCollection(subject):
			f.checkLent(e.X, true, f.lending())
		case call.OnlyReadsElements(facts.Receiver) && (f.needsSnapshot(e.X, f.lending()) || facts.IsCopyable(subject) && (path != "" || pointee != nil)):
			return f.held(f.copied(c))
		default:
			f.checkLent(e.X, false, f.lending())
		}
	}
	text := c.text
	if c = f.lent(f.afterRead(c, e.X), exposed); c.text == text {
		c.text = whole.text
	}
	return c
}

// argument returns argument i as an operand.
func (f *file) argument(call *facts.Call, i int) operand {
	arg, target := call.Args[i], call.ParameterType(i)
	if isTuple(f.TypeOf(arg)) {
		return operand{arg, false, func(exposed bool) code { return f.spread(call, exposed) }}
	}
	if call.KeepsLoan(i) {
		f.doubt(arg, fmt.Sprintf("%s keeps a pointer that %s only lends to it", describe(arg), call.Func.Name()),
			"keep a handle or a copy instead; if something else holds it for long enough, say what with "+allow+" REASON")
	}
	t := f.TypeOf(arg)
	switch {
	case call.Consumes(i) || call.Builtin == "append" && f.Owns(t):
		if call.Library {
			f.checkKept(arg, "a value that the library keeps")
		}
		if call.Ellipsis.IsValid() && i == len(call.Args)-1 && !f.isOwned(arg) && f.Owns(t) {
			return operand{arg, false, func(bool) code { return f.clone(arg) }}
		}
		return f.consumed(arg, target)
	case call.RunsOnce() && isLiteral(arg):
		return operand{arg, false, func(bool) code { return f.handOver(ast.Unparen(arg).(*ast.FuncLit)) }}
	case !f.Owns(t) || f.Escape(arg) != facts.Stays:
		f.checkConversion(arg, t, target)
	}
	if !f.Owns(t) && !isLiteral(arg) && f.Escape(arg) == facts.Escapes && call.CallExpr != f.launched {
		f.checkKept(arg, "a function that keeps it")
	}
	if f.Owns(t) && !isRetainable(t) {
		return operand{arg, false, func(exposed bool) code {
			switch {
			case call.CallExpr == f.launched && f.outlivesFunction:
				return f.held(f.own(arg, target))
			case facts.IsCollection(t):
				return f.collection(arg, exposed, call.OnlyReadsElements(i))
			case exposed && !call.Library:
				f.checkLent(arg, true, f.lending())
			}
			return f.borrow(arg, exposed)
		}}
	}
	return f.borrowed(arg, false)
}

// checkLent refuses to lend e without a copy, if it can be replaced meanwhile. If elements,
// the same goes for its elements.
func (f *file) checkLent(e ast.Expr, elements bool, during ast.Node) {
	v, _ := f.Root(e)
	if v == nil {
		return
	}
	if at := f.Overwrite(v, elements, during); at != nil {
		f.doubt(e, fmt.Sprintf("%s is lent without a copy, and line %d could release it meanwhile", describe(e), f.line(at.Pos())),
			"use it in place, by its index or its address, or move it to a variable of its own first")
	}
}

// collection borrows a slice or a map. If it could be replaced meanwhile, and nothing is
// to be written to it, the borrower gets a copy.
func (f *file) collection(e ast.Expr, exposed, onlyRead bool) code {
	if exposed && onlyRead && f.needsSnapshot(e, f.lending()) {
		return f.held(f.clone(e))
	} else if exposed {
		f.checkLent(e, false, f.lending())
	}
	return f.borrow(e, exposed)
}

// lending returns the code that runs while the current operands are in use.
func (f *file) lending() ast.Node {
	switch {
	case f.deferred:
		return f.frame.node
	case f.horizon != nil:
		return f.Extent(f.horizon)
	}
	return f.current
}

func (f *file) needsSnapshot(e ast.Expr, during ast.Node) bool {
	call := f.AsCall(e)
	return (call == nil || !call.Library) && !f.isOwned(e) && !f.Types[e].IsNil() && facts.IsCopyable(f.TypeOf(e)) && f.MayResize(e, during)
}

// spread rewrites the g() of f(g()), where g has several results.
func (f *file) spread(call *facts.Call, exposed bool) code {
	arg := call.Args[0]
	if !f.Owns(f.TypeOf(arg)) && !f.outlivesFunction && !f.deferred {
		c := f.expr(arg, exposed)
		c.constant = true // no one variable can take it
		return c
	}
	all, codes := f.members(arg, exposed)
	for i := range codes {
		if call.Consumes(i) {
			codes[i] = f.kept(codes[i], arg)
		} else if f.Owns(codes[i].typ) {
			if codes[i] = f.lent(codes[i], exposed); facts.IsInterface(call.ParameterType(i)) && !model.OnlyReads(call.Func) {
				f.checkConversion(arg, codes[i].typ, call.ParameterType(i))
			}
		}
		all.steps, all.anchors = append(all.steps, codes[i].steps...), append(all.anchors, codes[i].anchors...)
		all.owned = all.owned || codes[i].owned
	}
	all.text, all.constant = joined(codes), true
	return all
}

// members evaluates an expression with several results in a step, and returns each,
// borrowed. Those that the expression made are in temporaries.
func (f *file) members(e ast.Expr, exposed bool) (all code, codes []code) {
	return f.split(e, f.expr(e, exposed), func(int) bool { return true })
}

// split is members for c, the code of e. It drops the results that are not wanted.
func (f *file) split(e ast.Expr, c code, wanted func(i int) bool) (all code, codes []code) {
	var bindings []binding
	for i, t := range facts.Members(f.TypeOf(e)) {
		member := code{typ: types.Default(t), addressable: true, settled: true}
		if f.Owns(t) && f.ownsMember(e, i) {
			o := f.temporary(t)
			member.text, member.steady = o.name, &anchor{text: o.name, typ: t, owner: o}
			bindings = append(bindings, bind(o))
		} else if !wanted(i) {
			bindings = append(bindings, binding{name: "_", old: true})
		} else {
			member.text = f.fresh("val")
			bindings = append(bindings, binding{name: member.text})
		}
		if facts.CanPoint(t) {
			member.anchors = c.anchors
		}
		codes = append(codes, member)
	}
	return code{steps: append(c.steps, step{bindings: bindings, value: c.text})}, codes
}

// ownsMember reports whether result i of e is the caller's to release.
func (f *file) ownsMember(e ast.Expr, i int) bool {
	if call := f.AsCall(e); call != nil {
		return !call.BorrowsResult(i)
	}
	return f.isOwned(e)
}

// kept makes one of the members of e owned.
func (f *file) kept(member code, e ast.Expr) code {
	if member.steady == nil {
		return f.owning(member, e)
	}
	return f.spend(member)
}

// values rewrites a list of expressions, or one with several results, for places of the
// given types that will own them. For one that can be passed on whole, the first code has
// all the text.
func (f *file) values(list []ast.Expr, targets []types.Type) (code, []code) {
	if len(list) == len(targets) {
		var operands []operand
		for i, e := range list {
			operands = append(operands, f.consumed(e, targets[i]))
		}
		return f.sequence(operands...)
	}
	e, whole := list[0], true
	for i, t := range facts.Members(f.TypeOf(e)) {
		f.checkConversion(e, t, targets[i])
		whole = whole && (!f.Owns(t) || f.ownsMember(e, i))
	}
	if whole {
		c := f.expr(e, false)
		return c, []code{c}
	}
	all, codes := f.members(e, false)
	for i := range codes {
		codes[i] = f.kept(codes[i], e)
	}
	return all, codes
}

func (f *file) conversion(e *ast.CallExpr, exposed bool) code {
	arg, target := e.Args[0], f.TypeOf(e)
	var c code
	if from := f.TypeOf(arg); f.Owns(from) && f.Owns(target) && facts.IsCollection(from) == facts.IsCollection(target) {
		c = f.expr(arg, exposed)
	} else {
		if !f.Owns(from) || !facts.IsInterface(target) || f.Escape(e) != facts.Stays || f.AsCall(f.Parent(e)) == nil && !isAsserted(f.Parent(e)) {
			f.checkConversion(arg, from, target)
		}
		c = f.borrow(arg, exposed && facts.CanPoint(target))
		c.steady, c.traps = nil, c.traps || facts.Is[*types.Slice](from)
		c.empty = c.empty && f.Owns(target)
	}
	c.text, c.elided, c.convert = f.splice(e, part{arg, c.text}), "", ""
	c.addressable, c.constant, c.place, c.settled = false, false, false, false
	return c
}

func isAsserted(parent ast.Node) bool {
	_, ok := parent.(*ast.TypeAssertExpr)
	return ok
}

// builtin rewrites the calls of Go's own functions that are not like other calls.
func (f *file) builtin(call *facts.Call) (c code, done bool) {
	switch call.Builtin {
	case "new":
		f.checkPointer(call.CallExpr, facts.Pointee(f.TypeOf(call.CallExpr)))
		if arg := call.Args[0]; !f.Types[arg].IsType() {
			c, _ = f.compose(call.CallExpr, f.consumed(arg, nil))
			return c, true
		}
	case "copy":
		if f.Owns(f.TypeOf(call.Args[0])) {
			f.refuse(call, "copy overwrites references without counting them", "assign the elements in a loop, or use slices.Clone")
		} else if facts.CanPoint(model.Element(facts.Shape(f.TypeOf(call.Args[0])))) {
			f.checkLoan(call.Args[0], call.Args[1], false)
		}
	case "delete", "clear":
		if f.Owns(f.TypeOf(call.Args[0])) {
			f.refuse(call, call.Builtin+" of references cannot be called later", "wrap it in a func literal")
		}
	}
	return c, false
}

// discard emits e, and releases whatever it makes.
func (f *file) discard(e ast.Expr, c code) {
	if c.from != nil {
		f.flush(f.held(c))
		return
	}
	var names []string
	var made []*owner
	for i, t := range facts.Members(f.TypeOf(e)) {
		if names = append(names, "_"); f.Owns(t) && f.ownsMember(e, i) {
			made = append(made, f.temporary(t))
			names[i] = made[len(made)-1].name
		}
	}
	text := f.flush(c)
	switch {
	case len(made) == 0:
		f.emitMain(text)
	case len(made) == 1:
		f.emitMain(strings.Join(names, ", ") + " := " + text)
		f.emit(f.release(made[0].name, made[0].typ))
	default:
		var bindings []binding
		for _, name := range names {
			if bindings = append(bindings, binding{name: name, old: true}); name != "_" {
				bindings[len(bindings)-1], made = bind(made[0]), made[1:]
			}
		}
		f.declare(bindings, text, f.emitMain)
	}
}
