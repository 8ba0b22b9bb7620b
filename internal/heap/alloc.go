package heap

import (
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// Alloc returns an unpublished cell with a zero payload, and its handle.
func (c *Class) Alloc() (*Header, Handle) {
	index := proc.Pin()
	h := c.Take(index)
	proc.Unpin(index)
	if h == 0 {
		h = c.Refill()
	}
	return Locate(h), h
}

// Take is the half of [Class.Alloc] that inlines, for a caller that has the index from
// proc.Pin. It returns 0 if the caller must unpin and call [Class.Refill].
func (c *Class) Take(index int) Handle {
	if uint(index) >= uint(len(c.caches)) {
		return 0
	}
	return c.caches[index].take(c.stride)
}

func (local *cache) take(stride uintptr) (h Handle) {
	if last := len(local.spare) - 1; last >= 0 {
		h, local.spare = local.spare[last], local.spare[:last]
	} else if local.next != local.end {
		h = local.next
		local.next += Handle(stride)
	}
	return h
}

// OnGrow, if set, is called when a processor takes a new chunk or a batch of recycled
// cells, with the number of cells. It runs under no lock of the heap, and may wait briefly.
var OnGrow atomic.Pointer[func(c *Class, cells int)]

func (c *Class) grow(cells int) {
	if onGrow := OnGrow.Load(); onGrow != nil {
		(*onGrow)(c, cells)
	}
}

// Refill is the other half of [Class.Alloc]. It restocks with recycled cells, or else
// opens a new chunk, and returns one cell.
func (c *Class) Refill() Handle {
	if c.shared.used.Load() {
		local, index := c.pin()
		h := local.take(c.stride)
		if c.unpin(index); h != 0 {
			return h
		}
	}
	recycles := c.recycled.Load()
	if recycles {
		if h, ok := c.spare.restock(c, spareOf); ok {
			c.grow(batch)
			return h
		}
	}
	c.grow(c.cells)
	chunk := c.newChunk(c.cells)

	local, index := c.pin()
	var h Handle
	if local.freed == c.cells && local.freeing.generation() < lastGeneration && !recycles {
		// The new chunk takes the place of one that has just emptied.
		h, local.freed = local.freeing+1<<generationShift, 0
	} else if last := len(local.vacant) - 1; last >= 0 {
		h, local.vacant = local.vacant[last].firstCell(), local.vacant[:last]
	} else {
		c.unpin(index)
		h = c.restockEntries().firstCell()
		local, index = c.pin()
	}
	h.entry().page().list(h.entry(), chunk, h.generation(), c.cells)
	if local.freed == 0 && c.cells > 1 && !recycles {
		local.freeing = h
	}
	isFirst := local.next == local.end // or another goroutine opened a chunk here meanwhile
	if isFirst {
		local.next, local.end = h+Handle(c.stride), h+Handle(c.stride)*Handle(c.cells)
	}
	c.unpin(index)
	if !isFirst {
		c.countFreed(h, c.cells-1)
	}
	return h
}

// firstCell returns the handle that the next chunk of a vacant entry will start with.
func (e entry) firstCell() Handle {
	generation := atomic.LoadUint32(&e.page().states[e.index()]) >> unfreedBits
	return Handle(e)<<entryShift | Handle(generation)<<generationShift
}

func (c *Class) restockEntries() entry {
	for {
		if e, ok := c.vacant.restock(c, vacantOf); ok {
			return e
		}
		if c.reserve.refill(&c.vacant) {
			continue
		}
		var fresh [pageEntries]entry
		first := addPage(c)
		for i := range fresh {
			fresh[i] = first + entry(pageEntries-1-i) // the last is taken first
		}
		c.vacant.put(fresh[:])
	}
}
