package heap

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// A Class allocates cells whose payloads have one Go type.
type Class struct {
	// Owner is the *object.Type of a class of objects, and nil for any other class.
	Owner any

	// The caches, by proc.Pin's index: a slice that is replaced and never changed. Its
	// two halves are apart to save a load. The length only grows, and is stored last.
	firstCache atomic.Pointer[*cache]
	cacheCount atomic.Uint32

	stride   uintptr
	cells    int // in a chunk
	newChunk func(cells int) unsafe.Pointer
	recycled atomic.Bool // cells may have been recycled, so a chunk's generations may differ

	detours atomic.Uint32 // a Detour
	annexed sync.Once

	growing sync.Mutex // held to replace the caches
	vacant  depot[entry]
	reserve reserve       // more vacant entries
	spare   depot[Handle] // recycled cells
	pages   []entry       // the first entry of each; guarded by directory
}

// A cache is the part of a class that one processor uses while pinned.
type cache struct {
	chunk  unsafe.Pointer // the open chunk; nil once used up, so that it is not kept
	next   Handle         // of its next cell
	left   int            // cells that it has not handed out
	spare  stock[Handle]
	vacant stock[entry]
	_      [64]byte // keeps the next cache off this one's last line
}

type cell[T any] struct {
	header  Header
	payload T
}

// NewClass returns a class for payloads of type T. It takes no room in the
// directory until its first Alloc.
func NewClass[T any]() *Class {
	c := new(Class)
	InitClass[T](c)
	return c
}

// InitClass is [NewClass] for a class that is a field of its owner.
func InitClass[T any](c *Class) {
	c.stride = unsafe.Sizeof(*(*cell[T])(nil)) // SAFETY: Sizeof does not evaluate its operand
	c.cells = max(1, int(chunkBytes/c.stride))
	c.enlist()
	c.newChunk = func(cells int) unsafe.Pointer {
		// SAFETY: a typed allocation, so Go's collector scans the payloads.
		return unsafe.Pointer(unsafe.SliceData(make([]cell[T], cells)))
	}
}

// Stride returns the size of a cell, header included.
func (c *Class) Stride() uintptr { return c.stride }

// IsSmall reports whether a chunk takes at most 256 bytes.
func (c *Class) IsSmall() bool { return c.stride <= chunkBytes }

// cacheAt returns the cache for a pinned index, or nil if it is not made yet.
func (c *Class) cacheAt(index int) *cache {
	if index < int(c.cacheCount.Load()) {
		// SAFETY: the slice was at least that long before its length was read.
		return *(**cache)(unsafe.Add(unsafe.Pointer(c.firstCache.Load()), uintptr(index)*unsafe.Sizeof(c)))
	}
	return nil
}

// pin pins the goroutine and returns its cache, and the index for proc.Unpin.
func (c *Class) pin() (*cache, int) {
	for {
		index := proc.Pin()
		if local := c.cacheAt(index); local != nil {
			return local, index
		}
		proc.Unpin(index)
		c.addCache(index)
	}
}

func (c *Class) addCache(index int) {
	c.growing.Lock()
	defer c.growing.Unlock()
	if c.cacheAt(index) == nil {
		old := unsafe.Slice(c.firstCache.Load(), c.cacheCount.Load()) // SAFETY: they change only under the lock
		caches := make([]*cache, max(index+1, len(old)))
		copy(caches, old)
		caches[index] = new(cache)
		c.firstCache.Store(&caches[0])
		c.cacheCount.Store(uint32(len(caches)))
	}
}

// Alloc returns an unpublished cell with a zero payload, and its handle.
func (c *Class) Alloc() (*Header, Handle) {
	index := proc.Pin()
	if local := c.cacheAt(index); local != nil {
		if c.recycles() {
			if h, ok := local.spare.pop(); ok {
				proc.Unpin(index)
				return Locate(h), h
			}
		}
		if local.left > 0 {
			chunk, h := local.chunk, local.next
			local.next += Handle(c.stride)
			if local.left--; local.left == 0 {
				local.chunk = nil
			}
			proc.Unpin(index)
			// SAFETY: left counted this cell, so its offset is inside the chunk.
			return (*Header)(unsafe.Add(chunk, uint8(h))), h
		}
	}
	proc.Unpin(index)
	return c.allocSlow()
}

// OnGrow, if set, is called when a processor takes a new chunk or a batch of recycled
// cells, with the number of cells. It runs under no lock of the heap, and may wait briefly.
var OnGrow atomic.Pointer[func(c *Class, cells int)]

func (c *Class) grow(cells int) {
	if onGrow := OnGrow.Load(); onGrow != nil {
		(*onGrow)(c, cells)
	}
}

// allocSlow restocks with recycled cells, or else opens a new chunk.
func (c *Class) allocSlow() (*Header, Handle) {
	if c.recycles() {
		if h, ok := c.spare.restock(c, spareOf); ok {
			c.grow(batch)
			return Locate(h), h
		}
	}
	c.grow(c.cells)
	chunk := c.newChunk(c.cells)
	local, index := c.pin()
	e, ok := local.vacant.pop()
	if !ok {
		proc.Unpin(index)
		e = c.restockEntries()
		local, index = c.pin()
	}
	p := e.page()
	generation := atomic.LoadUint32(&p.states[e.index()]) >> unfreedBits
	p.list(e, chunk, generation, c.cells)
	h := Handle(e)<<entryShift | Handle(generation)<<generationShift
	surplus := c.cells - 1
	if local.left == 0 && surplus > 0 {
		local.chunk, local.next, local.left = chunk, h+Handle(c.stride), surplus
		surplus = 0
	}
	proc.Unpin(index)
	if surplus > 0 {
		// Another goroutine opened a chunk on this processor meanwhile.
		atomic.AddUint32(&p.states[e.index()], -uint32(surplus))
	}
	return (*Header)(chunk), h // SAFETY: a chunk starts with a header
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

// Free gives up h's cell for good. The caller has tagged it Gone, or never published it.
func (c *Class) Free(h Handle) {
	if state := h.entry().countFreed(); state%(1<<unfreedBits) == 0 {
		c.retire(h.entry(), state>>unfreedBits)
	}
}

// countFreed counts one more of an entry's cells as freed, and returns its state.
func (e entry) countFreed() uint32 { return atomic.AddUint32(&e.page().states[e.index()], ^uint32(0)) }

// lastGeneration is a variable so that tests can reach it.
var lastGeneration uint32 = 1<<generationBits - 1

// retire takes a chunk whose cells are all free out of the directory.
func (c *Class) retire(e entry, generation uint32) {
	p := e.page()
	if c.recycled.Load() {
		chunk := atomic.LoadPointer(&p.chunks[e.index()])
		for i := range c.cells {
			generation = max(generation, Handle(atomic.LoadUint64(&c.header(chunk, i).ID)).generation())
		}
	}
	p.list(e, unsafe.Pointer(&deadChunk), generation+1, 0) // SAFETY: as in addPage
	if generation >= lastGeneration {
		return // using the entry again would repeat a handle
	}
	local, index := c.pin()
	ok := local.vacant.push(e)
	proc.Unpin(index)
	if !ok {
		c.vacant.spill(c, vacantOf, e)
		c.reserve.relieve(&c.vacant)
	}
}

// header returns the header of a chunk's i'th cell.
func (c *Class) header(chunk unsafe.Pointer, i int) *Header {
	// SAFETY: callers pass one of c's chunks and i < c.cells.
	return (*Header)(unsafe.Add(chunk, uintptr(i)*c.stride))
}
