package arctest

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Schedule is one run of the body of [Explore], whose goroutines may all use it.
//
// It stands in for the test's t: pass it to this package's assertions and to testify's.
// An assertion on t itself also ends the exploration, but [ExpectFailure] cannot expect it.
type Schedule struct {
	run *run
	ctx context.Context
}

// Go starts a goroutine. They are numbered from 1, in the order that they start.
func (s *Schedule) Go(f func()) *Goroutine {
	r := s.run
	r.mustBeCaller("Schedule.Go")
	return r.start(track.Here(), func() { r.guard(f) })
}

// Wait resumes any paused goroutines, and waits for all that [Schedule.Go] has started,
// other than the caller.
func (s *Schedule) Wait() {
	r := s.run
	caller := r.mustBeCaller("Schedule.Wait")
	r.mu.Lock()
	for _, g := range r.goroutines {
		g.isPaused = false
	}
	r.mu.Unlock()
	caller.await("Schedule.Wait", func() bool {
		return !slices.ContainsFunc(r.goroutines[1:], func(g *Goroutine) bool { return g != caller && g.isGuarded && g.status != done })
	})
}

// Point is a place in the test's own code where Explore may switch goroutines, as between
// a read and a write of a shared variable. [Goroutine.PauseAt] knows it by its name.
func (s *Schedule) Point(name string) {
	s.run.mustBeCaller("Schedule.Point").park(step.Point{Op: name})
}

// Yield lets each of the other goroutines take a step, if it can. A loop that waits for
// another goroutine without blocking must call it on each round.
func (s *Schedule) Yield() {
	g := s.run.mustBeCaller("Schedule.Yield")
	s.run.mu.Lock()
	g.yields = true
	s.run.mu.Unlock()
	g.park(step.Point{Op: "Yield"})
}

// Context returns a context that is cancelled when the body returns. Explore then waits for
// the goroutines of [Schedule.Go], runs the cleanups, waits for any other goroutines that the
// body has started, and looks for leaks.
func (s *Schedule) Context() context.Context { return s.ctx }

// Cleanup adds a function to call at the end of this run. The last to be added runs first.
func (s *Schedule) Cleanup(f func()) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.cleanups = append(s.run.cleanups, f)
}

func (s *Schedule) cleanUp() {
	r := s.run
	r.mu.Lock()
	last := len(r.cleanups) - 1
	if last < 0 {
		r.mu.Unlock()
		return
	}
	f := r.cleanups[last]
	r.cleanups = r.cleanups[:last]
	r.mu.Unlock()
	defer s.cleanUp() // even after FailNow
	r.guard(f)
}

// Errorf fails this schedule. Only its first failure is reported.
func (s *Schedule) Errorf(format string, args ...any) {
	text := strings.TrimPrefix(strings.TrimRight(fmt.Sprintf(format, args...), "\n"), prefix)
	s.run.fail(failure{text: text, canRepeat: true})
}

// FailNow fails this schedule, and ends the calling goroutine.
func (s *Schedule) FailNow() {
	s.Errorf("FailNow was called")
	runtime.Goexit()
}

// Logf keeps a line, which is printed if this schedule is the one that fails.
func (s *Schedule) Logf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	if s.run.failure == nil {
		s.run.logs = append(s.run.logs, text)
	}
}

// Helper does nothing. Assertions need it.
func (s *Schedule) Helper() {}

// A Goroutine is one that [Schedule.Go] has started. Its methods pin an order by hand:
//
//	reader := s.Go(func() { pending.With((*Conn).Write) })
//	reader.PauseAt("Unowned.Load")
//	owner.Release()
//	reader.Wait()
//
// Whatever they leave open is still explored.
type Goroutine struct {
	run       *run
	resume    chan struct{}
	isGuarded bool // it is the body's or from Go, so its panics are caught

	// The run's lock guards the rest.
	number int
	id     uint64 // Go's own number; 0 until it runs
	status status
	steps  int
	point  step.Point   // where it is parked, or last was
	mark   mark         // likewise
	object lifecycle.ID // what that operation is on
	seen   traceback    // if it is blocked

	isCallback bool   // package context started it, in the order of a map
	rank       uint32 // among such, if the library has given it one

	yields bool         // it has just parked in Yield
	owes   []*Goroutine // those that must take a step before it does

	pauseAt  string
	isPaused bool
}

// PauseAt waits until g is about to do an operation, and keeps it there. point is a name
// from the table of a failure, such as "Weak.Load", "Strong.Release" or "Deinit", or that
// of a [Schedule.Point]. If g is paused already, it goes on to the next such point.
//
// Call it straight after Go, before g can have passed the point. It is an error if g ends
// without getting there. A body that calls it is explored between operations, with or
// without the build tag.
func (g *Goroutine) PauseAt(point string) {
	r := g.run
	caller := r.mustBeCaller("Goroutine.PauseAt")
	r.mu.Lock()
	if r.fine {
		r.needsOperations = r.failure == nil
		r.failLocked(failure{isMisuse: true})
		r.mu.Unlock()
		runtime.Goexit()
	}
	wasPaused := g.isPaused
	if g.pauseAt, g.isPaused = point, false; g.status == parked && !wasPaused {
		g.pauseIfThere()
	}
	r.mu.Unlock()
	caller.await("Goroutine.PauseAt", func() bool { return g.pauseAt == "" || g.status == done })

	r.mu.Lock()
	defer r.mu.Unlock()
	if g.pauseAt != "" || point == "" {
		var passed tables.Table[string]
		for _, row := range r.rows {
			if row.goroutine == g.number {
				passed.Index(row.op)
			}
		}
		r.failLocked(failure{isMisuse: true, text: fmt.Sprintf("goroutine %d did not come to %q after the call of PauseAt. Its points were %q", g.number, point, passed.Values)})
		runtime.Goexit()
	}
}

// pauseIfThere needs the lock.
func (g *Goroutine) pauseIfThere() {
	if g.pauseAt != "" && g.pauseAt == g.point.Op {
		g.pauseAt, g.isPaused = "", true
	}
}

// Resume lets a paused goroutine run again, beside the caller.
func (g *Goroutine) Resume() {
	g.run.mu.Lock()
	defer g.run.mu.Unlock()
	g.isPaused = false
}

// Wait resumes g, and waits for it to end.
func (g *Goroutine) Wait() {
	caller := g.run.mustBeCaller("Goroutine.Wait")
	g.Resume()
	caller.await("Goroutine.Wait", func() bool { return g.status == done })
}

// await parks g, the caller, unless ready is true. ready is called with the run's lock.
func (g *Goroutine) await(op string, ready func() bool) {
	g.run.mu.Lock()
	isReady := ready()
	g.run.mu.Unlock()
	if !isReady {
		g.park(step.Point{Op: op, Ready: ready})
	}
}

// mustBeCaller returns the calling goroutine, or ends it if it has no right to call op.
func (r *run) mustBeCaller(op string) *Goroutine {
	g := r.caller()
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.isOver && r.failure == nil:
		panic(prefix + op + " was called after its run of the body had ended")
	case g == nil:
		r.failLocked(failure{isMisuse: true, text: op + " was called by a goroutine that the body did not start"})
		fallthrough
	case r.isOver: // it was left behind by a failure
		runtime.Goexit()
	}
	return g
}
