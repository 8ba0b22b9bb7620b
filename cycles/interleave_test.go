package cycles

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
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

// A load can count its reference and then sleep until the pass, or even the teardown, is over.
func TestALoadThatCountsDuringAPassAndWakesAfterItFails(t *testing.T) {
	for name, prepare := range map[string]func(refs.Strong[pair]) (load func() bool, release func()){
		"weak": func(s refs.Strong[pair]) (func() bool, func()) {
			w := s.Weak()
			return func() bool { return w.With(func(*pair) {}) }, w.Release
		},
		"unowned": func(s refs.Strong[pair]) (func() bool, func()) {
			u := s.Unowned()
			return func() bool { s, err := u.TryLoad(); s.Release(); return err == nil }, u.Release
		},
	} {
		for _, wakesEarly := range []bool{true, false} {
			a := newPair()
			load, release := prepare(a)
			a.Release()

			g := listAll()
			w := startWatch(g)
			g.readEdges()
			g.spareUnexplained()
			w.spareTouchedAndSeal()
			asked := 0
			end := func() {
				freed, err := finish(g, w)
				assert.NoError(t, err, name)
				assert.Equal(t, 2, freed, name)
			}
			seam.Watch.Store(new(func(id heap.Handle) bool {
				if asked++; asked == 1 {
					return true // as if it had asked before the pass began
				} else if !wakesEarly {
					end()
				}
				return w.touch(id)
			}))
			assert.False(t, load(), name)
			if wakesEarly {
				end()
			}
			release()
		}
	}
}

func TestRefusedLoadsLeaveTheCountAlone(t *testing.T) {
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
	assert.Equal(t, 1, seam.Object.StrongCount(heap.Handle(weak.ID())))
	_, err := finish(g, w)
	assert.NoError(t, err)
}

func TestACycleThatALoadOnlyGlancedAtGetsASecondSearch(t *testing.T) {
	a := newPair()
	weak := a.Weak()
	defer weak.Release()
	a.Release()

	m := &glancer{Runtime: seam.Object, glance: sync.OnceFunc(func() { assert.True(t, weak.With(func(*pair) {})) })}
	seam.Object = m
	defer func() { seam.Object = m.Runtime }()
	collectAll(t, 2)
}

// A glancer does something in the middle of a search.
type glancer struct {
	seam.Runtime
	glance func()
}

func (g *glancer) StrongCount(id heap.Handle) int { g.glance(); return g.Runtime.StrongCount(id) }
