package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
)

// These two serve the fast paths of copy-on-write values. They make no call, so a
// loop around them keeps its variables in registers. The address means nothing
// unless ok is true.

// TryPayload is [Strong.Payload] where one comparison settles it. It never faults:
// ok is false for a zero or stale handle, and also for an object that is tracked,
// observed or immortal or has a side table. Fall back on Payload then.
func (s Strong) TryPayload() (payload unsafe.Pointer, ok bool) {
	c := heap.Locate(s.strong)
	// SAFETY: as heap.Header.Payload; the dead chunk has room for it too.
	return unsafe.Add(unsafe.Pointer(c), heap.HeaderSize), atomic.LoadUint64(&c.ID) == uint64(s.strong)
}

// TryUniquePayload is [Strong.TryPayload], with ok false as well unless s is the
// only strong reference to a Live object. Fall back on [Strong.IsUnique] then.
func (s Strong) TryUniquePayload() (payload unsafe.Pointer, ok bool) {
	c := heap.Locate(s.strong)
	// One branch tests both words: the ID is s, and no bit from deinitingBit up is set.
	// SAFETY: as in TryPayload.
	return unsafe.Add(unsafe.Pointer(c), heap.HeaderSize),
		(atomic.LoadUint64(&c.ID)^uint64(s.strong))|atomic.LoadUint64(&c.Word)/uint64(deinitingBit) == 0
}
