package heap

import "sync/atomic"

// Restart uses up the calling processor's open chunk and recycled cells, in each class.
// The same allocations and frees then meet the same chunk boundaries and reuse the same
// cells each time, which an exploration of atomic steps needs in order to repeat itself.
func Restart() {
	for _, c := range Classes() {
		if c.cells > 1 || c.recycled.Load() {
			c.restart()
		}
	}
}

// restart takes cells until it has had the whole of a new chunk.
func (c *Class) restart() {
	for inNewChunk := false; ; {
		header, h := c.Alloc()
		cell := int(uintptr(uint8(h)) / c.stride)
		inNewChunk = inNewChunk || cell == 0 && atomic.LoadUint64(&header.ID) == 0
		if c.Free(h); inNewChunk && cell == c.cells-1 {
			return
		}
	}
}
