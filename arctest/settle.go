package arctest

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"
)

// This file finds out when a step is over. A goroutine that parks or ends says so. One that
// blocks in a channel or a mutex cannot, and neither can one that a step has woken or
// started with a go statement. A census shows cheaply that there is no such goroutine to
// wait for, and tracebacks decide when it does not.

// settle waits until each goroutine of the run is parked, blocked or done. With thorough
// it takes nothing on trust. It returns false if the patience runs out.
func (r *run) settle(thorough bool) bool {
	var began time.Time
	for tries, wasAtRest, isAsleep := 0, false, false; ; tries++ {
		if isAsleep {
			r.wait(tries)
		} else {
			r.giveWay(tries)
		}
		r.mu.Lock()
		anyRunning, anyBlocked, changes, accounted := r.any(running), r.any(blocked), r.changes, r.accounted
		r.mu.Unlock()
		r.census.take()
		isQuiet := r.census.active() == 1 && r.census.inSystem() <= r.inSystem
		r.isBusy = !isQuiet
		if !thorough && !anyRunning && r.census.created() == accounted && (isQuiet || !anyBlocked) {
			break
		}
		if !isQuiet && tries < quickTries {
			continue
		}
		// While others run, a goroutine may be blocked only on a lock that one of them is about to give up.
		atRest, active := r.apply(tracebacks(true), changes)
		if atRest && (isQuiet || wasAtRest) {
			break
		}
		isAsleep = active != nil && (active.state == "sleep" || active.state == "IO wait")
		if wasAtRest = atRest; began.IsZero() {
			began = time.Now()
		} else if active != nil && time.Since(began) > r.patience {
			r.fail(failure{isMisuse: true, text: fmt.Sprintf("a goroutine has gone %v without an operation of the library, and is now in the state %q at %s. "+
				"The others cannot run meanwhile, so a loop that waits for one must call Schedule.Yield", r.patience, active.state, cmp.Or(active.usersLine(), "no line of the test's"))})
			return false
		}
	}
	r.numberNewcomers()
	return true
}

// quickTries is how often the scheduler gives way before it starts to sleep.
const quickTries = 3

// giveWay lets the goroutines run.
func (r *run) giveWay(tries int) {
	// Beside other tests' goroutines, Gosched would wait for a whole time slice of each.
	if tries < quickTries && (!r.isBusy || tries > 0) {
		runtime.Gosched()
		return
	}
	timer := time.NewTimer(50 * time.Microsecond << min(tries, 8))
	defer timer.Stop()
	select {
	case <-r.arrived:
	case <-timer.C:
	}
}

// wait is giveWay for when only the clock or the system can end the wait.
func (r *run) wait(tries int) {
	began := time.Now()
	r.giveWay(tries)
	r.waited += time.Since(began)
}

// any reports whether a goroutine has a status. The caller holds the lock.
func (r *run) any(want status) bool {
	has := func(g *Goroutine) bool { return g.status == want }
	return slices.ContainsFunc(r.goroutines, has) || slices.ContainsFunc(r.newcomers, has)
}

// apply learns from tracebacks that were taken when the run had seen so many changes. If
// the goroutines are not at rest, it may return one that is not.
func (r *run) apply(all []traceback, changes int) (atRest bool, active *traceback) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changes != changes || slices.ContainsFunc(r.goroutines, func(g *Goroutine) bool { return g.id == 0 }) {
		return false, nil
	}
	slices.SortFunc(all, func(a, b traceback) int { return cmp.Compare(a.id, b.id) }) // parents first
	alive := map[*Goroutine]bool{}
	for i, t := range all {
		g, known := r.byID[t.id]
		if !known && r.byID[t.parent] != nil {
			g = r.adopt(t.id)
		}
		if g != nil {
			g.isCallback = t.isCallback()
		}
		if alive[g] = true; g == nil || g.status == parked || g.status == done {
			continue
		}
		if g.status, g.seen = blocked, t; !t.isBlocked() {
			g.status, active = running, &all[i]
		}
	}
	for _, g := range r.byID {
		if g != nil && !alive[g] {
			g.status = done
		}
	}
	r.accounted = r.census.created()
	return active == nil, active
}

// numberNewcomers numbers the goroutines of go statements in the order of those, which on
// one processor is that of Go's own numbers. A context starts its callbacks in no set
// order, so those come last, in the order of the queues or objects that they are for.
func (r *run) numberNewcomers() {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortFunc(r.newcomers, func(a, b *Goroutine) int {
		switch {
		case a.isCallback && b.isCallback:
			return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(r.born[a.object], r.born[b.object]),
				cmp.Compare(a.mark.op, b.mark.op), cmp.Compare(a.mark.line(), b.mark.line()), cmp.Compare(a.id, b.id))
		case a.isCallback:
			return 1
		case b.isCallback:
			return -1
		}
		return cmp.Compare(a.id, b.id)
	})
	for _, g := range r.newcomers {
		if g.status != done {
			g.number, r.goroutines = len(r.goroutines), append(r.goroutines, g)
			g.mark.goroutine = g.number
		}
	}
	r.newcomers = nil
}

// awaitReady is for when no goroutine seems able to go on. It returns those that can after
// all, or else none: then they have all ended, or the run has failed.
func (r *run) awaitReady() []*Goroutine {
	var began time.Time
	for tries := quickTries; len(r.unfinished()) > 0; tries++ {
		if !r.settle(true) {
			return nil
		}
		ready, stuck := r.ready(), r.unfinished()
		if len(ready) > 0 || len(stuck) == 0 || r.hasFailed() {
			return ready
		}
		if began.IsZero() {
			began = time.Now()
		} else if time.Since(began) > r.patience/10 {
			r.fail(failure{text: fmt.Sprintf("deadlock: no goroutine can go on, and nothing woke one within %v\n  %s", r.patience/10, strings.Join(stuck, "\n  "))})
			return nil
		}
		r.wait(tries)
	}
	return nil
}

// awaitOrphan is for when the run seems to have ended. A goroutine whose parent ended
// unseen is not known to be the run's until its first operation, so while objects are left
// and there may be one, it waits for that. It reports whether one came.
func (r *run) awaitOrphan() bool {
	for tries, began := quickTries, time.Now(); r.mayHaveOrphan() && time.Since(began) < r.patience/10; tries++ {
		if r.wait(tries); !r.settle(true) {
			return false
		}
		if len(r.unfinished()) > 0 {
			return true
		}
	}
	return false
}

func (r *run) mayHaveOrphan() bool {
	r.mu.Lock()
	born := maps.Clone(r.born)
	r.mu.Unlock()
	if r.hasFailed() || !anyLeft(born) { // which may come to a point, so not under the lock
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.newcomers) > 0 || slices.ContainsFunc(tracebacks(true), func(t traceback) bool {
		_, known := r.byID[t.id]
		return !known && t.parent > r.goroutines[0].id
	})
}

// unfinished says what each goroutine that has not ended is waiting for.
func (r *run) unfinished() (waits []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, g := range r.goroutines {
		switch {
		case g.status == done:
		case g.status != parked:
			waits = append(waits, fmt.Sprintf("%s %s", nameOfGoroutine(g.number), g.blockedOn()))
		case g.isPaused:
			waits = append(waits, fmt.Sprintf("%s is paused before %s at %s", nameOfGoroutine(g.number), line(g.mark.op), g.mark.line()))
		default:
			waits = append(waits, fmt.Sprintf("%s waits in %s at %s", nameOfGoroutine(g.number), line(g.mark.op), g.mark.line()))
		}
	}
	return waits
}

func (g *Goroutine) blockedOn() string {
	return fmt.Sprintf("blocks in %s at %s", g.seen.state, cmp.Or(g.seen.usersLine(), g.mark.line()))
}

func (r *run) hasFailed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failure != nil
}
