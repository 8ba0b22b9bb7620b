package refs_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A loop is an executor that a test turns by hand. It writes its turns in a journal.
type loop struct {
	name    string
	journal *journal
	jobs    []func()
	turning bool
}

func (l *loop) IsCurrent() bool          { return l.turning }
func (l *loop) Enqueue(job func()) error { l.jobs = append(l.jobs, job); return nil }

func (l *loop) do(f func()) {
	l.journal.write("enter " + l.name)
	l.turning = true
	f()
	l.turning = false
	l.journal.write("leave " + l.name)
}

func (l *loop) turn() (didWork bool) {
	jobs := l.jobs
	l.jobs = nil
	for _, job := range jobs {
		l.do(job)
	}
	return len(jobs) > 0
}

// A bound is a probe with an executor.
type bound struct {
	probe
	executor refs.Executor
	next     refs.Atomic[bound]
}

func (b *bound) DeinitExecutor() refs.Executor { return b.executor }

func (j *journal) bound(name string, executor refs.Executor, kids ...refs.Strong[probe]) refs.Strong[bound] {
	s, _ := refs.Init(func(b *bound) error {
		b.name, b.journal, b.kids, b.executor = name, j, kids, executor
		return nil
	})
	return s
}

func asProbe(s refs.Strong[bound]) refs.Strong[probe] {
	defer s.Release()
	return refs.Upcast[probe](s)
}

func TestDeinitAndTheFieldsGoToTheExecutor(t *testing.T) {
	forbidReports(t)
	onEachPath(t, func(t *testing.T) {
		var j journal
		l := &loop{name: "loop", journal: &j}
		s := j.bound("bound", l, j.probe("kid"), asProbe(j.bound("bound kid", l)))
		id, weak := s.ID(), s.Weak()
		owner := j.probe("owner", asProbe(s), j.probe("sibling"))
		ownerID := owner.ID()

		require.NoError(t, owner.Close())
		assert.Equal(t, gone, standing(ownerID), "an owner does not wait")
		assert.Equal(t, lifecycle.Deiniting, object.Inspect(id).State)
		assert.False(t, weak.With(func(*bound) {}))
		assert.ErrorContains(t, refs.Wait(within(t, 0), id), "its executor has not finished its teardown")

		l.turn()
		assert.Equal(t, []string{"owner", "sibling", "enter loop", "bound", "kid", "bound kid", "leave loop"}, j.names)
		weak.Release()
		assert.Equal(t, gone, standing(id))
	})
}

func TestAnIsolatedDeinitRunsInPlaceWhenItCan(t *testing.T) {
	forbidReports(t)
	var j journal
	l := &loop{name: "loop", journal: &j}
	failed := errors.New("failed")
	here, anywhere := j.bound("here", l), j.bound("anywhere", nil)
	here.Get().hook = func(*probe) error { return failed }
	anywhere.Release()
	l.do(func() { assert.ErrorIs(t, here.Close(), failed) })
	assert.Equal(t, []string{"anywhere", "enter loop", "here", "leave loop"}, j.names)
	assert.Empty(t, l.jobs)
}

// A courier has an executor and no Deinit, for the sake of its field.
type courier struct {
	executor refs.Executor
	cargo    refs.Strong[probe]
}

func (c *courier) DeinitExecutor() refs.Executor { return c.executor }

func TestEveryKindOfLastReleaseHonoursTheExecutor(t *testing.T) {
	forbidReports(t)
	refs.Recycle[courier]()
	type releaser func(s refs.Strong[courier]) //arcvet:consumes s
	for name, release := range map[string]releaser{
		"Release":   func(s refs.Strong[courier]) { s.Release() },
		"nonatomic": func(s refs.Strong[courier]) { s.ReleaseNonatomic() },
		"token":     func(s refs.Strong[courier]) { u := refs.PassRetained(s); s.Release(); u.Release() },
		"a field":   func(s refs.Strong[courier]) { o := refs.New(struct{ s refs.Strong[courier] }{s}); o.Release() },
		"a queue": func(s refs.Strong[courier]) {
			q := refs.NewQueue[refs.Strong[courier]](t.Context(), 1)
			q.Send(t.Context(), s)
			q.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			var j journal
			l := &loop{name: "loop", journal: &j}
			release(refs.New(courier{l, j.probe("cargo")}))
			l.turn()
			assert.Equal(t, []string{"enter loop", "cargo", "leave loop"}, j.names)
		})
	}
}

func TestWhatGoesWrongOnAnExecutorGoesToTheHandler(t *testing.T) {
	arctest.Check(t)
	errs := handledErrors(t)
	var j journal
	l := &loop{name: "loop", journal: &j}
	failed := errors.New("failed")
	var escaped refs.Strong[probe]
	for _, hook := range []func(*probe) error{
		func(*probe) error { return failed },
		func(*probe) error { panic(failed) },
		func(p *probe) error { escaped = p.StrongSelf(); return nil },
	} {
		s := j.bound("bound", l, j.probe("kid"))
		s.Get().hook = hook
		require.NoError(t, s.Close())
	}
	l.turn()
	require.Len(t, *errs, 3)
	assert.ErrorIs(t, (*errs)[0], failed)
	assert.ErrorIs(t, (*errs)[1], failed)
	assert.ErrorIs(t, (*errs)[2], lifecycle.ErrEscaped)
	assert.ErrorIs(t, escaped.Close(), lifecycle.ErrEscaped)
}

// An enqueuer is an executor that is never current.
type enqueuer func(job func()) error

func (enqueuer) IsCurrent() bool            { return false }
func (e enqueuer) Enqueue(job func()) error { return e(job) }

func TestNoExecutorCostsAnObjectItsTeardownOrRunsItTwice(t *testing.T) {
	forbidReports(t)
	closed := refs.NewThread()
	closed.Close()
	broken := errors.New("broken")
	var late func()
	for name, c := range map[string]struct {
		executor refs.Executor
		want     error
	}{
		"closed":                {closed, refs.ErrExecutorClosed},
		"nil thread":            {(*refs.Thread)(nil), lifecycle.ErrBadArgument},
		"panics":                {enqueuer(func(func()) error { panic(broken) }), broken},
		"refuses and keeps":     {enqueuer(func(job func()) error { late = job; return broken }), broken},
		"runs it and refuses":   {enqueuer(func(job func()) error { job(); return broken }), nil},
		"runs it at once twice": {enqueuer(func(job func()) error { job(); job(); return nil }), nil},
	} {
		for _, inCycle := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", in a cycle: ", inCycle), func(t *testing.T) {
				arctest.Check(t)
				var j journal
				late = func() {}
				s := j.bound("bound", c.executor, j.probe("kid"))
				if inCycle {
					s.Get().next.Store(s.Retain())
				}
				err := s.Close()
				if inCycle {
					_, err = cycles.Collect()
				}
				late()
				assert.ErrorIs(t, err, c.want)
				assert.Equal(t, []string{"bound", "kid"}, j.names)
			})
		}
	}
}

func TestAGoexitInAnExecutorThatRunsItsJobAtOnce(t *testing.T) {
	forbidReports(t)
	arctest.Check(t)
	var j journal
	s := j.bound("bound", enqueuer(func(job func()) error { job(); return nil }), j.probe("kid"))
	s.Get().hook = func(*probe) error { runtime.Goexit(); return nil }
	owner := j.probe("owner", asProbe(s), j.probe("sibling"))
	var wg sync.WaitGroup
	wg.Go(owner.Release)
	wg.Wait()
	assert.Equal(t, []string{"owner", "bound", "kid", "sibling"}, j.names)
}

func TestACollectedCycleVisitsEachMembersExecutor(t *testing.T) {
	forbidReports(t)
	onEachPath(t, func(t *testing.T) {
		var j journal
		x, y := &loop{name: "X", journal: &j}, &loop{name: "Y", journal: &j}
		a, b := j.bound("a", x, j.probe("a's kid")), j.bound("b", y, j.probe("b's kid"))
		ids := []lifecycle.ID{a.ID(), b.ID()}
		for _, s := range []refs.Strong[bound]{a, b} {
			member := s.Get()
			member.hook = func(*probe) error {
				assert.True(t, member.executor.IsCurrent())
				other, _ := member.next.Load()
				defer other.Release()
				assert.Len(t, other.Get().kids, 1, "no fields are released before every Deinit has run")
				return nil
			}
			member.kids[0].Get().hook = func(*probe) error { assert.True(t, member.executor.IsCurrent()); return nil }
		}
		a.Get().next.Store(b.Retain())
		b.Get().next.Store(a.Take())
		b.Release()
		type ring struct {
			probe
			next refs.Atomic[ring]
		}
		apart, _ := refs.Init(func(r *ring) error { r.name, r.journal = "apart", &j; return nil })
		apart.Get().next.Store(apart.Retain())
		apart.Release()

		_, err := cycles.Collect()
		require.NoError(t, err)
		assert.Equal(t, []string{"apart"}, j.names, "another cycle does not go along")
		cycles.Collect() // which reuses the collector's arrays
		for x.turn() || y.turn() {
		}
		assert.Subset(t, j.names, []string{"a", "b", "a's kid", "b's kid"})
		assert.Equal(t, []string{gone, gone}, []string{standing(ids[0]), standing(ids[1])})
	})
}

func TestALongChainMovesBetweenTwoThreads(t *testing.T) {
	threads := []*refs.Thread{newThread(t), newThread(t)}
	type link struct {
		courier
		next refs.Strong[link]
	}
	head := refs.New(link{})
	tail := head.ID()
	for i := range 5000 {
		head = refs.New(link{courier{executor: threads[i/1000%2]}, head})
	}
	head.Release()
	assert.NoError(t, refs.Wait(within(t, time.Minute), tail))
}

func TestAnExecutorThatWaitsForItsOwnWorkIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		thread := newThread(t)
		var j journal
		for _, releasedFirst := range []bool{true, false} {
			s := j.bound("bound", thread)
			id := s.ID()
			time.AfterFunc(time.Second, s.Release)
			err := thread.Do(func() error {
				if releasedFirst {
					time.Sleep(time.Minute)
				}
				return refs.Wait(context.Background(), id)
			})
			assert.ErrorIs(t, err, refs.ErrDeadlock)
			assert.NoError(t, refs.Wait(t.Context(), id))
		}
	})
}

func TestAWaitKnowsWhichExecutorHasACollectedCycle(t *testing.T) {
	forbidReports(t)
	synctest.Test(t, func(t *testing.T) {
		var j journal
		x, y := &loop{name: "X", journal: &j}, &loop{name: "Y", journal: &j}
		a, b := j.bound("a", x), j.bound("b", y)
		ids := []lifecycle.ID{a.ID(), b.ID()}
		a.Get().next.Store(b.Retain())
		b.Get().next.Store(a.Take())
		b.Release()
		_, err := cycles.Collect()
		require.NoError(t, err)
		for busy := true; busy; busy = x.turn() || y.turn() {
			for _, on := range []*loop{x, y} {
				for _, id := range ids {
					want := context.DeadlineExceeded
					if len(on.jobs) > 0 {
						want = refs.ErrDeadlock
					} else if standing(id) == gone {
						want = nil
					}
					on.do(func() { assert.ErrorIs(t, refs.Wait(within(t, time.Second), id), want, j.names) })
				}
			}
		}
	})
}

func TestAWaitIsRefusedWhenACollectedCycleComesToItsExecutor(t *testing.T) {
	forbidReports(t)
	synctest.Test(t, func(t *testing.T) {
		var j journal
		threads := []*refs.Thread{newThread(t), newThread(t)}
		a, b := j.bound("a", threads[0]), j.bound("b", threads[1])
		id := a.ID()
		var waits sync.WaitGroup
		var first sync.Once
		for i, s := range []refs.Strong[bound]{a, b} {
			s.Get().hook = func(*probe) error {
				first.Do(func() {
					waits.Go(func() {
						err := threads[1-i].Do(func() error { return refs.Wait(within(t, time.Minute), id) })
						assert.ErrorIs(t, err, refs.ErrDeadlock)
					})
					time.Sleep(time.Millisecond)
				})
				return nil
			}
		}
		a.Get().next.Store(b.Retain())
		b.Get().next.Store(a.Take())
		b.Release()
		_, err := cycles.Collect()
		require.NoError(t, err)
		assert.NoError(t, refs.Wait(t.Context(), id))
		waits.Wait()
	})
}

type (
	wrongExecutor struct{}
	twoExecutors  struct {
		courier
		otherCourier
	}
	otherCourier struct{}
)

func (*wrongExecutor) DeinitExecutor() *refs.Thread { return nil }
func (*otherCourier) DeinitExecutor() refs.Executor { return nil }

func TestAnExecutorThatWouldBePassedOverIsRefused(t *testing.T) {
	assert.ErrorContains(t, requireFault(t, lifecycle.ErrBadType, func() { refs.New(wrongExecutor{}) }), "the signature must be")
	assert.ErrorContains(t, requireFault(t, lifecycle.ErrBadType, func() { refs.New(twoExecutors{courier{}, otherCourier{}}) }), "the embedded courier")
}
