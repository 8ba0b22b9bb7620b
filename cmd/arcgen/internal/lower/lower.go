// Package lower rewrites a source file so that it retains and releases.
//
// It works on text. Each node of the syntax tree is rendered as its own source with its
// children replaced, so comments stay where they were.
//
// # Terms
//
//	owner   a variable that must be released: a local, a temporary or a keeper
//	keeper  an owner that holds an object for as long as a pointer into it is in use
//	step    a statement that must run before an expression, to put a part of it in a temporary
//	exposed of a value: code that is not quiet runs while it is in use, so it must be held
//
// # Every way out
//
// Each owner has a deferred release, which covers returns, panics and Goexit. An owner
// whose scope ends before the function does is also released there, and at each break,
// continue and goto that leaves it. Releasing empties a variable, so the deferred call
// then does nothing. The owners of a loop are declared, and their releases deferred, once
// before the loop, since a defer inside one allocates in every turn.
package lower

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

// A Refusal is something in a source file that cannot be counted rightly.
type Refusal struct {
	Pos          token.Position
	Reason, Cure string
}

func (r Refusal) String() string { return fmt.Sprintf("%s: %s\n\tcure: %s", r.Pos, r.Reason, r.Cure) }

// A file is the state of one file's rewriting.
type file struct {
	*facts.Package
	syntax   *ast.File
	source   []byte
	lines    *token.File
	refusals []Refusal

	taken    map[string]bool // names that a new variable must not have
	numbers  map[string]int  // the last suffix given to each stem, in this declaration
	renamed  map[*types.Var]string
	imported map[string]string // by path: the names of the packages that new code needs

	// keeps lists the types of each loan variable's keepers. A later assignment can add
	// one, and then the declaration is rewritten again.
	keeps   map[*types.Var][]types.Type
	again   bool
	anchors map[*types.Var][]anchor
	owners  map[*types.Var]*owner
	keepers map[*types.Var][]*owner
	labels  map[types.Object]string // what break and continue call a label that goto uses too

	wraps     []ast.Node // the functions that were found to need a func literal around their body
	consuming []ast.Node // the literals of go statements, which own their arguments

	*frame
}

// File rewrites one source file of a package. source is the text that was parsed. The
// output starts with banner, and has buildLine in place of the source's own.
func File(pkg *facts.Package, syntax *ast.File, source []byte, banner, buildLine string) (Output, []Refusal) {
	f := &file{Package: pkg, syntax: syntax, source: source, lines: pkg.Fset.File(syntax.FileStart),
		imported: map[string]string{}, keeps: map[*types.Var][]types.Type{}}
	f.checkDirectives()
	f.checkInstances()
	var decls []part
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if comment.Pos() < syntax.Package && constraint.IsGoBuild(comment.Text) {
				decls = append(decls, part{comment, buildLine})
			}
		}
	}
	for _, decl := range syntax.Decls {
		decls = append(decls, part{decl, f.declaration(decl)})
	}
	text := banner + "\n\n" + markLine(1) + f.between(syntax.FileStart, syntax.FileEnd, decls...)
	if len(f.refusals) == 0 {
		output, err := f.finish(text)
		if err == nil {
			return output, nil
		}
		f.refuse(syntax.Name, "arcgen's own output does not parse: "+err.Error(), "report this as a fault of arcgen")
	}
	slices.SortStableFunc(f.refusals, func(a, b Refusal) int { return cmp.Compare(a.Pos.Offset, b.Pos.Offset) })
	return Output{}, slices.Compact(f.refusals)
}

func (f *file) declaration(decl ast.Decl) (text string) {
	defer func() {
		if r := recover(); r != nil {
			f.refuse(decl, fmt.Sprint("arcgen failed on this declaration: ", r), "move it to a hand-written file, and report this as a fault of arcgen")
		}
	}()
	f.taken = map[string]bool{}
	for node := range ast.Preorder(decl) {
		if id, ok := node.(*ast.Ident); ok {
			f.taken[id.Name] = true
		}
	}
	refusals := len(f.refusals)
	for f.again = true; f.again; {
		f.again, f.refusals = false, f.refusals[:refusals]
		f.numbers, f.renamed = map[string]int{}, map[*types.Var]string{}
		f.anchors, f.owners = map[*types.Var][]anchor{}, map[*types.Var]*owner{}
		f.keepers, f.labels = map[*types.Var][]*owner{}, map[types.Object]string{}
		f.frame = &frame{node: decl, current: decl}
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			text = f.function(decl, decl.Type, decl.Body, nil)
		case *ast.GenDecl:
			text = f.globals(decl)
		}
	}
	return text
}

// globals rewrites the initializers of package variables, which are never released.
func (f *file) globals(decl *ast.GenDecl) string {
	var parts []part
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok {
			for i := 0; decl.Tok == token.VAR && i < len(spec.Values); i++ {
				value, targets := spec.Values[i], spec.Names[i:i+1]
				if len(spec.Values) < len(spec.Names) {
					targets = spec.Names
				}
				var results []types.Type
				for _, name := range targets {
					results = append(results, f.Defs[name].Type())
				}
				if !facts.IsBlank(targets[0]) || len(targets) > 1 || f.isOwned(value) {
					f.checkKept(value, "a global")
					parts = append(parts, part{value, f.enclosed(value, results...).text})
				}
			}
		}
	}
	return f.splice(decl, parts...)
}

func (f *file) refuse(at ast.Node, reason, cure string) {
	f.refusals = append(f.refusals, Refusal{f.Fset.PositionFor(at.Pos(), false), reason, cure})
}

const allow = "//arcgen:allow"

// doubt refuses something that changes no count here, unless the user allows it.
func (f *file) doubt(at ast.Node, reason, cure string) {
	if !f.isAllowed(at) {
		f.refuse(at, reason, cure)
	}
}

// isAllowed reports whether the directive is on the line of at, or alone on the line above.
func (f *file) isAllowed(at ast.Node) bool {
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			line := f.line(comment.Pos())
			if f.startsLine(comment.Pos()) {
				line = f.line(group.End()) + 1
			}
			if strings.HasPrefix(comment.Text, allow+" ") && line == f.line(at.Pos()) {
				return true
			}
		}
	}
	return false
}

func (f *file) checkDirectives() {
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if words := strings.Fields(comment.Text); strings.HasPrefix(comment.Text, "//arcgen:") && (words[0] != allow || len(words) == 1) {
				f.refuse(comment, "this directive means nothing", "the only one is "+allow+" REASON")
			}
		}
	}
	for _, problem := range f.Problems {
		if f.Fset.File(problem.Pos) == f.lines {
			f.refuse(&ast.Ident{NamePos: problem.Pos}, problem.Message, "correct the directive, or remove it")
		}
	}
}

// checkInstances refuses a type argument whose methods generic code would call by another contract.
func (f *file) checkInstances() {
	for id, instance := range f.Instances {
		generic, ok := f.Uses[id].Type().(interface{ TypeParams() *types.TypeParamList })
		if !ok || f.Fset.File(id.Pos()) != f.lines || model.IsCore(f.Uses[id].Pkg()) {
			continue
		}
		for i := range generic.TypeParams().Len() {
			if t := instance.TypeArgs.At(i); !model.IsHandle(t) {
				if method := f.Breach(t, generic.TypeParams().At(i).Constraint()); method != nil {
					f.refuse(id, fmt.Sprintf("the method %s of a type argument of %s does not keep to the constraint's contract", method.Name(), id.Name),
						"give both the same //arcvet:consumes and //arcvet:borrowed directives")
				}
			}
		}
	}
}

// describe returns e as a message shows it.
func describe(e ast.Expr) string {
	if literal, ok := ast.Unparen(e).(*ast.CompositeLit); ok && literal.Type == nil {
		return "this literal"
	}
	return types.ExprString(e)
}
