package cycles

import (
	"math/bits"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/hooks"
)

// A graph is the objects that one pass looks at. The list and its index are fixed
// before the watch starts, so other goroutines may search them.
type graph struct {
	nodes []node
	runs  []run
	index []*[heap.PageEntries]chunkNodes // by page
	slots int                             // of all the nodes
	edges []int32                         // for each slot: a node, empty or elsewhere
	work  []int32                         // spared nodes whose edges are still to follow
}

// The edges that lead to no node.
const (
	empty     = -1
	elsewhere = -2
)

type node struct {
	id        heap.Handle
	firstEdge int
	inEdges   int32
	spared    bool
	cut       bool // condemned, and its edges in are no longer counted
}

// A run is the nodes of one type, which lie together.
type run struct {
	shape      *hooks.Shape
	start, end int
}

// chunkNodes finds the nodes of one chunk, which lie together in the chunk's order.
type chunkNodes struct {
	first int32
	cells uint16 // a bit for each
}

// lastSize saves a graph from growing step by step to the size that the last one had.
var lastSize atomic.Int64

// listAll returns the objects that have slots.
func listAll() *graph {
	g := &graph{nodes: make([]node, 0, lastSize.Load()*9/8)}
	for _, class := range heap.Classes() {
		if shape := hooks.ShapeOf(class); shape != nil {
			start := len(g.nodes)
			for id := range class.Cells() {
				g.add(id, shape)
			}
			g.runs = append(g.runs, run{shape, start, len(g.nodes)})
		}
	}
	lastSize.Store(int64(len(g.nodes)))
	return g
}

// survivors returns a graph of the nodes that were spared, or nil if none were.
func (g *graph) survivors() *graph {
	next := new(graph)
	for _, r := range g.runs {
		start := len(next.nodes)
		for _, n := range g.nodes[r.start:r.end] {
			if n.spared {
				next.add(n.id, r.shape)
			}
		}
		next.runs = append(next.runs, run{r.shape, start, len(next.nodes)})
	}
	if len(next.nodes) == 0 {
		return nil
	}
	return next
}

func (g *graph) add(id heap.Handle, shape *hooks.Shape) {
	page, entry, cell := id.Place()
	if page >= len(g.index) {
		g.index = append(g.index, make([]*[heap.PageEntries]chunkNodes, page+1-len(g.index))...)
	}
	if g.index[page] == nil {
		g.index[page] = new([heap.PageEntries]chunkNodes)
	}
	chunk := &g.index[page][entry]
	if chunk.cells == 0 {
		chunk.first = int32(len(g.nodes))
	}
	chunk.cells |= 1 << cell
	g.nodes = append(g.nodes, node{id: id, firstEdge: g.slots})
	g.slots += len(shape.Slots)
}

// find returns the node with an ID, or elsewhere.
func (g *graph) find(id heap.Handle) int32 {
	page, entry, cell := id.Place()
	if page < len(g.index) && g.index[page] != nil {
		if chunk := g.index[page][entry]; chunk.cells>>cell&1 != 0 {
			if i := chunk.first + int32(bits.OnesCount16(chunk.cells&(1<<cell-1))); g.nodes[i].id == id {
				return i
			}
		}
	}
	return elsewhere
}

func (g *graph) edgesOf(i int32) []int32 {
	if int(i)+1 < len(g.nodes) {
		return g.edges[g.nodes[i].firstEdge:g.nodes[i+1].firstEdge]
	}
	return g.edges[g.nodes[i].firstEdge:]
}
