package generate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/lower"
)

// verify type-checks pkg with each source replaced by its output, so that code which does
// not compile is refused instead of written.
func (g *generator) verify(pkg *packages.Package) (refusals []lower.Refusal) {
	files := slices.Clone(pkg.Syntax)
	for i, file := range files {
		if output := g.outputs[g.path(file)]; output != nil {
			files[i], _ = parser.ParseFile(g.fset, output.Path, output.Code, parser.SkipObjectResolution) // it has been formatted
		}
	}
	imports := importer{pkg, g.byPath}
	config := types.Config{Importer: imports, Sizes: pkg.TypesSizes, Error: func(err error) {
		if problem := err.(types.Error); len(refusals) == 0 && !imports.lacksAny(files) {
			refusals = append(refusals, lower.Refusal{Pos: g.fset.Position(problem.Pos),
				Reason: "the code that arcgen makes of this does not compile: " + problem.Msg,
				Cure:   "split the statement into simpler ones, and report this as a fault of arcgen"})
		}
	}}
	config.Check(pkg.PkgPath, g.fset, files, nil)
	return refusals
}

// An importer finds a package among the imports of another, or else among all that are loaded.
type importer struct {
	from   *packages.Package
	loaded map[string]*packages.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	for _, known := range []map[string]*packages.Package{i.from.Imports, i.loaded} {
		if pkg := known[path]; pkg != nil {
			return pkg.Types, nil
		}
	}
	return nil, fmt.Errorf("%s is not loaded", path)
}

// lacksAny reports whether the files import a package that no source did, and so cannot be checked.
func (i importer) lacksAny(files []*ast.File) bool {
	return slices.ContainsFunc(files, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			_, err := i.Import(spec.Path.Value[1 : len(spec.Path.Value)-1])
			return err != nil
		})
	})
}
