package heap

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// Alloc returns an unpublished cell with a zero payload, and its handle.
func (c *Class) Alloc() (*Header, Handle) {
	index := proc.Pin()
	header, h := c.Cut(index)
	if header == nil {
		header, h = c.Reuse(index)
	}
	proc.Unpin(index)
	if header == nil {
		return c.Refill()
	}
	return header, h
}

// Cut, [Class.Reuse] and [Class.Refill] are the steps of [Class.Alloc], for a caller that
// cannot afford its call. Cut takes the next cell of the open chunk, if there is one.
func (c *Class) Cut(index int) (*Header, Handle) {
	if uint(index) < uint(len(c.caches)) {
		if local := &c.caches[index]; local.next != local.end {
			h := local.next
			local.next += Handle(c.stride)
			return (*Header)(unsafe.Add(local.chunk, uint8(h))), h // SAFETY: next is short of the chunk's end
		}
	}
	return nil, 0
}

// Reuse takes a recycled cell, if the processor has one.
func (c *Class) Reuse(index int) (header *Header, h Handle) {
	if uint(index) < uint(len(c.caches)) {
		if spare := &c.caches[index].spare; len(*spare) > 0 {
			h, *spare = (*spare)[len(*spare)-1], (*spare)[:len(*spare)-1]
			header = Locate(h)
		}
	}
	return
}

// takeShared is Cut and Reuse for a processor that has no cache of its own.
func (c *Class) takeShared() (h Handle) {
	local, index := c.pin()
	defer c.unpin(index)
	if last := len(local.spare) - 1; local.next != local.end {
		h, local.next = local.next, local.next+Handle(c.stride)
	} else if last >= 0 {
		h, local.spare = local.spare[last], local.spare[:last]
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

// Refill restocks with recycled cells, or else opens a new chunk, and returns one cell.
// The caller is not pinned.
func (c *Class) Refill() (*Header, Handle) {
	if c.shared.used.Load() {
		if h := c.takeShared(); h != 0 {
			return Locate(h), h
		}
	}
	recycles := c.recycled.Load()
	if recycles {
		if h, ok := c.spare.restock(c, spareOf); ok {
			c.grow(batch)
			return Locate(h), h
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
	if isFirst && c.cells > 1 {
		local.chunk, local.next, local.end = chunk, h+Handle(c.stride), h+Handle(c.stride)*Handle(c.cells)
	}
	c.unpin(index)
	if !isFirst {
		c.countFreed(h, c.cells-1)
	}
	return (*Header)(chunk), h // SAFETY: a chunk starts with a header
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
