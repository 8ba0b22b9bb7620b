package cycles

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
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
// A strong reference to a member must not outlast the collection. A cycle with a member
// that has a refs.Executor is finished there, and Collect does not wait for that.
//
// Collect returns the joined errors of the Deinit methods that it runs, and a fault of
// kind lifecycle.ErrEscaped for each member that escapes. After a panic in a Deinit the
// teardown still finishes, and the panic reaches the caller. The errors then go to the
// handler of object.SetErrorHandler.
//
// Any goroutine may call Collect. A call from a Deinit that a collection runs returns at once.
func Collect() (Stats, error) {
	step.Before("Collect")
	caller := proc.CurrentGoroutine()
	for _, p := range passesInProgress() {
		if p.task.HasWorker(caller) {
			return Stats{}, nil
		}
	}
	g := listAll()
	defer wholeGraphs.put(g)
	c := &collection{caller: caller, graph: g, stats: Stats{Visited: len(g.ids)}}
	returned := false
	defer func() {
		if !returned { // a panic or runtime.Goexit is leaving a Deinit
			task.Guard(aCollection, func() error { return errors.Join(c.errs...) })
		}
	}()
	c.run()
	returned = true
	return c.stats, errors.Join(c.errs...)
}

const aCollection = "a collection"

// A collection is one call of Collect.
type collection struct {
	caller proc.Goroutine
	graph  *graph
	stats  Stats
	errs   []error

	hasCompany atomic.Bool // another goroutine is known to be releasing the graph's objects
}

// With company, a collection may make this many more passes over its objects, plus this
// many visits. Otherwise a program that keeps dropping cycles would keep it going.
const repeatPasses, repeatVisits = 4, 1 << 18

// run takes passes until one can have left nothing unreachable. A pass follows every
// reference that its garbage owns, so the later ones are for the cycles that a Deinit lets
// go of in some other way, or that another collection does.
func (c *collection) run() {
	budget := repeatVisits + repeatPasses*len(c.graph.ids)
	for number := 1; ; number++ {
		loosened := passes.loosened.Load()
		p := newPass(c.caller, nil)
		c.take(p, number > 2 && !c.hasCompany.Load())
		for _, other := range passesInProgress() {
			if first := other.firstSearch.Load(); first != 0 && first < p.lastSearch {
				other.task.Wait(c.caller)
			}
		}
		others := passes.loosened.Load() - loosened
		if p.toreDown {
			others--
		}
		if others > 0 || c.hasCompany.Load() {
			budget -= len(c.graph.ids)
		}
		if budget < 0 || !p.mayFreeMore && others == 0 || !c.graph.dropDead() {
			return
		}
	}
}

// take takes a pass on the calling goroutine.
func (c *collection) take(p *pass, listens bool) {
	defer p.end()
	p.task.Join(c.caller)
	p.search(c.graph)
	var survivors survivors
	defer p.rescue(&survivors)
	stop := func() {}
	if listens && len(p.groups) > 0 {
		stop = sync.OnceFunc(c.listen(&survivors))
		defer stop()
	}
	for members := p.next(&survivors); members != nil; members = p.next(&survivors) {
		if err := survivors.tearDown(members); err != nil {
			c.errs = append(c.errs, err)
		}
		if c.hasCompany.Load() {
			stop()
		}
	}
	c.stats.Freed += p.freed
}

// rescue tears down the groups that a panic or runtime.Goexit has left. They are condemned,
// so no later pass would.
func (p *pass) rescue(s *survivors) {
	returned := false
	defer func() {
		if !returned { // another runtime.Goexit
			p.rescue(s)
		}
	}()
	for len(p.groups) > 0 {
		members := p.next(s)
		task.Guard(aCollection, func() error { return s.tearDown(members) })
	}
	returned = true
}

// listen adds to s whatever the caller's Deinit methods release, by any handle. That makes
// one pass enough for a chain of cycles whose links no teardown can see. It takes every
// object off the fast paths, so it is kept for a collection whose third pass still finds
// garbage, and ends as soon as there is company.
func (c *collection) listen(s *survivors) (stop func()) {
	nodes := c.graph.index
	return object.Observe(func(e lifecycle.Event) {
		id := heap.Handle(e.ID)
		if e.Kind != lifecycle.Released || c.hasCompany.Load() || nodes.find(id) == elsewhere || seam.Object.StrongCount(id) == 0 {
			return
		}
		if proc.CurrentGoroutine() == c.caller {
			*s = append(*s, id)
		} else {
			c.hasCompany.Store(true)
		}
	})
}
