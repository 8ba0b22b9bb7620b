package memgraph

import (
	"iter"
	"slices"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// none stands for no object, edge or cycle.
const none = -1

// A graph is a snapshot with what the questions about references share. It is
// worked out in linear time and without recursion. "Holds" always means by a
// strong edge to a live object.
type graph struct {
	*dump
	outStarts []int32        // object i's edges are Edges[outStarts[i]:outStarts[i+1]]
	in        tables.Buckets // edges by target

	// A walk jumps about the heap. These are small enough to stay in the cache,
	// where the objects that they are worked out from are not.
	holding []bool  // per edge: whether it holds
	types   []int32 // per object

	cycle   []int32        // per object: its strongly connected component if that has a cycle, or none
	members tables.Buckets // objects by cycle

	// keeper is, per object, the last edge of a shortest path from a root or,
	// failing that, from a root cycle. It is none for those themselves.
	keeper []int32
	order  []int32 // the objects that hold or are held, each after its keeper
	leaked []bool  // per object: live, and reached by no root

	typeNames []string // shortName of each type, filled on demand
	shapes    []string // shape of each field, filled on demand

	unreadBy map[heapdump.Reach][]int  // indexes in Unread, filled on demand
	perhaps  map[heapdump.Reach]string // answers of couldHold
	reasons  map[int32]string          // Uncollected by cycle, filled on demand
}

func newGraph(d *dump) *graph {
	n := len(d.Objects)
	g := &graph{
		dump:      d,
		outStarts: make([]int32, n+1),
		in:        tables.Bucket(n, len(d.Edges), func(e int32) int32 { return d.Edges[e].To }),
		holding:   make([]bool, len(d.Edges)),
		types:     make([]int32, n),
		typeNames: make([]string, len(d.Types)),
		shapes:    make([]string, len(d.Fields)),
	}
	for i, e := range d.Edges {
		g.holding[i] = e.Kind == lifecycle.Strong && d.Objects[e.To].State == lifecycle.Live
		g.outStarts[e.From+1]++
	}
	for i := range n {
		g.outStarts[i+1] += g.outStarts[i]
		g.types[i] = d.Objects[i].Type
	}
	g.findCycles()
	g.findKeepers()
	return g
}

func (g *graph) holds(e int32) bool { return g.holding[e] }

func (g *graph) role(i int32) heapdump.Role { return g.Types[g.types[i]].Role }

// held yields each edge by which object i holds another, and its target.
func (g *graph) held(i int32) iter.Seq2[int32, int32] {
	return func(yield func(edge, to int32) bool) {
		for e := g.outStarts[i]; e < g.outStarts[i+1]; e++ {
			if g.holds(e) && !yield(e, g.Edges[e].To) {
				return
			}
		}
	}
}

// balance returns object i's references less the edges to it. A positive
// number is held from outside; a negative one was stored without a retain.
func (g *graph) balance(i int32) Tally {
	if g.Objects[i].Immortal {
		return Tally{}
	}
	r := referencesTo(&g.Objects[i])
	for _, e := range g.in.Of(i) {
		if kind := g.Edges[e].Kind; kind != lifecycle.UnownedUnsafe {
			*r.of(kind)--
		}
	}
	return r
}

func (g *graph) outside(i int32) Tally {
	r := g.balance(i)
	return Tally{max(r.Strong, 0), max(r.Unowned, 0), max(r.Weak, 0)}
}

func (g *graph) isRoot(i int32) bool {
	o := &g.Objects[i]
	return o.State == lifecycle.Deiniting || o.State == lifecycle.Live && (o.Immortal || !o.Moved && g.balance(i).Strong > 0)
}

// findKeepers searches breadth first from the roots, then from the root cycles.
func (g *graph) findKeepers() {
	n := len(g.Objects)
	g.keeper, g.leaked, g.order = filled(n, none), make([]bool, n), make([]int32, 0, n)
	seen := make([]bool, n)
	spreadFrom := func(next int) {
		for _, i := range g.order[next:] {
			seen[i] = true
		}
		for ; next < len(g.order); next++ {
			for e, to := range g.held(g.order[next]) {
				if !seen[to] {
					seen[to], g.keeper[to] = true, e
					g.order = append(g.order, to)
				}
			}
		}
	}
	for i := range int32(n) {
		if g.isRoot(i) {
			g.order = append(g.order, i)
		}
	}
	spreadFrom(0)
	// An object that changed during the capture may be held from anywhere.
	certain := len(g.order)
	for i := range int32(n) {
		if o := &g.Objects[i]; o.Moved && o.State == lifecycle.Live && !seen[i] {
			g.order = append(g.order, i)
		}
	}
	spreadFrom(certain)
	reached := len(g.order)
	for c := range int32(g.cycleCount()) {
		if members := g.members.Of(c); !seen[members[0]] && !slices.ContainsFunc(members, g.heldFromBeyondCycle) {
			g.order = append(g.order, members...)
		}
	}
	spreadFrom(reached)
	for _, i := range g.order[reached:] {
		g.leaked[i] = true
	}
}

func (g *graph) heldFromBeyondCycle(i int32) bool {
	return slices.ContainsFunc(g.in.Of(i), func(e int32) bool {
		return g.holds(e) && g.cycle[g.Edges[e].From] != g.cycle[i]
	})
}

// keepers returns where object i's chain of keepers starts, and its edges.
func (g *graph) keepers(i int32) (start int32, edges []int32) {
	for ; g.keeper[i] != none; i = g.Edges[g.keeper[i]].From {
		edges = tables.Push(edges, g.keeper[i])
	}
	slices.Reverse(edges)
	return i, edges
}
