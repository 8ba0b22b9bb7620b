package model

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Contract says who owns what across a call, without a look at the callee's body. The
// zero Contract is the default: each parameter borrows, and each result is owned.
type Contract struct {
	Consumed []int // the parameters that the callee takes over, from 0, in order
	Borrowed bool  // the results stay the callee's, so a caller retains what it keeps
}

// Consumes reports whether the callee takes over parameter i.
func (c Contract) Consumes(i int) bool { return slices.Contains(c.Consumed, i) }

// ConsumesArgument is Consumes for argument i of a call of sig, which may be variadic.
func (c Contract) ConsumesArgument(sig *types.Signature, i int) bool {
	return c.Consumes(min(i, sig.Params().Len()-1))
}

// IsDefault reports whether c says nothing that the default does not.
func (c Contract) IsDefault() bool { return len(c.Consumed) == 0 && !c.Borrowed }

// Equal reports whether a function with contract c can stand in for one with other.
func (c Contract) Equal(other Contract) bool {
	return slices.Equal(c.Consumed, other.Consumed) && c.Borrowed == other.Borrowed
}

// Contracts holds what directives say. A key is a function, a method, an interface's
// method, a named func type, or a field or variable of a func type. The contracts of
// several packages can be merged with [maps.Copy].
type Contracts map[types.Object]Contract

// A Problem is a directive that states no contract, and why.
type Problem struct {
	Pos     token.Pos
	Message string
}

// Directive splits a comment such as //arcvet:consumes a, b into its verb and the words
// after it. A second // ends the words.
func Directive(comment *ast.Comment) (verb string, words []string, ok bool) {
	rest, ok := strings.CutPrefix(comment.Text, "//arcvet:")
	if !ok {
		return "", nil, false
	}
	rest, _, _ = strings.Cut(rest, "//")
	if words = strings.Fields(strings.ReplaceAll(rest, ",", " ")); len(words) == 0 {
		return "", nil, true
	}
	return words[0], words[1:], true
}

// IsContractVerb reports whether a directive with that verb states a contract.
func IsContractVerb(verb string) bool { return verb == "consumes" || verb == "borrowed" }

// ReadContracts reads //arcvet:consumes NAME and //arcvet:borrowed from the comments
// above or after the declarations in files, which must be parsed with their comments.
// It uses only info.Defs.
func ReadContracts(info *types.Info, files []*ast.File) (Contracts, []Problem) {
	r := contractReader{info: info, contracts: Contracts{}, placed: map[*ast.Comment]bool{}}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			r.declaration(node)
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if verb, _, _ := Directive(comment); IsContractVerb(verb) && !r.placed[comment] {
					r.refuse(comment, "//arcvet:%s belongs on a function, an interface's method, a func type, or a field or variable of a func type", verb)
				}
			}
		}
	}
	return r.contracts, r.problems
}

type contractReader struct {
	info      *types.Info
	contracts Contracts
	problems  []Problem
	placed    map[*ast.Comment]bool
}

func (r *contractReader) refuse(comment *ast.Comment, format string, args ...any) {
	r.problems = append(r.problems, Problem{comment.Pos(), fmt.Sprintf(format, args...)})
}

func (r *contractReader) declaration(node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		r.read([]*ast.Ident{node.Name}, node.Doc)
	case *ast.Field:
		r.read(node.Names, node.Doc, node.Comment)
	case *ast.GenDecl:
		doc := node.Doc
		if node.Lparen.IsValid() {
			doc = nil // it is about the whole group
		}
		for _, spec := range node.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				if !spec.Assign.IsValid() { // an alias is not a type of its own
					r.read([]*ast.Ident{spec.Name}, doc, spec.Doc, spec.Comment)
				}
			case *ast.ValueSpec:
				r.read(spec.Names, doc, spec.Doc, spec.Comment)
			}
		}
	}
}

func (r *contractReader) read(names []*ast.Ident, groups ...*ast.CommentGroup) {
	for _, name := range names {
		object := r.info.Defs[name]
		if object == nil {
			continue
		}
		sig, isFunc := object.Type().Underlying().(*types.Signature)
		for _, group := range groups {
			for i := 0; isFunc && group != nil && i < len(group.List); i++ {
				r.directive(object, sig, group.List[i])
			}
		}
	}
}

func (r *contractReader) directive(object types.Object, sig *types.Signature, comment *ast.Comment) {
	verb, names, _ := Directive(comment)
	if !IsContractVerb(verb) {
		return
	}
	r.placed[comment] = true
	c := r.contracts[object]
	switch {
	case verb == "borrowed" && sig.Results().Len() == 0:
		r.refuse(comment, "//arcvet:borrowed is about a result, and %s has none", object.Name())
	case verb == "borrowed" && len(names) > 0:
		r.refuse(comment, "//arcvet:borrowed covers all the results, and takes no name")
	case verb == "borrowed":
		c.Borrowed = true
	case len(names) == 0:
		r.refuse(comment, "//arcvet:consumes needs the name of a parameter after it")
	default:
		params := slices.Collect(sig.Params().Variables())
		for _, name := range names {
			if i := slices.IndexFunc(params, func(v *types.Var) bool { return v.Name() == name }); i < 0 {
				r.refuse(comment, "//arcvet:consumes %s: %s has no parameter of that name", name, object.Name())
			} else if !c.Consumes(i) {
				c.Consumed = append(c.Consumed, i)
			}
		}
		slices.Sort(c.Consumed)
	}
	if !c.IsDefault() {
		r.contracts[object] = c
	}
}

// Of returns the contract of a function, a func type, or a field or variable of a func
// type. It knows the library's own functions too. stated is false if the contract is the
// default only because nothing says otherwise.
func (cs Contracts) Of(object types.Object) (c Contract, stated bool) {
	switch o := object.(type) {
	case nil:
		return c, false
	case *types.Func:
		if op, ok := Describe(o); ok {
			return op.Contract(), true
		}
		object = o.Origin()
	case *types.Var:
		object = o.Origin()
	}
	if c, stated = cs[object]; stated {
		return c, true
	}
	return cs.OfType(object.Type())
}

// OfType returns the contract that a value of a func type keeps to.
func (cs Contracts) OfType(t types.Type) (c Contract, stated bool) {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		c, stated = cs[named.Origin().Obj()]
	}
	return c, stated
}

// OfFunc returns the contract of an expression of a func type, such as the Fun of a
// call. For a method expression, T.Method, the receiver counts as parameter 0.
func (cs Contracts) OfFunc(info *types.Info, fun ast.Expr) (c Contract, stated bool) {
	if c, stated = cs.Of(Denoted(info, fun)); !stated {
		return cs.OfType(info.TypeOf(fun))
	}
	if e, ok := ast.Unparen(fun).(*ast.SelectorExpr); ok && info.Selections[e] != nil && info.Selections[e].Kind() == types.MethodExpr {
		c.Consumed = slices.Clone(c.Consumed)
		for i := range c.Consumed {
			c.Consumed[i]++
		}
	}
	return c, true
}

// Denoted returns the function, method, variable or field that e names, or nil.
func Denoted(info *types.Info, e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return info.ObjectOf(e)
	case *ast.SelectorExpr:
		return info.ObjectOf(e.Sel)
	case *ast.IndexListExpr:
		return Denoted(info, e.X)
	case *ast.IndexExpr:
		if fn, ok := Denoted(info, e.X).(*types.Func); ok {
			return fn
		}
	}
	return nil
}

// Contract returns what op consumes and lends. What it does to its subject is op.Action.
func (op Operation) Contract() (c Contract) {
	for i := 0; op.Consumes>>i != 0; i++ {
		if op.Consumes>>i&1 != 0 {
			c.Consumed = append(c.Consumed, i)
		}
	}
	c.Borrowed = op.Yield == Payload || op.Yield == Lent
	return c
}

// CallbackContract returns the contract that a func must keep to when it is passed as
// parameter i of fn, a function of the library.
func CallbackContract(fn *types.Func, i int) Contract {
	if fn != nil && core(fn.Pkg()) == "refs" && (fn.Name() == "Adopt" && i == 1 || fn.Name() == "AdoptOn" && i == 2) {
		return Contract{Consumed: []int{0}}
	}
	return Contract{}
}
