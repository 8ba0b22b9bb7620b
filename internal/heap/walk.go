package heap

import (
	"iter"
	"sync/atomic"
	"unsafe"
)

// Classes returns every class that has allocated, oldest first.
func Classes() []*Class {
	directory.Lock()
	defer directory.Unlock()
	return directory.classes[:len(directory.classes):len(directory.classes)]
}

// Cells yields each published cell that is not Gone. It is safe at any time: a cell
// that exists throughout is seen once, and one that comes or goes may be missed.
func (c *Class) Cells() iter.Seq2[Handle, *Header] {
	return func(yield func(Handle, *Header) bool) {
		for chunk := range c.Chunks() {
			for i := range c.cells {
				if h, header := c.Cell(chunk, i); h != 0 && !yield(h, header) {
					return
				}
			}
		}
	}
}

// A Chunk is one of a class's chunks, as a walk found it.
type Chunk struct {
	Page, Entry int    // as [Handle.Place] gives them for its cells
	Generation  uint32 // differs for each chunk that the entry lists, unless the walk races with that
	start       unsafe.Pointer
}

// Chunks yields the class's chunks without reading them, on the terms of [Class.Cells].
func (c *Class) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		for _, first := range c.firstEntries() {
			p := first.page()
			for i := range pageEntries {
				start := atomic.LoadPointer(&p.chunks[i])
				if start == unsafe.Pointer(&deadChunk) { // SAFETY: only compared
					continue
				}
				if !yield(Chunk{int(first >> entryBits), i, atomic.LoadUint32(&p.states[i]) >> unfreedBits, start}) {
					return
				}
			}
		}
	}
}

// Cell returns a chunk's i'th cell. The handle is 0 if it is unpublished or Gone.
func (c *Class) Cell(chunk Chunk, i int) (Handle, *Header) {
	header := c.header(chunk.start, i)
	if id := atomic.LoadUint64(&header.ID); id&Gone != Gone {
		return Handle(id &^ Tags), header
	}
	return 0, header
}

// CellsPerChunk returns the bound on the i of [Class.Cell], which is at most 16.
func (c *Class) CellsPerChunk() int { return c.cells }

// Entries returns how many entries of the directory a walk of the class reads.
func (c *Class) Entries() int { return len(c.firstEntries()) * pageEntries }

func (c *Class) firstEntries() []entry {
	directory.Lock()
	defer directory.Unlock()
	return c.pages
}
