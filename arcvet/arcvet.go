package arcvet

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"

	"github.com/swiftarc/swiftarc/arcvet/internal/flow"
	"github.com/swiftarc/swiftarc/internal/model"
)

var strict bool

func init() {
	Analyzer.Flags.BoolVar(&strict, "strict", false, "also report each place where a reference is no longer followed")
}

// Analyzer checks the ownership of swiftarc's references. It has one flag, strict.
var Analyzer = &analysis.Analyzer{
	Name: "arcvet",
	Doc: `check the ownership of swiftarc's references

Reports a reference that leaks, is released twice, is used after its release or is
kept without a Retain, a Deinit that would not run, and a closure that keeps its own
owner alive. The comment //arcvet:ignore REASON silences a deliberate case.`,
	URL:        "https://pkg.go.dev/" + model.Module + "/arcvet",
	Requires:   []*analysis.Analyzer{ctrlflow.Analyzer},
	FactTypes:  []analysis.Fact{new(model.Summary), new(flow.Teardowns), new(flow.Stated)},
	ResultType: reflect.TypeFor[map[*types.Func]*model.Summary](), // for arcgen
	Run:        run,
}

// A checker holds what the checks of one package share.
type checker struct {
	*analysis.Pass
	shapes   model.Shapes
	paths    *flow.Checker
	findings []analysis.Diagnostic
}

func (c *checker) report(d analysis.Diagnostic) { c.findings = append(c.findings, d) }

func run(pass *analysis.Pass) (any, error) {
	if !model.Uses(pass.Pkg) {
		return map[*types.Func]*model.Summary(nil), nil
	}
	c := &checker{Pass: pass}
	c.paths = flow.NewChecker(pass, strict, pass.ResultOf[ctrlflow.Analyzer].(*ctrlflow.CFGs).NoReturn, c.report)
	var ignored directives
	for _, file := range pass.Files {
		if !c.isBound(file.Pos()) {
			continue
		}
		ignored = append(ignored, c.directives(file)...)
		c.paths.Check(file)
		// arcgen gives a second name to a value with one owner, and only borrows through it.
		copiesBorrow := model.IsArcgenOutput(file)
		for node := range ast.Preorder(file) {
			ignored = append(ignored, c.expectedFaults(node)...)
			c.checkDeinit(node)
			c.checkCaptures(node)
			c.checkCounts(node)
			if !copiesBorrow {
				c.checkMoveOnly(node)
			}
		}
	}
	c.paths.Finish()
	c.checkQueues()
	c.checkContainers()

	// Many paths can lead to one mistake.
	slices.SortStableFunc(c.findings, func(a, b analysis.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
	type identity struct {
		pos             token.Pos
		category, about string
	}
	seen := map[identity]bool{}
	for _, d := range c.findings {
		about, _, _ := strings.Cut(d.Message, " is ")
		if id := (identity{d.Pos, d.Category, about}); !seen[id] && c.isBound(d.Pos) && !ignored.cover(d) {
			seen[id] = true
			pass.Report(d)
		}
	}
	return c.paths.Summaries(), nil
}

// isBound reports whether the code at pos has to follow the rule. The packages that
// implement it do not, but their tests do.
func (c *checker) isBound(pos token.Pos) bool {
	return !model.IsCore(c.Pkg) || strings.HasSuffix(c.Fset.File(pos).Name(), "_test.go")
}
