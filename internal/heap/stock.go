package heap

import (
	"slices"
	"sync"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// batch is how many items move between a stock and its depot at a time.
const batch = 64

// A stock is one processor's supply of vacant entries or recycled cells. It is
// only used while pinned.
type stock[T any] struct {
	n     int
	items [2 * batch]T
}

func vacantOf(c *cache) *stock[entry] { return &c.vacant }
func spareOf(c *cache) *stock[Handle] { return &c.spare }

func (s *stock[T]) pop() (item T, ok bool) {
	if s.n == 0 {
		return item, false
	}
	s.n--
	return s.items[s.n&(2*batch-1)], true
}

func (s *stock[T]) push(item T) bool {
	if uint(s.n) >= uint(len(s.items)) {
		return false
	}
	s.items[s.n] = item
	s.n++
	return true
}

// A depot holds what does not fit in the stocks, so that one goroutine can
// allocate what another frees. Its lock is never taken while pinned.
type depot[T any] struct {
	mu       sync.Mutex
	items    []T
	idle     int  // the fewest items there have been since the last takeIdle
	trimming bool // a takeIdle is scheduled
}

func (d *depot[T]) put(items []T) {
	d.mu.Lock()
	d.items = append(d.items, items...)
	d.mu.Unlock()
}

// spill stores the items that a full stock refused, with a batch from that stock.
func (d *depot[T]) spill(c *Class, stockOf func(*cache) *stock[T], refused ...T) {
	var moved [batch]T
	local, index := c.pin()
	s := stockOf(local)
	n := copy(moved[:], s.items[max(0, s.n-batch):s.n])
	s.n -= n
	proc.Unpin(index)
	d.mu.Lock()
	d.items = append(append(d.items, moved[:n]...), refused...)
	d.mu.Unlock()
}

// restock returns one item, and moves the rest of a batch to the processor's stock.
func (d *depot[T]) restock(c *Class, stockOf func(*cache) *stock[T]) (item T, ok bool) {
	var buffer [batch]T
	d.mu.Lock()
	kept := max(0, len(d.items)-batch)
	n := copy(buffer[:], d.items[kept:])
	d.items, d.idle = d.items[:kept], min(d.idle, kept)
	d.mu.Unlock()
	if n == 0 {
		return item, false
	}
	item, rest := buffer[n-1], buffer[:n-1]
	local, index := c.pin()
	s := stockOf(local)
	fitted := copy(s.items[s.n:], rest)
	s.n += fitted
	proc.Unpin(index)
	if fitted < len(rest) {
		d.put(rest[fitted:])
	}
	return item, true
}

// startTrimming reports whether the caller must schedule a takeIdle.
func (d *depot[T]) startTrimming() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	start := !d.trimming
	d.trimming = true
	return start
}

// takeIdle removes the items that nobody has needed since it was last called. It
// reports whether the caller must schedule it again.
func (d *depot[T]) takeIdle() (idle []T, again bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.idle > 0 {
		idle, d.items = d.items[:d.idle], slices.Clone(d.items[d.idle:])
	}
	if len(d.items) == 0 {
		d.items = nil // an empty clone would keep the old array
	}
	d.idle = len(d.items)
	d.trimming = d.idle > 0
	return idle, d.trimming
}
