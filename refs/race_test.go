package refs_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A contested object's plain field lets the race detector check that every use
// comes before Deinit.
type contested struct {
	alive   bool
	deinits *atomic.Int32
}

func (c *contested) Deinit() { c.alive = false; c.deinits.Add(1) }

//arcvet:consumes s
type entrant func(s refs.Strong[contested]) []func()

// contest makes many objects, and has the racers that enter returns for each one run
// side by side. Each object must end Dead, after one Deinit.
func contest(t *testing.T, enter entrant) {
	const objects = 1000
	var deinits [objects]atomic.Int32
	var ids [objects]lifecycle.ID
	var racers [objects][]func()
	for i := range objects {
		s := refs.New(contested{true, &deinits[i]})
		ids[i] = s.ID()
		racers[i] = enter(s)
	}
	var arrived atomic.Int32
	var wg sync.WaitGroup
	lanes := len(racers[0])
	for lane := range lanes {
		wg.Go(func() {
			for i := range objects {
				// Meeting before each batch keeps the lanes on the same objects.
				if i%20 == 0 {
					for arrived.Add(1); int(arrived.Load()) < (i/20+1)*lanes; {
						runtime.Gosched()
					}
				}
				racers[i][lane]()
			}
		})
	}
	wg.Wait()
	for i := range objects {
		require.EqualValues(t, 1, deinits[i].Load())
		require.Equal(t, gone, standing(ids[i]))
	}
}

func TestWeakLoadsRaceTheLastRelease(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		contest(t, func(s refs.Strong[contested]) []func() {
			loader := func(w refs.Weak[contested]) func() {
				return func() {
					defer w.Release()
					if !w.With(func(c *contested) { assert.True(t, c.alive) }) {
						assert.False(t, w.With(func(*contested) {}), "an empty weak reference stays empty")
					}
				}
			}
			return []func(){loader(s.Weak()), s.Release, loader(s.Weak())}
		})
	})
}

func TestUnownedLoadsRaceTheLastRelease(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		contest(t, func(s refs.Strong[contested]) []func() {
			loader := func(u refs.Unowned[contested]) func() {
				return func() {
					defer u.Release()
					if s, err := u.TryLoad(); err != nil {
						assert.ErrorIs(t, err, lifecycle.ErrNotLive)
					} else {
						assert.True(t, s.Get().alive)
						s.Release()
					}
				}
			}
			return []func(){loader(s.Unowned()), s.Release, loader(s.Unowned())}
		})
	})
}

func TestFirstWeakRacesRetainsReleasesAndAnotherFirstWeak(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		contest(t, func(s refs.Strong[contested]) []func() {
			firstWeak := func(s refs.Strong[contested]) func() {
				return func() {
					w := s.Weak()
					assert.True(t, w.With(func(c *contested) { assert.True(t, c.alive) }))
					s.Release()
					w.Release()
				}
			}
			return []func(){firstWeak(s.Retain()), firstWeak(s.Retain()), func() {
				for range 3 {
					again, u := s.Retain(), s.Unowned()
					again.Release()
					u.Release()
				}
				s.Release()
			}}
		})
	})
	for info := range object.All() {
		assert.NotSame(t, object.TypeOf[contested](), info.Type, "left: %s", info)
	}
}

func TestDeinitRunsOnceWhenStaleCopiesRaceTheLastRelease(t *testing.T) {
	setTracking(t, 0)
	handler := object.SetErrorHandler(func(error) {})
	t.Cleanup(func() { object.SetErrorHandler(handler) })
	tolerate := func(f func()) {
		defer func() {
			if value := recover(); value != nil {
				assert.IsType(t, &lifecycle.Fault{}, value)
			}
		}()
		f()
	}
	for round := range 3000 {
		var deinits atomic.Int32
		s := refs.New(contested{true, &deinits})
		if round%2 == 0 {
			w := s.Weak()
			w.Release()
		}
		var wg sync.WaitGroup
		for range 2 {
			stale := s
			wg.Go(func() { tolerate(func() { again := stale.Retain(); again.Release() }) })
		}
		wg.Go(func() { tolerate(s.Release) })
		wg.Wait()
		require.EqualValues(t, 1, deinits.Load())
	}
}
