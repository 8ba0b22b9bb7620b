package cycles

import (
	"slices"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
)

// A fate is what condemn has done to a node.
type fate uint8

const (
	leftAlone fate = iota
	deiniting
	cut // Deiniting, and the edges into it are no longer counted
)

// condemn makes every node that was not spared Deiniting, and returns those nodes.
// It also reports whether their teardown might leave a spared node unreachable.
func (g *graph) condemn() (condemned []heap.Handle, mayFreeMore bool) {
	doomed, anyDeinit := 0, false
	for _, r := range g.runs {
		before := doomed
		for _, in := range g.inEdges[r.start:r.end] {
			if in != spared {
				doomed++
			}
		}
		if doomed > before {
			anyDeinit = anyDeinit || r.shape.HasDeinit
			mayFreeMore = mayFreeMore || r.shape.HasDeinit || r.shape.HoldsMore
		}
	}
	if doomed == 0 {
		return nil, false
	}

	g.condemned, g.fates = resized(g.condemned, doomed), resized(g.fates, len(g.ids))
	clear(g.fates)
	condemned = g.condemned[:0]
	for i, in := range g.inEdges {
		if in == spared {
			continue
		}
		// With no Deinit to read them and nothing to hear of their release, the
		// edges between the condemned can be dropped instead of released one by one.
		id, outcome, keep := g.ids[i], deiniting, int(in)
		if tags, _ := heap.Locate(id).TagsFor(id); tags == 0 && !anyDeinit {
			outcome, keep = cut, 0
		}
		if seam.Object.Condemn(id, keep) { // it fails only if misuse has torn the object down
			g.fates[i] = outcome
			condemned = append(condemned, id)
		}
	}
	if !anyDeinit {
		g.dropCutEdges()
	}
	return condemned, mayFreeMore || g.anyElsewhere && g.condemnedPointElsewhere()
}

// dropCutEdges zeroes the slots whose references are no longer counted. Nothing can
// reach those slots any more, so plain stores do.
func (g *graph) dropCutEdges() {
	fates := g.fates
	for _, r := range g.runs {
		slots, edges := r.shape.Slots, g.edges[r.firstEdge:]
		for i, id := range g.ids[r.start:r.end] {
			if fates[r.start+i] == leftAlone {
				continue
			}
			header := heap.Locate(id)
			for j, offset := range slots {
				if to := edges[i*len(slots)+j]; to >= 0 && fates[to] == cut {
					*slotAt(header, offset) = 0
				}
			}
		}
	}
}

// condemnedPointElsewhere reports whether a condemned node holds an object that is no node.
func (g *graph) condemnedPointElsewhere() bool {
	for _, r := range g.runs {
		for i := r.start; i < r.end; i++ {
			if g.fates[i] != leftAlone && slices.Contains(g.edgesOf(&r, i), elsewhere) {
				return true
			}
		}
	}
	return false
}
