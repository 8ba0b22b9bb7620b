package cycles

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/task"
)

// A crew is the goroutines that tear down what an automatic pass has condemned.
//
// Nothing tells a Deinit that is blocked from one that is slow. So while groups are left,
// a spare worker is always started and not yet running. If a Deinit blocks, Go runs the
// spare, which takes the next group and starts another spare.
type crew struct {
	mu       sync.Mutex
	workers  int
	hasSpare bool

	taken atomic.Int64 // groups, so far

	// For waitForBacklog alone.
	lastTaken int64
	idleTicks int
}

// maxWorkers bounds the threads that Deinit methods can tie up in system calls, for one pass.
const maxWorkers = 64

// work tears down groups until none is left. The caller has counted it among the workers.
func (p *pass) work() {
	var survivors survivors
	returned := false
	defer func() {
		if !returned { // runtime.Goexit, in a Deinit or the error handler
			go p.work()
		}
	}()
	for members := p.take(&survivors, true); members != nil; members = p.take(&survivors, false) {
		task.Guard("an automatic collection", func() error { return survivors.tearDown(members) })
	}
	returned = true
}

// take is next for a worker. If it returns nil, the worker has left the crew.
func (p *pass) take(s *survivors, isNew bool) []heap.Handle {
	c := p.crew
	c.mu.Lock()
	defer c.mu.Unlock()
	members := p.next(s)
	if isNew {
		c.hasSpare = false
	}
	if members == nil {
		if c.workers--; c.workers == 0 {
			p.end()
		}
		return nil
	}
	if isNew {
		p.task.Join(proc.CurrentGoroutine())
	}
	c.taken.Add(1)
	if (len(p.groups) > 0 || len(p.chains.suspects) > 0) && !c.hasSpare && c.workers < maxWorkers {
		c.hasSpare = true
		c.workers++
		go p.work()
	}
	return members
}

// separate divides condemned objects into groups that no slot joins, each of which can
// be torn down alone. It keeps them in the same array.
func (g *graph) separate(condemned []heap.Handle) (groups [][]heap.Handle) {
	// Each group is a tree of nodes, whose root is its own parent.
	g.parents, g.work = resized(g.parents, len(g.ids)), resized(g.work, len(condemned))[:0]
	parents, nodes := g.parents, g.work
	for i := range parents {
		parents[i] = int32(i)
	}
	root := func(node int32) int32 {
		for ; parents[node] != node; node = parents[node] {
			parents[node] = parents[parents[node]]
		}
		return node
	}
	for _, id := range condemned {
		node := g.find(id)
		nodes = append(nodes, node)
		for _, to := range g.edgesOf(g.runOf(int(node)), int(node)) {
			if to >= 0 && g.inEdges[to] != spared {
				a, b := root(node), root(to)
				parents[max(a, b)] = min(a, b)
			}
		}
	}
	for _, node := range nodes {
		parents[node] = root(node)
	}
	slices.SortFunc(nodes, func(a, b int32) int { return int(parents[a] - parents[b]) })
	start := 0
	for i, node := range nodes {
		condemned[i] = g.ids[node]
		if i+1 == len(nodes) || parents[nodes[i+1]] != parents[node] {
			groups, start = append(groups, condemned[start:i+1]), i+1
		}
	}
	return groups
}
