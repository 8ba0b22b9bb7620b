package cycles

import (
	"cmp"
	"maps"
	"slices"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A pass is one search of a graph, and the teardown of all that follows from it.
type pass struct {
	task  *task.Task
	graph *graph
	shelf *shelf // where the graph goes at the end, if the pass owns it
	crew  *crew  // nil if one goroutine does all the work

	firstSearch step.Int64 // its number among all searches, or 0 until then

	// With a crew, its lock guards the rest.
	lastSearch  int64
	groups      [][]heap.Handle // condemned, and not yet taken for teardown
	chains      chains
	part        graph // of the graph, for a further search
	freed       int
	toreDown    bool // some group
	mayFreeMore bool // by a Deinit, or a reference that is no edge of the graph
}

var passes struct {
	// searching is held from the start of a search until its objects are condemned. No
	// user's code runs under it.
	searching step.Mutex
	searches  int64

	// loosened counts the ended passes that tore some group down.
	loosened step.Int64

	mu         step.Mutex
	inProgress map[*pass]struct{} // nil while there are none
}

// newPass lists a pass as in progress. Its crew may be nil.
func newPass(caller proc.Goroutine, crew *crew) *pass {
	p := &pass{task: task.New(caller), crew: crew}
	passes.mu.Lock()
	defer passes.mu.Unlock()
	if passes.inProgress == nil {
		passes.inProgress = map[*pass]struct{}{}
	}
	passes.inProgress[p] = struct{}{}
	return p
}

func (p *pass) end() {
	if p.shelf != nil {
		p.shelf.put(p.graph)
	}
	if p.toreDown {
		passes.loosened.Add(1)
	}
	passes.mu.Lock()
	if delete(passes.inProgress, p); len(passes.inProgress) == 0 {
		passes.inProgress = nil // a map never shrinks
	}
	passes.mu.Unlock()
	p.task.End()
}

func passesInProgress() []*pass {
	passes.mu.Lock()
	defer passes.mu.Unlock()
	return slices.Collect(maps.Keys(passes.inProgress))
}

// search condemns what is unreachable in the pass's graph.
func (p *pass) search(g *graph) {
	p.graph, p.chains.graph = g, g
	p.addGroups(g, p.condemnIn(g))
}

// condemnIn takes steps 1 to 6 of the package's documentation. It frees at once the
// objects whose teardown would run no user's code, and returns the others.
func (p *pass) condemnIn(g *graph) []heap.Handle {
	passes.searching.Lock()
	defer passes.searching.Unlock()
	passes.searches++
	p.lastSearch = passes.searches
	p.firstSearch.CompareAndSwap(0, p.lastSearch)

	w := startWatch(g)
	g.readEdges()
	g.spareUnexplained()
	w.spareTouchedAndSeal()
	condemned, mayFreeMore := g.condemn()
	w.stop()

	p.freed += len(condemned)
	p.mayFreeMore = p.mayFreeMore || mayFreeMore
	return seam.Object.Discard(condemned)
}

func (p *pass) addGroups(g *graph, condemned []heap.Handle) {
	if step.Exploring() { // whose runs must repeat, wherever the heap puts their objects
		slices.SortStableFunc(condemned, func(a, b heap.Handle) int { return cmp.Compare(serialOf(a), serialOf(b)) })
	}
	if len(condemned) > 1 && (p.crew != nil || slices.ContainsFunc(condemned, hasExecutor)) {
		p.groups = g.separate(condemned)
	} else if len(condemned) > 0 {
		p.groups = [][]heap.Handle{condemned}
	}
}

// serialOf returns a tracked object's place in the order of birth, or 0.
func serialOf(id heap.Handle) uint64 {
	if record := track.Find(lifecycle.ID(id)); record != nil {
		return record.Serial
	}
	return 0
}

// hasExecutor reports whether an object may take its whole group to an executor.
func hasExecutor(id heap.Handle) bool { return seam.Object.ShapeOf(heap.ClassOf(id)).HasExecutor }

// survivors are the objects that a worker's last teardown took references from.
type survivors []heap.Handle

func (s *survivors) tearDown(members []heap.Handle) error {
	return seam.Object.TearDown(members, (*[]heap.Handle)(s))
}

// next returns a group to tear down, or nil if there is none. It empties s.
func (p *pass) next(s *survivors) []heap.Handle {
	for _, id := range *s {
		p.chains.recount(p.graph.find(id))
	}
	*s = (*s)[:0]
	for len(p.groups) == 0 {
		nodes := p.chains.takeSuspects()
		if len(nodes) == 0 {
			return nil
		}
		p.part.listPart(p.graph, nodes)
		p.addGroups(&p.part, slices.Clone(p.condemnIn(&p.part)))
	}
	members := p.groups[0]
	p.groups, p.toreDown = p.groups[1:], true
	return members
}
