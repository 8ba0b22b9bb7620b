//arcvet:ignore these tests leak on purpose

package arctest_test

import (
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/refs"
)

type table struct{ rows map[int]refs.Strong[Packet] }

// Reading the busy test's map would be a race, and could end the process.
func TestOnlyTheGuiltyTestFailsAndOnlyForTheGuiltyRetain(t *testing.T) {
	needLabels(t)
	holding, checkedBeside := make(chan struct{}), make(chan struct{})
	busy := &fakeT{parallel: true}
	var running sync.WaitGroup
	var third string
	guilty := (&fakeT{parallel: true}).run(func(ft *fakeT) {
		// The busy test starts second, so that time alone cannot tell them apart.
		start := make(chan struct{})
		running.Go(func() {
			<-start
			busy.run(func(ft *fakeT) { churn(ft, holding, checkedBeside) })
		})
		arctest.Check(ft)
		close(start)
		<-holding

		a := refs.New(Packet{})
		defer a.Release()
		first := a.Retain()
		second := a.Retain()
		_, third = a.Retain(), here()
		for _, h := range []*refs.Strong[Packet]{&second, &first} {
			var releasing sync.WaitGroup
			releasing.Go(h.Release)
			releasing.Wait()
		}
	})
	close(checkedBeside)
	running.Wait()

	assert.Contains(t, guilty.failure(), "the test left 1 object,")
	assert.Equal(t, []string{third}, retainSites(guilty.failure()))
	assert.Empty(t, guilty.logs)
	assert.Empty(t, busy.errors)
}

func churn(t *fakeT, started chan<- struct{}, stop <-chan struct{}) {
	arctest.Check(t)
	own := refs.New(table{map[int]refs.Strong[Packet]{}})
	defer own.Release()
	close(started)
	for i := 0; ; i++ {
		old := own.Get().rows[i%8]
		own.Get().rows[i%8] = refs.New(Packet{i})
		old.Release()
		select {
		case <-stop:
			return
		default:
			runtime.Gosched() // wasm does not preempt
		}
	}
}

func TestRealParallelTestsDoNotBlameEachOther(t *testing.T) {
	arctest.Check(t)
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			arctest.Check(t)
			for range 200 {
				p := refs.New(Parent{child: refs.New(Child{})})
				t.Cleanup(p.Release)
			}
		})
	}
}

func TestATestAnswersForItsGoroutines(t *testing.T) {
	needLabels(t)
	result := (&fakeT{parallel: true}).run(func(ft *fakeT) {
		arctest.Check(ft)
		var wg sync.WaitGroup
		wg.Go(func() { wg.Go(func() { refs.New(Packet{}) }) })
		wg.Wait()
	})
	assert.Contains(t, result.failure(), "HELD FROM OUTSIDE: arctest_test.Packet")
}

func TestALeakIsReportedOnceByTheNearestCheck(t *testing.T) {
	var inner *fakeT
	outer := checked(func(*fakeT) {
		inner = checked(func(*fakeT) { refs.New(Packet{}) })
		new(fakeT).run(func(*fakeT) { refs.New(Child{}) })
	})
	assert.Contains(t, inner.failure(), "Packet")
	assert.Contains(t, outer.failure(), "Child")
	assert.NotContains(t, outer.failure(), "Packet")
}

func leakWithoutTheLabel() {
	pprof.Do(context.Background(), pprof.Labels("job", "1"), func(context.Context) { refs.New(Packet{}) })
}

func TestWhatHasNoLabelBelongsToATestThatRanAlone(t *testing.T) {
	assert.Contains(t, checked(func(*fakeT) { leakWithoutTheLabel() }).failure(), "HELD FROM OUTSIDE: arctest_test.Packet")
}

func TestWhatHasNoLabelIsLoggedByAParallelTest(t *testing.T) {
	result := (&fakeT{parallel: true}).run(func(ft *fakeT) {
		arctest.Check(ft)
		leakWithoutTheLabel()
	})
	assert.Empty(t, result.errors)
	require.Len(t, result.logs, 1)
	assert.Contains(t, result.logs[0], "cannot tell which test made 1 object")
	assert.Contains(t, result.logs[0], "1 × arctest_test.Packet made at owner_test.go:")
}

func TestAWorkersJobCanJoinItsTest(t *testing.T) {
	needLabels(t)
	jobs, done := make(chan func()), make(chan struct{})
	defer close(jobs)
	go func() {
		for job := range jobs {
			job()
			done <- struct{}{}
		}
	}()
	result := (&fakeT{parallel: true}).run(func(ft *fakeT) {
		arctest.Check(ft)
		jobs <- func() { arctest.Check(ft); refs.New(Packet{}) }
		<-done
	})
	assert.Len(t, result.errors, 1)
	assert.Empty(t, result.logs)
}

func TestSubtestsThatRunAtOnceAreNotBlamedForEachOther(t *testing.T) {
	for _, tc := range []struct{ otherChecks, otherEndsFirst bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		if !tc.otherChecks && tc.otherEndsFirst && proc.PureGo {
			continue // nothing tells that from a subtest of its own
		}
		var innocent fakeT
		var p refs.Strong[Packet]
		started, made, otherEnded, innocentEnded := make(chan bool), make(chan bool), make(chan bool), make(chan bool)
		go func() {
			defer close(otherEnded)
			<-started
			t.Run("other", func(t *testing.T) {
				build := func() { p = refs.New(Packet{}); close(made) }
				if tc.otherChecks {
					arctest.Check(wrappedT{t, new(fakeT)})
					time.AfterFunc(0, build)
				} else {
					build()
				}
				if <-made; !tc.otherEndsFirst {
					<-innocentEnded
				}
			})
		}()
		t.Run("innocent", func(t *testing.T) {
			arctest.Check(wrappedT{t, &innocent})
			close(started)
			if <-made; tc.otherEndsFirst {
				<-otherEnded
			}
		})
		close(innocentEnded)
		<-otherEnded
		p.Release()
		assert.Empty(t, innocent.errors, "%+v", tc)
	}
}

func TestATestThatAwaitsItsTurnIsNoCompany(t *testing.T) {
	t.Run("waiting", func(t *testing.T) { t.Parallel() })
	var kept fakeT
	t.Run("leaking", func(t *testing.T) {
		arctest.Check(wrappedT{t, &kept})
		leakInTimer()
	})
	assert.Contains(t, kept.failure(), "the test left 1 object")
}

func TestATestThatIsEndingIsNoCompany(t *testing.T) {
	var held sync.Mutex
	var ending sync.WaitGroup // starts it as fakeT.run would, and keeps it inside package sync
	held.Lock()
	ending.Go(held.Lock)
	defer ending.Wait()
	defer held.Unlock()
	time.Sleep(time.Millisecond)
	assert.Contains(t, checked(func(*fakeT) { leakWithoutTheLabel() }).failure(), "the test left 1 object")
}
