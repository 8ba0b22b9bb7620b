package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// An Escape says whether a value is still reachable after the scope that made it.
type Escape uint8

const (
	Stays   Escape = iota
	MayStay        // it is returned, or passed to code that cannot be read
	Escapes        // it is stored, sent or given to a goroutine
)

// Escape follows a func, an interface value or a pointer from e to wherever it goes. The
// variables in needs must last as long as any variable that it is put in.
func (k *Package) Escape(e ast.Expr, needs ...*types.Var) Escape {
	return follower{needs: needs, seen: map[*types.Var]bool{}, typ: k.TypeOf(e)}.value(k, e)
}

type follower struct {
	needs []*types.Var
	seen  map[*types.Var]bool
	typ   types.Type // of the value that is followed

	packed bool // it has been put in a struct, a slice or the like, which is followed instead
}

// fits reports whether a t can be the value, or have it inside.
func (f follower) fits(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(Members(tuple), f.fits)
	}
	return t != nil && holds(t, func(t types.Type) bool {
		return model.IsTypeParam(t) || types.AssignableTo(f.typ, t) || IsInterface(f.typ) && IsInterface(t) && CanPoint(t)
	})
}

// part follows e, which is read out of what is being followed.
func (f follower) part(k *Package, e ast.Expr) Escape {
	if !f.packed || !f.fits(k.TypeOf(e)) {
		return Stays
	}
	return f.value(k, e)
}

// asserted follows the value through e, unless it comes out as one that is counted.
func (f follower) asserted(k *Package, e *ast.TypeAssertExpr) (escape Escape) {
	follows := func(t types.Type) bool { return !k.Owns(t) && (CanPoint(t) || IsInterface(t)) }
	if e.Type != nil {
		if follows(k.TypeOf(e.Type)) {
			return f.value(k, e)
		}
		return Stays
	}
	for _, clause := range k.Parent(k.Parent(e)).(*ast.TypeSwitchStmt).Body.List {
		if v := k.Implicit(clause); v != nil && follows(v.Type()) {
			escape = max(escape, f.variable(k, v))
		}
	}
	return escape
}

func (f follower) value(k *Package, e ast.Expr) Escape {
	e = ast.Unparen(e)
	index := func(list []ast.Expr) int {
		return slices.IndexFunc(list, func(other ast.Expr) bool { return ast.Unparen(other) == e })
	}
	switch parent := k.Parent(e).(type) {
	case *ast.CallExpr:
		if _, isGo := k.Parent(parent).(*ast.GoStmt); isGo {
			return k.launched(parent)
		}
		if i := index(parent.Args); i >= 0 {
			return f.argument(k.Call(parent), i)
		}
		return Stays
	case *ast.AssignStmt:
		if i := index(parent.Rhs); i >= 0 {
			return f.assigned(k, parent.Lhs[i])
		}
		return Stays
	case *ast.ValueSpec:
		return f.assigned(k, parent.Names[index(parent.Values)])
	case *ast.SendStmt:
		return Escapes
	case *ast.SliceExpr:
		return f.value(k, parent)
	case *ast.SelectorExpr:
		if call := k.AsCall(k.Parent(parent)); call != nil && call.Recv != nil && ast.Unparen(call.Recv) == e {
			return f.receiver(call)
		}
		return f.part(k, parent)
	case *ast.IndexExpr, *ast.StarExpr:
		return f.part(k, parent.(ast.Expr))
	case *ast.RangeStmt:
		if f.packed && parent.Value != nil && ast.Unparen(parent.X) == e && f.fits(k.TypeOf(parent.Value)) {
			return f.assigned(k, parent.Value)
		}
		return Stays
	case *ast.TypeAssertExpr:
		return f.asserted(k, parent)
	case *ast.BinaryExpr, *ast.SwitchStmt, *ast.ExprStmt, *ast.IncDecStmt:
		return Stays
	case *ast.KeyValueExpr:
		f.packed = true
		return min(MayStay, f.value(k, k.Parent(parent).(ast.Expr)))
	case *ast.CompositeLit:
		f.packed = true
		return min(MayStay, f.value(k, parent))
	}
	return MayStay
}

func (f follower) assigned(k *Package, target ast.Expr) Escape {
	v := k.Local(target)
	switch root, indirect := k.Root(target); {
	case IsBlank(target):
		return Stays
	case v == nil && root != nil && !indirect:
		return MayStay
	case v == nil:
		return Escapes
	case v.Kind() == types.ResultVar, slices.ContainsFunc(f.needs, func(needed *types.Var) bool { return !Outlasts(needed, v) }):
		return MayStay
	}
	return f.variable(k, v)
}

// Outlasts reports whether the block that declares a ends no sooner than that of b.
func Outlasts(a, b *types.Var) bool {
	for scope := b.Parent(); scope != nil; scope = scope.Parent() {
		if scope == a.Parent() {
			return true
		}
	}
	return false
}

func (f follower) variable(k *Package, v *types.Var) (escape Escape) {
	if f.seen[v] {
		return Stays
	}
	f.seen[v] = true
	for _, mention := range k.Usage(v).Mentions {
		escape = max(escape, f.value(k, mention))
		for literal := k.Function(mention); literal != nil && !Contains(literal, v.Pos()); literal = k.Function(literal) {
			escape = max(escape, f.value(k, literal.(*ast.FuncLit)))
		}
	}
	return escape
}

func (f follower) argument(c *Call, i int) Escape {
	if c.Sig != nil && c.Sig.Variadic() && i >= c.Sig.Params().Len()-1 && !c.Ellipsis.IsValid() {
		f.packed = true
	}
	switch {
	case c.Conversion:
		return f.value(c.k, c.CallExpr)
	case c.Builtin == "append" && i > 0 && c.Ellipsis.IsValid() && !f.packed:
		return Stays
	case c.Builtin == "append":
		return f.value(c.k, c.CallExpr)
	case c.Builtin == "panic", c.Builtin == "copy" && i == 1 && f.packed, c.Name == "fmt.Errorf" && isError(c.k.TypeOf(c.Args[i])):
		return MayStay
	case c.Builtin != "":
		return Stays
	case c.RunsOnce():
		return c.k.launched(c.CallExpr)
	case c.Library && c.Consumes(i), c.keepsFunc(i), standard[c.Name]&stores != 0:
		return Escapes
	case c.Library && c.Op.Consumes != 0 && c.Op.Action == model.NoSubject:
		return Escapes // an object is made, which keeps the argument
	case c.Name == "testing.T.Run" && runsInParallel(c.Args[i]):
		return Escapes
	case onlyComputes(c.Func) && (f.packed && f.fits(c.k.TypeOf(c.CallExpr)) || Is[*types.Signature](c.k.TypeOf(c.CallExpr))):
		return min(MayStay, f.value(c.k, c.CallExpr)) // as from slices.Insert, or in an iterator
	case c.Library, model.OnlyReads(c.Func), onlyComputes(c.Func), standard[c.Name]&calls != 0:
		return Stays
	}
	if in, v := c.declared(i); v != nil {
		f.needs = nil
		return f.variable(in, v)
	}
	return MayStay
}

func isError(t types.Type) bool { return types.AssignableTo(t, types.Universe.Lookup("error").Type()) }

func (f follower) receiver(c *Call) Escape {
	if _, isGo := c.k.Parent(c.CallExpr).(*ast.GoStmt); isGo {
		return c.k.launched(c.CallExpr)
	}
	f.needs = nil
	if in, v := c.declared(Receiver); v != nil && CanPoint(v.Type()) && f.variable(in, v) == Escapes {
		return Escapes
	}
	return Stays
}

// KeepsLoan reports whether argument i names a function that keeps a pointer which the
// library only lends to it. A func literal is checked where it is written.
func (c *Call) KeepsLoan(i int) bool {
	arg := ast.Unparen(c.Args[i])
	if _, isLiteral := arg.(*ast.FuncLit); isLiteral || !c.Library || !Is[*types.Signature](c.k.TypeOf(arg)) {
		return false
	}
	callback := c.k.callee(arg)
	callback.CallExpr = &ast.CallExpr{Fun: arg}
	for j := range callback.Sig.Params().Len() {
		if in, v := callback.declared(j); v != nil && model.LendsToCallback(c.Func, i, j) &&
			(follower{seen: map[*types.Var]bool{}, typ: v.Type()}).variable(in, v) == Escapes {
			return true
		}
	}
	return false
}

// launched returns the fate of what a call gives to a goroutine. If the function goes on to
// wait for something, the goroutine may well have ended by the time it returns.
func (k *Package) launched(call *ast.CallExpr) Escape {
	for function := k.Function(call); function != nil; function = k.Function(function) {
		for node := range ast.Preorder(function) {
			if e, ok := node.(*ast.SelectorExpr); ok && e.Sel.Name == "Wait" && e.Pos() > call.End() {
				return MayStay
			}
		}
	}
	return Escapes
}

func runsInParallel(subtest ast.Expr) bool {
	for node := range ast.Preorder(subtest) {
		if e, ok := node.(*ast.SelectorExpr); ok && e.Sel.Name == "Parallel" {
			return true
		}
	}
	return false
}

// IsAddress reports whether e is &x.
func IsAddress(e ast.Expr) bool {
	unary, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}
