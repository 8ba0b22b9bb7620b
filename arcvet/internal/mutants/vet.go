package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/swiftarc/swiftarc/arcvet"
)

// A vetter runs arcvet in this process. It analyzes the imports once, and keeps their facts.
type vetter struct{ facts map[factKey]analysis.Fact }

// A factKey names an object by its path, since a mutant's imports may be loaded anew.
type factKey struct {
	pkg    string
	object objectpath.Path
	kind   reflect.Type
}

func keyOf(object types.Object, fact analysis.Fact) (factKey, bool) {
	if object.Pkg() == nil {
		return factKey{}, false
	}
	path, err := objectpath.For(object)
	return factKey{object.Pkg().Path(), path, reflect.TypeOf(fact)}, err == nil
}

func newVetter(pkgs []*packages.Package) (*vetter, error) {
	if err := arcvet.Analyzer.Flags.Set("strict", "true"); err != nil {
		return nil, err
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{arcvet.Analyzer}, pkgs, nil)
	if err != nil {
		return nil, err
	}
	v := &vetter{map[factKey]analysis.Fact{}}
	for action := range graph.All() {
		for _, f := range action.AllObjectFacts() {
			if f.Object.Pkg() != action.Package.Types {
				continue
			}
			if key, ok := keyOf(f.Object, f.Fact); ok {
				v.facts[key] = f.Fact
			}
		}
	}
	return v, nil
}

type finding struct {
	text   string // with its line and not its column, which a mutation may move
	strict bool   // only -strict reports it
	fix    []edit
}

func (f finding) repeats(other finding) bool { return f.text == other.text }

// vet returns the findings on a package whose files have that text.
func (v *vetter) vet(pkg *packages.Package, files sources) (found []finding, err error) {
	if pkg, err = reload(pkg, files); err != nil {
		return nil, err
	}
	_, err = v.analyze(arcvet.Analyzer, pkg, func(d analysis.Diagnostic) {
		at := pkg.Fset.Position(d.Pos)
		f := finding{text: fmt.Sprintf("%s:%d: %s", at.Filename, at.Line, d.Message), strict: d.Category == "unchecked"}
		for _, fix := range d.SuggestedFixes {
			for _, e := range fix.TextEdits {
				file := pkg.Fset.File(e.Pos)
				f.fix = append(f.fix, edit{file.Name(), span{file.Offset(e.Pos), file.Offset(e.End)}, string(e.NewText)})
			}
		}
		found = append(found, f)
	})
	return found, err
}

func (v *vetter) analyze(a *analysis.Analyzer, pkg *packages.Package, report func(analysis.Diagnostic)) (result any, err error) {
	pass := &analysis.Pass{Analyzer: a, Fset: pkg.Fset, Files: pkg.Syntax, Pkg: pkg.Types, TypesInfo: pkg.TypesInfo,
		Report: report, ResultOf: map[*analysis.Analyzer]any{}, ExportObjectFact: func(types.Object, analysis.Fact) {}}
	pass.ImportObjectFact = func(object types.Object, fact analysis.Fact) bool {
		key, _ := keyOf(object, fact)
		if v.facts[key] == nil || object.Pkg() == pkg.Types {
			return false
		}
		reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(v.facts[key]).Elem())
		return true
	}
	for _, needed := range a.Requires {
		if pass.ResultOf[needed], err = v.analyze(needed, pkg, report); err != nil {
			return nil, err
		}
	}
	return a.Run(pass)
}

type importer map[string]*packages.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path].Types, nil }

// reload checks the types of pkg again, with some files changed.
func reload(pkg *packages.Package, files sources) (*packages.Package, error) {
	if !slices.Equal(pkg.GoFiles, pkg.CompiledGoFiles) { // only the go command can run cgo
		overlay := map[string][]byte{}
		for name, text := range files {
			overlay[name] = []byte(text)
		}
		pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Overlay: overlay}, pkg.PkgPath)
		if err != nil {
			return nil, err
		} else if len(pkgs[0].Errors) > 0 {
			return nil, pkgs[0].Errors[0]
		}
		return pkgs[0], nil
	}
	changed := &packages.Package{Fset: pkg.Fset, Syntax: slices.Clone(pkg.Syntax), TypesInfo: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
	}}
	var err error
	for i, name := range pkg.GoFiles {
		if text, ok := files[name]; ok {
			if changed.Syntax[i], err = parser.ParseFile(pkg.Fset, name, text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
				return nil, err
			}
		}
	}
	changed.Types, err = (&types.Config{Importer: importer(pkg.Imports)}).Check(pkg.PkgPath, pkg.Fset, changed.Syntax, changed.TypesInfo)
	return changed, err
}

// fix applies arcvet's fixes until it offers no more, as a user would.
func (v *vetter) fix(pkg *packages.Package, p *program, files sources) (sources, error) {
	for range 10 {
		found, err := v.vet(pkg, files)
		var edits []edit
		for _, f := range found {
			if !slices.ContainsFunc(f.fix, func(e edit) bool { return slices.ContainsFunc(edits, e.overlaps) }) {
				edits = append(edits, f.fix...)
			}
		}
		if err != nil || len(edits) == 0 {
			return files, err
		}
		current, next := &program{files: sources{}}, maps.Clone(files)
		for name, text := range p.files {
			current.files[name] = cmp.Or(files[name], text)
		}
		maps.Copy(next, current.edited(edits...))
		files = next
	}
	return nil, fmt.Errorf("arcvet keeps offering fixes")
}
