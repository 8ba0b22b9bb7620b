package facts

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// Receiver is the index of a call's receiver among its operands. Arguments count from 0.
const Receiver = -1

// A Call is what a call does with references.
type Call struct {
	*ast.CallExpr
	Conversion bool
	Builtin    string
	Func       *types.Func // nil if a func value is called
	Name       string      // such as slices.Delete
	Sig        *types.Signature
	Recv       ast.Expr // of a method

	Library bool
	Op      model.Operation

	// Doubt says why the call cannot be trusted with references, and Cure what to do.
	Doubt, Cure string

	k        *Package
	consumed []int // operands
	borrowed []int // results
	viewed   []int // operands that arcvet has seen a result point into
}

func (k *Package) function(fun ast.Expr) *types.Func {
	fn, _ := model.Denoted(k.Info, fun).(*types.Func)
	return fn
}

// Call describes a call or a conversion.
func (k *Package) Call(e *ast.CallExpr) *Call {
	if k.Types[e.Fun].IsType() {
		return &Call{CallExpr: e, Conversion: true, k: k}
	}
	c := k.callee(e.Fun)
	c.CallExpr = e
	return c
}

// AsCall is Call for an expression, and nil if that is something else.
func (k *Package) AsCall(e ast.Node) *Call {
	if e, ok := e.(ast.Expr); ok {
		if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
			return k.Call(call)
		}
	}
	return nil
}

func (k *Package) callee(fun ast.Expr) *Call {
	c := &Call{k: k, Func: k.function(fun)}
	c.Sig, _ = Shape(k.TypeOf(fun)).(*types.Signature)
	if builtin, ok := model.Denoted(k.Info, fun).(*types.Builtin); ok {
		c.Builtin = builtin.Name()
		return c
	}
	shift := 0
	if e, ok := ast.Unparen(fun).(*ast.SelectorExpr); ok && k.Selections[e] != nil {
		switch k.Selections[e].Kind() {
		case types.MethodVal:
			c.Recv = e.X
		case types.MethodExpr:
			shift = 1
		}
	}
	c.Name = qualified(c.Func)
	c.Op, c.Library = model.Describe(c.Func)
	contract, stated := k.contracts.OfFunc(k.Info, fun)
	if literal, ok := ast.Unparen(fun).(*ast.FuncLit); ok {
		contract = k.Expected(literal)
	}
	c.adopt(contract)
	switch {
	case c.Func == nil:
	case k.isForeign(c.Func) && !c.isDynamic():
		c.adopt(model.Contract{Borrowed: standard[c.Name]&(reads|clones) == reads})
		c.doubtForeign()
	case !stated:
		c.infer(shift)
	}
	return c
}

func (c *Call) adopt(contract model.Contract) {
	c.consumed, c.borrowed = slices.Clone(contract.Consumed), nil
	for i := 0; contract.Borrowed && i < c.Sig.Results().Len(); i++ {
		c.borrowed = append(c.borrowed, i)
	}
}

func (c *Call) isDynamic() bool {
	return c.Func == nil || c.Func.Signature().Recv() != nil && types.IsInterface(c.Func.Signature().Recv().Type())
}

// MayBeNil reports whether the callee is a func value or a method of an interface.
func (c *Call) MayBeNil() bool {
	_, isLiteral := ast.Unparen(c.Fun).(*ast.FuncLit)
	return c.Func == nil && c.Builtin == "" && !isLiteral || c.Recv != nil && IsInterface(c.k.TypeOf(c.Recv))
}

// doubtForeign doubts generic code that would copy references without counting them.
func (c *Call) doubtForeign() {
	handles := slices.ContainsFunc(slices.Concat(Members(c.Sig.Params()), Members(c.Sig.Results())), func(t types.Type) bool {
		callback, ok := Shape(t).(*types.Signature)
		return c.k.Owns(t) || ok && c.k.Owns(callback.Results())
	})
	if handles && standard[c.Name]&(reads|permutes) == 0 {
		c.Doubt = c.Name + " copies references without counting them"
		if c.Cure = "write the loop out, or use a cow value"; c.Resizes() {
			c.Cure = "assign the result to the slice that is passed, in a statement of its own"
		}
	}
}

// infer takes what arcvet found in the body of a hand-written function.
func (c *Call) infer(shift int) {
	summary := c.k.Summaries[c.Func.Origin()]
	if summary == nil {
		return
	}
	if c.Func.Signature().Recv() != nil {
		shift--
	}
	var lent, owned []int
	for _, in := range summary.Inputs {
		switch i := in.Index + shift; {
		case in.Indirect || !c.k.ownsPart(c.operandType(i), in.Path):
		case in.Use == model.Consumes:
			c.consumed = append(c.consumed, i)
		case in.Use == model.Borrows:
			lent = append(lent, i)
		case !IsCollection(c.operandType(i)), in.Traits.Has(model.GivesUp) && c.leavesElements(i):
			c.doubtHandWritten("may or may not consume an operand")
		}
	}
	if slices.ContainsFunc(lent, c.Consumes) {
		c.doubtHandWritten("consumes only a part of an operand")
	}
	for _, result := range summary.Results {
		if result.Source != model.View && !c.k.ownsPart(c.Sig.Results().At(result.Index).Type(), result.Path) {
			continue
		}
		switch result.Source {
		case model.Owned:
			owned = append(owned, result.Index)
		case model.Borrowed:
			c.borrowed = append(c.borrowed, result.Index)
		case model.Same:
			c.consumed = append(c.consumed, result.From+shift)
		case model.Obscure:
			c.doubtHandWritten("may return a reference that it has not retained")
		case model.View:
			c.viewed = append(c.viewed, result.From+shift)
		}
	}
	if slices.ContainsFunc(owned, c.BorrowsResult) {
		c.doubtHandWritten("returns a value that is partly owned and partly borrowed")
	}
}

// leavesElements reports whether the callee is seen not to write the elements of operand i.
// Any that it gives up are then still there for the caller to release again.
func (c *Call) leavesElements(i int) bool {
	in, v := c.named(i)
	return v != nil && in.Usage(v).ElementWrite == nil
}

func (c *Call) operandType(i int) types.Type {
	if i == Receiver {
		return c.Func.Signature().Recv().Type()
	}
	return c.Sig.Params().At(c.parameter(i)).Type()
}

func (c *Call) doubtHandWritten(what string) {
	c.Doubt = fmt.Sprintf("the hand-written %s %s", c.Func.Name(), what)
	c.Cure = "state its contract with //arcvet:consumes or //arcvet:borrowed; if it follows the default, say so here with //arcgen:allow REASON"
}

func (c *Call) parameter(i int) int {
	if c.Sig != nil && i >= 0 {
		return min(i, c.Sig.Params().Len()-1)
	}
	return i
}

// Consumes reports whether the callee takes over operand i.
func (c *Call) Consumes(i int) bool { return slices.Contains(c.consumed, c.parameter(i)) }

// BorrowsResult reports whether result i stays the callee's.
func (c *Call) BorrowsResult(i int) bool { return slices.Contains(c.borrowed, i) }

// ParameterType returns the type that argument i is assigned to.
func (c *Call) ParameterType(i int) types.Type {
	if c.Sig == nil || c.Sig.Params().Len() == 0 {
		return nil
	}
	t := c.Sig.Params().At(c.parameter(i)).Type()
	if c.Sig.Variadic() && i >= c.Sig.Params().Len()-1 && !c.Ellipsis.IsValid() {
		return model.Element(Shape(t))
	}
	return t
}

// Operand returns the receiver or an argument.
func (c *Call) Operand(i int) ast.Expr {
	if i == Receiver {
		return c.Recv
	}
	return c.Args[min(i, len(c.Args)-1)]
}

// Empties reports whether a function of the library only leaves its subject zero.
func (c *Call) Empties() bool {
	return c.Library && (c.Op.Action == model.Release || c.Op.Action == model.Take)
}

// RunsOnce reports whether the callee keeps its func argument and calls it exactly once.
func (c *Call) RunsOnce() bool {
	timing, _ := model.CallbackTiming(c.Func)
	return timing == model.Once || standard[c.Name]&once != 0
}

// keepsFunc reports whether argument i is a func that the library may call at any time.
func (c *Call) keepsFunc(i int) bool {
	timing, known := model.CallbackTiming(c.Func)
	return known && timing == model.AnyTime && Is[*types.Signature](c.ParameterType(i))
}

// Resizes reports whether the callee is one of package slices that changes a slice in place.
func (c *Call) Resizes() bool { return standard[c.Name]&resizes != 0 }

// MayRecover reports whether the callee is known to have a call of recover in it.
func (c *Call) MayRecover() bool {
	in, callee := c.k, ast.Node(c.Fun)
	if c.Func != nil && c.k.bodies[c.Func.Origin()].in != nil {
		in, callee = c.k.bodies[c.Func.Origin()].in, c.k.bodies[c.Func.Origin()].FuncDecl
	}
	for node := range ast.Preorder(callee) {
		if id, ok := node.(*ast.Ident); ok && in.Uses[id] == types.Universe.Lookup("recover") {
			return true
		}
	}
	return false
}

// declared returns the callee's body and the variable that operand i becomes, if known.
func (c *Call) declared(i int) (*Package, *types.Var) {
	fun := ast.Unparen(c.Fun)
	if v := c.k.Local(fun); v != nil && !IsParameter(v) && len(c.k.Usage(v).Values) == 1 {
		fun = c.k.Usage(v).Values[0]
	}
	if literal, ok := fun.(*ast.FuncLit); ok && i >= 0 {
		return c.k, c.k.Signature(literal).Params().At(c.parameter(i))
	}
	return c.named(i)
}

// named is declared for a callee that has a name.
func (c *Call) named(i int) (*Package, *types.Var) {
	if c.Func == nil || c.k.bodies[c.Func.Origin()].in == nil {
		return nil, nil
	}
	in, sig := c.k.bodies[c.Func.Origin()].in, c.Func.Origin().Signature()
	if i = c.parameter(i); c.Recv == nil && sig.Recv() != nil {
		i--
	}
	if i == Receiver {
		return in, sig.Recv()
	}
	return in, sig.Params().At(i)
}

// Contract returns the contract that a function of a source file keeps to.
func (k *Package) Contract(function ast.Node) model.Contract {
	if decl, ok := function.(*ast.FuncDecl); ok {
		contract, _ := k.contracts.Of(k.Defs[decl.Name])
		return contract
	}
	return k.Expected(function.(*ast.FuncLit))
}

// Expected returns the contract of the place that the func value e is put in.
func (k *Package) Expected(e ast.Expr) (contract model.Contract) {
	index := func(list []ast.Expr) int {
		return slices.IndexFunc(list, func(other ast.Expr) bool { return ast.Unparen(other) == e })
	}
	switch parent := k.Parent(e).(type) {
	case *ast.AssignStmt:
		if i := index(parent.Rhs); i >= 0 && !IsBlank(parent.Lhs[i]) {
			if contract, _ = k.contracts.OfFunc(k.Info, parent.Lhs[i]); contract.IsDefault() {
				contract, _ = k.contracts.OfType(k.TypeOf(parent.Lhs[i]))
			}
		}
	case *ast.ValueSpec:
		contract, _ = k.contracts.Of(k.Defs[parent.Names[index(parent.Values)]])
	case *ast.KeyValueExpr:
		if literal := k.Parent(parent).(*ast.CompositeLit); Is[*types.Struct](k.LiteralType(literal)) {
			contract, _ = k.contracts.Of(model.Denoted(k.Info, parent.Key))
		} else {
			contract, _ = k.contracts.OfType(model.Element(Shape(k.LiteralType(literal))))
		}
	case *ast.CompositeLit:
		if s, ok := Shape(k.LiteralType(parent)).(*types.Struct); ok {
			contract, _ = k.contracts.Of(s.Field(index(parent.Elts)))
		} else {
			contract, _ = k.contracts.OfType(model.Element(Shape(k.LiteralType(parent))))
		}
	case *ast.ReturnStmt:
		contract, _ = k.contracts.OfType(k.Signature(k.Function(e)).Results().At(index(parent.Results)).Type())
	case *ast.CallExpr:
		if i := index(parent.Args); i >= 0 {
			call := k.Call(parent)
			if contract = model.CallbackContract(call.Func, i); call.Conversion {
				contract, _ = k.contracts.OfType(k.TypeOf(parent))
			} else if contract.IsDefault() {
				contract, _ = k.contracts.OfType(call.ParameterType(i))
			}
		}
	}
	return contract
}

// LiteralType returns the type that a composite literal lists the parts of.
func (k *Package) LiteralType(e *ast.CompositeLit) types.Type {
	if pointee := Pointee(k.TypeOf(e)); pointee != nil {
		return pointee
	}
	return k.TypeOf(e)
}

// Honours reports whether the func value e keeps to a contract, where references are concerned.
func (k *Package) Honours(e ast.Expr, contract model.Contract) bool {
	return k.callee(e).honours(contract)
}

func (c *Call) honours(contract model.Contract) bool {
	for i, t := range Members(c.Sig.Params()) {
		if c.k.Owns(t) && c.Consumes(i) != contract.Consumes(i) {
			return false
		}
	}
	for i, t := range Members(c.Sig.Results()) {
		if c.k.Owns(t) && c.BorrowsResult(i) != contract.Borrowed {
			return false
		}
	}
	return c.Doubt == ""
}

// Breach returns a method of t whose contract is not that of the same method in iface.
func (k *Package) Breach(t, iface types.Type) *types.Func {
	for wanted := range iface.Underlying().(*types.Interface).Methods() {
		found, _, _ := types.LookupFieldOrMethod(t, true, wanted.Pkg(), wanted.Name())
		if method, ok := found.(*types.Func); ok {
			c := &Call{k: k, Func: method, Sig: method.Signature()}
			contract, stated := k.contracts.Of(method)
			if c.adopt(contract); !stated {
				c.infer(0)
			}
			if contract, _ = k.contracts.Of(wanted); !c.honours(contract) {
				return method
			}
		}
	}
	return nil
}
