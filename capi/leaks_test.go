//go:build cgo

package capi_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/capi/internal/ctest"
	"github.com/swiftarc/swiftarc/memgraph"
)

// A recorder is a test that keeps its failures to itself.
type recorder struct {
	*testing.T
	failures string
	cleanups []func()
}

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }
func (r *recorder) Cleanup(f func())                  { r.cleanups = append(r.cleanups, f) }

// leaksOf returns what arctest.Check says of body.
func leaksOf(t *testing.T, body func()) string {
	r := &recorder{T: t}
	arctest.Check(r)
	body()
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
	return r.failures
}

func TestATokenThatCKeepsFailsTheTest(t *testing.T) {
	for want, keep := range map[string]func(strong uint64) (uint64, ctest.Result){
		"1 strong reference held by C":  func(strong uint64) (uint64, ctest.Result) { return strong, ctest.Retain(strong) },
		"1 unowned reference held by C": ctest.Unowned[uint64],
		"1 weak reference held by C":    ctest.Weak[uint64],
	} {
		t.Run(want, func(t *testing.T) {
			var kept uint64
			report := leaksOf(t, func() {
				token, _ := giveToC(probe{})
				kept, _ = keep(uint64(token))
				assert.Equal(t, ctest.OK, ctest.Release(token))
			})
			assert.Contains(t, report, "capi_test.probe")
			assert.Contains(t, report, want)
			assert.Equal(t, ctest.OK, ctest.Release(kept))
		})
	}
}

func TestAReportTellsCsObjectsApartByName(t *testing.T) {
	var tokens []uint64
	report := leaksOf(t, func() {
		for _, name := range []string{"Session", "Cursor", "Cursor", "\x1b[2J"} {
			token, _ := ctest.New(name, nil)
			tokens = append(tokens, token)
		}
	})
	assert.Regexp(t, `capi.Object\[Session\]\n(.+\n)?\s+1 object`, report)
	assert.Regexp(t, `capi.Object\[Cursor\]\n(.+\n)?\s+2 objects`, report)
	assert.NotContains(t, report, "\x1b")
	assert.NotContains(t, report, "_cgo", "cgo's own files are nobody's lines")
	assert.Contains(t, memgraph.Stats().String(), "capi.Object[Cursor]")
	for _, token := range tokens {
		assert.Equal(t, ctest.OK, ctest.Release(token))
	}
}

func TestCWritesASnapshot(t *testing.T) {
	token, id := giveToC(probe{})
	defer ctest.Release(token)
	path := filepath.Join(t.TempDir(), "heap.memgraph")

	require.Equal(t, ctest.OK, ctest.Snapshot(path, 0))
	snapshot, err := memgraph.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, snapshot.HeadersOnly())

	require.Equal(t, ctest.OK, ctest.Snapshot(path, ctest.References))
	snapshot, err = memgraph.ReadFile(path)
	require.NoError(t, err)
	why, err := snapshot.Why(id)
	require.NoError(t, err)
	assert.Contains(t, why.String(), "held by C")

	result := ctest.Snapshot(filepath.Join(t.TempDir(), "missing", "heap.memgraph"), 0)
	assert.Equal(t, "SWIFTARC_FAILED", result.Status)
	assert.Contains(t, result.Message, "missing")
}
