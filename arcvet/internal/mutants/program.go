package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/internal/model"
)

// sources is the text of some files, by path.
type sources map[string]string

// A program is a package, and the places where it can be mutated.
type program struct {
	files sources
	sites []site
	main  string // the file that has func main
}

type span struct{ start, end int }

// A site is one use of a method, or of refs.Destroy.
type site struct {
	position  token.Position
	method    string
	receiver  string
	argument  string // the first one, if it has any
	isLibrary bool
	byPointer bool // the receiver is spelled as a pointer
	fallible  bool // the method returns an error

	selector  span
	call      span // empty for a method value
	statement span // the innermost one that is in a list
	isWhole   bool // the statement is only this call, perhaps deferred
	deferred  bool
}

type edit struct {
	file string
	span
	text string
}

func (e edit) overlaps(other edit) bool {
	return e == other || e.file == other.file && e.start < other.end && other.start < e.end
}

// readProgram parses the files itself, because for cgo the loader's are generated.
func readProgram(pkg *packages.Package, methods []string) (*program, error) {
	// The functions, by the line that uses them and their order there.
	type line struct {
		file   string
		number int
		method string
	}
	selectors := map[line][]*ast.SelectorExpr{}
	for _, file := range pkg.Syntax {
		for node := range ast.Preorder(file) {
			if e, ok := node.(*ast.SelectorExpr); ok {
				at := pkg.Fset.Position(e.Sel.Pos())
				key := line{at.Filename, at.Line, e.Sel.Name}
				selectors[key] = append(selectors[key], e)
			}
		}
	}

	p, fset := &program{files: sources{}}, token.NewFileSet()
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
				p.main = name
			}
			e, ok := node.(*ast.SelectorExpr)
			if !ok || !slices.Contains(methods, e.Sel.Name) {
				return true
			}
			at := fset.Position(e.Sel.Pos())
			key := line{name, at.Line, e.Sel.Name}
			typed := selectors[key][0]
			selectors[key] = selectors[key][1:]
			fn, _ := pkg.TypesInfo.Uses[typed.Sel].(*types.Func)
			if fn == nil || pkg.TypesInfo.Types[typed.X].IsType() {
				return true
			}
			s := locate(e, stack, spanOf)
			s.position, s.receiver = at, string(text[spanOf(e.X).start:spanOf(e.X).end])
			if call, ok := stack[len(stack)-1].(*ast.CallExpr); ok && call.Fun == e && len(call.Args) > 0 {
				s.argument = string(text[spanOf(call.Args[0]).start:spanOf(call.Args[0]).end])
			}
			_, s.byPointer = pkg.TypesInfo.TypeOf(typed.X).(*types.Pointer)
			sig := fn.Signature()
			s.isLibrary, s.fallible = model.IsCore(fn.Pkg()), sig.Results().Len() == 1 && sig.Results().At(0).Type().String() == "error"
			isTeardown := fn.Pkg() == pkg.Types && sig.Params().Len() == 0 && (s.fallible || sig.Results().Len() == 0)
			if isTeardown || s.isLibrary && (s.isWhole || sig.Recv() != nil && sig.Params().Len() == 0) {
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
				_, s.deferred = stack[i].(*ast.DeferStmt)
			}
		}
	}
	return s
}

// runnable returns the files with func main renamed, so that the harness can call it.
func (p *program) runnable(files sources) sources {
	files = maps.Clone(files)
	if p.main != "" && !*byTests {
		files[p.main] = strings.Replace(cmp.Or(files[p.main], p.files[p.main]), "\nfunc main(", "\nfunc mutantMain(", 1)
	}
	return files
}

// edited returns the files that the edits change. Edits at one offset keep their order.
func (p *program) edited(edits ...edit) sources {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	files := sources{}
	for _, e := range slices.Backward(edits) {
		text := cmp.Or(files[e.file], p.files[e.file])
		files[e.file] = strings.Join([]string{text[:e.start], e.text, text[e.end:]}, "")
	}
	return files
}
