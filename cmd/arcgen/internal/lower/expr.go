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

// expr rewrites e, and leaves it owned or borrowed as it comes. If exposed, whatever it
// points into or lies in is held.
func (f *file) expr(e ast.Expr, exposed bool) (c code) {
	tv := f.Types[e]
	switch e := e.(type) {
	case *ast.Ident:
		c = f.ident(e, exposed)
	case *ast.ParenExpr:
		c = f.expr(e.X, exposed)
		if !c.settled && c.from == nil && !isTuple(c.typ) {
			c.text = "(" + c.text + ")"
		}
		return c
	case *ast.SelectorExpr:
		c = f.selector(e, exposed)
	case *ast.IndexExpr:
		c = f.index(e, exposed)
	case *ast.IndexListExpr:
		c = f.instance(e)
	case *ast.SliceExpr:
		c = f.slice(e, exposed)
	case *ast.StarExpr:
		c = f.star(e, exposed)
	case *ast.UnaryExpr:
		c = f.unary(e, exposed)
	case *ast.BinaryExpr:
		c = f.binary(e)
	case *ast.TypeAssertExpr:
		c = f.expr(e.X, exposed)
		c = code{steps: c.steps, text: f.splice(e, part{e.X, c.text}), hazards: c.hazards, anchors: c.anchors}
		c.traps = true
	case *ast.CompositeLit:
		c = f.composite(e, exposed)
	case *ast.FuncLit:
		c = f.literal(e, exposed)
	case *ast.CallExpr:
		c = f.call(e, exposed)
	default:
		c.text = f.splice(e)
	}
	if c.typ = f.TypeOf(e); tv.Value != nil {
		return code{text: c.text, typ: c.typ, constant: true}
	}
	if f.takesItsType(e) && c.typ != types.Typ[types.Bool] && c.typ != types.Typ[types.Int] && f.isNameable(c.typ, e.Pos()) {
		c.convert = f.typeName(c.typ)
	}
	c.empty = c.empty || tv.IsNil()
	c.addressable = c.addressable || tv.Addressable()
	return c
}

// takesItsType reports whether e, like a comparison or 1<<n, has the type of where it stands.
func (f *file) takesItsType(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op != token.AND && e.Op != token.ARROW && f.takesItsType(e.X)
	case *ast.BinaryExpr:
		shifts := e.Op == token.SHL || e.Op == token.SHR
		return e.Op.Precedence() == token.EQL.Precedence() || f.takesItsType(e.X) && (shifts || f.takesItsType(e.Y))
	}
	return f.Types[e].Value != nil
}

func (f *file) defaultType(e ast.Expr) types.Type { return types.Default(f.TypeOf(e)) }

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

// isOwned reports whether e makes references, as opposed to naming some that exist.
func (f *file) isOwned(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if call := f.Call(e); call.Conversion {
			return f.isOwned(e.Args[0])
		} else if call.BorrowsResult(0) {
			return false
		}
	case *ast.UnaryExpr, *ast.CompositeLit:
	default:
		return false
	}
	return f.Owns(f.TypeOf(e))
}

func (f *file) ident(e *ast.Ident, exposed bool) code {
	v := f.Local(e)
	if v == nil {
		f.checkFuncValue(e)
		return code{text: e.Name}
	}
	c := code{text: f.name(v), addressable: true}
	if f.isSteady(v) {
		c.steady = &anchor{variable: v}
	}
	if !exposed {
		return c
	}
	for _, a := range f.anchors[v] {
		if f.horizon != nil && !f.outlasts(a, f.horizon) || f.deferred && a.owner != nil && len(f.keeps[v]) > 0 {
			// The variable's own anchors can go, or be replaced, before the new loan ends.
			if !isRetainable(a.typ) || isInPlace(a.typ) {
				f.refuse(e, fmt.Sprintf("the pointer in %s outlives the value that it points into", e.Name), "declare both in the same block")
				continue
			}
			kept := f.held(f.copied(code{text: a.text, typ: a.typ, addressable: true}))
			c.steps, a = append(c.steps, kept.steps...), *kept.steady
		}
		c.anchors = append(c.anchors, a)
	}
	return c
}

// isSteady reports whether v keeps its value for as long as the current operands are used.
func (f *file) isSteady(v *types.Var) bool {
	switch u := f.Usage(v); {
	case f.outlivesFunction:
		return false
	case f.horizon != nil:
		return f.outlasts(anchor{variable: v}, f.horizon)
	case f.deferred:
		return len(u.Changes) == 0
	}
	return f.IsSteady(v, f.current)
}

// isInPlace reports whether a loan from a t can point into the variable itself.
func isInPlace(t types.Type) bool {
	return !model.IsHandle(t) || model.IsValue(t) && model.HasMethod(t, "IsInline")
}

// checkFuncValue refuses a function as a value, if its callers would not know its contract.
func (f *file) checkFuncValue(e ast.Expr) {
	switch parent := f.Parent(e).(type) {
	case *ast.CallExpr:
		if ast.Unparen(parent.Fun) == e {
			return
		}
	case *ast.BinaryExpr:
		return
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, e) {
			return
		}
	}
	if facts.Is[*types.Signature](f.TypeOf(e)) && f.Types[e].IsValue() && !f.Honours(e, f.Expected(e)) {
		f.refuse(e, describe(e)+" does not keep to the contract of the func that it is used as",
			"wrap it in a func literal that calls it")
	}
}

func (f *file) selector(e *ast.SelectorExpr, exposed bool) code {
	selection := f.Selections[e]
	if f.checkFuncValue(e); selection == nil || selection.Kind() == types.MethodExpr {
		return code{text: f.splice(e)}
	}
	if selection.Kind() == types.MethodVal {
		return f.methodValue(e, exposed)
	}
	c := f.expr(e.X, exposed)
	if c.owned {
		c = f.held(c)
	}
	c.text, c.settled = f.splice(e, part{e.X, c.text}), false
	if selection.Indirect() {
		c.steady, c.traps = nil, c.traps || facts.Pointee(c.typ) == nil || len(selection.Index()) > 1 || !f.isNotNil(e.X)
	}
	return c
}

// methodValue rewrites x.m where it is not called, which captures x.
func (f *file) methodValue(e *ast.SelectorExpr, exposed bool) code {
	c := f.receiver(e, true)
	escapes := f.Escape(e) != facts.Stays
	if t := f.TypeOf(e.X); f.Owns(t) && (escapes || f.AsCall(f.Parent(e)) == nil) {
		f.refuse(e, fmt.Sprintf("the method value %s captures references, and nothing would release them", describe(e)),
			"write a func literal that calls the method, or use refs.NewAction")
	} else if escapes && f.Escape(e) == facts.Escapes {
		f.checkKept(e.X, "a method value that is kept")
	}
	return code{steps: c.steps, text: f.splice(e, part{e.X, selectable(c)}), hazards: c.hazards, anchors: c.anchors}
}

// base is the operand that is indexed or sliced.
func (f *file) base(e ast.Expr, exposed bool) operand {
	return operand{e, exposed, func(exposed bool) code {
		c := f.expr(e, exposed)
		if c.owned {
			return f.held(c)
		}
		c.place = c.addressable && facts.Is[*types.Array](c.typ)
		return c
	}}
}

func (f *file) instance(e ast.Expr) code {
	f.checkFuncValue(e)
	return code{text: f.splice(e)}
}

func (f *file) index(e *ast.IndexExpr, exposed bool) code {
	t := f.TypeOf(e.X)
	if f.Types[e].IsType() || facts.Is[*types.Signature](t) {
		return f.instance(e)
	}
	if m, ok := facts.Shape(t).(*types.Map); ok {
		f.checkConversion(e.Index, f.TypeOf(e.Index), m.Key())
	}
	c, codes := f.compose(e, f.base(e.X, exposed), f.borrowed(e.Index, false))
	c.anchors = codes[0].anchors
	if facts.Is[*types.Array](t) {
		c.steady, c.addressable = codes[0].steady, codes[0].addressable
		if !codes[1].constant && exposed {
			c.steady = nil // the same text could come to mean another element
		}
	}
	c.traps = c.traps || !facts.Is[*types.Map](t) && !(facts.Is[*types.Array](t) && codes[1].constant)
	return c
}

func (f *file) slice(e *ast.SliceExpr, exposed bool) code {
	operands := []operand{f.base(e.X, exposed)}
	for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		if bound != nil {
			operands = append(operands, f.borrowed(bound, false))
		}
	}
	c, codes := f.compose(e, operands...)
	c.anchors, c.traps = codes[0].anchors, true
	return c
}

func (f *file) star(e *ast.StarExpr, exposed bool) code {
	if call := f.AsCall(e.X); f.Types[e].IsType() || call != nil && call.Builtin == "new" && f.Types[call.Args[0]].IsType() {
		return code{text: f.splice(e), empty: true}
	}
	c := f.expr(e.X, exposed)
	c.text, c.steady, c.settled, c.traps = "*"+c.text, nil, false, c.traps || !f.isNotNil(e.X)
	return c
}

func (f *file) unary(e *ast.UnaryExpr, exposed bool) code {
	c := f.expr(e.X, exposed && e.Op == token.AND)
	if e.Op == token.AND {
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok && !f.isAbsorbed(e) {
			f.checkPointer(e, f.TypeOf(literal))
		} else if ok && c.owned {
			c = f.held(c)
		}
	}
	result := code{steps: c.steps, text: f.splice(e, part{e.X, c.text}), hazards: c.hazards, anchors: c.anchors}
	if e.Op == token.ARROW {
		result.owned, result.anchors = f.Owns(f.TypeOf(e)), nil
		result.effects, result.fragile = true, false
	}
	return result
}

// isAbsorbed reports whether the pointer e is only the subject of a function of the library.
func (f *file) isAbsorbed(e ast.Expr) bool {
	call := f.AsCall(f.Parent(e))
	return call != nil && call.Library && call.Recv == nil && call.Op.Action != model.NoSubject && ast.Unparen(call.Args[0]) == e
}

// checkPointer refuses to make a value of an owning type behind a Go pointer.
func (f *file) checkPointer(e ast.Expr, t types.Type) {
	if f.Owns(t) {
		f.doubt(e, fmt.Sprintf("this makes a value of type %s behind a Go pointer, and no scope ends to release what it holds", types.TypeString(t, (*types.Package).Name)),
			"make it an object with refs.New, or a variable; if a method such as Close empties it, say so with "+allow+" REASON")
	}
}

func (f *file) binary(e *ast.BinaryExpr) code {
	if e.Op != token.LAND && e.Op != token.LOR {
		c, codes := f.compose(e, f.borrowed(e.X, false), f.borrowed(e.Y, false))
		divides := (e.Op == token.QUO || e.Op == token.REM || e.Op == token.SHL || e.Op == token.SHR) && !codes[1].constant
		c.traps = c.traps || divides || facts.IsInterface(codes[0].typ) && !codes[0].empty && !codes[1].empty
		return c
	}
	left, right := f.borrow(e.X, false), f.enclosed(e.Y, f.defaultType(e))
	c := code{steps: left.steps, text: f.splice(e, part{e.X, left.text}, part{e.Y, right.text}), hazards: left.hazards}
	c.add(right.hazards)
	return c
}

// enclosed rewrites e for a position before which no statement can go. If it needs steps,
// they go in a func literal with it. The results, of the given types, are owned.
func (f *file) enclosed(e ast.Expr, results ...types.Type) (c code) {
	text, simple := f.inLiteral(e, func() {
		var codes []code
		c, codes = f.values([]ast.Expr{e}, results)
		c.text, c.constant = joined(codes), codes[0].constant
		f.emit("return " + f.flush(c))
	})
	if simple {
		return c
	}
	var names []string
	for _, t := range results {
		names = append(names, f.needName(t, e))
	}
	return code{text: "func() (" + strings.Join(names, ", ") + ") " + text + "()", hazards: hazards{effects: true, panics: true}}
}

// inLiteral returns the body of a func literal that has what write emits for n. If simple,
// that is one statement, which is returned as it is.
func (f *file) inLiteral(n ast.Node, write func()) (text string, simple bool) {
	outer := f.frame
	f.frame = &frame{node: outer.node}
	f.open(n, false)
	for _, s := range outer.scopes {
		f.scopes[0].notNil = append(f.scopes[0].notNil, s.notNil...)
	}
	f.within(n, false, write)
	lines := f.out
	if f.frame = outer; len(lines) == 1 {
		return lines[0], true
	}
	f.checkRecover(n)
	return "{\n" + strings.Join(lines, "\n") + "\n}", false
}

// checkRecover refuses a call of recover in code that is moved to a func literal.
func (f *file) checkRecover(n ast.Node) {
	for node := range ast.Preorder(n) {
		if call, ok := node.(*ast.CallExpr); ok && f.Call(call).Builtin == "recover" && f.Function(call) == f.frame.node {
			f.refuse(call, "recover would not work here, inside the func literal that arcgen must add",
				"call recover in a statement of its own, in a function that returns no references")
		}
	}
}

func joined(codes []code) string {
	var texts []string
	for _, c := range codes {
		if c.text != "" {
			texts = append(texts, c.text)
		}
	}
	return strings.Join(texts, ", ")
}

func (f *file) composite(e *ast.CompositeLit, exposed bool) code {
	t := f.LiteralType(e)
	if t != f.TypeOf(e) {
		f.checkPointer(e, t)
	}
	var operands []operand
	variableKeys := 0
	for i, element := range e.Elts {
		target := model.Element(facts.Shape(t))
		pair, keyed := element.(*ast.KeyValueExpr)
		if keyed {
			element = pair.Value
		}
		switch shape := facts.Shape(t).(type) {
		case *types.Struct:
			if keyed {
				i = slices.IndexFunc(slices.Collect(shape.Fields()), func(field *types.Var) bool { return field.Name() == pair.Key.(*ast.Ident).Name })
			}
			if target = shape.Field(i).Type(); model.IsOptedOut(shape, i) && f.Owns(target) {
				f.refuseUncounted(element)
			}
		case *types.Map:
			if operands = append(operands, f.consumed(pair.Key, shape.Key())); f.Types[pair.Key].Value == nil {
				variableKeys++
			}
			f.checkKept(element, "a map")
		}
		o := f.consumed(element, target)
		o.exposed = exposed
		operands = append(operands, o)
	}
	if variableKeys > 0 && len(e.Elts) > 1 && f.Owns(t) {
		f.refuse(e, "two keys of this map could be equal, and one value would be lost", "assign the entries one at a time")
	}
	c, codes := f.compose(e, operands...)
	for _, element := range codes {
		c.anchors = append(c.anchors, element.anchors...)
	}
	c.empty = len(e.Elts) == 0 && !facts.IsCollection(t) && t == f.TypeOf(e)
	c.owned = f.Owns(f.TypeOf(e)) && !c.empty
	if e.Type == nil && (c.owned || c.hazards != hazards{}) && f.isNameable(t, e.Pos()) {
		if c.elided = f.typeName(t); t != f.TypeOf(e) {
			c.elided = "&" + c.elided
		}
	}
	return c
}

func (f *file) refuseUncounted(e ast.Expr) {
	f.refuse(e, `a field with the tag arc:"-" owns nothing, so what is stored in it cannot be counted`,
		"remove the tag, or store it from a hand-written file")
}
