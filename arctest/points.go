package arctest

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file is the side of a run that the body's goroutines execute.

type status uint8

const (
	running status = iota
	parked         // at a point, until the scheduler resumes it
	blocked        // in a channel or a lock, when the scheduler last looked
	done
)

// start starts a goroutine, which parks before it calls f. at is the call of [Schedule.Go].
func (r *run) start(at *track.Stack, f func()) *Goroutine {
	r.mu.Lock()
	defer r.mu.Unlock()
	g := &Goroutine{run: r, number: len(r.goroutines), resume: make(chan struct{}, 1), isGuarded: true}
	g.mark.started = at
	r.goroutines = append(r.goroutines, g)
	r.accounted++
	go func() {
		defer g.become(done)
		r.mu.Lock()
		g.id = proc.GoroutineID()
		r.byID[g.id] = g
		r.mu.Unlock()
		g.park(step.Point{Op: "start"})
		f()
	}()
	return g
}

const exited = "a goroutine called runtime.Goexit"

// guard makes a failure of whatever but a return ends f.
func (r *run) guard(f func()) {
	returned := false
	defer func() {
		value := recover()
		if err, _ := value.(error); errors.As(err, new(*lifecycle.Fault)) {
			r.failByFault(err)
		} else if value != nil {
			r.fail(failure{text: fmt.Sprintf("panic: %s\n%s", line(value), panicSite()), canRepeat: true})
		} else if !returned {
			r.fail(failure{text: exited, canRepeat: true})
		}
	}()
	f()
	returned = true
}

// panicSite returns the user's calls on the stack of a goroutine that is panicking.
func panicSite() string {
	var calls []string
	for _, frame := range track.Here().Frames() {
		if track.IsUsers(frame.File, frame.Function) {
			calls = append(calls, line(fmt.Sprintf("  at %s:%d (%s)", frame.File, frame.Line, frame.Function)))
		}
	}
	if len(calls) == 0 {
		return string(debug.Stack())
	}
	return strings.Join(calls, "\n")
}

// caller returns the calling goroutine, or nil if it is not the run's.
func (r *run) caller() *Goroutine {
	r.mu.Lock()
	defer r.mu.Unlock()
	g := r.identify(proc.GoroutineID())
	if g != nil && !g.isGuarded && proc.Bubble() != 0 {
		r.failLocked(failure{isMisuse: true, text: "the body has started a testing/synctest bubble, which has its own scheduling and clock"})
		return nil
	}
	return g
}

// identify is given the caller's own number, and needs the lock.
func (r *run) identify(id uint64) *Goroutine {
	g, known := r.byID[id]
	if known || len(r.goroutines) == 0 || r.goroutines[0].id == 0 || id < r.goroutines[0].id {
		return g
	}
	// Either test can miss: the label may have been replaced, and the parent may have ended unseen.
	if label := proc.CurrentLabel(); label == r.label && label != (proc.Label{}) || r.byID[tracebacks(false)[0].parent] != nil {
		return r.adopt(id)
	}
	r.byID[id] = nil
	return nil
}

// adopt takes in the goroutine of a go statement. The caller holds the lock.
func (r *run) adopt(id uint64) *Goroutine {
	g := &Goroutine{run: r, id: id, resume: make(chan struct{}, 1)}
	r.byID[id], r.newcomers = g, append(r.newcomers, g)
	return g
}

// park returns when the scheduler lets g, the caller, go on from a point.
func (g *Goroutine) park(p step.Point) {
	m := mark{op: p.Op, at: track.Here(), isAtomic: p.Kind == step.Atomic}
	proc.Callers(m.calls[:])
	object := lifecycle.ID(p.Handle)
	if p.Handle != 0 {
		if ticket := track.Lookup(heap.Handle(p.Handle)); ticket != nil {
			object = ticket.Object
		}
	}
	r := g.run
	r.mu.Lock()
	m.goroutine, m.started = g.number, g.mark.started
	g.point, g.mark, g.object = p, m, object
	if !g.isGuarded && g.steps == 0 && m.at.Line().Line != 0 {
		r.ranFreely.Store(true)
	}
	g.pauseIfThere()
	r.mu.Unlock()
	g.become(parked)
	<-g.resume
}

func (g *Goroutine) become(s status) {
	r := g.run
	r.mu.Lock()
	g.status = s
	r.changes++
	r.mu.Unlock()
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

// hooks is the step.Scheduler of every exploration.
type hooks struct{}

// scheduled returns the calling goroutine if it belongs to the run in progress.
func scheduled() *Goroutine {
	if r := current.Load(); r != nil {
		return r.caller()
	}
	return nil
}

func (hooks) Reach(p step.Point) {
	if r := current.Load(); r != nil && (p.Kind == step.Operation || r.fine == (p.Kind == step.Atomic)) {
		if g := r.caller(); g != nil {
			g.park(p)
		}
	}
}

func (hooks) Born(id uint64) {
	if g := scheduled(); g != nil {
		g.run.mu.Lock()
		defer g.run.mu.Unlock()
		g.run.noteBirth(lifecycle.ID(id))
	}
}

func (hooks) Rank(rank uint32) {
	if g := scheduled(); g != nil {
		g.run.mu.Lock()
		defer g.run.mu.Unlock()
		g.rank = rank
	}
}

// noteBirth needs the lock.
func (r *run) noteBirth(id lifecycle.ID) {
	if _, known := r.born[id]; !known && !r.isOver {
		r.born[id] = len(r.born)
	}
}

// Fault notes where a table would end. It stops the goroutine of a go statement for good,
// since its panic would end the process, unless the operation returns its faults as a
// matter of course.
func (hooks) Fault(err error) {
	g := scheduled()
	if g == nil {
		return
	}
	r := g.run
	r.mu.Lock()
	end := len(r.rows)
	for r.fine && end > 1 && (r.rows[end-1].goroutine != g.number || r.rows[end-1].op != step.Faulting) {
		end--
	}
	r.faults = append(r.faults, raised{err, end})
	r.mu.Unlock()
	if op := err.(*lifecycle.Fault).Op; !g.isGuarded && op != "Unowned.TryLoad" && !strings.HasPrefix(op, "Token.") {
		r.failByFault(err)
		if slices.ContainsFunc(tracebacks(false)[0].lines, isCollectors) {
			runtime.Goexit() // every later collection would wait for this one
		}
		g.become(done)
		select {}
	}
}

// isCollectors reports whether a line of a traceback is a call in package cycles.
func isCollectors(call string) bool { return strings.Contains(call, "/swiftarc/cycles.") }

// A raised is a fault, and how many rows led to it.
type raised struct {
	fault error
	rows  int
}

// failByFault leaves out of the table the deferred calls that the fault's panic has run.
func (r *run) failByFault(err error) {
	f := failure{text: line(err), canRepeat: true}
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.faults, func(each raised) bool { return errors.Is(err, each.fault) }); i >= 0 {
		f.rows = r.faults[i].rows
	}
	r.failLocked(f)
}

func (hooks) Unhandled(err error) (taken bool) {
	g := scheduled()
	if g != nil {
		g.run.fail(failure{text: "an error had no handler: " + line(err), canRepeat: true})
	}
	return g != nil
}

// observe hears of each event, in an exploration between operations.
func observe(e lifecycle.Event) {
	r := current.Load()
	if r == nil {
		return
	}
	g := r.caller()
	r.mu.Lock()
	switch _, isBodys := r.born[e.ID]; {
	case g == nil && isBodys:
		r.failLocked(failure{isMisuse: true, text: fmt.Sprintf("a goroutine that the body did not start used its %s at %s. "+
			"Explore cannot schedule a timer's goroutine, a thread of C's or a worker that is older than the body", line(e.Type), mark{at: track.Here()}.line())})
	case g == nil || r.isOver:
	case e.Kind == lifecycle.Created:
		r.noteBirth(e.ID)
	case g == r.last:
		r.rows[len(r.rows)-1].note(e)
	}
	r.mu.Unlock()
	if g != nil && e.Kind == lifecycle.StateChanged && e.State == lifecycle.Deiniting {
		g.park(step.Point{Op: "Deinit", Handle: uint64(e.ID)})
	}
}
