package cycles_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type (
	pooled struct{ next, other refs.Atomic[pooled] }

	// A mutator's graph is made of nodes of type T, which have two slots.
	mutator[T any] struct {
		make  func() refs.Strong[T]
		slots func(*T) [2]*refs.Atomic[T]
		roots [3]refs.Atomic[T]
	}
)

// run rewires the graph at random, and checks that what it holds is always Live.
func (m *mutator[T]) run(t *testing.T, seed uint64, steps int) {
	rng := rand.New(rand.NewPCG(seed, 2))
	var weaks [4]refs.Weak[T]
	var held, spare refs.Strong[T]
	defer refs.Destroy(&weaks)
	defer held.Release()
	defer spare.Release()
	for step := range steps {
		if held.IsZero() {
			held.Set(m.make())
		}
		if !assert.Equal(t, lifecycle.Live, object.Inspect(held.ID()).State, "seed %d, step %d", seed, step) {
			return
		}
		slot, root, weak := m.slots(held.Get())[rng.IntN(2)], &m.roots[rng.IntN(len(m.roots))], &weaks[rng.IntN(len(weaks))]
		var next refs.Strong[T]
		switch rng.IntN(12) {
		case 0:
			slot.Store(held.Retain())
			continue
		case 1:
			slot.Store(spare.Take())
			continue
		case 2:
			spare.Set(held.Retain())
			continue
		case 3:
			root.Store(held.Retain())
			continue
		case 4:
			weak.Set(held.Weak())
			continue
		case 5:
			next = m.make()
			m.slots(next.Get())[0].Store(held.Retain())
			slot.Store(next.Retain())
		case 6:
			next = slot.Swap(spare.Take())
		case 7:
			next, _ = root.Load()
		case 8, 9:
			next, _ = weak.Load()
		default:
			next, _ = slot.Load()
		}
		held.Set(next.Take())
	}
}

func (m *mutator[T]) race(t *testing.T) {
	var mutators, collectors sync.WaitGroup
	var done atomic.Bool
	var freed atomic.Int64
	for range 2 {
		collectors.Go(func() {
			for !done.Load() {
				stats, err := cycles.Collect()
				assert.NoError(t, err)
				freed.Add(int64(stats.Freed))
				runtime.Gosched()
			}
		})
	}
	for seed := range uint64(3) {
		mutators.Go(func() {
			for round := range uint64(100) {
				m.run(t, seed*1000+round, 200)
				runtime.Gosched()
			}
		})
	}
	mutators.Wait()
	done.Store(true)
	collectors.Wait()
	assert.Positive(t, freed.Load(), "nothing was collected while the mutators ran")
	for i := range m.roots {
		m.roots[i].Release()
	}
	collect(t)
}

func TestNeverFreesWhatMutatorsHold(t *testing.T) {
	inEachMode(t, func(t *testing.T) {
		var made, deinits atomic.Int64
		m := mutator[link]{
			make: func() refs.Strong[link] {
				made.Add(1)
				return refs.New(link{onDeinit: func(*link) error { deinits.Add(1); return nil }})
			},
			slots: func(l *link) [2]*refs.Atomic[link] { return [2]*refs.Atomic[link]{&l.next, &l.other} },
		}
		m.race(t)
		assert.Equal(t, made.Load(), deinits.Load())
	})
}

func TestNeverFreesWhatMutatorsHoldInRecycledStorage(t *testing.T) {
	leavesNothing(t)
	refs.Recycle[pooled]()
	m := mutator[pooled]{
		make:  func() refs.Strong[pooled] { return refs.New(pooled{}) },
		slots: func(p *pooled) [2]*refs.Atomic[pooled] { return [2]*refs.Atomic[pooled]{&p.next, &p.other} },
	}
	m.race(t)
}

func TestNeverFreesWhatMutatorsHoldInYoungPasses(t *testing.T) {
	leavesNothing(t)
	old := ring(5000, nil) // enough that most passes are young
	var made, deinits atomic.Int64
	m := mutator[link]{
		make: func() refs.Strong[link] {
			made.Add(1)
			return refs.New(link{onDeinit: func(*link) error { deinits.Add(1); return nil }})
		},
		slots: func(l *link) [2]*refs.Atomic[link] { return [2]*refs.Atomic[link]{&l.next, &l.other} },
	}
	stop := cycles.CollectAutomatically()
	var mutators sync.WaitGroup
	for seed := range uint64(3) {
		mutators.Go(func() {
			for round := range uint64(100) {
				m.run(t, seed*1000+round, 200)
				dropRing(100, nil)
			}
		})
	}
	mutators.Wait()
	stop()
	old.Release()
	refs.Destroy(&m.roots)
	assert.Less(t, collect(t).Freed, 5000+3*100*100, "nothing was collected while the mutators ran")
	assert.Equal(t, made.Load(), deinits.Load())
}

func TestAutomaticModeCollectsAsTheHeapGrows(t *testing.T) {
	leavesNothing(t)
	errDeinit := errors.New("from Deinit")
	reported := make(chan error, 1)
	previous := object.SetErrorHandler(func(err error) { reported <- err })
	t.Cleanup(func() { object.SetErrorHandler(previous) })

	stop := cycles.CollectAutomatically()
	dropRing(1, func(*link) error { return errDeinit })
	for range 50 {
		dropRing(100, nil)
	}
	require.ErrorIs(t, <-reported, errDeinit)
	stop()
	stop()

	collect(t)
	for range 100 {
		dropRing(100, nil)
	}
	assert.Equal(t, 10_000, collect(t).Freed, "nothing is collected after stop")
}

func TestAutomaticModeSurvivesAPanicInDeinit(t *testing.T) {
	leavesNothing(t)
	reported := make(chan error, 1)
	previous := object.SetErrorHandler(func(err error) { reported <- err })
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	stop := cycles.CollectAutomatically()
	for range 2 {
		dropRing(1, func(*link) error { panic("boom") })
		for len(reported) == 0 {
			dropRing(100, nil)
			runtime.Gosched()
		}
		assert.ErrorContains(t, <-reported, "boom")
	}
	stop()
	collect(t)
}
