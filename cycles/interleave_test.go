package cycles

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// These tests take the steps of a pass by hand, to put a mutator exactly between two.

type pair struct{ peer refs.Atomic[pair] }

func newPair() refs.Strong[pair] {
	a, b := refs.New(pair{}), refs.New(pair{})
	b.Get().peer.Store(a.Retain())
	a.Get().peer.Store(b.Take())
	return a
}

func finish(g *graph, w *watch) (freed int, err error) {
	w.spareTouchedAndSeal()
	condemned, _ := g.condemn()
	w.stop()
	return len(condemned), new(survivors).tearDown(condemned)
}

func collectAll(t *testing.T, want int) {
	t.Helper()
	stats, err := Collect()
	require.NoError(t, err)
	assert.Equal(t, want, stats.Freed)
}

func TestAWeakLoadAfterTheCountsAreReadSparesTheCycle(t *testing.T) {
	a := newPair()
	weak := a.Weak()
	defer weak.Release()
	a.Release()

	g := listAll()
	w := startWatch(g)
	g.readEdges()
	g.spareUnexplained()
	loaded, ok := weak.Load()
	require.True(t, ok)
	freed, err := finish(g, w)

	assert.NoError(t, err)
	assert.Zero(t, freed)
	loaded.Release()
	collectAll(t, 2)
}

func TestAWeakLoadAfterTheSealFails(t *testing.T) {
	a := newPair()
	weak := a.Weak()
	defer weak.Release()
	a.Release()

	g := listAll()
	w := startWatch(g)
	g.readEdges()
	g.spareUnexplained()
	w.spareTouchedAndSeal()
	assert.False(t, weak.With(func(*pair) {}))
	freed, err := finish(g, w)

	assert.NoError(t, err)
	assert.Equal(t, 2, freed)
}

func TestAnEdgeSwappedOutAfterItIsReadSparesItsTarget(t *testing.T) {
	a := newPair()

	g := listAll()
	w := startWatch(g)
	g.readEdges()
	b := a.Get().peer.Swap(refs.Strong[pair]{})
	a.Release() // now both counts match the edges that were read
	g.spareUnexplained()
	freed, err := finish(g, w)

	assert.NoError(t, err)
	assert.Zero(t, freed)
	assert.NoError(t, b.Close())
	collectAll(t, 0)
}

func TestAStaleRetainOfACondemnedObjectFaultsInsteadOfHanging(t *testing.T) {
	defer track.SetRate(track.Rate())
	track.SetRate(0) // a ticket would catch the misuse at once
	a := newPair()
	stale := a
	a.Release()

	g := listAll()
	w := startWatch(g)
	g.readEdges()
	g.spareUnexplained()
	w.spareTouchedAndSeal()
	escaped := stale.Retain() //arcvet:ignore the misuse under test
	_, err := finish(g, w)

	assert.NoError(t, err)
	assert.ErrorIs(t, escaped.Close(), lifecycle.ErrStale)
}
