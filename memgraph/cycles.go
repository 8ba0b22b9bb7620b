package memgraph

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/tables"
)

// findCycles is Tarjan's search for strongly connected components, with its
// own stack so that a chain of any length fits.
func (g *graph) findCycles() {
	const placed = math.MaxInt32 // low of an object whose component is known
	type visit struct{ object, nextEdge, number int32 }
	var (
		low             = make([]int32, len(g.Objects)) // least visit number it reaches; 0 until visited
		visits          []visit
		open            []int32 // visited and not yet placed
		visited, cycles int32
	)
	g.cycle = filled(len(g.Objects), none)
	enter := func(i int32) {
		visited++
		low[i] = visited
		visits, open = tables.Push(visits, visit{i, g.outStarts[i], visited}), tables.Push(open, i)
	}
	place := func(head int32) {
		at := len(open) - 1
		for open[at] != head {
			at--
		}
		cyclic := at < len(open)-1 || g.holdsItself(head)
		for _, i := range open[at:] {
			low[i] = placed
			if cyclic {
				g.cycle[i] = cycles
			}
		}
		if cyclic {
			cycles++
		}
		open = open[:at]
	}
	for start := range int32(len(g.Objects)) {
		if low[start] == 0 {
			enter(start)
		}
		for len(visits) > 0 {
			v := &visits[len(visits)-1]
			switch e := v.nextEdge; {
			case e == g.outStarts[v.object+1]:
				if low[v.object] == v.number {
					place(v.object)
				}
				visits = visits[:len(visits)-1]
			case !g.holds(e):
				v.nextEdge++
			case low[g.Edges[e].To] == 0:
				enter(g.Edges[e].To) // the edge is looked at again on the way back
			default:
				low[v.object] = min(low[v.object], low[g.Edges[e].To])
				v.nextEdge++
			}
		}
	}
	g.members = tables.Bucket(int(cycles), len(g.Objects), func(i int32) int32 { return g.cycle[i] })
}

func (g *graph) cycleCount() int { return g.members.Len() }

func (g *graph) holdsItself(i int32) bool {
	for _, to := range g.held(i) {
		if to == i {
			return true
		}
	}
	return false
}

// inCycle reports whether edge e lies on a cycle.
func (g *graph) inCycle(e int32) bool {
	c := g.cycle[g.Edges[e].From]
	return c != none && c == g.cycle[g.Edges[e].To] && g.holds(e)
}

// A cycleSorter tells like cycles, and finds a way round one.
type cycleSorter struct {
	*graph
	links    tables.Table[link]
	lastSeen []int32 // per link: the last cycle that had it
	kinds    tables.Table[string]
	via      []int32 // per object: the edge by which loop reached it; all none between calls
}

// A link is an edge without the identity of its ends.
type link struct {
	from, to int32 // types
	shape    string
}

// kind numbers cycle c, so that cycles made of the same fields of the same
// types get the same number, whatever their length. Call it once per cycle.
func (s *cycleSorter) kind(c int32) int32 {
	found := make([]int32, 0, 8)
	for _, i := range s.members.Of(c) {
		for e, to := range s.held(i) {
			if s.cycle[to] != c {
				continue
			}
			l := s.links.Index(link{s.types[i], s.types[to], s.shape(e)})
			if int(l) == len(s.lastSeen) {
				s.lastSeen = append(s.lastSeen, none)
			}
			if s.lastSeen[l] != c {
				s.lastSeen[l] = c
				found = append(found, l)
			}
		}
	}
	slices.Sort(found)
	key := make([]byte, 0, 32)
	for _, l := range found {
		key = binary.AppendUvarint(key, uint64(l))
	}
	return s.kinds.Index(string(key))
}

// head returns the member of cycle c that its path reads best from: a plain
// object, if possible one that a closure captures, since the capture is the
// usual mistake and so belongs at the end.
func (s *cycleSorter) head(c int32) int32 {
	rank := func(i int32) int {
		if s.role(i) != heapdump.Plain {
			return 2
		}
		for _, e := range s.in.Of(i) {
			if s.role(s.Edges[e].From) == heapdump.Closure && s.inCycle(e) {
				return 0
			}
		}
		return 1
	}
	members := s.members.Of(c)
	best, bestRank := members[0], rank(members[0])
	for _, i := range members[1:] {
		if r := rank(i); r < bestRank {
			best, bestRank = i, r
		}
	}
	return best
}

// loop returns the edges of a shortest way from start, a member of a cycle,
// back to itself.
func (s *cycleSorter) loop(start int32) []int32 {
	if s.via == nil {
		s.via = filled(len(s.Objects), none)
	}
	queue := append(make([]int32, 0, len(s.members.Of(s.cycle[start]))+1), start)
	for next := 0; s.via[start] == none; next++ {
		for e, to := range s.held(queue[next]) {
			if s.cycle[to] == s.cycle[start] && s.via[to] == none {
				s.via[to] = e
				queue = append(queue, to)
			}
		}
	}
	edges := []int32{s.via[start]}
	for i := s.Edges[edges[0]].From; i != start; i = s.Edges[s.via[i]].From {
		edges = tables.Push(edges, s.via[i])
	}
	slices.Reverse(edges)
	for _, i := range queue {
		s.via[i] = none
	}
	return edges
}
