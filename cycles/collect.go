package cycles

import (
	"errors"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// Stats says what one collection did.
type Stats struct {
	// Visited is the number of objects whose types can be in a cycle.
	Visited int
	// Freed is the number of them that this call found unreachable. It leaves out the
	// objects that went because these released them.
	Freed int
}

// Collect frees the unreachable cycles, and whatever only they hold. It never frees a
// reachable object. When it returns, the cycles that were unreachable at the call are
// torn down, unless a weak or unowned load has reached one meanwhile. If another
// collection took some of them first, Collect waits for that. So a Deinit must not
// wait for another goroutine that is calling Collect.
//
// All the members of a cycle become Deiniting together, so weak loads of them fail
// before the first Deinit runs. Each Deinit runs once, on the calling goroutine and
// in no set order, and can still load its fields, though their Deinit may have run.
// A strong reference to a member must not outlast the collection.
//
// Collect returns the joined errors of the Deinit methods that it runs, and a fault of
// kind lifecycle.ErrEscaped for each member that escapes. After a panic in a Deinit the
// teardown still finishes, and the panic reaches the caller.
//
// Any goroutine may call Collect. A call from a Deinit that a collection runs returns at once.
func Collect() (Stats, error) {
	caller := proc.CurrentGoroutine()
	for _, p := range passesInProgress() {
		if p.task.HasWorker(caller) {
			return Stats{}, nil
		}
	}
	loosened := passes.loosened.Load()
	g := listAll()
	defer wholeGraphs.put(g)
	stats := Stats{Visited: len(g.ids)}
	var errs []error
	// A pass follows every reference that its garbage owns. More passes are for the
	// cycles that a Deinit lets go of in some other way, or another collection does. They
	// have a budget, or a program that keeps dropping cycles would keep Collect going.
	for budget, isFirst := repeatVisits+repeatPasses*len(g.ids), true; ; isFirst = false {
		p := newPass(caller)
		errs = append(errs, p.runAlone(caller, g, !isFirst))
		stats.Freed += p.freed
		for _, other := range passesInProgress() {
			if first := other.firstSearch.Load(); first != 0 && first < p.lastSearch {
				other.task.Wait(caller)
			}
		}
		before := loosened
		loosened = passes.loosened.Load()
		if budget -= len(g.ids); budget < 0 || loosened == before || !g.dropDead() {
			return stats, errors.Join(errs...)
		}
	}
}

// The budget of one Collect is this many passes over its objects, plus this many visits.
const repeatPasses, repeatVisits = 4, 1 << 18

// runAlone takes a pass on the calling goroutine. If the pass is a repeat and still finds
// garbage, Deinit methods may be letting go of one cycle after another, so it sweeps.
func (p *pass) runAlone(caller proc.Goroutine, g *graph, isRepeat bool) error {
	defer p.end()
	p.task.Join(caller)
	p.search(g)
	if isRepeat && p.freed > 0 {
		p.chains.sweep = 2 * len(g.ids)
	}
	var errs []error
	var survivors survivors
	for members := p.next(&survivors); members != nil; members = p.next(&survivors) {
		if err := survivors.tearDown(members); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
