package flow

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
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
	strict   bool

	closers
	ledger       ledger
	contracts    model.Contracts
	expectations []expectation

	methods     map[string][]*types.Func // by name
	definitions map[*types.Var]ast.Expr  // of the local variables that are assigned once
	waits       map[*types.Func]waiting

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
	name     string // empty for a literal
	doc      string
	captured []*types.Var

	contract                     model.Contract
	filters, initializes, scoped bool // see [expectation]

	givenUp    map[int]event // by the index of the input
	unfinished []analysis.Diagnostic

	summary   *model.Summary // nil if nothing is known
	done      bool
	recursive bool
}

// NewChecker returns a checker for the package of pass. noReturn says which functions
// never return, and findings go to report. If strict, they include those of the category
// [Unchecked].
func NewChecker(pass *analysis.Pass, strict bool, noReturn func(*types.Func) bool, report func(analysis.Diagnostic)) *Checker {
	c := &Checker{pass: pass, info: pass.TypesInfo, strict: strict, noReturn: noReturn, report: report, ledger: newLedger(),
		decls: map[*types.Func]*ast.FuncDecl{}, functions: map[ast.Node]*function{}, memoized: map[*types.Var]bool{},
		methods: map[string][]*types.Func{}, definitions: map[*types.Var]ast.Expr{}, waits: map[*types.Func]waiting{}}
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if fn, ok := c.info.Defs[node.Name].(*types.Func); ok && node.Body != nil {
					if c.decls[fn] = node; node.Recv != nil {
						c.methods[fn.Name()] = append(c.methods[fn.Name()], fn)
					}
				}
			case *ast.AssignStmt:
				c.noteAssigned(node.Lhs, node.Rhs)
			case *ast.KeyValueExpr:
				c.noteMemoized(node.Key, node.Value)
			case *ast.ValueSpec:
				for i, e := range node.Values {
					if len(node.Values) == len(node.Names) {
						c.noteAssigned([]ast.Expr{node.Names[i]}, []ast.Expr{e})
					}
				}
			}
		}
	}
	c.shapes = &model.Shapes{IsCloser: c.isCloser}
	c.findClosers()
	c.readContracts()
	return c
}

func (c *Checker) noteAssigned(targets, values []ast.Expr) {
	c.noteMemoized(targets[0], values[0])
	for i, target := range targets {
		switch v := named(c.info, target); {
		case v == nil:
		case v.Pos() == target.Pos() && !isGlobal(v) && len(values) == len(targets):
			c.definitions[v] = values[i]
		default:
			delete(c.definitions, v)
		}
	}
}

// Definition returns the only value of e if it is a local variable that has one, and
// otherwise e.
func (c *Checker) Definition(e ast.Expr) ast.Expr {
	if source, ok := c.definitions[named(c.info, e)]; ok {
		return c.Definition(source)
	}
	return e
}

// RefersTo reports whether a node matches in decl, which may be nil, or in the functions
// of this package that it leads to.
func (c *Checker) RefersTo(decl *ast.FuncDecl, match func(ast.Node) bool) bool {
	decls := []*ast.FuncDecl{decl}
	for i := 0; i < len(decls); i++ {
		if decls[i] == nil || decls[i].Body == nil {
			continue
		}
		for node := range ast.Preorder(decls[i].Body) {
			if match(node) {
				return true
			}
			id, _ := node.(*ast.Ident)
			if fn, ok := c.info.Uses[id].(*types.Func); ok && !slices.Contains(decls, c.Declaration(fn)) {
				decls = append(decls, c.Declaration(fn))
			}
		}
	}
	return false
}

// functionOf returns the function of this package that e names, or nil.
func (c *Checker) functionOf(e ast.Expr) *function {
	if fn, ok := model.Denoted(c.info, e).(*types.Func); ok && c.summaryOf(fn) != nil {
		return c.functions[c.Declaration(fn)]
	}
	return nil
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
		case *ast.SelectorExpr:
			c.checkForeignCount(node)
		case *ast.FuncLit:
			c.literal(node)
		case *ast.FuncDecl:
			if fn, ok := c.info.Defs[node.Name].(*types.Func); ok {
				if s := c.summaryOf(fn); s != nil && fn.Exported() && (len(s.Results) > 0 || slices.ContainsFunc(s.Inputs, isTelling)) {
					c.pass.ExportObjectFact(fn, s)
				}
			}
		}
	}
}

func isTelling(in model.Input) bool { return in.Path != model.Itself || in.Traits&^model.Exposes != 0 }

// Summaries returns what is known of the functions that have been checked.
func (c *Checker) Summaries() map[*types.Func]*model.Summary {
	summaries := map[*types.Func]*model.Summary{}
	for fn, decl := range c.decls {
		if f := c.functions[decl]; f != nil && f.summary != nil {
			summaries[fn] = f.summary
		}
	}
	return summaries
}

// Declaration returns the declaration of a function of this package, or nil.
func (c *Checker) Declaration(fn *types.Func) *ast.FuncDecl {
	if fn == nil {
		return nil
	}
	return c.decls[fn.Origin()]
}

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
		c.analyze(&function{node: decl, sig: fn.Signature(), body: decl.Body, name: fn.Name(), doc: decl.Doc.Text()}, fn)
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
		c.analyze(&function{node: lit, sig: sig, body: lit.Body, captured: Captured(c.info, lit)}, nil)
	}
	return c.functions[lit]
}

// analyze explores f. A function that calls itself is first taken to borrow everything,
// and is explored again until its summary is what was assumed.
func (c *Checker) analyze(f *function, fn *types.Func) {
	c.functions[f.node], f.givenUp = f, map[int]event{}
	c.inherit(f, fn)
	defer func() { f.done = true }()
	if !f.scoped && !c.isRelevant(f) {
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
		if len(c.inputParts(v.Type())) > 0 || len(c.shapes.Parts(pointee(v.Type()))) > 0 || c.counted[typeName(pointee(v.Type()))] {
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
