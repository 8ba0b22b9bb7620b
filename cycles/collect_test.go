package cycles_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A link has a Deinit, and a bare has none: the collector tears them down differently.
type (
	link struct {
		next, other refs.Atomic[link]
		cargo       refs.Strong[crate]
		onDeinit    func(*link) error
	}
	bare  struct{ to [3]refs.Atomic[bare] }
	crate struct{ content refs.Strong[link] }
)

func (l *link) Deinit() error {
	if l.onDeinit == nil {
		return nil
	}
	return l.onDeinit(l)
}

// ring returns one member of a new ring.
func ring(size int, onDeinit func(*link) error) refs.Strong[link] {
	first := refs.New(link{onDeinit: onDeinit})
	last := first.Retain()
	for range size - 1 {
		added := refs.New(link{onDeinit: onDeinit})
		added.Get().next.Store(last.Take())
		last = added
	}
	first.Get().next.Store(last.Take())
	return first
}

func dropRing(size int, onDeinit func(*link) error) {
	r := ring(size, onDeinit)
	r.Release()
}

func collect(t *testing.T) cycles.Stats {
	t.Helper()
	stats, err := cycles.Collect()
	require.NoError(t, err)
	return stats
}

// leavesNothing fails t unless the heap is empty at its end.
func leavesNothing(t *testing.T) {
	t.Cleanup(func() {
		for info := range object.All() {
			if !info.Immortal {
				require.Fail(t, "left in the heap", info)
			}
		}
	})
}

// inEachMode runs a test with plain handles and with tickets.
func inEachMode(t *testing.T, test func(*testing.T)) {
	for name, rate := range map[string]int{"untracked": 0, "half tracked": 2, "tracked": 1} {
		t.Run(name, func(t *testing.T) {
			defer track.SetRate(track.Rate())
			track.SetRate(rate)
			leavesNothing(t)
			test(t)
		})
	}
}

func TestFreesARingOnlyWhenItIsUnreachable(t *testing.T) {
	inEachMode(t, func(t *testing.T) {
		for _, size := range []int{1, 2, 100} {
			deinits := 0
			r := ring(size, func(*link) error { deinits++; return nil })
			assert.Zero(t, collect(t).Freed)
			r.Release()
			assert.Zero(t, deinits)
			assert.Equal(t, size, collect(t).Freed)
			assert.Equal(t, size, deinits)
		}
	})
}

func TestFreesExactlyTheUnreachablePartOfRandomGraphs(t *testing.T) {
	inEachMode(t, func(t *testing.T) {
		for seed := range uint64(150) {
			rng := rand.New(rand.NewPCG(seed, 1))
			handles := make([]refs.Strong[bare], 1+rng.IntN(40))
			weaks := make([]refs.Weak[bare], len(handles))
			ids, edges := make([]lifecycle.ID, len(handles)), make([][]int, len(handles))
			for i := range handles {
				handles[i] = refs.New(bare{})
				if ids[i] = handles[i].ID(); rng.IntN(4) == 0 {
					weaks[i] = handles[i].Weak()
				}
			}
			for i := range handles {
				for slot := range rng.IntN(4) {
					to := rng.IntN(len(handles))
					handles[i].Get().to[slot].Store(handles[to].Retain())
					edges[i] = append(edges[i], to)
				}
			}
			reachable := make([]bool, len(handles))
			var reach func(int)
			reach = func(i int) {
				if !reachable[i] {
					reachable[i] = true
					for _, to := range edges[i] {
						reach(to)
					}
				}
			}
			for i := range handles {
				if rng.IntN(12) == 0 {
					reach(i)
				} else {
					handles[i].Release()
				}
			}

			collect(t)
			for i, id := range ids {
				require.Equal(t, reachable[i], object.Inspect(id).State == lifecycle.Live, "seed %d, object %d", seed, i)
			}
			refs.Destroy(&handles)
			refs.Destroy(&weaks)
			collect(t)
		}
	})
}

func TestEveryKindOfOutsideStrongReferenceSparesACycle(t *testing.T) {
	leavesNothing(t)
	r := ring(3, nil)
	token := refs.PassRetained(r)
	var slot refs.Atomic[link]
	slot.Store(r.Retain())
	plain := refs.New(crate{r.Take()})

	for _, release := range []func(){func() { require.NoError(t, token.Release()) }, slot.Release, plain.Release} {
		assert.Zero(t, collect(t).Freed)
		release()
	}
	assert.Equal(t, 3, collect(t).Freed)
}

func TestAnImmortalSparesWhatItHolds(t *testing.T) {
	type global struct{ slot refs.Atomic[link] }
	leavesNothing(t)
	g := refs.NewImmortal(global{})
	g.Get().slot.Store(ring(2, nil))
	assert.Zero(t, collect(t).Freed)
	g.Get().slot.Release()
	assert.Equal(t, 2, collect(t).Freed)
}

func TestLoadsFailBeforeTheFirstDeinit(t *testing.T) {
	inEachMode(t, func(t *testing.T) {
		var weaks [2]refs.Weak[link]
		var unowned refs.Unowned[link]
		deinits := 0
		r := ring(2, func(l *link) error {
			deinits++
			for _, w := range weaks {
				assert.False(t, w.With(func(*link) {}))
			}
			_, err := unowned.TryLoad()
			assert.ErrorIs(t, err, lifecycle.ErrNotLive)
			peer, ok := l.next.Load()
			assert.True(t, ok, "fields are still set")
			assert.NotNil(t, peer.Get().onDeinit)
			peer.Release()
			return nil
		})
		peer, _ := r.Get().next.Load()
		weaks[0], weaks[1], unowned = r.Weak(), peer.Weak(), r.Unowned()
		peer.Release()
		r.Release()

		collect(t)
		assert.Equal(t, 2, deinits)
		assert.Equal(t, lifecycle.Deinited, object.Inspect(weaks[0].ID()).State)
		assert.Equal(t, lifecycle.Freed, object.Inspect(weaks[1].ID()).State)
		unowned.Release()
		refs.Destroy(&weaks)
	})
}

func TestAMemberThatEscapesFaults(t *testing.T) {
	leavesNothing(t)
	var escaped refs.Strong[link]
	dropRing(2, func(l *link) error {
		if escaped.IsZero() {
			escaped, _ = l.next.Load()
		}
		return nil
	})
	_, err := cycles.Collect()
	assert.ErrorIs(t, err, lifecycle.ErrEscaped)
	assert.ErrorIs(t, escaped.Close(), lifecycle.ErrEscaped)
}

func TestDeinitMayBreakItsOwnCycle(t *testing.T) {
	inEachMode(t, func(t *testing.T) {
		deinits := 0
		dropRing(3, func(l *link) error { deinits++; l.next.Release(); return nil })
		collect(t)
		assert.Equal(t, 3, deinits)
	})
}

func TestReturnsTheErrorsOfDeinit(t *testing.T) {
	leavesNothing(t)
	errFirst, errSecond := errors.New("first"), errors.New("second")
	dropRing(1, func(*link) error { return errFirst })
	dropRing(1, func(*link) error { return errSecond })
	_, err := cycles.Collect()
	assert.ErrorIs(t, err, errFirst)
	assert.ErrorIs(t, err, errSecond)
}

func TestFinishesAfterAPanicOrGoexitInDeinit(t *testing.T) {
	leavesNothing(t)
	deinits := 0
	dropRing(5, func(*link) error {
		if deinits++; deinits == 2 {
			panic("boom")
		}
		return nil
	})
	assert.PanicsWithValue(t, "boom", func() { cycles.Collect() })
	assert.Equal(t, 5, deinits)

	dropRing(5, func(*link) error { deinits++; runtime.Goexit(); return nil })
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		cycles.Collect()
	}()
	<-exited
	assert.Equal(t, 10, deinits)

	dropRing(1, nil)
	assert.Equal(t, 1, collect(t).Freed, "the collector still works")
}

// A rover could have an executor, so a pass that finds one tears each cycle down apart.
type rover struct {
	self     refs.Atomic[rover]
	onDeinit func() error
}

func (r *rover) Deinit() error               { return r.onDeinit() }
func (*rover) DeinitExecutor() refs.Executor { return nil }

func TestAPanicOrGoexitInOneCycleLosesNoOtherAndNoError(t *testing.T) {
	leavesNothing(t)
	var reported []error
	previous := object.SetErrorHandler(func(err error) { reported = append(reported, err) })
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	failed := errors.New("failed")
	for name, leave := range map[string]func(){"panic": func() { panic("boom") }, "Goexit": runtime.Goexit} {
		deinits := 0
		for range 5 {
			r := refs.New(rover{onDeinit: func() error {
				if deinits++; deinits%2 == 0 {
					leave()
				}
				return failed
			}})
			self := &r.Get().self
			self.Store(r.Take())
		}
		reported = nil
		recovered := make(chan any)
		go func() {
			defer func() { recovered <- recover() }()
			cycles.Collect()
		}()
		assert.Equal(t, name == "panic", <-recovered == "boom", name)
		assert.Equal(t, 5, deinits, name)
		assert.Equal(t, 3, strings.Count(fmt.Sprint(reported), "failed"), name)
	}
}

func TestDeinitThatAllocatesAndCollectsDoesNotReenter(t *testing.T) {
	inEachMode(t, func(t *testing.T) {
		var order []string
		x := ring(2, func(*link) error {
			order = append(order, "x")
			dropRing(1, func(*link) error { order = append(order, "late"); return nil })
			stats, err := cycles.Collect()
			assert.Zero(t, stats, "a nested call returns at once")
			return err
		})
		y := ring(2, func(*link) error { order = append(order, "y"); return nil })
		x.Get().cargo.Set(refs.New(crate{y.Take()}))
		x.Release()

		assert.Equal(t, 4, collect(t).Freed)
		assert.Equal(t, []string{"x", "x", "y", "y"}, order)
		assert.Equal(t, 2, collect(t).Freed)
		assert.Equal(t, []string{"late", "late"}, order[4:])
	})
}

func TestFindsACycleBehindAnObjectWithoutSlots(t *testing.T) {
	type outer struct {
		self  refs.Atomic[outer]
		cargo refs.Atomic[crate]
	}
	leavesNothing(t)
	o := refs.New(outer{})
	o.Get().cargo.Store(refs.New(crate{ring(2, nil)}))
	o.Get().self.Store(o.Retain())
	o.Release()
	assert.Equal(t, 3, collect(t).Freed)
}

func TestTypesWithoutSlotsAreNeverVisited(t *testing.T) {
	type plain struct {
		strong  refs.Strong[plain]
		owned   refs.Owned[plain]
		weak    refs.Weak[plain]
		unowned refs.Unowned[plain]
		inSlice []refs.Atomic[plain]
	}
	leavesNothing(t)
	before := collect(t).Visited
	p := refs.New(plain{owned: refs.NewOwned(plain{}), inSlice: make([]refs.Atomic[plain], 1)})
	value := p.Get()
	value.weak, value.unowned, value.strong = p.Weak(), p.Unowned(), p.Retain()
	id := p.ID()
	p.Release()

	assert.Equal(t, cycles.Stats{Visited: before}, collect(t))
	assert.Equal(t, lifecycle.Live, object.Inspect(id).State, "a cycle of plain fields leaks, as in Swift")
	value.strong.Release()
}

func TestReportsTheCauseToObservers(t *testing.T) {
	leavesNothing(t)
	b := refs.New(bare{})
	b.Get().to[0].Store(b.Retain())
	b.Release()
	var events []string
	defer object.Observe(func(e lifecycle.Event) {
		if e.Kind == lifecycle.StateChanged {
			events = append(events, e.Cause.String())
		} else {
			events = append(events, e.Kind.String())
		}
	})()
	collect(t)
	assert.Equal(t, []string{"cycle collected", "released", "deinit finished", "last unowned reference released"}, events)
}
