package refs_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type cacheOfProbes = refs.Cache[string, probe]

// cached returns the value of the key "k", which is a new probe of that name if there is none.
func cached(t *testing.T, c *cacheOfProbes, j *journal, name string) refs.Strong[probe] {
	t.Helper()
	s, err := c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) { return j.probe(name), nil })
	assert.NoError(t, err)
	return s
}

// cachedName returns the name of the value of the key "k", or "".
func cachedName(c *cacheOfProbes) string {
	s, ok := c.Load("k")
	if !ok {
		return ""
	}
	defer s.Release()
	return s.Get().name
}

func TestACacheEntryLastsExactlyAsLongAsItsValue(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var c cacheOfProbes
		var j journal
		assert.Empty(t, cachedName(&c))
		first, second := cached(t, &c, &j, "A"), cached(t, &c, &j, "unused")
		id := first.ID()
		assert.Equal(t, id, second.ID())
		assert.Equal(t, "Live 2/1/2", standing(id))

		first.Release()
		assert.Equal(t, "A", cachedName(&c))
		assert.Equal(t, 1, c.Len())
		second.Release()
		assert.Equal(t, []string{"A"}, j.names)
		assert.Zero(t, c.Len())
		assert.Equal(t, gone, standing(id), "not even the side table is left")
	})
}

func TestALookupNeverGetsADyingValueAndItsLateRemovalSparesTheNewOne(t *testing.T) {
	for _, moment := range []string{"in Deinit", "just before the entry's removal"} {
		t.Run(moment, func(t *testing.T) {
			arctest.Check(t)
			var c cacheOfProbes
			var j journal
			dying, replaced := make(chan struct{}), make(chan struct{})
			pause := func() { close(dying); <-replaced }
			a := j.probe("A")
			if moment == "in Deinit" {
				a.Get().hook = func(*probe) error { pause(); return nil }
			} else {
				annex.Subscribe(a.ID(), pause) // the oldest is told first
			}
			a, err := c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) { return a.Take(), nil })
			require.NoError(t, err)
			var wg sync.WaitGroup
			wg.Go(a.Release)

			<-dying
			assert.Equal(t, 1, c.Len(), "the table still lists A")
			assert.Empty(t, cachedName(&c))
			b := cached(t, &c, &j, "B")
			close(replaced)
			wg.Wait()

			assert.Equal(t, "B", cachedName(&c))
			b.Release()
			assert.Equal(t, []string{"A", "B"}, j.names)
		})
	}
}

func TestCallersWaitForTheOneConstructionOfTheirKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c cacheOfProbes
		var j journal
		var got [5]refs.Strong[probe]
		finish, constructions := make(chan struct{}), 0
		for i := range got {
			go func() {
				got[i], _ = c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) {
					constructions++
					<-finish
					return j.probe("A"), nil
				})
			}()
		}
		synctest.Wait()
		assert.Empty(t, cachedName(&c), "Load does not wait")
		assert.Zero(t, c.Len())

		other, err := c.LoadOrCreate(t.Context(), "other", func() (refs.Strong[probe], error) { return j.probe("B"), nil })
		require.NoError(t, err, "nor does another key")
		other.Release()

		tired := errors.New("tired of waiting")
		ctx, cancel := context.WithCancelCause(t.Context())
		go cancel(tired)
		_, err = c.LoadOrCreate(ctx, "k", func() (refs.Strong[probe], error) { return j.probe("unused"), nil })
		assert.ErrorIs(t, err, tired)

		close(finish)
		synctest.Wait()
		assert.Equal(t, 1, constructions)
		assert.Equal(t, "Live 5/1/2", standing(got[0].ID()))
		refs.Destroy(&got)
		assert.Equal(t, []string{"B", "A"}, j.names)
	})
}

func TestAFailedConstructionReachesOnlyItsOwnCaller(t *testing.T) {
	failure := errors.New("no such file")
	for _, tc := range []struct {
		name string
		fail func() error
		want any
	}{
		{"error", func() error { return failure }, failure},
		{"panic", func() error { panic("boom") }, "boom"},
		{"Goexit", func() error { runtime.Goexit(); return nil }, nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var c cacheOfProbes
				var j journal
				var outcome any
				var next refs.Strong[probe]
				proceed := make(chan struct{})
				go func() {
					defer func() {
						if value := recover(); value != nil {
							outcome = value
						}
					}()
					_, outcome = c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) {
						<-proceed
						return refs.Strong[probe]{}, tc.fail()
					})
				}()
				synctest.Wait()
				go func() { next = cached(t, &c, &j, "B") }()
				synctest.Wait()
				close(proceed)
				synctest.Wait()
				assert.Equal(t, tc.want, outcome)
				assert.Equal(t, "B", cachedName(&c))
				next.Release()
			})
		})
	}
}

func TestDeletingFromACacheLeavesTheValueToItsHolders(t *testing.T) {
	for name, forget := range map[string]func(*cacheOfProbes){
		"Delete": func(c *cacheOfProbes) { c.Delete("k") },
		"Clear":  (*cacheOfProbes).Clear,
	} {
		t.Run(name, func(t *testing.T) {
			arctest.Check(t)
			var c cacheOfProbes
			var j journal
			forget(&c)
			a := cached(t, &c, &j, "A")
			forget(&c)
			assert.Equal(t, "Live 1/1/1", standing(a.ID()))
			b := cached(t, &c, &j, "B")
			a.Release()
			assert.Equal(t, "B", cachedName(&c))
			b.Release()

			outdated, err := c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) {
				forget(&c)
				return j.probe("C"), nil
			})
			require.NoError(t, err)
			assert.Equal(t, "Live 1/1/1", standing(outdated.ID()))
			assert.Empty(t, cachedName(&c), "it was deleted while it was being made")
			outdated.Release()
		})
	}
}

func TestDeinitsAndObserversMayUseTheCache(t *testing.T) {
	var c cacheOfProbes
	var j journal
	defer object.Observe(func(lifecycle.Event) { c.Len() })()
	reenter := func(*probe) error {
		s := cached(t, &c, &j, "inner")
		return s.Close()
	}

	a, err := c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) { return j.hooked("A", reenter), nil })
	require.NoError(t, err)
	assert.Equal(t, "A", cachedName(&c))
	a.Release()

	failure := errors.New("failed after all")
	_, err = c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) { return j.hooked("B", reenter), failure }) //arcvet:ignore the mistake under test
	assert.ErrorIs(t, err, failure)
	assert.Equal(t, []string{"A", "inner", "B", "inner"}, j.names)
	assert.Zero(t, c.Len())
}

func TestOneValueCanBeUnderManyKeysOfManyCaches(t *testing.T) {
	arctest.Check(t)
	var caches [2]refs.Cache[int, string]
	value := refs.New("shared")
	for i := range 6 {
		s, err := caches[i%2].LoadOrCreate(t.Context(), i, func() (refs.Strong[string], error) { return value.Retain(), nil })
		require.NoError(t, err)
		s.Release()
	}
	caches[0].Delete(2)
	assert.Equal(t, 5, caches[0].Len()+caches[1].Len())
	value.Release()
	assert.Zero(t, caches[0].Len()+caches[1].Len())
}

func TestAValueMayOutliveTheObjectThatHasItsCache(t *testing.T) {
	arctest.Check(t)
	var j journal
	owner, err := refs.Init(func(*struct{ cache cacheOfProbes }) error { return nil })
	require.NoError(t, err)
	a := cached(t, &owner.Get().cache, &j, "A")
	id := a.ID()
	owner.Release()
	a.Release()
	assert.Equal(t, gone, standing(id))
}

func TestACacheEntryGoesHoweverItsValueDies(t *testing.T) {
	arctest.Check(t)
	t.Run("Deinit panics", func(t *testing.T) {
		var c cacheOfProbes
		s, err := c.LoadOrCreate(t.Context(), "k", func() (refs.Strong[probe], error) {
			return new(journal).hooked("A", func(*probe) error { panic("boom") }), nil
		})
		require.NoError(t, err)
		assert.PanicsWithValue(t, "boom", s.Release)
		assert.Zero(t, c.Len())
	})
	t.Run("its cycle is collected", func(t *testing.T) {
		type loop struct{ next refs.Atomic[loop] }
		var c refs.Cache[int, loop]
		s, err := c.LoadOrCreate(t.Context(), 1, func() (refs.Strong[loop], error) { return refs.New(loop{}), nil })
		require.NoError(t, err)
		s.Get().next.Store(s.Retain())
		s.Release()
		assert.Equal(t, 1, c.Len())
		cycles.Collect()
		assert.Zero(t, c.Len())
	})
}

func TestACacheRefusesWhatItCannotKeepAndGoesOnWorking(t *testing.T) {
	arctest.Check(t)
	var c refs.Cache[any, probe]
	var j journal
	create := func() (refs.Strong[probe], error) { return j.probe("A"), nil }

	_, err := c.LoadOrCreate(t.Context(), 1, nil)
	assert.ErrorIs(t, err, lifecycle.ErrBadArgument)
	_, err = c.LoadOrCreate(t.Context(), math.NaN(), create)
	assert.ErrorContains(t, err, "NaN")
	_, err = c.LoadOrCreate(t.Context(), 1, func() (refs.Strong[probe], error) { return refs.Strong[probe]{}, nil })
	assert.ErrorIs(t, err, lifecycle.ErrZeroHandle)
	assert.Panics(t, func() { c.Delete([]int{1}) }, "as a map does")
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(&c) })

	dying := j.hooked("dying", func(p *probe) error {
		_, err := c.LoadOrCreate(t.Context(), 1, func() (refs.Strong[probe], error) { return p.StrongSelf(), nil })
		return err
	})
	assert.ErrorIs(t, dying.Close(), lifecycle.ErrNotLive)

	s, err := c.LoadOrCreate(t.Context(), 1, create)
	require.NoError(t, err)
	s.Release()
	assert.Equal(t, []string{"dying", "A"}, j.names)
}
