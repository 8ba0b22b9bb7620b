package heap

import (
	"runtime"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// AllowRecycling must be called before the first [Class.Recycle].
func (c *Class) AllowRecycling() { c.recycled.Store(true) }

// Recycles reports whether [Class.AllowRecycling] has been called.
func (c *Class) Recycles() bool { return c.recycled.Load() }

// Recycle is [Class.Free], except that a later Alloc may return the same memory
// under the next generation. The caller has zeroed the payload.
func (c *Class) Recycle(h Handle) {
	if h.generation() >= lastGeneration {
		c.Free(h)
		return
	}
	h += 1 << generationShift
	index := proc.Pin()
	local := c.cacheAt(index)
	ok := local != nil && local.spare.push(h)
	proc.Unpin(index)
	if !ok {
		c.spare.spill(c, spareOf, h)
		if c.spare.startTrimming() {
			c.trimAfterCollection()
		}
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
