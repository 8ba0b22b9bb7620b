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

// Stated is the fact about something that has a contract in a directive.
type Stated struct{ model.Contract }

// AFact marks Stated as a fact of package analysis.
func (*Stated) AFact() {}

func (s *Stated) String() string { return "has a contract" }

// An expectation is the contract that a function has to keep because it stands in for an
// interface's method or is used as a func value.
type expectation struct {
	model.Contract
	lit     *ast.FuncLit
	fn      *types.Func // instead of lit
	skipped int         // 1 if the receiver is not among the parameters
	pos     token.Pos
	as      string

	filters     bool // it says which elements to delete, and may release those
	initializes bool // its first parameter points to a zero value
	scoped      bool // its parameters are good only during the call
}

func (c *Checker) readContracts() {
	var problems []model.Problem
	c.contracts, problems = model.ReadContracts(c.info, c.pass.Files)
	for _, p := range problems {
		if !model.IsArcgenOutput(c.fileAt(p.Pos)) { // arcgen has checked those that it copies, and may rename a parameter
			c.report(diagnostic("directive", p.Pos, event{}, "%s", p.Message))
		}
	}
	for object, contract := range c.contracts {
		c.pass.ExportObjectFact(object, &Stated{contract})
	}
	for _, file := range c.pass.Files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if e, ok := node.(ast.Expr); ok && c.info.Types[e].IsValue() {
				c.expectOfValue(e, stack)
			}
			return true
		})
	}
	c.expectOfMethods()
}

// stated returns the contract of an object and of its type, either of which may be nil.
func (c *Checker) stated(object types.Object, t types.Type) (model.Contract, bool) {
	switch o := object.(type) {
	case *types.Func:
		object = o.Origin()
	case *types.Var:
		object = o.Origin()
	}
	c.importContract(object)
	if name := typeName(t); name != nil {
		c.importContract(name)
	}
	if contract, ok := c.contracts.Of(object); ok {
		return contract, true
	}
	return c.contracts.OfType(t)
}

func (c *Checker) importContract(object types.Object) {
	if fact := new(Stated); object != nil && object.Pkg() != nil && object.Pkg() != c.pass.Pkg && c.pass.ImportObjectFact(object, fact) {
		c.contracts[object] = fact.Contract
	}
}

// contractOf returns what a call does by its contract.
func (m *machine) contractOf(c *call) model.Contract {
	if e, ok := c.expr.(*ast.CallExpr); ok && c.fn == nil {
		m.stated(model.Denoted(m.info, e.Fun), m.info.TypeOf(e.Fun)) // imports it
		if contract, ok := m.contracts.OfFunc(m.info, e.Fun); ok {
			return contract
		}
		if source := m.Definition(e.Fun); source != e.Fun {
			contract, _ := m.stated(model.Denoted(m.info, source), m.info.TypeOf(source))
			return contract
		}
	} else if c.fn != nil {
		contract, _ := m.stated(c.fn, nil)
		return contract
	}
	return model.Contract{}
}

// passesOwners reports whether a handle is among the parameters or results of sig.
func (c *Checker) passesOwners(sig *types.Signature) bool {
	return slices.ContainsFunc(slices.Concat(slices.Collect(sig.Params().Variables()), slices.Collect(sig.Results().Variables())), func(v *types.Var) bool {
		return slices.ContainsFunc(c.shapes.Parts(v.Type()), func(part model.Part) bool { return part.Kind != model.Opaque && !part.Plain })
	})
}

// expectOfValue notes the contract of the place that a func value e goes to.
func (c *Checker) expectOfValue(e ast.Expr, stack []ast.Node) {
	sig, ok := c.info.TypeOf(e).Underlying().(*types.Signature)
	if !ok {
		return
	}
	x := expectation{pos: e.Pos(), as: "a func value"}
	var object types.Object
	var t types.Type
	switch parent := stack[len(stack)-1].(type) {
	case *ast.CallExpr:
		i := slices.Index(parent.Args, e)
		callee, isFunc := c.info.TypeOf(parent.Fun).Underlying().(*types.Signature)
		fn, _ := typeutil.Callee(c.info, parent).(*types.Func)
		_, isLibrary := model.Describe(fn)
		switch {
		case i < 0 || c.info.Types[parent.Fun].IsBuiltin() && i == 0:
			return
		case c.info.Types[parent.Fun].IsType():
			t = c.info.TypeOf(parent.Fun)
		case isFunc:
			t = parameterType(&call{sig: callee, spreads: parent.Ellipsis.IsValid()}, i)
		}
		if fn != nil && isFunc {
			i -= callee.Params().Len() - fn.Signature().Params().Len() // a method expression takes its receiver first
		}
		if fn != nil && i >= 0 {
			x.as, x.Contract = "the callback of "+fn.Name(), model.CallbackContract(fn, i)
			x.filters, x.initializes = model.OnList(fn) == model.FiltersList, model.MakesObject(fn)
			x.scoped = model.LendsForCall(fn)
			// What a generic function does with a T is not followed, so nothing is expected.
			if declared, ok := parameterType(&call{sig: fn.Origin().Signature(), spreads: parent.Ellipsis.IsValid()}, i).Underlying().(*types.Signature); !isLibrary && !x.filters && (!ok || !c.passesOwners(declared)) {
				return
			}
		}
	case *ast.AssignStmt:
		i := slices.Index(parent.Rhs, e)
		if i < 0 || c.definitions[named(c.info, parent.Lhs[i])] == e {
			return // the uses of the variable are looked at
		}
		object, t = model.Denoted(c.info, parent.Lhs[i]), c.info.TypeOf(parent.Lhs[i])
	case *ast.ValueSpec:
		i := slices.Index(parent.Values, e)
		if i < 0 || c.definitions[named(c.info, parent.Names[i])] == e {
			return
		}
		object, t = c.info.Defs[parent.Names[i]], c.info.TypeOf(parent.Names[i])
	case *ast.KeyValueExpr, *ast.CompositeLit:
		object, t = c.targetIn(e, stack)
	case *ast.ReturnStmt:
		for _, outer := range slices.Backward(stack) {
			if results := resultsOf(c.info, outer); results != nil {
				t = results.At(slices.Index(parent.Results, e)).Type()
				break
			}
		}
	case *ast.SendStmt:
		if ch, ok := c.info.TypeOf(parent.Chan).Underlying().(*types.Chan); ok {
			t = ch.Elem()
		}
	default:
		return
	}
	if contract, ok := c.stated(object, t); ok {
		x.Contract = contract
	}
	if t != nil && types.IsInterface(t) || !c.passesOwners(sig) && !x.initializes && !x.scoped {
		return
	}
	source := ast.Unparen(c.Definition(e))
	x.lit, _ = source.(*ast.FuncLit)
	x.fn, _ = model.Denoted(c.info, source).(*types.Func)
	if selector, ok := source.(*ast.SelectorExpr); ok && c.info.Selections[selector] != nil {
		x.skipped = index(c.info.Selections[selector].Kind() == types.MethodVal)
	}
	if x.lit != nil || x.fn != nil && c.decls[x.fn.Origin()] != nil {
		c.expectations = append(c.expectations, x)
	} else if own, _ := c.stated(model.Denoted(c.info, source), c.info.TypeOf(source)); x.fn != nil && c.summaryOf(x.fn) != nil {
		c.expectations = append(c.expectations, x)
	} else if !own.Equal(x.Contract) && !x.filters && (x.fn == nil || x.skipped == 1 || x.fn.Signature().Recv() == nil) && c.passesOwners(sig) {
		c.report(diagnostic("contract", e.Pos(), event{}, "%s is used as %s, whose contract is not the same; state the same //arcvet:consumes or //arcvet:borrowed on both", brief(e), x.as))
	}
}

// targetIn returns the field or element that e is given to in a composite literal.
func (c *Checker) targetIn(e ast.Expr, stack []ast.Node) (types.Object, types.Type) {
	lit, ok := stack[len(stack)-1].(*ast.CompositeLit)
	if !ok {
		lit = stack[len(stack)-2].(*ast.CompositeLit)
	}
	t := cmp.Or(pointee(c.info.TypeOf(lit)), c.info.TypeOf(lit))
	st, isStruct := t.Underlying().(*types.Struct)
	switch {
	case !isStruct:
		return nil, model.Element(t)
	case ok:
		field := st.Field(slices.Index(lit.Elts, e))
		return field, field.Type()
	}
	field := model.Denoted(c.info, stack[len(stack)-1].(*ast.KeyValueExpr).Key)
	return field, field.Type()
}

// expectOfMethods pairs the methods of each interface in sight with their implementations.
func (c *Checker) expectOfMethods() {
	var seen typeutil.Map
	var interfaces, concrete []types.Type
	consider := func(t types.Type) {
		if t == nil {
			return
		}
		named, ok := types.Unalias(cmp.Or(pointee(t), t)).(*types.Named)
		if !ok || named.TypeParams().Len() > named.TypeArgs().Len() || model.IsCore(named.Obj().Pkg()) || seen.Set(named, true) != nil {
			return
		}
		if i, ok := named.Underlying().(*types.Interface); !ok {
			concrete = append(concrete, named)
		} else if slices.ContainsFunc(slices.Collect(i.Methods()), func(fn *types.Func) bool { return c.passesOwners(fn.Signature()) }) {
			interfaces = append(interfaces, named)
		}
	}
	for _, pkg := range append(slices.Clip(c.pass.Pkg.Imports()), c.pass.Pkg) {
		for _, name := range pkg.Scope().Names() {
			if t := pkg.Scope().Lookup(name).Type(); pkg == c.pass.Pkg || types.IsInterface(t) {
				consider(t)
			}
		}
	}
	for _, tv := range c.info.Types {
		consider(tv.Type)
	}
	for _, t := range interfaces {
		i := t.Underlying().(*types.Interface)
		for _, impl := range concrete {
			if !types.Implements(types.NewPointer(impl), i) {
				continue
			}
			for method := range i.Methods() {
				found, _, _ := types.LookupFieldOrMethod(impl, true, method.Pkg(), method.Name())
				x := expectation{fn: found.(*types.Func), skipped: 1, pos: found.Pos(), as: typeName(t).Name() + "." + method.Name()}
				if x.Contract, _ = c.stated(method, nil); found.Pkg() != c.pass.Pkg {
					x.pos = method.Pos()
				}
				if c.passesOwners(method.Signature()) && (found.Pkg() == c.pass.Pkg || method.Pkg() == c.pass.Pkg) {
					c.expectations = append(c.expectations, x)
				}
			}
		}
	}
	slices.SortStableFunc(c.expectations, func(a, b expectation) int { return cmp.Or(cmp.Compare(a.pos, b.pos), strings.Compare(a.as, b.as)) })
}

// inherit gives f its own contract, or else one that is expected of it.
func (c *Checker) inherit(f *function, fn *types.Func) {
	if fn != nil {
		f.contract, _ = c.stated(fn, nil)
	}
	for _, x := range c.expectations {
		if x.lit == f.node || x.fn != nil && x.fn.Origin() == fn {
			f.filters, f.initializes, f.scoped = f.filters || x.filters, f.initializes || x.initializes, f.scoped || x.scoped
			if f.contract.IsDefault() && x.skipped == index(f.sig.Recv() != nil) {
				f.contract = x.Contract
			}
		}
	}
}

// checkExpectations reports each function that does not keep a contract expected of it.
func (c *Checker) checkExpectations() {
	for _, x := range c.expectations {
		var f *function
		name := "the func literal"
		if x.lit != nil {
			f = c.literal(x.lit)
		} else if s := c.summaryOf(x.fn); s != nil {
			name, f = x.fn.Name(), c.functions[c.decls[x.fn.Origin()]]
			if f == nil {
				f = &function{sig: x.fn.Signature(), summary: s}
				f.contract, _ = c.stated(x.fn, nil)
			}
		}
		if f == nil || f.summary == nil {
			continue
		}
		if f.contract.Borrowed != x.Borrowed && slices.ContainsFunc(f.summary.Results, func(r model.Result) bool {
			return (r.Source == model.Owned || r.Source == model.Borrowed) && c.isCounted(f.sig.Results().At(r.Index).Type(), r.Path)
		}) {
			c.report(diagnostic("contract", x.pos, event{}, "%s and %s disagree about who owns the result; state //arcvet:borrowed on both or on neither", name, x.as))
		}
		vars := inputs(f)
		for _, in := range f.summary.Inputs {
			i := in.Index - x.skipped
			if i < 0 || in.Index >= len(vars)-len(f.captured) || x.filters {
				continue
			}
			param, given := vars[in.Index].Name(), f.givenUp[in.Index]
			isHandle := !in.Indirect && c.isCounted(vars[in.Index].Type(), in.Path)
			switch {
			case x.scoped && in.Path == model.Itself && in.Traits.Has(model.Keeps|model.Lingers):
				c.report(diagnostic("dangling", x.pos, event{}, "%s keeps %s, which as %s it is lent only for the call; copy what is needed", name, param, x.as))
			case !isHandle, x.scoped && model.Element(vars[in.Index].Type()) != nil: // the elements are there to be changed
			case x.Consumes(i):
				if in.Use == model.Borrows && !f.consumes(in.Index) {
					c.report(diagnostic("contract", x.pos, event{}, "%s only borrows %s, but as %s it has to consume that", name, param, x.as))
				}
			case in.Use == model.Consumes || in.Traits.Has(model.GivesUp):
				c.report(diagnostic("contract", x.pos, given, "%s keeps or releases %s, which as %s it only borrows; use Retain, or state //arcvet:consumes on the func type or the interface's method", name, param, x.as))
			case in.Traits.Has(model.Lingers):
				c.report(diagnostic("contract", x.pos, event{}, "%s leaves %s to a goroutine, but as %s it only borrows that for the call; Retain before the goroutine starts", name, param, x.as))
			}
		}
	}
}

// isCounted reports whether the part of t at path is a handle or a collection of handles.
func (c *Checker) isCounted(t types.Type, path string) bool {
	return slices.ContainsFunc(c.shapes.Parts(t), func(p model.Part) bool { return p.Path == path && !p.Plain && p.Kind != model.Opaque })
}

// consumes reports whether the contract of f has it take over that input.
func (f *function) consumes(input int) bool {
	return f.contract.Consumes(input - index(f.sig.Recv() != nil))
}
