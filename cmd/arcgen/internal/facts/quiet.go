package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// findNoisy takes every function to be quiet, and strikes out those that are not until
// none is left to strike, so that a recursive walk stays quiet.
func (k *Package) findNoisy(funcs []*types.Func) {
	for changed := true; changed; {
		changed = false
		for _, fn := range funcs {
			if contract, _ := k.contracts.Of(fn); !k.noisy[fn] && (len(contract.Consumed) > 0 || k.varying[fn.Name()] || !k.IsQuiet(k.bodies[fn].Body)) {
				k.noisy[fn], changed = true, true
			}
		}
	}
}

// IsQuiet reports whether running n can neither release a reference, nor look at a count,
// nor let another goroutine go ahead. Only there can a retain be left out unseen.
func (k *Package) IsQuiet(n ast.Node) bool {
	for node := range ast.Preorder(n) {
		switch node := node.(type) {
		case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
			return false
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				return false
			}
		case *ast.RangeStmt:
			if t := k.TypeOf(node.X); Is[*types.Chan](t) || Is[*types.Signature](t) || node.Tok == token.ASSIGN {
				return false
			}
		case *ast.AssignStmt:
			if slices.ContainsFunc(node.Lhs, k.overwritesReference) {
				return false
			}
		case *ast.CallExpr:
			c := k.Call(node)
			if !c.IsQuiet() || c.Library && c.Func.Name() == "IsUnique" || !c.Conversion && k.Owns(k.TypeOf(node)) && !c.BorrowsResult(0) {
				return false
			}
		}
	}
	return true
}

func (k *Package) overwritesReference(target ast.Expr) bool {
	id, _ := target.(*ast.Ident)
	return k.Defs[id] == nil && k.Owns(k.TypeOf(target))
}

// IsQuiet reports whether the callee is quiet. Only the bodies of this package are read:
// another could change without this one being generated again.
func (c *Call) IsQuiet() bool {
	switch {
	case c.Conversion:
		return true
	case c.Builtin == "delete" || c.Builtin == "clear" || c.Builtin == "copy":
		return !c.k.Owns(c.k.TypeOf(c.Args[0]))
	case c.Builtin != "":
		return c.Builtin != "close"
	case c.isDynamic():
		return false
	case c.k.bodies[c.Func.Origin()].in == c.k:
		return !c.k.noisy[c.Func.Origin()]
	case c.mayCallBack():
		return false
	case !c.Library:
		return model.LendsMemory(c.Func) || onlyComputes(c.Func) && standard[c.Name]&permutes == 0
	case c.Op.Action == model.Read:
		// A closure's Call runs its body, and a method that can fail may run a marshaller.
		return c.Op.Yield != model.Fresh || c.Func.Name() != "Call" && !slices.ContainsFunc(Members(c.Sig.Results()), IsInterface)
	}
	return onlyReads(c.Op) || c.Op.Action == model.NoSubject && c.Op.Yield != model.Fresh
}

// mayCallBack reports whether the callee is given code to run that is not known to be quiet.
func (c *Call) mayCallBack() bool {
	for i, t := range Members(c.Sig.Params()) {
		if IsInterface(t) {
			return true
		}
		if Is[*types.Signature](t) {
			if i >= len(c.Args) {
				return true
			}
			if literal, ok := c.Args[i].(*ast.FuncLit); !ok || c.Library || !c.k.IsQuiet(literal) {
				return true
			}
		}
	}
	return false
}

// IsPure reports whether the call only computes a pointer or a length, so that it may be
// repeated, or made a little later than it is written.
func (c *Call) IsPure() bool {
	return c.Conversion || c.Library && c.Op.Yield == model.Payload
}
