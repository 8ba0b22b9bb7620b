package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A Lender is what a pointer or a slice depends on.
type Lender struct {
	Var     *types.Var // the variable that it was reached from, if any
	Subject ast.Expr   // the owning value that keeps it good, or nil for a plain parameter
	Remote  bool       // the subject is reached through a pointer, so it can change under Var
	Unsure  bool       // it was only read from such memory, and may be the collector's own

	// Callback is the func literal that the library lends it to, if any. Nothing can
	// hold the subject for a variable outside that.
	Callback *ast.FuncLit
}

// IsCounted reports whether the memory is certain to go with a reference's release.
func (l Lender) IsCounted() bool { return l.Subject != nil && !l.Unsure }

// Lenders returns what the value of e depends on.
func (k *Package) Lenders(e ast.Expr) []Lender { return (&tracer{k, map[*types.Var]bool{}}).value(e) }

type tracer struct {
	*Package
	seen map[*types.Var]bool
}

func (t *tracer) value(e ast.Expr) (lenders []Lender) {
	if !CanPoint(t.TypeOf(e)) && !IsAddress(e) {
		return nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v := t.Local(e)
		if v == nil || t.seen[v] {
			return nil
		}
		if t.seen[v] = true; IsParameter(v) {
			lenders = append(lenders, t.parameter(v))
		}
		for _, value := range t.Usage(v).Values {
			lenders = append(lenders, t.value(value)...)
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return t.place(e.X)
		}
	case *ast.SliceExpr:
		if Is[*types.Array](t.TypeOf(e.X)) && !t.Owns(t.TypeOf(e.X)) {
			return t.place(e.X)
		}
		return t.value(e.X)
	case *ast.SelectorExpr:
		if s := t.Selections[e]; s != nil && s.Kind() == types.FieldVal && (s.Indirect() || t.Owns(s.Recv())) && !t.disposed[s.Obj().(*types.Var).Origin()] {
			return unsure(t.value(e.X))
		} else if s != nil {
			return t.value(e.X)
		}
	case *ast.IndexExpr:
		return unsure(t.value(e.X))
	case *ast.StarExpr:
		return unsure(t.value(e.X))
	case *ast.TypeAssertExpr:
		return t.value(e.X)
	case *ast.CompositeLit:
		return t.literal(e)
	case *ast.FuncLit:
		for _, id := range t.Captures(e) {
			lenders = append(lenders, unsure(t.value(id))...)
		}
	case *ast.CallExpr:
		return t.call(t.Call(e))
	}
	return lenders
}

// parameter returns the lender of v, which is counted if the library passes it to a func
// literal, as With does.
func (t *tracer) parameter(v *types.Var) Lender {
	literal, ok := t.Extent(v).(*ast.FuncLit)
	if !ok {
		return Lender{Var: v}
	}
	c := t.AsCall(t.Parent(literal))
	if c == nil {
		return Lender{Var: v}
	}
	i := slices.IndexFunc(c.Args, func(arg ast.Expr) bool { return ast.Unparen(arg) == literal })
	j := slices.Index(slices.Collect(t.Signature(literal).Params().Variables()), v)
	if i < 0 || !model.LendsToCallback(c.Func, i, j) {
		return Lender{Var: v}
	}
	subject := c.Recv
	if subject == nil {
		subject = &ast.Ident{NamePos: c.Pos(), Name: "the object of " + c.Func.Name()}
	}
	return Lender{Var: v, Subject: subject, Callback: literal}
}

func unsure(lenders []Lender) []Lender {
	for i := range lenders {
		lenders[i].Unsure = true
	}
	return lenders
}

// place returns the lenders of a pointer to e.
func (t *tracer) place(e ast.Expr) []Lender {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v := t.Local(e); v != nil && t.Owns(v.Type()) && !(IsParameter(v) && IsCollection(v.Type())) {
			return []Lender{{Var: v, Subject: e}}
		}
	case *ast.SelectorExpr:
		if s := t.Selections[e]; s != nil && s.Indirect() {
			return t.value(e.X)
		}
		return t.place(e.X)
	case *ast.IndexExpr:
		if Is[*types.Array](t.TypeOf(e.X)) || t.Owns(t.TypeOf(e.X)) {
			return t.place(e.X)
		}
		return t.value(e.X)
	case *ast.StarExpr:
		return t.value(e.X)
	case *ast.CompositeLit:
		return t.literal(e)
	}
	return nil
}

// literal leaves out a loan whose subject the literal holds too.
func (t *tracer) literal(e *ast.CompositeLit) (lenders []Lender) {
	var held []string
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
		}
		lenders, held = append(lenders, t.value(element)...), append(held, types.ExprString(element))
	}
	return slices.DeleteFunc(lenders, func(l Lender) bool {
		return l.Subject != nil && model.IsHandle(t.TypeOf(l.Subject)) && slices.Contains(held, types.ExprString(l.Subject))
	})
}

func (t *tracer) call(c *Call) (lenders []Lender) {
	for i := Receiver; i < len(c.Args); i++ {
		operand, view := c.origin(i), c.View(i)
		if view == nil {
			continue
		}
		var found []Lender
		switch operandType := t.TypeOf(operand); {
		case view.Subject != nil && (t.Owns(operandType) || c.Library):
			v, indirect := t.Root(operand)
			if found = []Lender{{Var: v, Subject: operand, Remote: v == nil || indirect || Pointee(operandType) != nil}}; v == nil {
				for _, outer := range t.place(operand) {
					found[0].Var = outer.Var
				}
			}
		case i == Receiver && Pointee(operandType) == nil && !IsInterface(operandType):
			found = append(t.place(operand), t.value(operand)...)
		default:
			found = t.value(operand)
		}
		if view.Unsure {
			found = unsure(found)
		}
		lenders = append(lenders, found...)
	}
	return lenders
}

// origin is Operand, with a func value that is called as its own receiver.
func (c *Call) origin(i int) ast.Expr {
	if i == Receiver && c.Func == nil && c.Builtin == "" && !c.Conversion {
		return c.Fun
	}
	return c.Operand(i)
}

// View returns how a result of the call may depend on operand i, or nil if none does. Its
// Subject is not nil if the operand must be held, and not only what the operand points into.
func (c *Call) View(i int) *Lender {
	operand := c.origin(i)
	if operand == nil || standard[c.Name]&clones != 0 {
		return nil
	}
	if c.Library {
		isSubject := i == Receiver || i == 0 && c.Recv == nil
		iterates := c.Op.Action == model.Read && Is[*types.Signature](c.k.TypeOf(c.CallExpr))
		if isSubject && (iterates || c.BorrowsResult(0)) {
			return &Lender{Subject: operand, Unsure: model.ReturnsElement(c.Func)}
		}
		return nil
	}
	if len(c.borrowed) > 0 || slices.Contains(c.viewed, i) {
		return &Lender{Subject: operand}
	}
	switch {
	case !slices.ContainsFunc(Members(c.k.TypeOf(c.CallExpr)), func(t types.Type) bool { return CanPoint(t) && !IsCollection(t) || Is[*types.Slice](t) && !c.k.Owns(t) }):
		return nil
	case c.Builtin == "append" && i > 0 && c.Ellipsis.IsValid() && !CanPoint(model.Element(Shape(c.k.TypeOf(c.CallExpr)))), c.Builtin == "new", c.Builtin == "make":
		return nil
	case c.Conversion, c.Builtin != "", model.LendsMemory(c.Func):
		return &Lender{}
	}
	in, v := c.declared(i)
	if v == nil || c.Func == nil {
		if c.k.Owns(c.k.TypeOf(operand)) && standard[c.Name]&reads != 0 {
			return &Lender{Subject: operand}
		}
		return &Lender{Unsure: true}
	}
	var view *Lender
	if holds(v.Type(), model.IsTypeParam) && CanPoint(c.k.TypeOf(operand)) {
		view = &Lender{Unsure: true} // its body cannot tell that it is given a pointer
	}
	for _, l := range in.resultLenders(c.Func.Origin()) {
		if l.Var == v && (view == nil || view.Unsure) {
			view = &l
		}
	}
	return view
}

// resultLenders returns what the results of fn depend on.
func (k *Package) resultLenders(fn *types.Func) []Lender {
	lenders, known := k.views[fn]
	if known {
		return lenders
	}
	k.views[fn] = nil // for a recursive call
	decl := k.bodies[fn].FuncDecl
	for node := range ast.Preorder(decl) {
		if ret, ok := node.(*ast.ReturnStmt); ok && k.Function(ret) == decl {
			for _, result := range k.Results(ret) {
				lenders = append(lenders, k.Lenders(result)...)
			}
		}
	}
	k.views[fn] = lenders
	return lenders
}

// Results returns what a return statement returns: for a bare one, the results' names.
func (k *Package) Results(ret *ast.ReturnStmt) (results []ast.Expr) {
	if len(ret.Results) > 0 {
		return ret.Results
	}
	var list *ast.FieldList
	switch function := k.Function(ret).(type) {
	case *ast.FuncDecl:
		list = function.Type.Results
	case *ast.FuncLit:
		list = function.Type.Results
	}
	for i := 0; list != nil && i < len(list.List); i++ {
		for _, name := range list.List[i].Names {
			results = append(results, name)
		}
	}
	return results
}

// Captures returns the first mention of each variable that a literal takes from outside.
func (k *Package) Captures(literal *ast.FuncLit) (mentions []*ast.Ident) {
	seen := map[*types.Var]bool{}
	for node := range ast.Preorder(literal.Body) {
		if id, ok := node.(*ast.Ident); ok {
			if v := k.Local(id); v != nil && !seen[v] && !Contains(literal, v.Pos()) {
				seen[v], mentions = true, append(mentions, id)
			}
		}
	}
	return mentions
}
