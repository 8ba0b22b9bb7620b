package tables

import (
	"cmp"
	"slices"
)

// A Cursor searches a sorted list, and is quickest near its last result. Objects
// mostly refer to those made just before or after them.
type Cursor[T cmp.Ordered] struct {
	list []T
	at   int
}

// NewCursor returns a cursor over a list that rises and has no repeats.
func NewCursor[T cmp.Ordered](list []T) Cursor[T] { return Cursor[T]{list: list} }

// Find returns v's index, and whether it is in the list.
func (c *Cursor[T]) Find(v T) (int32, bool) {
	const near = 32
	from, to := max(c.at-near, 0), min(c.at+near, len(c.list))
	if from == to || v < c.list[from] || v > c.list[to-1] {
		from, to = 0, len(c.list)
	}
	i, ok := slices.BinarySearch(c.list[from:to], v)
	c.at = from + i
	return int32(c.at), ok
}
