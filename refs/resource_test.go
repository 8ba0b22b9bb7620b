package refs_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLastReleaseClosesAnAdoptedFile(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	first := refs.AdoptCloser(file)
	second := first.Retain()
	require.NoError(t, first.Close())
	_, err = second.Get().Value.WriteString("still open")
	assert.NoError(t, err)
	require.NoError(t, second.Close())

	again := refs.AdoptCloser(file)
	assert.ErrorIs(t, again.Close(), os.ErrClosed)
}

func TestAdoptingNothingFaults(t *testing.T) {
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.Adopt(3, nil) })
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.AdoptCloser[io.Closer](nil) })
}

func TestAResourceWithAnExecutorIsReportedAndTrackedAsAnyOther(t *testing.T) {
	setTracking(t, 0)
	type texture int
	const name = "refs.Resource[refs_test.texture]"
	free := func(texture) error { return nil }
	here := &loop{turning: true}
	for _, begin := range []func(){memgraph.TrackType[refs.Resource[texture]], func() { memgraph.TrackTypeNamed(name) }} {
		begin()
		plain, tied := refs.Adopt(texture(1), free), refs.AdoptOn(here, texture(2), free)
		assert.True(t, object.Inspect(tied.ID()).Tracked)
		assert.Contains(t, tied.String(), name)
		assert.Contains(t, memgraph.StatsVar{}.String(), `"`+name+`":{"Live":{"objects":2,`)
		memgraph.UntrackType[refs.Resource[texture]]()
		tied.Set(refs.AdoptOn(here, texture(3), free))
		assert.False(t, object.Inspect(tied.ID()).Tracked)
		plain.Release()
		tied.Release()
	}
}
