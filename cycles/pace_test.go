package cycles_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/refs"
)

func TestNewDoesNotWaitForADeinitThatWantsItsCallersLock(t *testing.T) {
	leavesNothing(t)
	var mu sync.Mutex
	var blocked, finished atomic.Bool
	stop := cycles.CollectAutomatically()

	mu.Lock()
	dropRing(1, func(*link) error {
		blocked.Store(true)
		mu.Lock()
		defer mu.Unlock()
		finished.Store(true)
		return nil
	})
	for !blocked.Load() {
		dropRing(100, nil)
	}
	for range 200 { // far past the allowance
		dropRing(100, nil)
	}
	assert.False(t, finished.Load())
	mu.Unlock()

	stop()
	assert.True(t, finished.Load())
	collect(t)
}

func TestADeinitMayOutrunItsOwnCollection(t *testing.T) {
	leavesNothing(t)
	var finished atomic.Bool
	stop := cycles.CollectAutomatically()
	dropRing(1, func(*link) error {
		for range 200 {
			dropRing(100, nil)
		}
		finished.Store(true)
		return nil
	})
	for !finished.Load() {
		dropRing(100, nil)
	}
	stop()
	collect(t)
}

type reused struct {
	self refs.Atomic[reused]
	mark int
}

func TestRecycledCellsCountAsGrowthAndComeBackZero(t *testing.T) {
	leavesNothing(t)
	defer track.SetRate(track.SetRate(0)) // tracking stops reuse
	refs.Recycle[reused]()
	drop := func(n int) {
		for range n {
			s, _ := refs.Init(func(r *reused) error {
				assert.Zero(t, r.mark)
				r.mark = 1
				return nil
			})
			s.Get().self.Store(s.Retain())
			s.Release()
		}
	}
	const made = 30_000
	drop(made)
	collect(t) // leaves a cell for each of the next

	stop := cycles.CollectAutomatically()
	drop(made / 2)
	stop()
	assert.Less(t, collect(t).Freed, made/2)
}
