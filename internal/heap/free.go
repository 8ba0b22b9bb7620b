package heap

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// Free gives up h's cell for good. The caller has tagged it Gone, or never published it.
func (c *Class) Free(h Handle) { c.countFreed(h, 1) }

// Recycle is [Class.Free], except that if the class allows it, a later Alloc may
// return the same memory under the next generation. The caller has zeroed the payload.
func (c *Class) Recycle(h Handle) {
	index := proc.Pin()
	kept := c.Keep(index, h)
	proc.Unpin(index)
	if !kept {
		c.Return(h)
	}
}

// Keep is the half of [Class.Recycle] that inlines, for a caller that has the index from
// proc.Pin. It returns false if the caller must unpin and call [Class.Return].
func (c *Class) Keep(index int, h Handle) bool {
	if uint(index) >= uint(len(c.caches)) {
		return false
	}
	local := &c.caches[index]
	if h&^offsetMask == local.freeing {
		local.freed++
	} else if len(local.spare) < cap(local.spare) && uint32(h>>generationShift)&generationMask < lastGeneration {
		local.spare = append(local.spare, h+1<<generationShift)
	} else {
		return false
	}
	return true
}

// Return is the other half of [Class.Recycle].
func (c *Class) Return(h Handle) {
	if c.cells == 1 && !c.recycled.Load() {
		c.Free(h) // at once, because the chunk may be large
		return
	}
	local, index := c.pin()
	chunk, freed := local.freeing, local.freed
	recycles := c.recycled.Load()
	if recycles {
		local.freeing, local.freed = 0, 0
	} else {
		local.freeing, local.freed = h&^offsetMask, 1
	}
	if freed == c.cells && !recycles && len(local.vacant) < cap(local.vacant) && c.unlist(chunk.entry(), chunk.generation()) {
		local.vacant, freed = append(local.vacant, chunk.entry()), 0 // the usual case, under the one pin
	}
	c.unpin(index)
	if freed > 0 {
		c.countFreed(chunk, freed)
	}
	if recycles {
		c.RecycleAll([]Handle{h})
	}
}

// countFreed counts n more cells of h's chunk as freed, and retires it after the last.
func (c *Class) countFreed(h Handle, n int) {
	e := h.entry()
	if state := atomic.AddUint32(&e.page().states[e.index()], -uint32(n)); state%(1<<unfreedBits) == 0 {
		c.retire(e, state>>unfreedBits)
	}
}

// lastGeneration is a variable so that tests can reach it.
var lastGeneration uint32 = generationMask

// retire makes the entry of a chunk whose cells are all free vacant.
func (c *Class) retire(e entry, generation uint32) {
	if c.recycled.Load() {
		chunk := atomic.LoadPointer(&e.page().chunks[e.index()])
		for i := range c.cells {
			generation = max(generation, Handle(atomic.LoadUint64(&c.header(chunk, i).ID)).generation())
		}
	}
	if !c.unlist(e, generation) {
		e.page().list(e, unsafe.Pointer(&deadChunk), generation, 0) // SAFETY: as in addPage
		return                                                      // for good: using the entry again would repeat a handle
	}
	local, index := c.pin()
	hasRoom := len(local.vacant) < cap(local.vacant)
	if hasRoom {
		local.vacant = append(local.vacant, e)
	}
	c.unpin(index)
	if !hasRoom && c.vacant.spill(c, vacantOf, []entry{e}) {
		c.reserve.relieve(&c.vacant)
	}
}

// unlist points an entry at the dead chunk under the next generation, if there is one.
func (c *Class) unlist(e entry, generation uint32) bool {
	if generation >= lastGeneration {
		return false
	}
	e.page().list(e, unsafe.Pointer(&deadChunk), generation+1, 0) // SAFETY: as in addPage
	return true
}
