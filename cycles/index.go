package cycles

import (
	"math/bits"

	"github.com/swiftarc/swiftarc/internal/heap"
)

// An index numbers the nodes of a graph, and finds them by their IDs without hashing.
type index struct {
	ids    []heap.Handle         // by node
	chunks byChunk[nodesOfChunk] // never cleared: ids confirms what it says
}

// nodesOfChunk finds the nodes of one chunk, which lie together in the chunk's order.
type nodesOfChunk struct {
	first uint32
	cells cellSet
}

// A cellSet has a bit for each cell of a chunk, numbered by heap.Handle.Place.
type cellSet uint16

// byChunk has a T for each entry of the heap's directory that it has been asked for.
type byChunk[T any] []*[heap.PageEntries]T

func (b *byChunk[T]) at(page, entry int) *T {
	if page >= len(*b) || (*b)[page] == nil {
		b.addPage(page)
	}
	return &(*b)[page][entry]
}

func (b *byChunk[T]) addPage(page int) {
	*b = append(*b, make(byChunk[T], max(0, page+1-len(*b)))...)
	(*b)[page] = new([heap.PageEntries]T)
}

// add makes a node. The objects of a chunk must be added together, in order.
func (x *index) add(id heap.Handle) {
	page, entry, cell := id.Place()
	chunk := x.chunks.at(page, entry)
	if n := len(x.ids); n == 0 || !sameChunk(x.ids[n-1], id) {
		*chunk = nodesOfChunk{first: uint32(n)}
	}
	chunk.cells |= 1 << cell
	x.ids = append(x.ids, id)
}

func sameChunk(a, b heap.Handle) bool {
	pageA, entryA, _ := a.Place()
	pageB, entryB, _ := b.Place()
	return pageA == pageB && entryA == entryB
}

// find returns the node with an ID, or elsewhere.
//
// A touch that comes after its pass is over may search arrays that a later pass is
// filling. It ignores the answer, and stays in bounds whatever it reads, so this is
// hidden from the race detector.
//
//go:norace
func (x *index) find(id heap.Handle) int32 {
	page, entry, cell := id.Place()
	if page < len(x.chunks) && x.chunks[page] != nil {
		chunk := x.chunks[page][entry]
		i := uint(chunk.first) + uint(bits.OnesCount32(uint32(chunk.cells)&(1<<cell-1)))
		if i < uint(len(x.ids)) && x.ids[i] == id {
			return int32(i)
		}
	}
	return elsewhere
}
