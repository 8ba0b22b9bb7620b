package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/internal/model"
)

type mutation string

const (
	remove    mutation = "delete"
	duplicate mutation = "duplicate"
)

// sources is the text of some files, by path.
type sources map[string]string

// A program is a main package, and the places where it can be mutated.
type program struct {
	dir   string
	files sources
	sites []site
	main  edit // renames func main
}

type span struct{ start, end int }

// A site is one use of a method.
type site struct {
	position  token.Position
	method    string
	receiver  string
	byPointer bool // the receiver is spelled as a pointer
	fallible  bool // the method returns an error

	selector  span
	call      span // empty for a method value
	statement span // the innermost one that is in a list
	isWhole   bool // the statement is only this call, perhaps deferred
}

type edit struct {
	file string
	span
	text string
}

// readProgram parses the files itself, because for cgo the loader's are generated.
func readProgram(pkg *packages.Package, methods []string) (*program, error) {
	// The library's methods, by the line that uses them and their order there.
	type line struct {
		file   string
		number int
		method string
	}
	selections := map[line][]*types.Selection{}
	for _, file := range pkg.Syntax {
		for node := range ast.Preorder(file) {
			if e, ok := node.(*ast.SelectorExpr); ok {
				at := pkg.Fset.Position(e.Sel.Pos())
				key := line{at.Filename, at.Line, e.Sel.Name}
				selections[key] = append(selections[key], pkg.TypesInfo.Selections[e])
			}
		}
	}

	p, fset := &program{dir: pkg.Dir, files: sources{}}, token.NewFileSet()
	spanOf := func(n ast.Node) span { return span{fset.Position(n.Pos()).Offset, fset.Position(n.End()).Offset} }
	for _, name := range pkg.GoFiles {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		p.files[name] = string(text)
		file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if decl, ok := node.(*ast.FuncDecl); ok && decl.Recv == nil && decl.Name.Name == "main" {
				p.main = edit{name, spanOf(decl.Name), "mutantMain"}
			}
			e, ok := node.(*ast.SelectorExpr)
			if !ok || !slices.Contains(methods, e.Sel.Name) {
				return true
			}
			at := fset.Position(e.Sel.Pos())
			key := line{name, at.Line, e.Sel.Name}
			selection := selections[key][0]
			selections[key] = selections[key][1:]
			if selection != nil && selection.Kind() == types.MethodVal && model.IsCore(selection.Obj().Pkg()) {
				s := locate(e, stack, spanOf)
				s.position, s.receiver = at, string(text[spanOf(e.X).start:spanOf(e.X).end])
				_, s.byPointer = selection.Recv().(*types.Pointer)
				s.fallible = selection.Type().(*types.Signature).Results().String() == "(error)" || s.method == "Close"
				p.sites = append(p.sites, s)
			}
			return true
		})
	}
	return p, nil
}

// locate finds the call and the statement around e, whose ancestors are in stack.
func locate(e *ast.SelectorExpr, stack []ast.Node, spanOf func(ast.Node) span) site {
	s := site{method: e.Sel.Name, selector: spanOf(e)}
	if call, ok := stack[len(stack)-1].(*ast.CallExpr); ok && call.Fun == e {
		s.call = spanOf(call)
	}
	for i := len(stack) - 1; i > 0 && s.statement == (span{}); i-- {
		switch stack[i-1].(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
			s.statement = spanOf(stack[i])
			switch stack[i].(type) {
			case *ast.ExprStmt, *ast.DeferStmt:
				s.isWhole = i == len(stack)-2 && s.call != span{}
			}
		}
	}
	return s
}

// isEffect reports whether the method is called for what it does, not for a handle.
func (s site) isEffect() bool { return s.fallible || s.method == "Release" }

func (s site) value() string {
	if s.byPointer {
		return "(*" + s.receiver + ")"
	}
	return s.receiver
}

// mutant returns the program as a person who made the mistake would have written it.
func (p *program) mutant(s site, change mutation) sources {
	file, use := s.position.Filename, s.receiver+"."+s.method+"()"
	var e edit
	switch {
	case s.isWhole && change == remove:
		e = edit{file, s.statement, "_ = " + s.receiver} // keeps the variable used
	case s.isWhole:
		e = edit{file, span{s.statement.end, s.statement.end}, "; " + p.files[file][s.statement.start:s.statement.end]}
	case s.fallible && change == remove:
		e = edit{file, s.selector, "func() error { _ = " + s.receiver + "; return nil }"}
	case s.fallible:
		e = edit{file, s.selector, "func() error { " + use + "; return " + use + " }"}
	case s.isEffect() && change == remove:
		e = edit{file, s.selector, "func() { _ = " + s.receiver + " }"}
	case s.isEffect():
		e = edit{file, s.selector, "func() { " + use + "; " + use + " }"}
	case change == remove:
		e = edit{file, s.call, s.value()}
	case s.method == "Take":
		e = edit{file, span{s.statement.start, s.statement.start}, use + "; "}
	default:
		e = edit{file, s.call, use + "." + s.method + "()"}
	}
	return p.edited([]edit{e})
}

//go:embed harness.go.txt
var harness string

// switchable returns one program that holds every mutant, so that it is built once. The
// harness picks the mutant when the program runs.
func (p *program) switchable() sources {
	edits := []edit{p.main}
	for i, s := range p.sites {
		helper, before, replaced := "mutant"+s.method, "", span{s.selector.start + len(s.receiver), s.call.end}
		switch {
		case s.isEffect():
			replaced = span{s.selector.end, s.selector.end}
			if helper = "mutantRelease"; s.fallible {
				helper = "mutantFallible"
			}
		case s.method == "Take" && !s.byPointer:
			before = "&"
		case s.method != "Take" && s.byPointer:
			before = "*"
		}
		start := span{s.selector.start, s.selector.start}
		edits = append(edits, edit{s.position.Filename, start, fmt.Sprintf("%s(%d, %s", helper, i, before)}, edit{s.position.Filename, replaced, ")"})
	}
	files := p.edited(edits)
	files[filepath.Join(p.dir, "mutant_harness.go")] = harness
	return files
}

// edited returns the files that the edits change. Edits at one offset keep their order.
func (p *program) edited(edits []edit) sources {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	files := sources{}
	for _, e := range slices.Backward(edits) {
		text := cmp.Or(files[e.file], p.files[e.file])
		files[e.file] = strings.Join([]string{text[:e.start], e.text, text[e.end:]}, "")
	}
	return files
}
