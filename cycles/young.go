package cycles

import (
	"math/bits"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
)

// Most garbage is young, so the automatic mode leaves the objects that have lasted
// out of most passes. Ages only choose what to look at: one that is wrong, as it can be
// for a recycled cell, delays some garbage until the next whole pass.
type ages struct {
	chunks byChunk[agesOfChunk]

	old      int // objects that the last whole pass spared
	promoted int // those that have become old since
	made     int // roughly how many have been made since

	// The bytes that the program holds, and the least that it has held since the last whole pass.
	held, leastHeld int64
}

type agesOfChunk struct {
	generation uint32
	old        cellSet
	// The young objects that the latest pass spared, and that the one before did.
	spared, sparedBefore cellSet
}

// A whole pass is due when the old objects have grown by a half, or when the program
// has made eight times their number. So it costs each object made at most three visits.
// One is also due when the bytes held have grown by a half, since a few old objects can hold many.
const oldGrowthDivisor, madePerOld = 2, 8

func (a *ages) wholePassIsDue() bool {
	return a.promoted > a.old/oldGrowthDivisor || a.made >= a.old*madePerOld ||
		a.held > a.leastHeld+a.leastHeld/oldGrowthDivisor+minBytes
}

// search starts a pass over the young objects, or over all if that is due.
func (a *ages) search(p *pass) {
	if a.leastHeld = min(a.leastHeld, a.held); a.wholePassIsDue() {
		p.shelf = &wholeGraphs
		p.search(listAll())
		a.afterWholePass(p.graph)
	} else {
		p.shelf = &youngGraphs
		p.search(a.listYoung())
		a.afterYoungPass(p.graph)
	}
}

// listYoung returns the objects that can be on a cycle and are not old, in a graph from
// youngGraphs. It does not read a chunk whose objects are all old.
func (a *ages) listYoung() *graph {
	g := youngGraphs.take()
	for _, class := range cyclicClasses() {
		for chunk := range class.Chunks() {
			age := a.chunks.at(chunk.Page, chunk.Entry)
			if age.generation != chunk.Generation {
				*age = agesOfChunk{generation: chunk.Generation}
			}
			if bits.OnesCount32(uint32(age.old)) < class.CellsPerChunk() {
				age.spared, age.sparedBefore = 0, age.spared
				g.addChunk(class, chunk, age.old)
			}
		}
		g.endRun(seam.Object.ShapeOf(class))
	}
	return g
}

// afterYoungPass makes old what two passes in a row have spared. One is not enough:
// each pass meets some structure that is half built, and garbage a moment later.
func (a *ages) afterYoungPass(g *graph) {
	for i, in := range g.inEdges {
		if in != spared {
			continue
		}
		if age, cell := a.of(g.ids[i]); age.sparedBefore&cell != 0 {
			age.old |= cell
			a.promoted++
		} else {
			age.spared |= cell
		}
	}
}

// afterWholePass makes exactly the spared objects old.
func (a *ages) afterWholePass(g *graph) {
	*a = ages{chunks: a.chunks, held: a.held, leastHeld: a.held}
	for _, class := range cyclicClasses() {
		for chunk := range class.Chunks() {
			*a.chunks.at(chunk.Page, chunk.Entry) = agesOfChunk{generation: chunk.Generation}
		}
	}
	for i, id := range g.ids {
		if g.inEdges[i] == spared {
			age, cell := a.of(id)
			age.old |= cell
			a.old++
		}
	}
}

func (a *ages) of(id heap.Handle) (*agesOfChunk, cellSet) {
	page, entry, cell := id.Place()
	return a.chunks.at(page, entry), 1 << cell
}
