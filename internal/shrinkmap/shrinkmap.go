// Package shrinkmap has a map that gives its memory back after a peak. Go's own map
// keeps the room that it once needed for as long as it lives.
package shrinkmap

import (
	"iter"
	"maps"
)

// A Map is a Go map that moves to a smaller one when it is mostly empty. The zero Map
// is empty. It is not safe for concurrent use.
type Map[K comparable, V any] struct {
	m    map[K]V
	peak int // the most entries that m has had
}

// small is the size up to which a map is not worth moving.
const small = 32

// Get returns the key's value, or the zero V.
func (m *Map[K, V]) Get(key K) V { return m.m[key] }

// Set stores a value.
func (m *Map[K, V]) Set(key K, value V) {
	if m.m == nil {
		m.m = map[K]V{}
	}
	m.m[key] = value
	m.peak = max(m.peak, len(m.m))
}

// Delete removes a key. A move copies a third as many entries as were deleted since
// the last, so the average cost stays constant.
func (m *Map[K, V]) Delete(key K) {
	delete(m.m, key)
	if m.peak > small && len(m.m) <= m.peak/4 {
		smaller := make(map[K]V, len(m.m)) // maps.Clone would keep the size
		maps.Copy(smaller, m.m)
		m.m, m.peak = smaller, len(smaller)
	}
}

// Len returns the number of entries.
func (m *Map[K, V]) Len() int { return len(m.m) }

// All yields the entries in no order. The loop must not change the map.
func (m *Map[K, V]) All() iter.Seq2[K, V] { return maps.All(m.m) }
