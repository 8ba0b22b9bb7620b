//arcvet:ignore these tests leak on purpose

package arctest_test

import (
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

func TestATestThatReleasesEverythingPasses(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackOff))
	older := refs.New(Packet{})
	defer older.Release()
	result := checked(func(ft *fakeT) {
		assert.Equal(t, memgraph.TrackFull, memgraph.CurrentTracking())
		p := refs.New(Parent{child: refs.New(Child{})})
		p.Get().child.Get().onTap = refs.NewAction(p.Weak(), func(*refs.Weak[Parent]) {})
		ft.Cleanup(p.Release)
		refs.NewImmortal(Packet{})
	})
	assert.Empty(t, result.errors)
	assert.Empty(t, result.logs)
	assert.Equal(t, memgraph.TrackOff, memgraph.CurrentTracking())
}

func leakCycle() {
	p := refs.New(Parent{child: refs.New(Child{})})
	defer p.Release()
	p.Get().child.Get().onTap = refs.NewAction(p.Retain(), func(*refs.Strong[Parent]) {})
}

func TestLikeCyclesAreDrawnOnce(t *testing.T) {
	failure := checked(func(*fakeT) {
		for range 3 {
			leakCycle()
		}
	}).failure()
	assert.Contains(t, failure, "arctest: the test left 9 objects")
	assert.Contains(t, failure, "ROOT CYCLE (×3): Parent.child -> Child.onTap -> captured Parent\n")
	assert.Contains(t, failure, "3 unreleased strong retains, in a capture of Child.onTap, at ")
	assert.Contains(t, failure, "make one reference on its path weak or unowned")
	assert.Equal(t, 1, strings.Count(failure, "ROOT CYCLE"))
}

func TestEachKindOfLeftoverNamesItsRetainAndAllocation(t *testing.T) {
	for _, tc := range []struct {
		heading, state, retain string
		keep                   func(refs.Strong[Packet]) (line string)
	}{
		{"HELD FROM OUTSIDE", "Live", "strong retain at", func(p refs.Strong[Packet]) string { p.Retain(); return here() }},
		{"HELD FROM OUTSIDE", "Live", "strong retain for C at", func(p refs.Strong[Packet]) string { refs.PassRetained(p); return here() }},
		{"ZOMBIE", "Deinited", "unowned retain at", func(p refs.Strong[Packet]) string { p.Unowned(); return here() }},
		{"SIDE TABLE", "Freed", "weak retain at", func(p refs.Strong[Packet]) string { p.Weak(); return here() }},
	} {
		var made, kept string
		failure := checked(func(*fakeT) {
			p, line := refs.New(Packet{}), here()
			defer p.Release()
			made, kept = line, tc.keep(p)
		}).failure()
		assert.Contains(t, failure, tc.heading+": arctest_test.Packet\n")
		assert.Contains(t, failure, "; "+tc.state+": #")
		assert.Contains(t, failure, "1 unreleased "+tc.retain)
		assert.Equal(t, []string{kept}, retainSites(failure))
		_, allocation, _ := strings.Cut(failure, "1 allocated at ")
		assert.Contains(t, allocation, made)
	}
}

func TestForgottenHandlesMakeOneGroupWhateverGoCollects(t *testing.T) {
	var site string
	failure := checked(func(*fakeT) {
		lend := func(p refs.Strong[Packet]) { p.Get().n++ }
		for range 20_000 {
			p, line := refs.New(Packet{}), here()
			lend(p)
			site = line
		}
		runtime.GC()
	}).failure()
	assert.Contains(t, failure, "HELD FROM OUTSIDE (×20,000): arctest_test.Packet\n")
	assert.Contains(t, failure, "20,000 unreleased strong retains at ")
	assert.Equal(t, []string{site}, retainSites(failure))
	assert.Less(t, strings.Count(failure, "\n"), 20)
}

func TestAHandleStoredWithoutARetainFailsTheTest(t *testing.T) {
	failure := checked(func(*fakeT) {
		child := refs.New(Child{})
		refs.New(Parent{child: child})
		child.Release()
	}).failure()
	assert.Contains(t, failure, "UNCOUNTED REFERENCES to arctest_test.Child, Dead")
	assert.Contains(t, failure, "1 strong reference in Parent.child")
}

type slow struct{ entered, leave chan struct{} }

func (s *slow) Deinit() { close(s.entered); <-s.leave }

func TestADeinitStillRunningIsReported(t *testing.T) {
	entered, leave := make(chan struct{}), make(chan struct{})
	var releasing sync.WaitGroup
	failure := checked(func(*fakeT) {
		s := refs.New(slow{entered, leave})
		releasing.Go(s.Release)
		<-entered
	}).failure()
	close(leave)
	releasing.Wait()
	assert.Contains(t, failure, "IN DEINIT: arctest_test.slow")
}

func TestExemptCoversWhatAnObjectHolds(t *testing.T) {
	failure := checked(func(*fakeT) {
		global := refs.NewImmortal(Parent{child: refs.New(Child{onTap: refs.NewAction(0, func(*int) {})})})
		arctest.Exempt(global.ID())
		refs.New(Packet{})
	}).failure()
	assert.Contains(t, failure, "the test left 1 object,")
	assert.Contains(t, failure, "Packet")
}

func TestADeferredCheckFails(t *testing.T) {
	needLabels(t)
	const want = "Call it first, without defer"
	assert.Contains(t, new(fakeT).run(func(ft *fakeT) { defer arctest.Check(ft) }).failure(), want)
	assert.Contains(t, new(fakeT).run(func(ft *fakeT) {
		for range 1 { // such a defer is compiled in another way
			defer arctest.Check(ft)
		}
	}).failure(), want)

	again := checked(func(ft *fakeT) { defer arctest.Check(ft) })
	assert.Empty(t, again.errors, "the first call sees everything")
	assert.Contains(t, again.logs[0], "nothing to check")
}

func TestACheckDeferredIndirectlyFails(t *testing.T) {
	helper := func(ft *fakeT) { arctest.Check(ft) }
	for name, test := range map[string]func(*fakeT){
		"closure": func(ft *fakeT) {
			defer func() { arctest.Check(ft) }()
		},
		"helper": func(ft *fakeT) {
			defer helper(ft)
			if len(ft.errors) == 0 {
				return // early
			}
			ft.Logf("not reached")
		},
		"directly, in any build": func(ft *fakeT) {
			defer arctest.Check(ft)
		},
		"on one line": func(ft *fakeT) { defer func() { arctest.Check(ft) }() },
		"before a result": func(ft *fakeT) {
			_ = func() error {
				defer helper(ft)
				return nil
			}()
		},
		"in a table": func(ft *fakeT) {
			table := []struct{ f func() }{{func() {
				defer helper(ft)
			}}}
			table[0].f()
		},
		"with an object made later, as by a parallel test": func(ft *fakeT) {
			defer func() { p := refs.New(Packet{}); p.Release() }()
			defer helper(ft)
		},
	} {
		ft := new(fakeT).run(test)
		if assert.Len(t, ft.errors, 1, name) {
			assert.Contains(t, ft.errors[0], "Call it first", name)
		}
	}
	assert.Empty(t, new(fakeT).run(helper).errors, "a helper that is not deferred")
}

// A wrappedT is a real test whose failures are only kept.
type wrappedT struct {
	*testing.T
	kept *fakeT
}

func (w wrappedT) Errorf(text string, a ...any) { w.kept.Errorf(text, a...) }

func TestACheckInACleanupFails(t *testing.T) {
	var kept fakeT
	t.Run("", func(t *testing.T) { t.Cleanup(func() { arctest.Check(wrappedT{t, &kept}) }) })
	assert.Contains(t, kept.failure(), "Call it first")
}

func TestCancelledWorkGetsTimeToUnwind(t *testing.T) {
	arctest.SetGrace(t, time.Hour) // which would show if a clean test waited
	t.Run("queue", func(t *testing.T) {
		arctest.Check(t)
		assert.NoError(t, refs.NewQueue[refs.Strong[Packet]](t.Context(), 1).Send(t.Context(), refs.New(Packet{})))
	})
	t.Run("worker", func(t *testing.T) {
		arctest.Check(t)
		p := refs.New(Packet{})
		go func() {
			defer p.Release()
			<-t.Context().Done()
			time.Sleep(5 * time.Millisecond)
		}()
	})
}

func TestTheGraceIsBoundedInABubbleToo(t *testing.T) {
	arctest.SetGrace(t, time.Hour)
	var kept fakeT
	synctest.Test(t, func(t *testing.T) {
		arctest.Check(wrappedT{t, &kept})
		refs.New(Packet{})
	})
	assert.Contains(t, kept.failure(), "the test left 1 object")
}

func TestNothingIsKeptForAFinishedTest(t *testing.T) {
	const tests = 50
	before := arctest.Remembered()
	for range tests {
		checked(func(*fakeT) { p := refs.New(Packet{}); p.Release() })
	}
	// This many also push out the dead records that tracking keeps, each with its maker's label.
	kept := make([]refs.Strong[Packet], 25_000)
	checked(func(*fakeT) {
		for i := range kept {
			kept[i] = refs.New(Packet{})
			arctest.Exempt(kept[i].ID())
		}
	})
	refs.Destroy(&kept)
	checked(func(*fakeT) {})
	assert.Eventually(t, func() bool { runtime.GC(); return arctest.Remembered() < before+tests/5 }, 30*time.Second, time.Millisecond)
}

func TestCheckWorksInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		arctest.Check(t)
		p := refs.New(Packet{})
		id := p.ID()
		go p.Release()
		synctest.Wait()
		arctest.State(t, id, lifecycle.Dead)
	})
}
