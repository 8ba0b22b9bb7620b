package refs_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnExclusiveCacheWaitsForTheOldValuesTeardown(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			c := cacheOfProbes{Exclusive: true}
			var j journal
			a := cached(t, &c, &j, "A")
			a.Get().kids = append(a.Get().kids, j.hooked("A's lock", slowly))
			go a.Release()
			synctest.Wait()
			assert.Empty(t, cachedName(&c), "Load does not wait")

			start := time.Now()
			var got [3]refs.Strong[probe]
			var wg sync.WaitGroup
			for i := range got {
				wg.Go(func() { got[i] = cached(t, &c, &j, "B") })
			}
			wg.Wait()
			assert.Equal(t, time.Minute, time.Since(start))
			refs.Destroy(&got)
			assert.Equal(t, []string{"A", "A's lock", "B"}, j.names)
		})
	})
}

func TestAnExclusiveCacheWaitsForAValueThatItNoLongerLists(t *testing.T) {
	setTracking(t, 1)
	for name, forget := range map[string]func(*cacheOfProbes){
		"deleted": func(c *cacheOfProbes) { c.Delete("k") },
		"cleared": (*cacheOfProbes).Clear,
	} {
		for _, whileMade := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					c := cacheOfProbes{Exclusive: true}
					var j journal
					a, _ := c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) {
						if whileMade {
							forget(&c)
						}
						return j.probe("A"), nil
					})
					forget(&c)
					line := nextLine()
					holder := a.Retain()
					a.Release()

					_, err := c.LoadOrCreate(within(t, time.Second), "k", func() (refs.Strong[probe], error) { panic("too early") })
					assert.ErrorIs(t, err, context.DeadlineExceeded)
					assert.ErrorContains(t, err, line)

					time.AfterFunc(time.Second, holder.Release)
					b := cached(t, &c, &j, "B")
					b.Release()
					assert.Equal(t, []string{"A", "B"}, j.names)
				})
			})
		}
	}
}

// A lockFile is a resource that only one value may have at a time.
type lockFile struct{ locked *atomic.Bool }

func (f *lockFile) Deinit() { runtime.Gosched(); f.locked.Store(false) }

func TestConcurrentOpensOfAnExclusiveCacheNeverMeetTheOldLock(t *testing.T) {
	c := refs.Cache[int, lockFile]{Exclusive: true}
	var locked atomic.Bool
	open := func() (refs.Strong[lockFile], error) {
		if locked.Swap(true) {
			return refs.Strong[lockFile]{}, errors.New("the file is locked")
		}
		return refs.New(lockFile{&locked}), nil
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 2000 {
				f, err := c.LoadOrCreate(t.Context(), 0, open)
				if !assert.NoError(t, err) {
					return
				}
				if i%7 == 0 {
					c.Delete(0)
				}
				f.Release()
			}
		})
	}
	wg.Wait()
	assert.Zero(t, c.Len())
}

func TestACacheGivesItsMemoryBackAfterAPeak(t *testing.T) {
	setTracking(t, 0)
	type key [16]int // the largest that a map keeps in its own slots
	const peak, tableBytes = 10_000, 10_000 * 128
	c := refs.Cache[key, int]{Exclusive: true}
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	all := make([]refs.Strong[int], peak)
	before := inUse()
	for i := range all {
		all[i], _ = c.LoadOrCreate(t.Context(), key{i}, func() (refs.Strong[int], error) { return refs.New(i), nil })
	}
	require.Greater(t, inUse()-before, int64(2*tableBytes))
	refs.Destroy(&all)
	assert.Less(t, inUse()-before, int64(tableBytes/4))
	assert.Zero(t, c.Len())
}

// Parallel tests may share a cache, and Go ends the process if one uses another's channel.
func TestAConstructionInABubbleIsWaitedForFromOutside(t *testing.T) {
	var c refs.Cache[string, int]
	begun, finish, loaded := make(chan struct{}), make(chan struct{}), make(chan struct{})
	var outside sync.WaitGroup
	defer outside.Wait()
	outside.Go(func() {
		defer close(loaded)
		<-begun
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		second := func() (refs.Strong[int], error) { return refs.New(2), nil }
		_, err := c.LoadOrCreate(ended, "key", second)
		assert.ErrorIs(t, err, context.Canceled)

		waiting := &announcingContext{t.Context(), sync.OnceFunc(func() { close(finish) })}
		value, err := c.LoadOrCreate(waiting, "key", second)
		defer value.Release()
		if assert.NoError(t, err) {
			assert.Equal(t, 1, *value.Get())
		}
	})
	synctest.Test(t, func(t *testing.T) {
		value, err := c.LoadOrCreate(t.Context(), "key", func() (refs.Strong[int], error) {
			close(begun)
			<-finish
			return refs.New(1), nil
		})
		defer value.Release()
		assert.NoError(t, err)
		<-loaded
	})
}

// An announcingContext tells when its user is about to wait.
type announcingContext struct {
	context.Context
	announce func()
}

func (c *announcingContext) Done() <-chan struct{} {
	c.announce()
	return c.Context.Done()
}
