package cycles

import (
	"slices"
	"sort"
	"sync/atomic"
	"weak"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
)

// A graph is the objects that one pass looks at. Any set of objects will do, because
// an edge from one that is left out counts as a reference from outside. The index is
// fixed before the watch starts, so other goroutines may search it.
type graph struct {
	index
	runs    []run
	edges   []int32 // for each slot: a node, empty or elsewhere
	inEdges []int32 // by node; or spared
	fates   []fate  // by node

	anyElsewhere bool // among the edges

	inUse     []int32 // nodes that were spared only because they were touched
	work      []int32 // spared nodes whose edges are still to follow
	parents   []int32 // see separate
	condemned []heap.Handle
}

// The edges that lead to no node.
const (
	empty     = -1
	elsewhere = -2
)

// spared replaces the number of edges into a node that the pass will not free.
const spared = -1

// A run is the nodes of one type, which lie together.
type run struct {
	shape      *seam.Shape
	start, end int
	firstEdge  int
}

// A shelf keeps the arrays of a finished graph for the next, so that steady collection
// makes no work for Go's collector. If that runs anyway it may take them: in a
// sync.Pool they would count as live, and there would be a copy for each processor.
type shelf struct {
	last atomic.Pointer[weak.Pointer[graph]]
}

// Young passes have their own, or they would keep a whole heap's worth in use.
var wholeGraphs, youngGraphs shelf

func (s *shelf) take() *graph {
	if last := s.last.Swap(nil); last != nil {
		if g := last.Value(); g != nil {
			g.ids, g.runs = g.ids[:0], g.runs[:0]
			return g
		}
	}
	return new(graph)
}

func (s *shelf) put(g *graph) { s.last.Store(new(weak.Make(g))) }

// listAll returns the objects that can be on a cycle, in a graph from wholeGraphs.
func listAll() *graph {
	g, classes, cells := wholeGraphs.take(), cyclicClasses(), 0
	for _, class := range classes {
		for range class.Chunks() {
			cells += class.CellsPerChunk()
		}
	}
	g.ids = resized(g.ids, cells)[:0] // growing step by step would take several times the room
	for _, class := range classes {
		for chunk := range class.Chunks() {
			g.addChunk(class, chunk, 0)
		}
		g.endRun(seam.Object.ShapeOf(class))
	}
	return g
}

// addChunk adds the objects in a chunk, apart from some.
func (g *graph) addChunk(class *heap.Class, chunk heap.Chunk, leftOut cellSet) {
	ids, cells := g.ids, cellSet(0)
	for i := range class.CellsPerChunk() {
		id, _ := class.Cell(chunk, i)
		if _, _, cell := id.Place(); id != 0 && leftOut>>cell&1 == 0 {
			ids, cells = append(ids, id), cells|1<<cell
		}
	}
	if cells != 0 {
		*g.chunks.at(chunk.Page, chunk.Entry) = nodesOfChunk{uint32(len(g.ids)), cells}
		g.ids = ids
	}
}

// endRun says that the nodes added since the last run have a shape.
func (g *graph) endRun(shape *seam.Shape) {
	r := run{shape: shape, end: len(g.ids)}
	if n := len(g.runs); n > 0 {
		r.start, r.firstEdge = g.runs[n-1].end, g.slots()
	}
	if r.end > r.start {
		g.runs = append(g.runs, r)
	}
}

// slots returns the number of slots in the runs so far.
func (g *graph) slots() int {
	if len(g.runs) == 0 {
		return 0
	}
	last := g.runs[len(g.runs)-1]
	return last.firstEdge + (last.end-last.start)*len(last.shape.Slots)
}

// dropDead reduces the graph to its nodes that are still Live, and reports whether any were not.
func (g *graph) dropDead() bool {
	ids, runs := g.ids, g.runs
	g.ids, g.runs = ids[:0], runs[:0]
	for _, r := range runs {
		for _, id := range ids[r.start:r.end] {
			if seam.Object.StrongCount(id) > 0 {
				g.add(id)
			}
		}
		g.endRun(r.shape)
	}
	return len(g.ids) < len(ids)
}

// listPart makes the graph some of another's nodes, which it sorts.
func (g *graph) listPart(of *graph, nodes []int32) {
	slices.Sort(nodes)
	g.ids, g.runs = g.ids[:0], g.runs[:0]
	for len(nodes) > 0 {
		r := of.runOf(int(nodes[0]))
		for ; len(nodes) > 0 && int(nodes[0]) < r.end; nodes = nodes[1:] {
			g.add(of.ids[nodes[0]])
		}
		g.endRun(r.shape)
	}
}

func (g *graph) runOf(node int) *run {
	return &g.runs[sort.Search(len(g.runs), func(i int) bool { return node < g.runs[i].end })]
}

func (g *graph) edgesOf(r *run, node int) []int32 {
	n := len(r.shape.Slots)
	return g.edges[r.firstEdge+(node-r.start)*n:][:n]
}

// resized returns n elements of any value. It leaves room for the next pass to need more.
func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow([]T(nil), n+n/4)
	}
	return s[:n]
}
