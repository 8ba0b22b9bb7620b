package generate

import (
	"go/ast"
	"go/types"
	"maps"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/arcvet"
	"github.com/swiftarc/swiftarc/internal/model"
)

// An inferrer runs arcvet to learn what hand-written functions do with references. Its
// findings are not arcgen's to report.
type inferrer struct {
	facts map[factKey]analysis.Fact
}

type factKey struct {
	object types.Object
	kind   reflect.Type
}

// infer adds the summaries of the functions that have bodies in files, which are of pkg.
func (in *inferrer) infer(pkg *packages.Package, files []*ast.File, summaries map[*types.Func]*model.Summary) error {
	result, err := in.run(arcvet.Analyzer, pkg, files)
	found, _ := result.(map[*types.Func]*model.Summary)
	maps.Copy(summaries, found)
	return err
}

func (in *inferrer) run(a *analysis.Analyzer, pkg *packages.Package, files []*ast.File) (result any, err error) {
	pass := &analysis.Pass{Analyzer: a, Fset: pkg.Fset, Files: files, Pkg: pkg.Types, TypesInfo: pkg.TypesInfo, TypesSizes: pkg.TypesSizes,
		Report: func(analysis.Diagnostic) {}, ResultOf: map[*analysis.Analyzer]any{}}
	pass.ExportObjectFact = func(object types.Object, fact analysis.Fact) { in.facts[factKey{object, reflect.TypeOf(fact)}] = fact }
	pass.ImportObjectFact = func(object types.Object, fact analysis.Fact) bool {
		known, ok := in.facts[factKey{object, reflect.TypeOf(fact)}]
		if ok {
			reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(known).Elem())
		}
		return ok
	}
	pass.AllObjectFacts = func() (all []analysis.ObjectFact) {
		for key, fact := range in.facts {
			all = append(all, analysis.ObjectFact{Object: key.object, Fact: fact})
		}
		return all
	}
	for _, needed := range a.Requires {
		if pass.ResultOf[needed], err = in.run(needed, pkg, files); err != nil {
			return nil, err
		}
	}
	return a.Run(pass)
}
