package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
)

// A frame is the state of one function's rewriting.
type frame struct {
	node   ast.Node // the function
	out    []string // the statements of the block that is being written
	scopes []*scope

	current ast.Node // the statement, or the part of one, whose temporaries are open
	comment string   // what follows that statement on its line

	loop    ast.Node // the outermost loop around it, if owners are declared before that
	hoisted []string // those declarations

	horizon  *types.Var // the loan variable that the value being rewritten is for
	deferred bool       // the operands being rewritten are used when the function ends
	detached bool       // they are each put in a variable, for a func literal to use

	launched         *ast.CallExpr // the call of the go or defer statement that is being rewritten
	outlivesFunction bool          // it is a go statement

	label   string // what belongs directly before the loop, switch or select that comes next
	results *results
	lasting []*owner // the owners so far that go when the function ends
	handed  []*owner // those that the return statement being rewritten moves into its results
}

// An owner is a variable that must be released.
type owner struct {
	name     string
	typ      types.Type
	variable *types.Var // the local that it is, or whose scope it shares; nil for a temporary
	lasting  bool       // it is released only when the function ends
	spent    bool       // it is a temporary that its statement empties
	scope    *scope     // where it is released, once it has been declared, unless it is lasting
}

// A scope is a block, or the temporaries of one statement.
type scope struct {
	node      ast.Node
	temporary bool
	owners    []*owner
	notNil    []*types.Var // pointers that have been followed
}

func (f *file) emit(text string) { f.out = append(f.out, f.mark(f.current.Pos())+text) }

// emitMain emits the line that stands for the user's statement, with its comment.
func (f *file) emitMain(text string) {
	f.emit(text + f.comment)
	f.comment = ""
}

// collect returns the statements that write emits.
func (f *file) collect(write func()) []string {
	outer := f.out
	f.out = nil
	write()
	lines := f.out
	f.out = outer
	return lines
}

func (f *file) open(node ast.Node, temporary bool) {
	f.scopes = append(f.scopes, &scope{node: node, temporary: temporary})
}

// close ends the innermost scope. If control can get there, it releases the owners, as
// on the line of pos.
func (f *file) close(reached bool, pos token.Pos) {
	last := len(f.scopes) - 1
	if reached {
		f.releaseAll(f.scopes[last].owners, pos)
	}
	f.scopes = f.scopes[:last]
}

func (f *file) releaseAll(owners []*owner, pos token.Pos) {
	for _, o := range slices.Backward(owners) {
		if !o.spent {
			f.out = append(f.out, f.mark(pos)+f.release(o.name, o.typ))
		}
	}
}

// within rewrites one statement, or one part of one, and then releases its temporaries.
func (f *file) within(n ast.Node, reached bool, write func()) {
	outer := f.current
	f.current = n
	f.open(n, true)
	write()
	f.close(reached, n.Pos())
	f.current = outer
}

// temporary makes an owner that goes at the end of the statement.
func (f *file) temporary(t types.Type) *owner {
	return &owner{name: f.fresh("tmp"), typ: t, lasting: f.deferred}
}

// local makes the owner that v is, and renames v if its name cannot be relied on.
func (f *file) local(v *types.Var) *owner {
	o := &owner{typ: v.Type(), variable: v, lasting: f.Usage(v).Deferred}
	if f.hoists(o) && f.clashes(v, f.loop) || !o.lasting && isShadowed(v) && (len(f.scopes) > 2 || facts.HasGoto(f.frame.node)) {
		f.renamed[v] = f.fresh(v.Name())
	}
	o.name, f.owners[v] = f.name(v), o
	return o
}

func (f *file) hoists(o *owner) bool {
	return o != nil && f.loop != nil && !o.lasting && f.isNameable(o.typ, f.loop.Pos()-1)
}

// A binding is one name on the left of a declaration.
type binding struct {
	name  string
	owner *owner // nil if the type owns nothing
	old   bool   // it is declared already, or is blank
}

func bind(o *owner) binding { return binding{name: o.name, owner: o} }

// declare emits names := value, and arranges for the owners among them to be released.
func (f *file) declare(bindings []binding, value string, emit func(string)) {
	f.declareAs(bindings, shortDeclarer, value, emit, func() {})
}

func shortDeclarer(names string) string { return names + " := " }

// declareAs is declare for any form of declaration. What then emits comes before the owners
// can be released.
func (f *file) declareAs(bindings []binding, declarer func(names string) string, value string, emit func(string), then func()) {
	var names, moves []string
	declares := slices.ContainsFunc(bindings, func(b binding) bool { return !b.old && !f.hoists(b.owner) })
	for _, b := range bindings {
		if declares && f.hoists(b.owner) {
			got := f.fresh("got") // := would declare another variable, inside the loop
			b.name, moves = got, append(moves, b.name+" = "+got)
		}
		names = append(names, b.name)
	}
	if declares {
		emit(declarer(strings.Join(names, ", ")) + value)
	} else {
		emit(strings.Join(names, ", ") + " = " + value)
	}
	for _, move := range moves {
		f.emit(move)
	}
	then()
	for _, b := range bindings {
		if b.owner != nil {
			f.register(b.owner)
		}
	}
}

// register arranges for the release of an owner that has just been given its first value.
func (f *file) register(o *owner) {
	if f.hoists(o) {
		at := f.mark(f.current.Pos())
		f.hoisted = append(f.hoisted, at+"var "+o.name+" "+f.typeName(o.typ), at+"defer "+f.release(o.name, o.typ))
	} else {
		f.emit("defer " + f.release(o.name, o.typ))
	}
	f.enter(o)
}

// enter puts an owner in its scope.
func (f *file) enter(o *owner) {
	if o.lasting {
		f.frame.lasting = append(f.frame.lasting, o)
	}
	for _, s := range slices.Backward(f.scopes) {
		if !o.lasting && (o.variable == nil || !s.temporary) {
			s.owners, o.scope = append(s.owners, o), s
			return
		}
	}
}

// declareEmpty declares an owner that starts as zero.
func (f *file) declareEmpty(o *owner, at ast.Node) {
	if !f.hoists(o) {
		f.emit("var " + o.name + " " + f.needName(o.typ, at))
	}
	f.register(o)
}

// leave releases the owners that a break, a continue or a goto takes out of scope.
func (f *file) leave(branch *ast.BranchStmt) {
	target := f.destination(branch)
	for _, s := range slices.Backward(f.scopes) {
		switch {
		case s.node == target, branch.Tok != token.GOTO && !facts.Contains(target, s.node.Pos()):
			return // the statement's own end releases its header's
		case branch.Tok == token.GOTO && facts.Contains(s.node, target.Pos()) && s.node.Pos() < target.Pos():
			// A jump backwards undoes the declarations that it passes.
			f.releaseAll(slices.DeleteFunc(slices.Clone(s.owners), func(o *owner) bool { return o.variable != nil && o.variable.Pos() < target.Pos() }), branch.Pos())
			return
		}
		f.releaseAll(s.owners, branch.Pos())
	}
}

// isNotNil reports whether the pointer e is known not to be nil.
func (f *file) isNotNil(e ast.Expr) bool {
	if call := f.AsCall(e); facts.IsAddress(e) || call != nil && call.Library && call.BorrowsResult(0) {
		return true
	}
	v := f.Local(e)
	if v == nil || len(f.Usage(v).Changes) > 0 {
		return false
	}
	if values := f.Usage(v).Values; len(values) == 1 && !facts.IsParameter(v) && f.isNotNil(values[0]) {
		return true
	}
	if call := f.AsCall(f.Parent(f.frame.node)); call != nil && call.Library && facts.IsParameter(v) && facts.Contains(f.frame.node, v.Pos()) {
		return true // the library passes its callbacks no nil
	}
	return slices.ContainsFunc(f.scopes, func(s *scope) bool { return slices.Contains(s.notNil, v) })
}

// noteFollowed notes the pointers that a simple statement, which has run, must have followed.
func (f *file) noteFollowed(s ast.Stmt) {
	block := f.scopes[len(f.scopes)-1]
	ast.Inspect(s, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.BinaryExpr:
			return node.Op != token.LAND && node.Op != token.LOR
		case *ast.CallExpr:
			return f.Types[node].Value == nil
		case *ast.SelectorExpr:
			if selection := f.Selections[node]; selection != nil && selection.Kind() == types.FieldVal && f.Local(node.X) != nil && !facts.HasGoto(f.frame.node) {
				block.notNil = append(block.notNil, f.Local(node.X))
			}
		}
		return true
	})
}
