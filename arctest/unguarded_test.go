//go:build !arcsteps

//arcvet:ignore these tests have bugs on purpose

package arctest_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/refs"
)

// These tests are of goroutines that do not come from Schedule.Go.

func TestAPassOwnsUpToGoStatements(t *testing.T) {
	const caveat = "go statement"
	result := arctest.Explore(t, blockingBodies["channel and go statements"], arctest.MaxSchedules(2), arctest.RandomSchedules(0, 0))
	assert.Contains(t, result.String(), caveat)
	result = arctest.Explore(t, func(s *arctest.Schedule) { refs.NewQueue[packetRef](s.Context(), 1) })
	assert.NotContains(t, result.String(), caveat, "the library's own goroutine starts at a point")
}

func TestAGoroutineWhoseParentHasEndedIsWaitedFor(t *testing.T) {
	needLabels(t)
	arctest.Explore(t, func(*arctest.Schedule) {
		p := refs.New(Packet{})
		go func() {
			go func() { time.Sleep(5 * time.Millisecond); p.Release() }()
		}()
	}, arctest.Patience(time.Minute))
}

func TestAFaultOfACountedFailsOnlyTheSchedule(t *testing.T) {
	arctest.Explore(t, func(*arctest.Schedule) {
		c := refs.NewCounted(refs.New(Packet{}))
		go c.Release()
		go c.Release()
	}, arctest.ExpectFailure("over-release"))
}

func TestAFaultInACollectionHoldsUpNoLaterOne(t *testing.T) {
	arctest.Explore(t, func(*arctest.Schedule) {
		dropRing(func() { packetRef{}.Get() })
		go cycles.Collect()
	}, arctest.ExpectFailure("zero handle"))
	_, err := cycles.Collect()
	assert.NoError(t, err)
}

func TestABubbleInABodyIsAClearError(t *testing.T) {
	needLabels(t)
	_, failure := explored(func(*arctest.Schedule) {
		synctest.Test(t, func(*testing.T) { p := refs.New(Packet{}); p.Release() })
	})
	assert.Contains(t, failure, "synctest bubble")
}

func TestALoopThatWaitsForTheClockIsAClearError(t *testing.T) {
	for name, wait := range map[string]func(){
		"sleep": func() { time.Sleep(20 * time.Millisecond) },
		"timer": func() { <-time.After(20 * time.Millisecond) },
	} {
		_, failure := explored(func(s *arctest.Schedule) {
			go func() {
				for {
					s.Point("poll")
					wait()
				}
			}()
		}, arctest.Patience(300*time.Millisecond))
		// A machine that stalls can make one wait too long by itself.
		assert.Regexp(t, "waited 300ms in all|has gone 300ms|nothing woke one", failure, name)
	}
}

func TestCheckInABodyLeavesItToExplore(t *testing.T) {
	arctest.Explore(t, func(s *arctest.Schedule) {
		arctest.Check(s)
		refs.NewQueue[packetRef](s.Context(), 1).Send(s.Context(), refs.New(Packet{}))
	})
}
