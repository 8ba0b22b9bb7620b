package memgraph

import (
	"cmp"
	"slices"

	"github.com/swiftarc/swiftarc/internal/tables"
)

// A tally keeps one value per key, in the order that it meets the keys, so
// that reports never depend on the order of a map.
type tally[K comparable, V any] struct {
	keys   tables.Table[K]
	values []V
}

// at returns key's value, which is valid until the next call.
func (t *tally[K, V]) at(key K) *V {
	i := t.keys.Index(key)
	if int(i) == len(t.values) {
		t.values = append(t.values, *new(V))
	}
	return &t.values[i]
}

// largestFirst sorts values by falling weight, and keeps the order of ties.
func largestFirst[V any, W cmp.Ordered](values []V, weight func(V) W) []V {
	slices.SortStableFunc(values, func(a, b V) int { return cmp.Compare(weight(b), weight(a)) })
	return values
}

func filled(n int, v int32) []int32 { return slices.Repeat([]int32{v}, n) }

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
