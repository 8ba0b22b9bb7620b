package heap

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// A Class allocates cells whose payloads have one Go type.
type Class struct {
	caches  []cache       // by proc.Pin's index; never replaced
	stride  uintptr       // of a cell
	detours atomic.Uint32 // a Detour

	// Owner is the *object.Type of a class of objects, and nil for any other class.
	Owner any

	cells    int // in a chunk
	newChunk func(cells int) unsafe.Pointer
	recycled atomic.Bool // cells may have been recycled, so a chunk's generations may differ
	annexed  sync.Once

	// shared serves the processors that GOMAXPROCS adds beyond the caches.
	shared struct {
		sync.Mutex
		used atomic.Bool
		cache
	}
	vacant  depot[entry]
	reserve reserve       // more vacant entries
	spare   depot[Handle] // recycled cells
	pages   []entry       // the first entry of each; guarded by directory
}

// A cache is the part of a class that one processor uses while pinned.
type cache struct {
	next, end Handle         // the cells of the open chunk that have not been handed out
	chunk     unsafe.Pointer // the open chunk
	spare     []Handle       // recycled cells; it has no room unless the class recycles

	// Cells mostly go in the order that they came. So the frees of one chunk are counted
	// here, with no atomic operation, until a cell of another chunk is freed.
	freeing Handle // the first cell of that chunk, or 0
	freed   int

	vacant []entry
	_      [40]byte // makes two cache lines, so that no two processors write the same one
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
	c.caches = make([]cache, max(runtime.NumCPU(), runtime.GOMAXPROCS(0), 4))
	c.stride = unsafe.Sizeof(*(*cell[T])(nil)) // SAFETY: Sizeof does not evaluate its operand
	c.cells = max(1, int(chunkBytes/c.stride))
	c.newChunk = func(cells int) unsafe.Pointer {
		// SAFETY: a typed allocation, so Go's collector scans the payloads.
		return unsafe.Pointer(unsafe.SliceData(make([]cell[T], cells)))
	}
	c.enlist()
}

// Stride returns the size of a cell, header included.
func (c *Class) Stride() uintptr { return c.stride }

// IsSmall reports whether a chunk takes at most 256 bytes.
func (c *Class) IsSmall() bool { return c.stride <= chunkBytes }

// pin returns a cache that is the caller's alone until it passes the index to unpin.
func (c *Class) pin() (local *cache, index int) {
	if index = proc.Pin(); index < len(c.caches) {
		return &c.caches[index], index
	}
	proc.Unpin(index)
	c.shared.Lock()
	c.shared.used.Store(true)
	return &c.shared.cache, -1
}

func (c *Class) unpin(index int) {
	if index >= 0 {
		proc.Unpin(index)
	} else {
		c.shared.Unlock()
	}
}

// header returns the header of a chunk's i'th cell.
func (c *Class) header(chunk unsafe.Pointer, i int) *Header {
	// SAFETY: callers pass one of c's chunks and i < c.cells.
	return (*Header)(unsafe.Add(chunk, uintptr(i)*c.stride))
}
