package cycles

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/hooks"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
)

// readEdges reads every slot once, and counts the edges into each node.
func (g *graph) readEdges() {
	g.edges = make([]int32, 0, g.slots)
	for _, r := range g.runs {
		for i := r.start; i < r.end; i++ {
			header := heap.Locate(g.nodes[i].id)
			_, present := header.TagsFor(g.nodes[i].id)
			for _, offset := range r.shape.Slots {
				target := int32(empty)
				if present {
					target = g.follow(readSlot(slotAt(header, offset)))
				}
				if target >= 0 {
					g.nodes[target].inEdges++
				}
				g.edges = append(g.edges, target)
			}
		}
	}
}

// follow returns the edge for the handle in a slot.
func (g *graph) follow(h heap.Handle) int32 {
	if h == 0 {
		return empty
	}
	target := g.find(h)
	if target == elsewhere {
		if ticket := track.Lookup(h); ticket != nil {
			return g.find(heap.Handle(ticket.Object))
		}
	}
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
	if proc.Race {
		return heap.Handle(*slot) &^ heap.Tags
	}
	return heap.Handle(atomic.LoadUint64(slot)) &^ heap.Tags
}

// spareUnexplained spares each node that has references other than its edges, or is
// not Live, or is immortal. It must follow readEdges: an edge stored in between then
// looks like a reference from outside, which errs on the safe side.
func (g *graph) spareUnexplained() {
	for i := range g.nodes {
		if n := &g.nodes[i]; !n.spared && (n.inEdges == 0 || hooks.StrongCount(n.id) != int(n.inEdges)) {
			g.spare(int32(i))
		}
	}
}

// spare spares a node and all that it reaches.
func (g *graph) spare(root int32) {
	g.nodes[root].spared = true
	work := append(g.work, root)
	for len(work) > 0 {
		from := work[len(work)-1]
		work = work[:len(work)-1]
		for _, to := range g.edgesOf(from) {
			if to >= 0 && !g.nodes[to].spared {
				g.nodes[to].spared = true
				work = append(work, to)
			}
		}
	}
	g.work = work
}
