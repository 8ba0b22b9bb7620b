// Package tables holds the flat, index-based collections that keep work on
// millions of objects linear and free of small allocations.
package tables

import "slices"

// A Table numbers distinct values in the order that it meets them.
type Table[T comparable] struct {
	Values  []T
	indexes map[T]int32
}

// Index returns v's place in Values, adding it if it is new.
func (t *Table[T]) Index(v T) int32 {
	i, ok := t.indexes[v]
	if !ok {
		if t.indexes == nil {
			t.indexes = map[T]int32{}
		}
		i = int32(len(t.Values))
		t.indexes[v] = i
		t.Values = Push(t.Values, v)
	}
	return i
}

// Forget makes every value new again if the table knows limit of them. Values keeps them.
func (t *Table[T]) Forget(limit int) {
	if len(t.indexes) >= limit {
		clear(t.indexes)
	}
}

// Buckets holds numbers grouped by a key.
type Buckets struct {
	starts []int32 // key k's numbers are Items[starts[k]:starts[k+1]]
	Items  []int32
}

// Bucket groups the numbers below n by key, with a stable counting sort. It
// leaves out numbers whose key is negative.
func Bucket(keys, n int, key func(int32) int32) Buckets {
	starts := make([]int32, keys+2)
	for i := range int32(n) {
		if k := key(i); k >= 0 {
			starts[k+2]++
		}
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	items := make([]int32, starts[keys+1])
	for i := range int32(n) {
		if k := key(i); k >= 0 {
			items[starts[k+1]] = i
			starts[k+1]++
		}
	}
	return Buckets{starts[:keys+1], items}
}

// Len returns the number of keys.
func (b Buckets) Len() int { return len(b.starts) - 1 }

// Of returns the numbers that have the key, in rising order.
func (b Buckets) Of(key int32) []int32 { return b.Items[b.starts[key]:b.starts[key+1]] }

// Push is append with doubling. Past a few hundred elements append grows by a
// quarter, which would copy a table of millions about five times over.
func Push[T any](list []T, v T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list)+1)
	}
	return append(list, v)
}

// Within reports whether i is an index of list.
func Within[T any](i int32, list []T) bool { return i >= 0 && int(i) < len(list) }
