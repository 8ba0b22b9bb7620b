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

// results says how a function returns.
//
// A named result of an owning type becomes a local, since a panic must release it and a
// return must not. If a deferred call or an iterator could panic or recover after a
// return has chosen the results, they all become variables that a func literal around the
// body assigns.
type results struct {
	types    []types.Type
	names    []string
	wrapped  bool
	borrowed bool
}

// function rewrites a declaration or a literal. It also releases the owners in captured.
func (f *file) function(node ast.Node, signature *ast.FuncType, body *ast.BlockStmt, captured []*owner) string {
	if body == nil {
		return f.splice(node)
	}
	outer := f.frame
	defer func() { f.frame = outer }()
	f.frame = &frame{node: node, current: signature}
	f.open(body, false)
	sig, contract := f.Signature(node), f.Contract(node)
	if slices.Contains(f.consuming, node) {
		for i := range sig.Params().Len() {
			contract.Consumed = append(contract.Consumed, i)
		}
	}
	f.results = &results{types: facts.Members(sig.Results()), borrowed: contract.Borrowed}
	f.results.wrapped = !contract.Borrowed && f.Owns(sig.Results()) && (f.hasWildDefer(node) || slices.Contains(f.wraps, node))

	for _, o := range captured {
		f.emit("defer " + f.release(o.name, o.typ))
	}
	parts := f.parameters(signature, sig, contract)
	parameters := slices.Clone(f.frame.lasting)
	parts = append(parts, f.namedResults(signature, sig)...)
	prologue := f.out
	text := f.statements(body.Lbrace+1, body.List, body.Rbrace)
	if f.results.wrapped {
		f.checkRecover(body)
		var returned []string
		for i, name := range f.results.names {
			if returned = append(returned, name); f.Owns(f.results.types[i]) {
				returned[i] = f.take(name, f.results.types[i])
			}
		}
		if len(body.List) > 0 && isHelperCall(f.AsCall(expressionOf(body.List[0]))) {
			prologue = append(prologue, f.mark(body.List[0].Pos())+f.splice(body.List[0]))
		}
		end := f.mark(body.Rbrace)
		text = "\n" + f.mark(body.Lbrace) + "func() {" + text + end + "}()\n"
		text += strings.Join(append(f.collect(func() { f.releaseAll(parameters, body.Rbrace) }), end+"return "+strings.Join(returned, ", ")), "\n") + "\n"
	}
	return f.splice(node, append(parts, part{body, f.braces(body, prologue, text, nil)})...)
}

func expressionOf(s ast.Stmt) ast.Expr {
	if s, ok := s.(*ast.ExprStmt); ok {
		return s.X
	}
	return nil
}

func isHelperCall(call *facts.Call) bool {
	return call != nil && strings.HasPrefix(call.Name, "testing.") && call.Func.Name() == "Helper"
}

// hasWildDefer reports whether function defers a call that might panic or recover.
func (f *file) hasWildDefer(function ast.Node) bool {
	for node := range ast.Preorder(function) {
		if s, ok := node.(*ast.DeferStmt); ok && f.Function(s) == function {
			call := f.Call(s.Call)
			isStandard := call.Func != nil && call.Func.Pkg() != nil && f.IsStandard(call.Func.Pkg()) && !facts.IsInterface(f.TypeOf(call.Recv))
			cancels := strings.HasPrefix(f.TypeOf(s.Call.Fun).String(), "context.Cancel")
			callsBack := slices.ContainsFunc(s.Call.Args, func(arg ast.Expr) bool { return facts.CanPoint(f.TypeOf(arg)) })
			if (!isStandard || callsBack) && !cancels && !(call.Library && call.Op.Action == model.Release) {
				return true
			}
		}
	}
	return false
}

// parameters makes owners of those that the function consumes or changes.
func (f *file) parameters(signature *ast.FuncType, sig *types.Signature, contract model.Contract) (parts []part) {
	if recv := sig.Recv(); recv != nil {
		f.parameter(recv)
	}
	i := 0
	for _, field := range signature.Params.List {
		if len(field.Names) == 0 && contract.Consumes(i) && f.Owns(sig.Params().At(i).Type()) {
			f.refuse(field, "this parameter is consumed, and has no name to release it by", "name it")
		}
		for j := range max(1, len(field.Names)) {
			v := sig.Params().At(i)
			if !contract.Consumes(i) || !f.Owns(v.Type()) {
				if f.parameter(v); sig.Variadic() && i == sig.Params().Len()-1 && f.Usage(v).ElementWrite != nil {
					f.doubt(f.Usage(v).ElementWrite, fmt.Sprintf("this may write to an element of %s, which can be a borrowed argument", v.Name()),
						"work on a slices.Clone of it, or declare //arcvet:consumes "+v.Name())
				}
			} else if len(field.Names) > 0 {
				if v.Name() == "_" {
					f.renamed[v] = f.fresh("unused")
					parts = append(parts, part{field.Names[j], f.name(v)})
				}
				f.owners[v] = &owner{name: f.name(v), typ: v.Type(), variable: v, lasting: true}
				f.register(f.owners[v])
			}
			i++
		}
	}
	return parts
}

// parameter sees to a variable that starts out borrowed. It needs a reference of its own
// if it is changed, or if a deferred call uses it after its lender has gone.
func (f *file) parameter(v *types.Var) {
	u := f.Usage(v)
	outlasts := u.Deferred && !facts.IsParameter(v)
	switch t := v.Type(); {
	case !f.Owns(t):
		f.declareKeepers(v)
	case outlasts && !isRetainable(t):
		f.refuse(u.Mentions[0], fmt.Sprintf("%s is only a view for its clause, so it cannot be deferred with", v.Name()),
			"defer with a copy, or with the value that it is a view of")
	case facts.IsCollection(t):
		f.checkView(v)
	case u.ElementWrite != nil:
		f.refuse(u.ElementWrite, fmt.Sprintf("%s is a borrowed copy, and this would write to the slice or map of the original", v.Name()),
			"pass it by pointer")
	case len(u.Changes) == 0 && !outlasts:
	case !facts.IsCopyable(t):
		f.refuse(u.Changes[0], fmt.Sprintf("%s is borrowed and cannot be copied, so it cannot be changed", v.Name()),
			"pass it by pointer, or declare //arcvet:consumes "+v.Name())
	default:
		f.emit(v.Name() + " = " + f.copied(code{text: v.Name(), typ: t, addressable: true}).text)
		o := &owner{name: v.Name(), typ: t, variable: v, lasting: facts.IsParameter(v) || u.Deferred}
		f.owners[v] = o
		f.emit("defer " + f.release(o.name, t))
		f.enter(o)
	}
}

// checkView refuses every change to a borrowed slice or map but narrowing the view.
func (f *file) checkView(v *types.Var) {
	for _, change := range f.Usage(v).Changes {
		if s, ok := change.(*ast.AssignStmt); ok && len(s.Lhs) == 1 {
			if slice, ok := ast.Unparen(s.Rhs[0]).(*ast.SliceExpr); ok && f.Local(slice.X) == v {
				continue
			}
		}
		f.refuse(change, fmt.Sprintf("%s is a second name for a slice or map of references, so it cannot be changed as a whole", v.Name()),
			"reach it through a pointer, or work on a slices.Clone or maps.Clone of it")
	}
}

func (f *file) namedResults(signature *ast.FuncType, sig *types.Signature) (parts []part) {
	for i := 0; signature.Results != nil && i < len(signature.Results.List); i++ {
		field := signature.Results.List[i]
		for j := range max(1, len(field.Names)) {
			v := sig.Results().At(len(f.results.names))
			owns, named := f.Owns(v.Type()) && !f.results.borrowed, v.Name() != "" && v.Name() != "_"
			switch {
			case named && f.results.borrowed && f.Owns(v.Type()):
				f.refuse(field, "a borrowed result cannot be a variable, which owns what it holds", "leave it unnamed")
			case !named && f.results.wrapped:
				f.renamed[v] = f.fresh("result")
			case named && f.results.wrapped && isShadowed(v):
				f.renamed[v] = f.fresh(v.Name())
			}
			if f.results.names = append(f.results.names, f.name(v)); named && owns || f.name(v) != v.Name() {
				if named {
					parts = append(parts, part{field.Names[j], "_"})
				}
				f.emit("var " + f.name(v) + " " + f.needName(v.Type(), &ast.Ident{NamePos: signature.End() + 2}))
				if owns {
					f.owners[v] = &owner{name: f.name(v), typ: v.Type(), variable: v, lasting: true}
					f.register(f.owners[v])
				}
			}
			if named && !owns {
				f.declareKeepers(v)
			}
		}
	}
	return parts
}

func (f *file) returnStmt(s *ast.ReturnStmt) {
	r, list := f.results, f.Results(s)
	f.handed = nil
	f.checkReturned(s, list)
	if len(s.Results) == 0 && (r.wrapped || !slices.ContainsFunc(r.types, f.Owns)) {
		f.bareReturn(s)
		return
	}
	var all code
	var codes []code
	switch {
	case len(s.Results) == 0:
		for i, name := range r.names {
			switch t := r.types[i]; {
			case name == "_":
				codes = append(codes, code{text: "*new(" + f.needName(t, s) + ")", empty: true})
			case f.Owns(t):
				codes = append(codes, f.moved(code{text: name, typ: t}))
				f.handed = append(f.handed, f.owners[f.Signature(f.frame.node).Results().At(i)])
			default:
				codes = append(codes, code{text: name, settled: true})
			}
		}
	case len(list) < len(r.types) && r.wrapped:
		all, codes = f.members(list[0], false)
		for i := range codes {
			f.checkConversion(list[0], codes[i].typ, r.types[i])
			codes[i] = f.kept(codes[i], list[0])
		}
	case len(list) < len(r.types) && r.borrowed:
		all = f.expr(list[0], false)
		codes = []code{all}
	case len(list) < len(r.types):
		all, codes = f.values(list, r.types)
	default:
		var operands []operand
		for i, e := range list {
			operands = append(operands, f.returned(e, r.types[i]))
		}
		all, codes = f.sequence(operands...)
	}
	f.flush(all)
	if due := f.ownersDueAt(s, codes); len(due) > 0 {
		if len(codes) < len(r.types) {
			codes[0].steps = nil
			all, codes = f.split(list[0], codes[0], func(int) bool { return true })
			f.flush(all)
			for i := range codes {
				codes[i] = f.kept(codes[i], list[0])
			}
		}
		for i := range codes {
			codes[i].steps = nil
			codes[i] = f.settle(codes[i])
		}
		f.releaseAll(due, s.Pos())
	}
	switch {
	case r.wrapped:
		f.assignResults(codes)
		f.bareReturn(s)
	case len(codes) == len(s.Results):
		var parts []part
		for i, c := range codes {
			parts = append(parts, part{s.Results[i], c.text})
		}
		f.emitMain(f.splice(s, parts...))
	default:
		f.emitMain("return " + joined(codes))
	}
}

// ownersDueAt returns the owners that s must release before it hands over its results,
// whose codes are given. Nothing releases a result once Go has it, so from then on no
// Deinit and no iterator may run, either of which could panic.
func (f *file) ownersDueAt(s *ast.ReturnStmt, codes []code) []*owner {
	switch r := f.results; {
	case r.wrapped, r.borrowed && len(codes) < len(r.types):
		return nil
	case r.borrowed || !slices.ContainsFunc(codes, func(c code) bool { return c.owned }):
		return f.ownersDueFirst()
	}
	live, iterates := slices.Clone(f.frame.lasting), false
	for _, scope := range f.scopes {
		loop, _ := scope.node.(*ast.RangeStmt)
		live, iterates = append(live, scope.owners...), iterates || loop != nil && facts.Is[*types.Signature](f.TypeOf(loop.X))
	}
	live = slices.DeleteFunc(live, func(o *owner) bool {
		return o.spent || slices.Contains(f.handed, o) || model.IsHandle(o.typ) && !model.IsStrong(o.typ)
	})
	isHidden := func(o *owner) bool {
		_, visible := f.scopeAt(s.Pos()).LookupParent(o.name, s.Pos())
		return visible != nil && visible != o.variable
	}
	if iterates || len(live) > 0 && facts.Has[*ast.DeferStmt](f.frame.node) || slices.ContainsFunc(live, isHidden) {
		f.wraps, f.again = append(f.wraps, f.frame.node), true // they cannot be released from here, or not in order
	}
	return live
}

// bareReturn emits a return with no values, unless it would end the literal around a body.
func (f *file) bareReturn(s *ast.ReturnStmt) {
	f.releaseAll(f.ownersDueFirst(), s.Pos())
	if block, ok := f.Parent(s).(*ast.BlockStmt); !ok || !f.results.wrapped || f.Parent(block) != f.frame.node || block.List[len(block.List)-1] != s {
		f.emitMain("return")
	}
}

// returned is one result as an operand.
func (f *file) returned(e ast.Expr, target types.Type) operand {
	if f.results.borrowed {
		return f.borrowed(e, false)
	}
	return f.consumed(e, target)
}

// goesToCaller reports whether e is a local that is about to go, and becomes a result or a
// part of one. It can hand over its own reference: the result outlives it anyway, so no
// Deinit moves.
func (f *file) goesToCaller(e ast.Expr) bool {
	v := f.Local(e)
	s, ok := f.current.(*ast.ReturnStmt)
	if !ok || f.owners[v] == nil || !facts.Contains(f.frame.node, v.Pos()) || f.Usage(v).Aliased && isRetainable(v.Type()) ||
		slices.ContainsFunc(f.Usage(v).Mentions, func(id *ast.Ident) bool { return facts.Contains(s, id.Pos()) && id != ast.Unparen(e) }) {
		return false
	}
	if i := slices.Index(s.Results, e); i >= 0 && f.Signature(f.frame.node).Results().At(i) == v {
		return f.results.wrapped && len(s.Results) == 1 || f.onlyAssembles(s)
	}
	return !f.Usage(v).Deferred && (f.onlyAssembles(s) || !isRetainable(v.Type())) && !(f.results.wrapped && isRetainable(v.Type()))
}

// onlyAssembles reports whether all that s evaluates ends up in its results, with no panic
// on the way that would release the locals in another order.
func (f *file) onlyAssembles(s *ast.ReturnStmt) bool {
	for node := range ast.Preorder(s) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if call := f.Call(node); call.Op.Yield != model.Made || len(call.Args) != 1 || !call.Consumes(0) {
				return false
			}
		case *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr, *ast.TypeAssertExpr, *ast.FuncLit:
			if !f.Types[node.(ast.Expr)].IsType() {
				return false
			}
		case *ast.SelectorExpr:
			if f.Selections[node] != nil && f.Local(node.X) == nil {
				return false
			}
		}
	}
	return true
}

// assignResults stores what a return statement gives in the variables of a wrapped function.
func (f *file) assignResults(codes []code) {
	var targets []*target
	var values []code
	for i, c := range codes {
		if name := f.results.names[i]; c.text != name && (!f.Owns(c.typ) || c.text != f.take(name, c.typ)) {
			c.steps = nil
			targets = append(targets, &target{text: name, typ: f.results.types[i]})
			values = append(values, c)
		}
	}
	if len(targets) > 0 {
		f.store(targets, values)
	}
}

// checkReturned refuses a result that points into something which the caller cannot hold.
func (f *file) checkReturned(s *ast.ReturnStmt, list []ast.Expr) {
	for _, e := range list {
		at := ast.Expr(&ast.ParenExpr{Lparen: s.Pos(), X: e})
		if len(s.Results) > 0 {
			at = e
		}
		if v, _ := f.Root(e); f.results.borrowed && f.Owns(f.TypeOf(e)) && (f.isOwned(e) && !isZeroLiteral(e) || f.owners[v] != nil) {
			f.refuse(at, describe(e)+" is released as the function returns, so it cannot be a borrowed result", "remove //arcvet:borrowed")
		}
		for _, lender := range f.Lenders(e) {
			v := lender.Var
			outside := v != nil && (facts.IsParameter(v) && f.owners[v] == nil || !facts.Contains(f.frame.node, v.Pos()))
			_, isDeclared := f.frame.node.(*ast.FuncDecl)
			switch {
			case !lender.IsCounted(), outside && !lender.Remote && (isDeclared || !facts.Contains(f.frame.node, v.Pos()) && len(f.Usage(v).Changes) == 0):
				continue
			case outside && f.results.borrowed, v == nil && f.results.borrowed && !f.isOwned(lender.Subject):
				continue
			case outside && isDeclared:
				f.doubt(at, fmt.Sprintf("%s points into %s, which could be replaced while the caller uses it", describe(e), describe(lender.Subject)),
					fmt.Sprintf("return a handle or a copy; if it lasts as long as %s, declare the function //arcvet:borrowed", v.Name()))
			default:
				f.refuseLoan(at, lender, "the caller")
			}
			break
		}
	}
}

func isZeroLiteral(e ast.Expr) bool {
	literal, ok := ast.Unparen(e).(*ast.CompositeLit)
	return ok && len(literal.Elts) == 0
}

// literal rewrites a func literal that borrows what it captures. If exposed, what its
// results may point into is held.
func (f *file) literal(e *ast.FuncLit, exposed bool) (c code) {
	for _, id := range f.Captures(e) {
		v := f.Local(id)
		isFixedHandle := model.IsHandle(v.Type()) && len(f.Usage(v).Changes) == 0
		if exposed && f.horizon != nil && facts.CanPoint(f.Signature(e).Results()) && (isFixedHandle || !f.Owns(v.Type())) {
			held := f.ident(id, true)
			if held.typ = v.Type(); isFixedHandle {
				held = f.lent(held, true)
			}
			c.steps, c.anchors = append(c.steps, held.steps...), append(c.anchors, held.anchors...)
		}
		lender := slices.IndexFunc(f.Lenders(id), facts.Lender.IsCounted)
		if !f.Owns(v.Type()) && lender < 0 || f.Escape(e, v) == facts.Stays {
			continue
		}
		if lender >= 0 && !f.Owns(v.Type()) {
			f.refuseLoan(id, f.Lenders(id)[lender], "a func literal that can outlive it")
		} else if f.Owns(v.Type()) {
			f.doubt(e, fmt.Sprintf("this func literal captures %s and can outlive it, and nothing would release a reference of its own", v.Name()),
				"pass it as an argument, or use refs.NewClosure or refs.NewAction; if the literal is not kept, say so with "+allow+" REASON")
		}
	}
	c.text = f.function(e, e.Type, e.Body, nil)
	return c
}
