package lower

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// An Output is a rewritten file, formatted.
type Output struct {
	Code  []byte // with the //line directives that point at the source
	Plain []byte // without them
}

const parseMode = parser.ParseComments | parser.SkipObjectResolution

// finish turns marked text into a file.
func (f *file) finish(marked string) (Output, error) {
	raw, sourceLine := unmark(marked)
	fset := token.NewFileSet()
	before, err := parser.ParseFile(fset, "", raw, parseMode)
	if err != nil {
		return Output{}, err
	}
	var origins []int
	for _, pos := range landmarks(before) {
		origins = append(origins, sourceLine[fset.File(pos).Offset(pos)])
	}
	f.fixImports(fset, before)
	var printed bytes.Buffer
	if err := format.Node(&printed, fset, before); err != nil {
		return Output{}, err
	}
	plain, err := format.Source(printed.Bytes())
	if err != nil {
		return Output{}, err
	}
	directed, err := addDirectives(plain, origins, filepath.Base(f.lines.Name()))
	return Output{directed, plain}, err
}

// unmark returns text without its marks, and the source line of each byte of that.
func unmark(text string) (raw []byte, sourceLine []int) {
	line := 1
	for i, piece := range strings.Split(text, "\x00") {
		if i%2 == 1 {
			line, _ = strconv.Atoi(piece)
			continue
		}
		for _, b := range []byte(piece) {
			if raw, sourceLine = append(raw, b), append(sourceLine, line); b == '\n' {
				line++
			}
		}
	}
	return raw, sourceLine
}

// landmarks returns the positions that a trace can name. Formatting keeps their number
// and their order.
func landmarks(file *ast.File) (positions []token.Pos) {
	for _, decl := range file.Decls {
		if imports, ok := decl.(*ast.GenDecl); ok && imports.Tok == token.IMPORT {
			continue
		}
		for node := range ast.Preorder(decl) {
			switch node := node.(type) {
			case *ast.EmptyStmt, *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.SendStmt:
			case *ast.BlockStmt:
				positions = append(positions, node.Rbrace) // where deferred calls run
			case *ast.Ident, *ast.BasicLit, ast.Stmt, ast.Decl:
				positions = append(positions, node.Pos())
			}
		}
	}
	return positions
}

// fixImports adds the imports that new code needs, and drops those that only replaced code did.
func (f *file) fixImports(fset *token.FileSet, file *ast.File) {
	used := map[string]bool{"_": true, ".": true}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok {
				used[id.Name] = true
			}
		}
	}
	for _, importPath := range slices.Sorted(maps.Keys(f.imported)) {
		if name := f.imported[importPath]; used[name] {
			if name == path.Base(importPath) {
				name = ""
			}
			astutil.AddNamedImport(fset, file, name, importPath)
		}
	}
	for _, spec := range f.syntax.Imports {
		if imported := f.PkgNameOf(spec); !used[imported.Name()] {
			name := ""
			if spec.Name != nil {
				name = spec.Name.Name
			}
			astutil.DeleteNamedImport(fset, file, name, imported.Imported().Path())
		}
	}
}

// addDirectives says where each line of plain came from, wherever counting would not.
// origins has the source line of each landmark.
func addDirectives(plain []byte, origins []int, name string) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", plain, parseMode)
	if err != nil {
		return nil, err
	}
	positions := landmarks(file)
	if len(positions) != len(origins) {
		return nil, fmt.Errorf("formatting turned %d landmarks into %d", len(origins), len(positions))
	}
	line := func(pos token.Pos) int { return fset.PositionFor(pos, false).Line }
	origin, first := map[int]int{}, map[int]token.Pos{}
	for i, pos := range positions {
		if at := line(pos); first[at] == token.NoPos || pos < first[at] {
			first[at], origin[at] = pos, origins[i]
		}
	}
	insideToken := func(n ast.Node) {
		for at := line(n.Pos()) + 1; at <= line(n.End()); at++ {
			delete(origin, at)
		}
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok {
			insideToken(literal)
		}
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			insideToken(comment)
		}
	}
	// A directive stands apart from a declaration, or it would be part of its documentation.
	apart := map[int]bool{}
	for _, decl := range file.Decls {
		if at := line(decl.Pos()); origin[at] > 0 {
			top := at
			if doc := documentation(decl); doc != nil {
				top = line(doc.Pos())
			}
			from := origin[at] - (at - top)
			delete(origin, at)
			origin[top], apart[top] = max(from, 2), true
		}
	}

	var out bytes.Buffer
	at, counted := 0, -1<<30
	for text := range bytes.Lines(plain) {
		at, counted = at+1, counted+1
		if from := origin[at]; from > 0 && from != counted {
			if counted = from; apart[at] {
				fmt.Fprintf(&out, "\n//line %s:%d\n\n", name, from-1)
			} else {
				fmt.Fprintf(&out, "//line %s:%d\n", name, from)
			}
		}
		out.Write(text)
	}
	return format.Source(out.Bytes())
}

func documentation(decl ast.Decl) *ast.CommentGroup {
	if function, ok := decl.(*ast.FuncDecl); ok {
		return function.Doc
	}
	return decl.(*ast.GenDecl).Doc
}
