package heap

import (
	"runtime"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// AllowRecycling lets [Class.Recycle] keep cells for reuse.
func (c *Class) AllowRecycling() { c.recycled.Store(true) }

// A Basket gathers cells for [Class.RecycleAll]. The zero Basket is empty.
type Basket struct {
	class *Class
	n     int
	last  uintptr // the address of the last cell of the previous batch
	cells [32]Handle
}

// Add is [Class.Recycle], put off until the next [Basket.Flush] at the latest. It makes
// no call, and so returns false if the caller must call [Basket.Restart] instead.
func (b *Basket) Add(c *Class, h Handle) bool {
	if c != b.class || uint(b.n) >= uint(len(b.cells)) {
		return false
	}
	b.cells[b.n] = h
	b.n++
	return true
}

// Restart flushes the basket and then adds a cell.
func (b *Basket) Restart(c *Class, h Handle) {
	b.Flush()
	b.class, b.cells[0], b.n = c, h, 1
}

// Flush gives back the cells that have been added.
func (b *Basket) Flush() {
	if b.n == 1 {
		b.class.Recycle(b.cells[0])
	} else if b.n > 1 {
		b.lookAhead()
		b.class.RecycleAll(b.cells[:b.n])
	}
	b.n = 0
}

// lookAhead prefetches the cells that are likely to be freed soon. Objects that were
// made together mostly go together, but a teardown first reaches them in an order
// too uneven for the processor to see the direction.
func (b *Basket) lookAhead() {
	const batches, farthest = 4, 4096
	here := uintptr(unsafe.Pointer(Locate(b.cells[b.n-1]))) // SAFETY: only used as a hint
	step := int(here - b.last)
	if size := max(step, -step); size <= farthest {
		proc.Prefetch(here+uintptr(batches*step), uintptr(size))
	}
	b.last = here
}

// RecycleAll is [Class.Recycle] for many cells, and is fastest if those of each chunk
// lie together. It overwrites the slice.
func (c *Class) RecycleAll(cells []Handle) {
	if c.recycled.Load() {
		kept, last := 0, lastGeneration
		for _, h := range cells {
			if h.generation() < last {
				cells[kept] = h + 1<<generationShift
				kept++
			} else {
				c.Free(h)
			}
		}
		if c.spare.spill(c, spareOf, cells[:kept]) && c.spare.startTrimming() {
			c.trimAfterCollection()
		}
		return
	}
	for len(cells) > 0 {
		e, n := cells[0].entry(), 1
		for n < len(cells) && cells[n].entry() == e {
			n++
		}
		c.countFreed(cells[0], n)
		cells = cells[n:]
	}
}

// trimAfterCollection arranges to free the recycled cells that stay unused for a
// whole cycle of Go's collector, so that a peak does not hold memory for good.
func (c *Class) trimAfterCollection() {
	// The canary has a pointer so that Go does not pack it with other small objects.
	runtime.AddCleanup(new(*byte), func(c *Class) {
		idle, again := c.spare.takeIdle()
		for _, h := range idle {
			c.Free(h)
		}
		if again {
			c.trimAfterCollection()
		}
	}, c)
}
