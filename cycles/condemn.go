package cycles

import (
	"runtime"
	"slices"
	"time"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/hooks"
)

// condemn makes every node that was not spared Deiniting, and returns those nodes.
// It also reports whether their teardown might leave a spared node unreachable.
func (g *graph) condemn() (condemned []heap.Handle, mayFreeMore bool) {
	doomed, anyDeinit := 0, false
	for _, r := range g.runs {
		before := doomed
		for i := r.start; i < r.end; i++ {
			if !g.nodes[i].spared {
				doomed++
				mayFreeMore = mayFreeMore || slices.Contains(g.edgesOf(int32(i)), elsewhere)
			}
		}
		if doomed > before {
			anyDeinit = anyDeinit || r.shape.HasDeinit
			mayFreeMore = mayFreeMore || r.shape.HasDeinit || r.shape.HoldsMore
		}
	}

	condemned = make([]heap.Handle, 0, doomed)
	for i := range g.nodes {
		if n := &g.nodes[i]; !n.spared {
			// With no Deinit to read them and nothing to hear of their release, the
			// edges between the condemned can be dropped instead of released one by one.
			tags, _ := heap.Locate(n.id).TagsFor(n.id)
			if n.cut = !anyDeinit && tags == 0; n.condemn() {
				condemned = append(condemned, n.id)
			}
		}
	}
	if !anyDeinit {
		g.dropCutEdges(condemned)
	}
	return condemned, mayFreeMore
}

// patience is how long a count may stay above its edges. Only misuse keeps it there.
var patience = 10 * time.Second

// condemn waits for the loads that the sealed watch turns back to undo their counts.
// It fails if misuse has torn the object down already.
func (n *node) condemn() bool {
	strong, forget := int(n.inEdges), 0
	if n.cut {
		forget = strong
	}
	var deadline time.Time
	for !hooks.Condemn(n.id, strong, forget) {
		now := hooks.StrongCount(n.id)
		switch {
		case now == 0:
			return false
		case deadline.IsZero():
			deadline = time.Now().Add(patience)
		case now < strong || time.Now().After(deadline):
			strong, forget = now, min(forget, now) // the teardown reports what is amiss
		}
		runtime.Gosched()
	}
	return true
}

// dropCutEdges zeroes the slots whose references are no longer counted. Nothing can
// reach those slots any more, so plain stores do.
func (g *graph) dropCutEdges(condemned []heap.Handle) {
	for _, r := range g.runs {
		for i := r.start; i < r.end && len(condemned) > 0; i++ {
			if n := &g.nodes[i]; n.id == condemned[0] {
				condemned = condemned[1:]
				header := heap.Locate(n.id)
				for j, offset := range r.shape.Slots {
					if to := g.edges[n.firstEdge+j]; to >= 0 && g.nodes[to].cut {
						*slotAt(header, offset) = 0
					}
				}
			}
		}
	}
}
