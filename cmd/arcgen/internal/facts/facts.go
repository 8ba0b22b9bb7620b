// Package facts answers the questions that arcgen asks of type-checked source: what a
// type owns, how a variable is used, what a call does with its operands, and where a
// pointer came from. What the library's own functions do comes from package model.
//
// # Terms
//
//	owning  of a type: its values hold references that someone must release
//	quiet   of code: it releases nothing and lets no other code run, so no Deinit can
//	        run and no variable but its own can change while it does
//	loan    a pointer or slice that is good only while some reference is held
//	source  a file with the arcgen build tag; the others are hand-written
package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A Program is the packages that use the library, with their syntax.
type Program struct {
	Fset *token.FileSet

	// Summaries has what arcvet infers of the hand-written functions.
	Summaries map[*types.Func]*model.Summary

	contracts model.Contracts
	bodies    map[*types.Func]body
	disposed  map[*types.Var]bool // fields whose memory a Deinit frees
	shapes    model.Shapes
	uses      map[*types.Package]bool
}

type body struct {
	*ast.FuncDecl
	in *Package
}

// NewProgram returns a program with no packages.
func NewProgram(fset *token.FileSet) *Program {
	return &Program{Fset: fset, Summaries: map[*types.Func]*model.Summary{}, contracts: model.Contracts{},
		bodies: map[*types.Func]body{}, disposed: map[*types.Var]bool{}, uses: map[*types.Package]bool{}}
}

// A Package is one package of a [Program].
type Package struct {
	*Program
	*types.Info
	Pkg      *types.Package
	Problems []model.Problem // its directives that state no contract

	parents map[ast.Node]ast.Node
	extents map[*types.Scope]ast.Node
	usages  map[*types.Var]*Usage
	resized map[*types.Var]bool // fields and variables that something replaces or resizes
	varying map[string]bool     // names that behave otherwise in another build
	noisy   map[*types.Func]bool
	views   map[*types.Func][]Lender
}

// Add reads a package. Those that it imports must have been added before. Nothing is
// assumed of the functions and fields whose names are in varying.
func (p *Program) Add(pkg *types.Package, info *types.Info, files []*ast.File, varying map[string]bool) *Package {
	contracts, problems := model.ReadContracts(info, files)
	maps.Copy(p.contracts, contracts)
	k := &Package{Program: p, Info: info, Pkg: pkg, Problems: problems, varying: varying,
		parents: map[ast.Node]ast.Node{}, usages: map[*types.Var]*Usage{}, resized: map[*types.Var]bool{},
		extents: map[*types.Scope]ast.Node{}, noisy: map[*types.Func]bool{}, views: map[*types.Func][]Lender{}}
	var funcs []*types.Func
	for _, file := range files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				k.parents[node] = stack[len(stack)-1]
			}
			if decl, ok := node.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := info.Defs[decl.Name].(*types.Func); ok {
					p.bodies[fn], funcs = body{decl, k}, append(funcs, fn)
				}
			}
			return true
		})
	}
	for node, scope := range info.Scopes {
		if _, isFunction := node.(*ast.FuncType); isFunction {
			node = k.parents[node]
		}
		k.extents[scope] = node
	}
	for _, file := range files {
		k.readUsages(file)
	}
	k.findPassedWrites(files)
	k.findNoisy(funcs)
	k.findDisposed(funcs)
	return k
}

// Parent returns the node that holds n, looking through parentheses.
func (k *Package) Parent(n ast.Node) ast.Node {
	for {
		n = k.parents[n]
		if _, ok := n.(*ast.ParenExpr); !ok {
			return n
		}
	}
}

// Function returns the innermost declaration or literal of a function around n, or nil.
func (k *Package) Function(n ast.Node) ast.Node {
	for n = k.parents[n]; n != nil; n = k.parents[n] {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return n
		}
	}
	return nil
}

// Signature returns the type of a declaration or literal of a function.
func (k *Package) Signature(function ast.Node) *types.Signature {
	if decl, ok := function.(*ast.FuncDecl); ok {
		return k.Defs[decl.Name].Type().(*types.Signature)
	}
	return k.TypeOf(function.(*ast.FuncLit)).(*types.Signature)
}

// Local returns the local variable or parameter that e names, or nil.
func (k *Package) Local(e ast.Expr) *types.Var {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if v, ok := k.ObjectOf(id).(*types.Var); ok && v.Kind() != types.PackageVar && !v.IsField() && v.Name() != "_" {
			return v
		}
	}
	return nil
}

// Implicit returns the variable that a clause of a type switch declares, or nil.
func (k *Package) Implicit(clause ast.Node) *types.Var {
	v, _ := k.Implicits[clause].(*types.Var)
	return v
}

// Switched returns the x of switch x.(type).
func Switched(s *ast.TypeSwitchStmt) ast.Expr {
	if assignment, ok := s.Assign.(*ast.AssignStmt); ok {
		return assignment.Rhs[0].(*ast.TypeAssertExpr).X
	}
	return s.Assign.(*ast.ExprStmt).X.(*ast.TypeAssertExpr).X
}

// Extent returns the block, clause, statement or function that a local is declared in.
func (k *Package) Extent(v *types.Var) ast.Node { return k.extents[v.Parent()] }

// Contains reports whether pos lies in n.
func Contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// IsParameter reports whether v is a parameter or a receiver.
func IsParameter(v *types.Var) bool { return v.Kind() == types.ParamVar || v.Kind() == types.RecvVar }

// IsBlank reports whether e is the blank identifier.
func IsBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && id.Name == "_"
}

// Has reports whether n, or a node inside it, is an N.
func Has[N ast.Node](n ast.Node) bool {
	for node := range ast.Preorder(n) {
		if _, ok := node.(N); ok {
			return true
		}
	}
	return false
}
