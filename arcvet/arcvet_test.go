package arcvet_test

import (
	"path/filepath"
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
	module, err := filepath.Abs("..")
	require.NoError(t, err)
	results := analysistest.RunWithSuggestedFixes(t, module, arcvet.Analyzer, "./arcvet/testdata/fixes")
	results = append(results, analysistest.Run(t, module, arcvet.Analyzer,
		"./arcvet/testdata/rules", "./arcvet/testdata/store", "./arcvet/testdata/clients", "./arcvet/testdata/deinits")...)
	assert.Len(t, results, 5)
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
