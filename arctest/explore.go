package arctest

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/object"
)

// Explore runs body many times, with its goroutines in a different order each time, and
// fails the test at the first order that goes wrong: by a fault, a panic, a leak, a
// deadlock or a failed assertion. It prints that schedule, and the option that replays it.
//
// One goroutine runs at a time, and Explore may switch to another before each operation of
// this library, and before each Deinit. With the build tag arcsteps it switches at each
// atomic step inside the operations instead. A preemption is a switch away from a
// goroutine that could have gone on. Explore tries every schedule with no preemption, then
// those with one, and so on up to [MaxPreemptions], and then some random ones.
//
// The body must do the same thing whenever its goroutines run in the same order, so it
// should make all that it uses. It may block on channels, on package sync and on this
// library. Goroutines from go statements are scheduled too, but only from their first
// operation on, and a panic on one of them, other than the fault of a dead or missing
// reference, ends the process as it always does: prefer [Schedule.Go].
//
// Explore sets GOMAXPROCS to 1 while it runs, and calls from parallel tests take turns.
func Explore(t CleanupT, body func(s *Schedule), options ...ExploreOption) Exploration {
	t.Helper()
	x := &explorer{t: t, body: body, bounds: bounds{preemptions: 2, schedules: 10_000, random: 200, seed: 1, patience: 10 * time.Second}}
	for _, option := range options {
		option(&x.bounds)
	}
	if problem := x.refusal(); problem != "" {
		t.Errorf("arctest: Explore %s", problem)
		return Exploration{Preemptions: -1}
	}
	result, failed := x.explore()
	result.ranFreely = x.ranFreely.Load()
	switch {
	case failed == nil && x.wantsFailure:
		t.Errorf("arctest: want a schedule that fails with %q, but %v", x.wanted, result)
	case failed == nil && x.replay != nil:
		t.Logf("arctest: the replayed schedule passed")
	case failed == nil:
		t.Logf("arctest: %v", result)
	case failed.failure.isMisuse:
		t.Errorf("arctest: Explore cannot go on: %s\n%s", failed.failure.text, failed.table())
	default:
		result.Replay = failed.replayText()
		report := failed.report(result)
		if !x.wantsFailure {
			t.Errorf("%s", report)
		} else if strings.Contains(failed.failure.text, x.wanted) {
			t.Logf("%s\nThe test expects this failure.", report)
		} else {
			t.Errorf("%s\nThe test expects another failure: %q.", report, x.wanted)
		}
	}
	return result
}

// An Exploration says how far [Explore] got.
type Exploration struct {
	Schedules int // how many ran in order of their preemptions
	Random    int // how many more were random
	// Every schedule with at most this many preemptions passed. It is -1 if not even
	// those with none did.
	Preemptions int
	Exhaustive  bool   // every schedule passed, however many its preemptions
	Replay      string // the schedule that failed, for [Replay]; or ""

	ranFreely bool // as in explorer
}

// String sums up an exploration that passed.
func (e Exploration) String() string {
	if e.ranFreely {
		return e.coverage() + ". What a go statement's goroutine does before its first operation was not reordered"
	}
	return e.coverage()
}

func (e Exploration) coverage() string {
	text := counted(e.Schedules, "schedule") + " passed"
	switch {
	case e.Exhaustive:
		return text + ", and there are no others"
	case e.Preemptions < 0:
		text += ", which is not all of those without a preemption"
	default:
		text += ", which covers all with at most " + counted(e.Preemptions, "preemption")
	}
	if e.Random > 0 {
		text += "; so did " + counted(e.Random, "random one")
	}
	return text
}

// An ExploreOption changes what [Explore] tries or expects.
type ExploreOption func(*bounds)

type bounds struct {
	preemptions, schedules, random int
	seed                           uint64
	patience                       time.Duration

	replay       *string
	wantsFailure bool
	wanted       string
}

// MaxPreemptions bounds the preemptions in a schedule, other than a random one. The default is 2.
func MaxPreemptions(n int) ExploreOption { return func(b *bounds) { b.preemptions = n } }

// MaxSchedules bounds the number of schedules, other than random ones. The default is 10,000.
func MaxSchedules(n int) ExploreOption { return func(b *bounds) { b.schedules = n } }

// RandomSchedules sets how many random schedules follow when the bounds have left some
// out. The default is 200, from the seed 1.
func RandomSchedules(n int, seed uint64) ExploreOption {
	return func(b *bounds) { b.random, b.seed = n, seed }
}

// Patience sets how long a goroutine may run, sleep or wait for the system without reaching
// a point where Explore can switch. The default is 10 seconds. When every goroutine is
// blocked, a timer has a tenth of this time to wake one before that counts as a deadlock.
// A schedule's sleeps and waits for timers may take this long in all.
func Patience(d time.Duration) ExploreOption { return func(b *bounds) { b.patience = d } }

// Replay runs only the one schedule, which a failure has printed. If that does not fail it
// runs once more, since a body's first run may differ from the rest.
func Replay(schedule string) ExploreOption { return func(b *bounds) { b.replay = &schedule } }

// ExpectFailure keeps a known bug as a passing test. The first schedule that fails must do
// so with text in its message, and the test fails if none does.
func ExpectFailure(text string) ExploreOption {
	return func(b *bounds) { b.wantsFailure, b.wanted = true, text }
}

// An explorer is one call of [Explore].
type explorer struct {
	bounds
	t    CleanupT
	body func(*Schedule)

	fine      bool       // it switches at atomic steps
	scheduler uint64     // the goroutine that called Explore
	label     proc.Label // which the body's goroutines inherit
	census    *census
	inSystem  uint64 // goroutines that were in system calls from the start
	isBusy    bool   // others were ready to run at the last census

	// ranFreely says that a go statement has run the user's code, which nothing can hold
	// back until it comes to a point.
	ranFreely atomic.Bool
}

var (
	exploring sync.Mutex
	current   atomic.Pointer[run] // nil between schedules
)

func (x *explorer) refusal() string {
	switch r := current.Load(); {
	case x.body == nil:
		return "needs a body"
	case x.preemptions < 0 || x.random < 0:
		return "needs bounds that are not negative"
	case x.schedules < 1 || x.patience <= 0:
		return "needs MaxSchedules and Patience above 0"
	case r != nil && r.caller() != nil:
		return "cannot be called from the body of another"
	case proc.CurrentGoroutine().Bubble != 0:
		return "cannot run in a testing/synctest bubble, which has its own scheduling and clock"
	}
	if x.replay != nil {
		if _, _, err := parseReplay(*x.replay); err != nil {
			return fmt.Sprintf("cannot replay %q: %v", *x.replay, err)
		}
	}
	return ""
}

// attempts is how often a search starts before the body is said not to repeat. A first
// run may differ for good reason, as when it fills a cache.
const attempts = 3

// explore returns the run that failed, if one did.
func (x *explorer) explore() (result Exploration, failed *run) {
	exploring.Lock()
	defer exploring.Unlock()
	// On one processor a switch is cheap, and a census tells when the goroutines are at rest.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer step.Install(hooks{})()
	defer begin(x.t).leave()
	x.scheduler, x.label, x.census = proc.GoroutineID(), proc.CurrentLabel(), newCensus()
	x.inSystem = x.census.inSystem()

	if x.fine = step.Fine; x.replay != nil {
		_, x.fine, _ = parseReplay(*x.replay)
	}
	if x.fine {
		if result, failed = x.searchUntilItRepeats(); failed == nil || !failed.needsOperations {
			return result, failed
		}
		x.fine = false
	}
	// Tracking names the lines in reports, and observing keeps objects off the fast paths.
	defer track.HoldFull()()
	defer object.ObserveAll(observe)()
	return x.searchUntilItRepeats()
}

func (x *explorer) searchUntilItRepeats() (result Exploration, failed *run) {
	for range attempts {
		if result, failed = x.search(); failed == nil || !failed.diverged {
			break
		}
	}
	return result, failed
}

// testFailed reports whether the test has failed, if it can tell.
func (x *explorer) testFailed() bool {
	t, ok := x.t.(interface{ Failed() bool })
	return ok && t.Failed()
}
