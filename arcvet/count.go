package arcvet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/arcvet/internal/flow"
	"github.com/swiftarc/swiftarc/internal/model"
)

// A tally adds up the Retains and Releases of one variable that is a *refs.Counted, or an
// interface that holds one. It gives up at any that is conditional, and where the variable
// goes out of sight, so what it finds is certain.
type tally struct {
	*checker
	variable *types.Var
	isParam  bool                // so its count at the start is not known
	balances map[*types.Var]*int // of the parameters that it goes to; nil if unknown

	net      int
	unknown  bool
	isShared bool       // a goroutine, a callee or a handle releases some of the count
	ended    ast.Node   // the Release that gave up the last count
	stale    ast.Node   // the first use after that
	dangling *ast.Ident // the first use, after that, of a pointer from Get
}

// checkCounts reports a Counted that is made in a block, if its Retains and Releases do not add up.
func (c *checker) checkCounts(node ast.Node) {
	block, ok := node.(*ast.BlockStmt)
	if !ok {
		return
	}
	for i, s := range block.List {
		assign, ok := s.(*ast.AssignStmt)
		if !ok || len(assign.Lhs) != 1 {
			continue
		}
		name, _ := assign.Lhs[0].(*ast.Ident)
		call, isCall := assign.Rhs[0].(*ast.CallExpr)
		v, isNew := c.TypesInfo.Defs[name].(*types.Var)
		if !isCall || !isNew || !isCoreFunc(typeutil.StaticCallee(c.TypesInfo, call), "NewCounted") {
			continue
		}
		t := &tally{checker: c, variable: v, balances: map[*types.Var]*int{}, net: 1}
		switch t.statements(block.List[i+1:], true); {
		case t.unknown:
		case t.stale != nil:
			c.report(analysis.Diagnostic{Pos: t.stale.Pos(), Category: "use",
				Message: fmt.Sprintf("%s is used after its last count was released at line %d", v.Name(), c.Fset.Position(t.ended.Pos()).Line),
				Related: []analysis.RelatedInformation{{Pos: t.ended.Pos(), Message: "released here"}}})
		case t.net > 0:
			c.report(analysis.Diagnostic{Pos: call.Pos(), Category: "leak",
				Message: fmt.Sprintf("%s is left with a count of %d, here and in the functions that it goes to; match NewCounted and each Retain with one Release", v.Name(), t.net)})
		case t.net < 0:
			c.report(analysis.Diagnostic{Pos: call.Pos(), Category: "use",
				Message: fmt.Sprintf("%s is released more often than it is retained, here and in the functions that it goes to; match NewCounted and each Retain with one Release", v.Name())})
		case t.dangling != nil && strict:
			c.report(analysis.Diagnostic{Pos: t.dangling.Pos(), Category: flow.Unchecked,
				Message: fmt.Sprintf("%s is used after the last count of %s was released, so only another handle can keep it good; move the use before that", t.dangling.Name, v.Name())})
		}
	}
}

func isCoreFunc(fn *types.Func, name string) bool {
	return fn != nil && model.IsCore(fn.Pkg()) && fn.Name() == name
}

func (t *tally) is(e ast.Expr) bool {
	id, _ := ast.Unparen(e).(*ast.Ident)
	return t.TypesInfo.Uses[id] == t.variable
}

// statements adds up the path that runs each statement of list. If isMaker, other paths do
// not matter. Otherwise the sum must hold for every call.
func (t *tally) statements(list []ast.Stmt, isMaker bool) {
	var deferred []*ast.CallExpr
	mayLeave, counts := false, false
	for i, s := range list {
		before := t.net
		switch s := s.(type) {
		case *ast.DeferStmt:
			deferred = append(deferred, s.Call)
		case *ast.GoStmt:
			t.isShared = true
			t.call(s.Call)
		case *ast.ExprStmt:
			t.expression(s.X)
		case *ast.AssignStmt:
			if name, ok := s.Lhs[0].(*ast.Ident); ok && name.Name == "_" && len(s.Lhs) == 1 && t.is(s.Rhs[0]) {
				break
			}
			for _, e := range slices.Concat(s.Rhs, s.Lhs) {
				t.expression(e)
			}
		default:
			t.uses(s)
			ast.Inspect(s, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.LabeledStmt:
					t.unknown = true
				case *ast.ReturnStmt:
					mayLeave = mayLeave || n != s || i < len(list)-1
				}
				_, isLiteral := n.(*ast.FuncLit)
				return !isLiteral
			})
		}
		counts = counts || t.net != before
	}
	for _, call := range slices.Backward(deferred) {
		before := t.net
		t.call(call)
		counts = counts || t.net != before
	}
	t.unknown = t.unknown || mayLeave && counts && !isMaker
}

func (t *tally) expression(e ast.Expr) {
	if call, ok := e.(*ast.CallExpr); ok {
		t.call(call)
	} else {
		t.uses(e)
	}
}

// call adds a call that is sure to be made.
func (t *tally) call(call *ast.CallExpr) {
	method, isSelector := call.Fun.(*ast.SelectorExpr)
	lit, isLiteral := call.Fun.(*ast.FuncLit)
	switch {
	case isSelector && t.is(method.X) && method.Sel.Name == "Retain":
		t.use(call)
		t.net++
	case isSelector && t.is(method.X) && method.Sel.Name == "Release":
		t.use(call)
		if t.net--; t.net == 0 && !t.isParam && !t.isShared {
			t.ended = call
		}
	case isLiteral:
		t.statements(lit.Body.List, false)
	default:
		t.uses(call.Fun)
	}
	for i, arg := range call.Args {
		if t.is(arg) {
			t.use(arg)
			t.pass(typeutil.StaticCallee(t.TypesInfo, call), i, len(call.Args))
		} else {
			t.uses(arg)
		}
	}
}

// pass adds what fn, which may be nil, does with argument i of n.
func (t *tally) pass(fn *types.Func, i, n int) {
	t.isShared = true
	decl := t.paths.Declaration(fn)
	switch {
	case isCoreFunc(fn, "AdoptCounted"):
		t.net--
	case decl == nil || fn.Signature().Variadic() || fn.Signature().Params().Len() != n:
		t.unknown = true
	default:
		param := fn.Origin().Signature().Params().At(i)
		if _, isBegun := t.balances[param]; !isBegun {
			t.balances[param] = nil // for recursion
			callee := &tally{checker: t.checker, variable: param, isParam: true, balances: t.balances}
			if callee.statements(decl.Body.List, false); !callee.unknown {
				t.balances[param] = &callee.net
			}
		}
		if net := t.balances[param]; net != nil {
			t.net += *net
		} else {
			t.unknown = true
		}
	}
}

// uses looks at code that may or may not run. That may only read through the variable.
func (t *tally) uses(n ast.Node) {
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if t.is(n.X) && slices.Contains([]string{"Get", "Strong", "ID"}, n.Sel.Name) {
				if n.Sel.Name != "ID" {
					t.use(n)
				}
				return false
			}
		case *ast.Ident:
			t.unknown = t.unknown || t.is(n)
			if call, ok := t.paths.Definition(n).(*ast.CallExpr); ok {
				if get, ok := call.Fun.(*ast.SelectorExpr); ok && get.Sel.Name == "Get" && t.is(get.X) {
					t.borrowed(n)
				}
			}
		}
		return true
	})
}

func (t *tally) use(n ast.Node) {
	if t.ended != nil && t.stale == nil {
		t.stale = n
	}
}

// borrowed notes a use of the pointer that Get gave. Another handle may keep that good.
func (t *tally) borrowed(pointer *ast.Ident) {
	if t.ended != nil && t.dangling == nil {
		t.dangling = pointer
	}
}
