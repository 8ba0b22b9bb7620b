package arctest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// This file runs one schedule. The goroutine that called Explore is the scheduler: it lets
// one parked goroutine take a step, waits until all are at rest again, and chooses the next.

// A run is one call of the body.
type run struct {
	*explorer
	plan     plan
	schedule Schedule
	arrived  chan struct{} // has a value if a goroutine has parked or ended since it was emptied

	// Only the scheduler uses these.
	last        *Goroutine // which took the last step
	marks       []mark     // a step each
	turns       []turn     // those taken
	choices     []choice   // the turns that it could have taken after the plan's last
	preemptions int
	cameOnce    bool          // the failure did not repeat
	doesNotFit  bool          // the schedule to replay has a turn that could not be taken
	waited      time.Duration // for sleeps, timers and I/O

	mu         sync.Mutex
	goroutines []*Goroutine          // by number; 0 is the body's
	newcomers  []*Goroutine          // from go statements, and not yet numbered
	byID       map[uint64]*Goroutine // nil for a goroutine that is known not to be the run's
	changes    int                   // of any goroutine's status, by itself
	accounted  uint64                // what the census counts as created, if there are no more newcomers
	rows       []row
	born       map[lifecycle.ID]int // the order of each object's birth
	faults     []raised
	cleanups   []func()
	logs       []string
	failure    *failure // the first; the run then goes on to its end if it can
	isOver     bool

	diverged        bool // it did not take the expected steps
	needsOperations bool // the body pauses at an operation, which is no point between atomic steps
}

// A choice is a turn that a run did not take.
type choice struct {
	turn
	step     int
	preempts bool
}

type failure struct {
	text      string
	isMisuse  bool // it is no verdict on the code under test
	canRepeat bool // another run can show it too, and at little cost
	rows      int  // how many led to it, if not all so far
}

// maxSteps ends a run that would go on for ever.
const maxSteps = 20_000

func (x *explorer) run(p plan) *run {
	r := &run{explorer: x, plan: p, arrived: make(chan struct{}, 1), byID: map[uint64]*Goroutine{x.scheduler: nil}, born: map[lifecycle.ID]int{}}
	if x.fine {
		heap.Restart()
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.schedule = Schedule{run: r, ctx: ctx}
	hadFailed := x.testFailed()
	x.census.take()
	r.accounted = x.census.created()
	current.Store(r)
	r.last = r.start(nil, func() {
		defer r.schedule.cleanUp()
		defer r.schedule.Wait()
		defer cancel()
		r.guard(func() { x.body(&r.schedule) })
	})
	for r.settle(false) {
		r.finishRow()
		if !hadFailed && x.testFailed() {
			r.failTest()
		}
		g := r.next()
		if g == nil {
			break
		}
		g.resume <- struct{}{}
	}
	current.Store(nil)
	r.end()
	return r
}

// next returns the goroutine to run, or nil if the run is at its end.
func (r *run) next() *Goroutine {
	ready := r.ready()
	if len(ready) == 0 {
		for ready = r.awaitReady(); len(ready) == 0; ready = r.awaitReady() {
			if !r.awaitOrphan() {
				return nil
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.rows) >= maxSteps {
		r.failLocked(failure{text: fmt.Sprintf("the goroutines had not finished after %d steps. "+
			"A loop that waits for another goroutine must call Schedule.Yield, and a long one needs a shorter test", maxSteps)})
		return nil
	}
	if r.waited > r.patience {
		r.failLocked(failure{isMisuse: true, text: fmt.Sprintf("the goroutines have waited %v in all for sleeps, timers or I/O, and have not finished. "+
			"A loop that polls must call Schedule.Yield, and one on a ticker must end with Schedule.Context", r.patience)})
		return nil
	}
	g := ready[0]
	if slices.Contains(ready, r.last) {
		g = r.last
	}
	if r.failure == nil {
		g = r.choose(ready, g)
	}
	r.rows = append(r.rows, row{mark: g.mark, object: g.object, word: g.point.Word, hasCompany: len(r.goroutines) > 1})
	for _, other := range r.goroutines {
		other.owes = slices.DeleteFunc(other.owes, func(owed *Goroutine) bool { return owed == g })
	}
	select {
	case <-r.arrived:
	default:
	}
	r.last, g.status = g, running
	g.steps++
	return g
}

// ready returns the goroutines that can take a step, in the order of their numbers.
func (r *run) ready() (ready []*Goroutine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, g := range r.goroutines {
		if g.status == parked && !g.isPaused && (g.point.Ready == nil || g.point.Ready()) {
			ready = append(ready, g)
		}
	}
	// One that yields lets each of the others take a step, so no set of loops starves the rest.
	for _, g := range ready {
		if g.yields {
			g.yields, g.owes = false, slices.Clone(ready)
			g.owes = slices.DeleteFunc(g.owes, func(owed *Goroutine) bool { return owed == g || owed.yields })
		}
		g.owes = slices.DeleteFunc(g.owes, func(owed *Goroutine) bool { return !slices.Contains(ready, owed) })
	}
	return slices.DeleteFunc(ready, func(g *Goroutine) bool { return len(g.owes) > 0 })
}

// choose follows the plan. usual is the goroutine that runs if no turn is taken.
func (r *run) choose(ready []*Goroutine, usual *Goroutine) *Goroutine {
	g, p, preempts := usual, &r.plan, usual == r.last
	here := func(to *Goroutine) turn { return turn{r.last.number, r.last.steps, to.number} }
	switch {
	case p.random != nil:
		if !preempts {
			g = ready[p.random.IntN(len(ready))]
		} else if len(ready) > 1 && p.random.IntN(p.switchOdds) == 0 {
			g = ready[(slices.Index(ready, usual)+1+p.random.IntN(len(ready)-1))%len(ready)]
		}
	case p.isLoose || len(r.turns) < len(p.turns):
		if i := slices.IndexFunc(ready, func(to *Goroutine) bool { return slices.Contains(p.turns, here(to)) }); i >= 0 {
			g = ready[i]
		}
	default:
		for _, other := range ready {
			if other != usual {
				r.choices = append(r.choices, choice{here(other), len(r.marks), preempts})
			}
		}
	}
	if g != usual {
		if r.turns = append(r.turns, here(g)); preempts {
			r.preemptions++
			r.rows = append(r.rows, row{mark: usual.mark, isPreemption: true})
		}
	}
	if i := len(r.marks); i < len(p.expected) && !p.expected[i].equals(g.mark) {
		r.diverge(p.expected[i].String(), g.mark.String())
	}
	r.marks = append(r.marks, g.mark)
	return g
}

// diverge says that the body does not repeat. The caller holds the lock, or the run is over.
func (r *run) diverge(before, now string) {
	if now == before {
		now = "came to that line by another call"
	}
	r.diverged = r.failure == nil
	r.failLocked(failure{isMisuse: true, text: fmt.Sprintf("the body does not repeat. After the same steps, one run %s, and another %s. "+
		"Look for state that outlasts the body, random numbers, the order of a map, a timer, a select with two cases ready, or go statements that race to their first operation", before, now)})
}

// finishRow notes the outcome of the last step.
func (r *run) finishRow() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.rows) == 0 {
		return
	}
	row := &r.rows[len(r.rows)-1]
	if r.last.status == blocked {
		row.blocked = r.last.blockedOn()
	} else if r.last.isPaused {
		row.blocked = "is paused before " + line(r.last.mark.op)
	}
	if r.fine {
		row.readWord()
	} else if row.object != 0 {
		row.info = object.Inspect(row.object) // no parked goroutine holds a lock that this needs
	}
}

// end judges a run whose goroutines have finished, or never will.
func (r *run) end() {
	r.mu.Lock()
	r.isOver = true
	if r.failure == nil && len(r.marks) < len(r.plan.expected) {
		r.diverge(r.plan.expected[len(r.marks)].String(), "ended")
	}
	if taken := len(r.turns); r.failure == nil && !r.plan.isLoose && taken < len(r.plan.turns) {
		missed := r.plan.turns[taken]
		if r.replay == nil {
			r.diverge(fmt.Sprintf("could switch to goroutine %d", missed.to), "could not")
		} else {
			r.doesNotFit = true
			r.failLocked(failure{isMisuse: true, text: fmt.Sprintf("the schedule to replay does not fit the body, in which goroutine %d cannot run after step %d of goroutine %d. "+
				"If the code has changed, explore it again", missed.to, missed.steps, missed.from)})
		}
	}
	hasFailed := r.failure != nil
	r.mu.Unlock()
	if left := claim(r.born); len(left) > 0 && !hasFailed {
		if report := explain(left, "the body"); report != "" {
			r.fail(failure{text: report[len(prefix):], canRepeat: true})
		}
	}
}

func (r *run) fail(f failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failLocked(f)
}

func (r *run) failLocked(f failure) {
	if r.failure == nil {
		f.rows, r.failure = cmp.Or(f.rows, len(r.rows)), &f
	}
}

// failTest notes that the body has failed the test itself. A test cannot fail twice, so no
// later run could show that.
func (r *run) failTest() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure != nil && r.failure.text == exited {
		r.failure = nil // that was t.FailNow
	}
	r.failLocked(failure{text: "the body failed the test, as above"})
}

func (r *run) ifFailed() *run {
	if r.failure == nil {
		return nil
	}
	return r
}
