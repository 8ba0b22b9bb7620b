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
	return follower{needs, map[*types.Var]bool{}}.value(k, e)
}

type follower struct {
	needs []*types.Var
	seen  map[*types.Var]bool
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
		return Stays
	case *ast.BinaryExpr, *ast.IndexExpr, *ast.StarExpr, *ast.RangeStmt, *ast.TypeAssertExpr, *ast.SwitchStmt:
		return Stays
	case *ast.KeyValueExpr:
		return min(MayStay, f.value(k, k.Parent(parent).(ast.Expr)))
	case *ast.CompositeLit:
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
	switch {
	case c.Conversion:
		return f.value(c.k, c.CallExpr)
	case c.Builtin == "append" && i > 0 && c.Ellipsis.IsValid():
		return Stays
	case c.Builtin == "append":
		return f.value(c.k, c.CallExpr)
	case c.Builtin == "panic":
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
	case c.Library, model.OnlyReads(c.Func), onlyComputes(c.Func), standard[c.Name]&calls != 0:
		return Stays
	}
	if in, v := c.declared(i); v != nil {
		return follower{seen: f.seen}.variable(in, v)
	}
	return MayStay
}

func (f follower) receiver(c *Call) Escape {
	if _, isGo := c.k.Parent(c.CallExpr).(*ast.GoStmt); isGo {
		return c.k.launched(c.CallExpr)
	}
	if in, v := c.declared(Receiver); v != nil && CanPoint(v.Type()) && (follower{seen: f.seen}).variable(in, v) == Escapes {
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
			(follower{seen: map[*types.Var]bool{}}).variable(in, v) == Escapes {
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
