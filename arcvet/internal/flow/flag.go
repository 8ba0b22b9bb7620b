package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A flag is a field that owns nothing and that a teardown writes, such as closed. By it
// other code can know that a struct has been torn down.

// flagsSetBy lists the fields that own nothing, and that a method or its callees write.
func (c *Checker) flagsSetBy(decl *ast.FuncDecl) (flags []*types.Var) {
	c.RefersTo(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			if field := named(c.info, node.Lhs[0]); field != nil && field.IsField() && !isAddress(field.Type()) && !c.shapes.Owns(field.Type()) {
				flags = append(flags, field)
			}
		case *ast.CallExpr:
			fn := typeutil.StaticCallee(c.info, node)
			if selector, ok := node.Fun.(*ast.SelectorExpr); ok && fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "sync/atomic" {
				if field, ok := selector.X.(*ast.SelectorExpr); ok && named(c.info, field.X) != nil {
					flags = append(flags, named(c.info, field))
				}
			}
		}
		return false
	})
	return flags
}

// remembers reports whether the methods of a closer may know that it has been torn down.
func (c *Checker) remembers(t types.Type) bool {
	return slices.ContainsFunc(c.teardownsOf(t), func(method Teardown) bool { return method.Remembers })
}

// mayTellTornDown reports whether cond may say that a closer of type t needs no teardown:
// it reads a flag, or calls something that returns one or that runs the teardown itself.
func (c *Checker) mayTellTornDown(cond ast.Expr, t types.Type) bool {
	if elem := pointee(t); !c.remembers(t) || elem != nil && model.Closing(typeName(elem)) != "" {
		return false
	}
	var teardowns []*types.Func
	var flags []*types.Var
	for _, impl := range append(c.implementersOf(t), t) {
		for _, method := range c.teardownsOf(impl) {
			fn := c.method(impl, method.Name)
			if fn == nil || fn.Pkg() != c.pass.Pkg && !types.IsInterface(impl) {
				return true // its flags cannot be seen
			}
			teardowns, flags = append(teardowns, fn), append(flags, c.flagsSetBy(c.Declaration(fn))...)
		}
	}
	readsFlag := func(node ast.Node) bool {
		for node := range ast.Preorder(node) {
			if e, ok := node.(*ast.SelectorExpr); ok && slices.Contains(flags, named(c.info, e)) {
				return true
			}
		}
		return false
	}
	tells := func(fn *types.Func) bool {
		return c.RefersTo(c.Declaration(fn), func(node ast.Node) bool {
			_, isReturn := node.(*ast.ReturnStmt)
			id, _ := node.(*ast.Ident)
			callee, _ := c.info.Uses[id].(*types.Func)
			return isReturn && readsFlag(node) || slices.Contains(teardowns, callee)
		})
	}
	for node := range ast.Preorder(cond) {
		id, _ := node.(*ast.Ident)
		if fn, ok := c.info.Uses[id].(*types.Func); ok && (tells(fn) || types.IsInterface(t) && slices.ContainsFunc(c.methods[fn.Name()], tells)) {
			return true
		}
	}
	return len(flags) == 0 || readsFlag(cond)
}

// implementersOf is implementers for a type that need not be an interface.
func (c *Checker) implementersOf(t types.Type) []types.Type {
	if !types.IsInterface(t) {
		return nil
	}
	return c.implementers(t)
}
