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
		directory.Lock()
		firsts := c.pages
		directory.Unlock()
		for _, first := range firsts {
			p := first.page()
			for i := range pageEntries {
				chunk := atomic.LoadPointer(&p.chunks[i])
				if chunk == unsafe.Pointer(&deadChunk) { // SAFETY: only compared
					continue
				}
				for j := range c.cells {
					header := c.header(chunk, j)
					id := atomic.LoadUint64(&header.ID)
					if id != 0 && id&Gone != Gone && !yield(Handle(id&^Tags), header) {
						return
					}
				}
			}
		}
	}
}
