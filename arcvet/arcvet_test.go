package arcvet_test

import (
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/swiftarc/swiftarc/arcvet"
	"github.com/swiftarc/swiftarc/arcvet/testdata/deinits"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// The cases are packages of this module, so they use the real library. One run loads
// them all, because loading is nearly the whole cost.
func TestReportsAndFixes(t *testing.T) {
	module := moduleDir(t)
	results := analysistest.RunWithSuggestedFixes(t, module, arcvet.Analyzer, "./arcvet/testdata/fixes")
	results = append(results, analysistest.Run(t, module, arcvet.Analyzer,
		"./arcvet/testdata/rules", "./arcvet/testdata/store", "./arcvet/testdata/clients", "./arcvet/testdata/deinits")...)
	assert.Len(t, results, 5)
}

func TestGo127Syntax(t *testing.T) {
	if !slices.Contains(build.Default.ReleaseTags, "go1.27") {
		t.Skip("needs Go 1.27")
	}
	source, err := os.ReadFile("testdata/go127.txt")
	require.NoError(t, err)
	messages := fileVetter(t, string(source))()
	require.Len(t, messages, 2)
	assert.Contains(t, messages[0], "o.base.second is never released")
	assert.Contains(t, messages[1], "already consumed by keep")
}

func moduleDir(t *testing.T) string {
	dir, err := filepath.Abs("..")
	require.NoError(t, err)
	return dir
}

func setStrict(t testing.TB) {
	require.NoError(t, arcvet.Analyzer.Flags.Set("strict", "true"))
	t.Cleanup(func() { assert.NoError(t, arcvet.Analyzer.Flags.Set("strict", "false")) })
}

func TestStrict(t *testing.T) {
	setStrict(t)
	assert.Len(t, analysistest.Run(t, moduleDir(t), arcvet.Analyzer, "./arcvet/testdata/strict"), 1)
}

func TestTheRuntimeAgreesAboutDeinit(t *testing.T) {
	for i, accepted := range deinits.Accepted {
		assert.NotPanics(t, accepted, "Accepted[%d]", i)
	}
	for i, refused := range deinits.Refused {
		func() {
			defer func() {
				fault, _ := recover().(error)
				assert.ErrorIs(t, fault, lifecycle.ErrBadType, "Refused[%d]", i)
			}()
			refused()
		}()
	}
}
