package heap

import (
	"slices"
	"sync"
)

// batch is how many items move between a stock and its depot at a time.
const batch = 64

// A stock is one processor's supply of vacant entries or recycled cells: a slice in its
// cache, which gets room for two batches at the first use.
func vacantOf(c *cache) *[]entry { return &c.vacant }
func spareOf(c *cache) *[]Handle { return &c.spare }

// fill moves as many items as fit to a stock, and returns the others.
func fill[T any](stock *[]T, items []T) (rest []T) {
	if *stock == nil {
		*stock = make([]T, 0, 2*batch)
	}
	n := min(len(items), cap(*stock)-len(*stock))
	*stock = append(*stock, items[:n]...)
	return items[n:]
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

// spill adds items to the processor's stock. If they do not all fit, it moves the rest
// here with a batch from that stock, and reports true.
func (d *depot[T]) spill(c *Class, stockOf func(*cache) *[]T, items []T) bool {
	local, index := c.pin()
	stock := stockOf(local)
	if items = fill(stock, items); len(items) == 0 {
		c.unpin(index)
		return false
	}
	moved := [batch]T((*stock)[batch:])
	*stock = (*stock)[:batch]
	c.unpin(index)
	d.mu.Lock()
	d.items = append(append(d.items, moved[:]...), items...)
	d.mu.Unlock()
	return true
}

// restock returns one item, and moves the rest of a batch to the processor's stock.
func (d *depot[T]) restock(c *Class, stockOf func(*cache) *[]T) (item T, ok bool) {
	var buffer [batch]T
	d.mu.Lock()
	kept := max(0, len(d.items)-batch)
	n := copy(buffer[:], d.items[kept:])
	d.items, d.idle = d.items[:kept], min(d.idle, kept)
	d.mu.Unlock()
	if n == 0 {
		return item, false
	}
	local, index := c.pin()
	rest := fill(stockOf(local), buffer[:n-1])
	c.unpin(index)
	if len(rest) > 0 {
		d.put(rest)
	}
	return buffer[n-1], true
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
