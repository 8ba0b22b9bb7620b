package heap

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
)

const (
	chunkBytes = 1 << generationShift
	maxPages   = 1 << pageBits
	// pageEntries leaves out four entries, so that a page exactly fills one of Go's size classes.
	pageEntries = 1<<entryBits - 4
	// unfreedBits holds the number of cells in a chunk: at most 256/24.
	unfreedBits = 32 - generationBits
)

type page struct {
	uses   uses
	chunks [1 << entryBits]unsafe.Pointer // each a chunk, or deadChunk
	class  *Class
	// states holds each entry's generation, above the number of its cells not yet freed.
	states [pageEntries]uint32
}

// list points an entry at a chunk. Only the caller may be writing the entry.
func (p *page) list(e entry, chunk unsafe.Pointer, generation uint32, unfreed int) {
	state := generation<<unfreedBits | uint32(unfreed)
	if storesAreOrdered {
		p.states[e.index()], p.chunks[e.index()] = state, chunk
	} else {
		atomic.StoreUint32(&p.states[e.index()], state)
		atomic.StorePointer(&p.chunks[e.index()], chunk)
	}
}

// An entry is the top bits of a handle: a page and a position in it.
type entry uint32

func (h Handle) entry() entry { return entry(h >> entryShift) }
func (e entry) page() *page   { return pages()[e>>entryBits&(maxPages-1)] }
func (e entry) index() int    { return int(e) & (1<<entryBits - 1) }

var (
	// pageWords is the top of the directory. It is typed as integers so that Go's
	// collector does not scan two megabytes in every cycle of every program.
	pageWords [maxPages]uintptr
	// pageCount is stored after the page that it counts. Page 0 is for the zero handle.
	pageCount atomic.Uint32

	directory struct {
		sync.Mutex
		pages   []*page  // keeps what pageWords points at
		classes []*Class // those that have a page
	}

	// deadChunk is long enough for a header and a side table at any offset.
	deadChunk [2 * chunkBytes / 8]uint64
)

func init() {
	for i := range deadChunk {
		deadChunk[i] = ^uint64(0) // an entry past pageEntries, so no handle
	}
	addPage(nil)
}

func pages() *[maxPages]*page {
	// SAFETY: pageWords holds only nil and pointers to pages. directory.pages keeps
	// those for good, and Go's heap objects do not move.
	return (*[maxPages]*page)(unsafe.Pointer(&pageWords))
}

// addPage gives class a new page and returns its first entry.
func addPage(class *Class) entry {
	p := &page{class: class}
	for i := range p.chunks {
		p.chunks[i] = unsafe.Pointer(&deadChunk) // SAFETY: only ever read as headers
	}
	directory.Lock()
	defer directory.Unlock()
	n := len(directory.pages)
	if n == maxPages {
		panic(lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrOverflow, Op: "New",
			Detail: "the heap's directory is full: it lists at most 267 million chunks"}))
	}
	directory.pages = append(directory.pages, p)
	// SAFETY: see pages. The store is of an integer because GOEXPERIMENT=cgocheck2
	// takes a pointer-free global for C's memory.
	pageWords[n] = uintptr(unsafe.Pointer(p))
	pageCount.Store(uint32(n + 1))
	first := entry(n << entryBits)
	if class != nil {
		if len(class.pages) == 0 {
			directory.classes = append(directory.classes, class)
		}
		class.pages = append(class.pages, first)
	}
	return first
}

// Locate returns the header that is now at h's place, which is h's own only if
// its ID says so. h must be zero or have come from [Class.Alloc]; see [Find].
func Locate(h Handle) *Header {
	// SAFETY: the entry holds deadChunk or a chunk of the class that made h, and in
	// both h's offset is in bounds. See pages for the first cast, which is spelled out
	// here to save inlining budget. For the same reason the load is plain: a word is
	// read whole, and either chunk that a racing store can leave there is safe to read.
	if proc.Race {
		return (*Header)(unsafe.Add(atomic.LoadPointer(&pages()[h>>pageShift].chunks[h.entry().index()]), uint8(h)))
	} else {
		return (*Header)(unsafe.Add((*[maxPages]*page)(unsafe.Pointer(&pageWords))[h>>pageShift].chunks[h>>entryShift&(1<<entryBits-1)], uint8(h)))
	}
}

// ClassOf returns the class that made h, even after the cell is gone, or nil for
// the zero handle. Its precondition is that of [Locate].
func ClassOf(h Handle) *Class { return pages()[h>>pageShift].class }

// Find checks a word of unknown origin. If it has the shape of a handle that some
// class has made, Find returns that class, and the word is safe for [Locate].
func Find(h Handle) *Class {
	e := h.entry()
	if uint32(e>>entryBits) >= pageCount.Load() || e.index() >= pageEntries {
		return nil
	}
	c := e.page().class
	if offset := uintptr(uint8(h)); c == nil || offset%c.stride != 0 || offset/c.stride >= uintptr(c.cells) {
		return nil
	}
	return c
}
