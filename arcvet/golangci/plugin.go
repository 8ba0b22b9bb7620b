// Package golangci registers arcvet as a module plugin of golangci-lint. A custom build
// of that tool imports it; docs/arcvet.md has the two files that this takes.
package golangci

import (
	"strconv"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/swiftarc/swiftarc/arcvet"
)

func init() {
	register.Plugin("arcvet", func(settings any) (register.LinterPlugin, error) {
		return register.DecodeSettings[plugin](settings)
	})
}

// A plugin is the linter's settings in .golangci.yml.
type plugin struct {
	Strict bool `json:"strict"`
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{arcvet.Analyzer}, arcvet.Analyzer.Flags.Set("strict", strconv.FormatBool(p.Strict))
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
