package flow

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A Checker checks the functions of one package, each once, callees first.
type Checker struct {
	pass     *analysis.Pass
	info     *types.Info
	shapes   *model.Shapes
	noReturn func(*types.Func) bool
	report   func(analysis.Diagnostic)

	decls     map[*types.Func]*ast.FuncDecl
	functions map[ast.Node]*function
	memoized  map[*types.Var]bool // variables and fields that are given a sync.OnceValue
	active    []*function         // being explored, innermost last
}

// A function is a declaration or a literal.
type function struct {
	node     ast.Node
	sig      *types.Signature
	body     *ast.BlockStmt
	doc      string
	captured []*types.Var

	summary   *model.Summary // nil if nothing is known
	done      bool
	recursive bool
}

// NewChecker returns a checker for the package of pass. noReturn says which functions
// never return, and findings go to report.
func NewChecker(pass *analysis.Pass, shapes *model.Shapes, noReturn func(*types.Func) bool, report func(analysis.Diagnostic)) *Checker {
	c := &Checker{pass: pass, info: pass.TypesInfo, shapes: shapes, noReturn: noReturn, report: report,
		decls: map[*types.Func]*ast.FuncDecl{}, functions: map[ast.Node]*function{}, memoized: map[*types.Var]bool{}}
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if fn, ok := c.info.Defs[node.Name].(*types.Func); ok && node.Body != nil {
					c.decls[fn] = node
				}
			case *ast.AssignStmt:
				c.noteMemoized(node.Lhs[0], node.Rhs[0])
			case *ast.KeyValueExpr:
				c.noteMemoized(node.Key, node.Value)
			case *ast.ValueSpec:
				for i, e := range node.Values {
					c.noteMemoized(node.Names[i], e)
				}
			}
		}
	}
	return c
}

func (c *Checker) noteMemoized(target, e ast.Expr) {
	if call, ok := e.(*ast.CallExpr); ok {
		fn, v := typeutil.StaticCallee(c.info, call), named(c.info, target)
		if fn != nil && v != nil && strings.HasPrefix(fn.FullName(), "sync.OnceValue") {
			c.memoized[v.Origin()] = true
		}
	}
}

// Check reports on the functions of a file, and exports the summaries that other
// packages can need.
func (c *Checker) Check(file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncLit:
			c.literal(node)
		case *ast.FuncDecl:
			if fn, ok := c.info.Defs[node.Name].(*types.Func); ok {
				if s := c.summaryOf(fn); s != nil && fn.Exported() && len(s.Inputs)+len(s.Results) > 0 {
					c.pass.ExportObjectFact(fn, s)
				}
			}
		}
	}
}

// Declaration returns the declaration of a function of this package, or nil.
func (c *Checker) Declaration(fn *types.Func) *ast.FuncDecl { return c.decls[fn.Origin()] }

// summaryOf returns what fn does, or nil if that is not known.
func (c *Checker) summaryOf(fn *types.Func) *model.Summary {
	fn = fn.Origin()
	decl := c.decls[fn]
	if decl == nil {
		if s := new(model.Summary); fn.Pkg() != nil && fn.Pkg() != c.pass.Pkg && c.pass.ImportObjectFact(fn, s) {
			return s
		}
		return nil
	}
	if c.functions[decl] == nil {
		c.analyze(&function{node: decl, sig: fn.Signature(), body: decl.Body, doc: decl.Doc.Text()})
	}
	f := c.functions[decl]
	if !f.done {
		if f != c.active[len(c.active)-1] {
			return nil // mutual recursion
		}
		f.recursive = true
	}
	return f.summary
}

func (c *Checker) literal(lit *ast.FuncLit) *function {
	if c.functions[lit] == nil {
		sig, _ := c.info.TypeOf(lit).(*types.Signature)
		c.analyze(&function{node: lit, sig: sig, body: lit.Body, captured: Captured(c.info, lit)})
	}
	return c.functions[lit]
}

// analyze explores f. A function that calls itself is first taken to borrow everything,
// and is explored again until its summary is what was assumed.
func (c *Checker) analyze(f *function) {
	c.functions[f.node] = f
	defer func() { f.done = true }()
	if !c.isRelevant(f) {
		return
	}
	c.active = append(c.active, f)
	defer func() { c.active = c.active[:len(c.active)-1] }()

	const attempts = 3
	f.summary = &model.Summary{}
	for attempt := 1; ; attempt++ {
		x := c.explore(f)
		assumed, found := f.summary, x.summarize()
		f.summary = found
		if !f.recursive || assumed == nil || reflect.DeepEqual(assumed, found) {
			x.publish()
			return
		}
		if attempt == attempts {
			f.summary = nil
		}
	}
}

// isRelevant reports whether f can touch a reference at all.
func (c *Checker) isRelevant(f *function) bool {
	for _, v := range inputs(f) {
		if len(c.inputParts(v.Type())) > 0 || len(c.shapes.Parts(pointee(v.Type()))) > 0 {
			return true
		}
	}
	for node := range ast.Preorder(f.body) {
		if e, ok := node.(ast.Expr); ok && c.mentionsOwner(c.info.TypeOf(e)) {
			return true
		}
	}
	return c.mentionsOwner(f.sig.Results())
}

func (c *Checker) mentionsOwner(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		for v := range tuple.Variables() {
			if c.shapes.Owns(v.Type()) {
				return true
			}
		}
		return false
	}
	return c.shapes.Owns(t)
}

// inputParts is Parts, except that an empty interface is followed too, so that a
// function that only prints its arguments is known to borrow them.
func (c *Checker) inputParts(t types.Type) []model.Part {
	elem := t
	if slice, ok := t.Underlying().(*types.Slice); ok {
		elem = slice.Elem()
	}
	if i, ok := elem.Underlying().(*types.Interface); ok && i.Empty() {
		return []model.Part{{Type: t, Kind: model.Opaque}}
	}
	return c.shapes.Parts(t)
}

// inputs lists the receiver, the parameters and the captured variables of f.
func inputs(f *function) (vars []*types.Var) {
	if recv := f.sig.Recv(); recv != nil {
		vars = append(vars, recv)
	}
	for v := range f.sig.Params().Variables() {
		vars = append(vars, v)
	}
	return append(vars, f.captured...)
}
