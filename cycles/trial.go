package cycles

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
)

// readEdges reads every slot once, and counts the edges into each node.
func (g *graph) readEdges() {
	g.edges, g.inEdges = resized(g.edges, g.slots()), resized(g.inEdges, len(g.ids))
	clear(g.inEdges)
	g.anyElsewhere = false
	nodes, inEdges, edges := g.index, g.inEdges, g.edges[:0]
	for _, r := range g.runs {
		for _, id := range nodes.ids[r.start:r.end] {
			header := heap.Locate(id)
			_, present := header.TagsFor(id)
			for _, offset := range r.shape.Slots {
				var h heap.Handle
				if present {
					h = readSlot(slotAt(header, offset))
				}
				target := nodes.find(h)
				if target == elsewhere {
					target = g.followOther(h)
				}
				if target >= 0 {
					inEdges[target]++
				}
				edges = append(edges, target)
			}
		}
	}
}

// followOther returns the edge for a handle that is no node's ID.
func (g *graph) followOther(h heap.Handle) int32 {
	if h == 0 {
		return empty
	}
	target := int32(elsewhere)
	if ticket := track.Lookup(h); ticket != nil {
		target = g.find(heap.Handle(ticket.Object))
	}
	g.anyElsewhere = g.anyElsewhere || target == elsewhere
	return target
}

func slotAt(header *heap.Header, offset uintptr) *uint64 {
	// SAFETY: callers have matched the header to an object of the shape that gave
	// the offset. Even recycled, its memory only ever holds that type.
	return (*uint64)(unsafe.Add(header.Payload(), offset))
}

// readSlot returns the handle in a slot. The slot's object may be dying meanwhile,
// and its payload being cleared by plain stores. That is harmless, because such a
// node is spared with all it seems to reach, so it is hidden from the race detector.
//
//go:norace
func readSlot(slot *uint64) heap.Handle {
	if step.Fine {
		step.At("load", slot)
	}
	if proc.Race {
		return heap.Handle(*slot) &^ heap.Tags
	}
	return heap.Handle(atomic.LoadUint64(slot)) &^ heap.Tags
}

// spareUnexplained spares each node that has references other than its edges, or is
// not Live, or is immortal. It must follow readEdges: an edge stored in between then
// looks like a reference from outside, which errs on the safe side.
func (g *graph) spareUnexplained() {
	for i, in := range g.inEdges {
		if in == 0 || in != spared && seam.Object.StrongCount(g.ids[i]) != int(in) {
			g.spare(int32(i))
		}
	}
}

// spare spares a node and all that it reaches.
func (g *graph) spare(root int32) {
	g.inEdges[root] = spared
	work, r := append(g.work, root), &g.runs[0]
	for len(work) > 0 {
		from := int(work[len(work)-1])
		work = work[:len(work)-1]
		if from < r.start || from >= r.end {
			r = g.runOf(from)
		}
		for _, to := range g.edgesOf(r, from) {
			if to >= 0 && g.inEdges[to] != spared {
				g.inEdges[to] = spared
				work = append(work, to)
			}
		}
	}
	g.work = work
}
