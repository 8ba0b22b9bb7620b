package zombierace

import (
	"flag"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
)

var crash = flag.Bool("crash", false, "run the tests that the bug makes fail")

func skipUnlessCrashing(t *testing.T) {
	if !*crash {
		t.Skip("fails on purpose: run it with -crash")
	}
}

// Step 1. This usually passes.
func TestByLuck(t *testing.T) {
	skipUnlessCrashing(t)
	screen, done := Open()
	var wg sync.WaitGroup
	wg.Go(func() { done("cat.png") })
	wg.Go(screen.Release)
	wg.Wait()
}

func closeDuringDownload(s *arctest.Schedule) {
	screen, done := Open()
	s.Go(func() { done("cat.png") })
	s.Go(screen.Release)
	s.Wait()
}

// Step 2. This always fails.
func TestEveryOrder(t *testing.T) {
	skipUnlessCrashing(t)
	arctest.Explore(t, closeDuringDownload)
}

// Step 3. The same order by hand, with a look at the zombie.
func TestOneOrder(t *testing.T) {
	arctest.Explore(t, func(s *arctest.Schedule) {
		screen, done := Open()
		id := screen.ID()
		download := s.Go(func() {
			arctest.Faults(s, lifecycle.ErrNotLive, func() { done("cat.png") })
		})
		download.PauseAt("Unowned.Load")
		screen.Release()
		arctest.Zombie(s, id)
		download.Wait()
	})
}

// Until it is fixed, the bug can be a passing test.
func TestKnownBug(t *testing.T) {
	arctest.Explore(t, closeDuringDownload, arctest.ExpectFailure("object is not live"))
}

// Step 4. No order fails.
func TestFixed(t *testing.T) {
	result := arctest.Explore(t, func(s *arctest.Schedule) {
		screen, done := OpenFixed()
		s.Go(func() { done("cat.png") })
		s.Go(screen.Release)
		s.Wait()
	}, arctest.MaxPreemptions(10))
	if !result.Exhaustive {
		t.Error("some schedules were left out")
	}
}
