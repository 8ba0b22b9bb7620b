//go:build !arcsteps

//arcvet:ignore these tests have bugs on purpose

package arctest_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// explored returns what an exploration says in failing, or "" if it passes.
func explored(body func(*arctest.Schedule), options ...arctest.ExploreOption) (result arctest.Exploration, failure string) {
	failure = new(fakeT).run(func(t *fakeT) { result = arctest.Explore(t, body, options...) }).failure()
	return result, failure
}

// checkThenLoad needs one preemption to fail.
func checkThenLoad(s *arctest.Schedule) {
	owner, closed := refs.New(Packet{}), false
	pending := owner.Unowned()
	defer pending.Release()
	s.Go(func() {
		if !closed {
			pending.With(func(*Packet) {})
		}
	})
	s.Go(func() { closed = true; owner.Release() })
	s.Wait()
}

func TestAFailureIsATableAndReplays(t *testing.T) {
	arctest.Check(t)
	result, failure := explored(checkThenLoad)
	assert.Regexp(t, `^arctest: schedule \d+ fails, with 1 preemption, the fewest that will do:\nswiftarc: Unowned.Load: object is not live`, failure)
	_, table, _ := strings.Cut(regexp.MustCompile(`explore_test.go:\d+`).ReplaceAllString(failure, "L"), "\n\n")
	assert.Equal(t, `  goroutine  line                operation       result
  1          L  start
  1          L  (preempted)     before Unowned.Load
  2          L  start
  2          L  Strong.Release  Packet is Deiniting (1 unowned)
  2          L  Deinit          Packet is Deinited (1 unowned)
  1          L  Unowned.Load    fails; Packet is Deinited (1 unowned)

To replay it, add the option arctest.Replay("ops 1.1>2").`, table)

	replayed, again := explored(checkThenLoad, arctest.Replay(result.Replay))
	assert.Equal(t, 1, replayed.Schedules)
	assert.Equal(t, failure[strings.Index(failure, "\n\n"):], again[strings.Index(again, "\n\n"):])
}

// orders returns a body whose goroutines each take some steps, and counts the orders that it sees.
func orders(seen map[string]int, goroutines, steps int) func(*arctest.Schedule) {
	return func(s *arctest.Schedule) {
		order := ""
		for g := range goroutines {
			s.Go(func() {
				for i := range steps {
					if i > 0 {
						s.Point("next")
					}
					order += fmt.Sprint(g)
				}
			})
		}
		s.Wait()
		seen[order]++
	}
}

func TestEveryOrderRunsOnce(t *testing.T) {
	for _, tc := range []struct{ goroutines, steps, want int }{{1, 3, 1}, {2, 4, 70}, {3, 2, 90}, {4, 1, 24}} { // multinomials
		seen := map[string]int{}
		result, failure := explored(orders(seen, tc.goroutines, tc.steps), arctest.MaxPreemptions(100))
		assert.Empty(t, failure)
		assert.Len(t, seen, tc.want)
		assert.Equal(t, tc.want, result.Schedules)
		assert.True(t, result.Exhaustive)
	}
}

func TestAPassSaysHowFarItGot(t *testing.T) {
	for want, options := range map[string][]arctest.ExploreOption{
		"70 schedules passed, and there are no others":                                            {arctest.MaxPreemptions(6), arctest.MaxSchedules(70)},
		"8 schedules passed, which covers all with at most 1 preemption; so did 5 random ones":    {arctest.MaxPreemptions(1)},
		"10 schedules passed, which covers all with at most 1 preemption; so did 5 random ones":   {arctest.MaxSchedules(10)},
		"7 schedules passed, which covers all with at most 0 preemptions; so did 5 random ones":   {arctest.MaxSchedules(7)},
		"1 schedule passed, which is not all of those without a preemption; so did 5 random ones": {arctest.MaxSchedules(1)},
	} {
		test := new(fakeT).run(func(t *fakeT) {
			arctest.Explore(t, orders(map[string]int{}, 2, 4), append(options, arctest.RandomSchedules(5, 1))...)
		})
		assert.Equal(t, []string{"arctest: " + want}, test.logs)
	}
}

func TestARandomFailureIsCutDown(t *testing.T) {
	result, failure := explored(func(s *arctest.Schedule) {
		seen := map[string]int{}
		orders(seen, 2, 6)(s)
		for order := range seen {
			assert.NotContains(s, order, "01010")
		}
	}, arctest.MaxPreemptions(0))
	assert.Positive(t, result.Random)
	assert.Contains(t, failure, "found at random fails, with 4 preemptions, the fewest that will do")
}

type failing struct{}

func (*failing) Deinit() error { return errors.New("no room") }

func TestEachKindOfFailure(t *testing.T) {
	arctest.Check(t)
	for want, bug := range map[string]func(*arctest.Schedule){
		`panic: boom\n  at .*explore_test.go`:                func(*arctest.Schedule) { panic("boom") },
		`the body left 3 objects(?s:.*)ROOT CYCLE`:           func(*arctest.Schedule) { leakCycle() },
		`Should be true(?s:.*)log: round 3\n`:                func(s *arctest.Schedule) { s.Logf("round %d", 3); require.True(s, false) },
		`:\nthe ID is zero`:                                  func(s *arctest.Schedule) { arctest.Zombie(s, 0) },
		`an error had no handler: .*no room`:                 func(*arctest.Schedule) { f := refs.New(failing{}); f.Release() },
		`panic: late`:                                        func(s *arctest.Schedule) { s.Cleanup(func() { panic("late") }) },
		`Get: zero handle(?s:.*)\n  3 +explore_test.go.*Get`: func(*arctest.Schedule) { go func() { refs.Strong[Packet]{}.Get() }() },
	} {
		_, failure := explored(func(s *arctest.Schedule) {
			first := true
			s.Go(func() { first = false })
			s.Go(func() {
				if first {
					bug(s)
				}
			})
		})
		assert.Regexp(t, "^arctest: schedule 2 fails, with 0 preemptions(?s:.*)"+want+"(?s:.*)Replay", failure)
	}
}

type failedT struct{ *fakeT }

func (t failedT) Failed() bool { return len(t.errors) > 0 }

func TestAnAssertionOnTheTestItselfGetsItsSchedule(t *testing.T) {
	test := new(fakeT).run(func(ft *fakeT) {
		arctest.Explore(failedT{ft}, func(s *arctest.Schedule) {
			n := 0
			for range 2 {
				s.Go(func() { old := n; s.Point("between"); n = old + 1 })
			}
			s.Wait()
			assert.Equal(ft, 2, n)
		})
	})
	require.Len(t, test.errors, 2)
	assert.Regexp(t, "1 preemption(?s:.*)failed the test(?s:.*)before between", test.errors[1])
}

func TestAKnownRaceIsAPassingTest(t *testing.T) {
	_, failure := explored(checkThenLoad, arctest.ExpectFailure("not live"))
	assert.Empty(t, failure)
	_, failure = explored(checkThenLoad, arctest.ExpectFailure("deadlock"))
	assert.Contains(t, failure, `expects another failure: "deadlock"`)
	_, failure = explored(func(*arctest.Schedule) {}, arctest.ExpectFailure("not live"))
	assert.Contains(t, failure, "but 1 schedule passed")
}

func TestAnOrderPinnedByHand(t *testing.T) {
	result := arctest.Explore(t, func(s *arctest.Schedule) {
		owner := refs.New(Packet{})
		id, w := owner.ID(), owner.Weak()
		defer w.Release()
		var loads []bool
		reader := s.Go(func() {
			for range 2 {
				loads = append(loads, w.With(func(*Packet) {}))
			}
		})
		reader.PauseAt("Weak.Load")
		reader.PauseAt("Weak.Load")
		closer := s.Go(owner.Release)
		closer.PauseAt("Deinit")
		reader.Wait()
		arctest.State(s, id, lifecycle.Deiniting)
		assert.Equal(s, []bool{true, false}, loads)
	})
	assert.Equal(t, "1 schedule passed, and there are no others", result.String())
}

func TestALongTableIsCutShort(t *testing.T) {
	_, failure := explored(func(s *arctest.Schedule) {
		for range 40 {
			s.Go(func() {
				for range 20 {
					s.Point("again")
				}
			})
		}
		s.Wait()
		s.FailNow()
	})
	assert.Contains(t, failure, "… 14 more")
	assert.Less(t, strings.Count(failure, "\n"), 70)
}

func TestAReadOfSharedStateIsAPoint(t *testing.T) {
	var slot refs.Atomic[Packet]
	queue := refs.NewQueue[packetRef](context.Background(), 1)
	for name, read := range map[string]func(){
		"Atomic.ID":     func() { slot.ID() },
		"Atomic.IsZero": func() { slot.IsZero() },
		"Cache.Len":     func() { new(refs.Cache[int, Packet]).Len() },
		"Group.Len":     func() { new(refs.Group).Len() },
		"Queue.Len":     func() { queue.Len() },
	} {
		_, failure := explored(func(s *arctest.Schedule) { s.Go(read).PauseAt(name) })
		assert.Empty(t, failure)
	}
}

func TestATableShowsTheBodysOwnStepsAndAPause(t *testing.T) {
	_, failure := explored(func(s *arctest.Schedule) {
		owner := refs.New(Packet{})
		pending := owner.Unowned()
		defer pending.Release()
		reader := s.Go(func() { pending.With(func(*Packet) {}) })
		s.Point("own step")
		reader.PauseAt("Unowned.Load")
		owner.Release()
		s.Wait()
	})
	assert.Regexp(t, `result\n  body .*own step\n  1 .*start +is paused before Unowned.Load\n`, failure)
}
