package cow

import (
	"hash/maphash"
	"slices"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A hashStorage is the buffer of a Dictionary or a Set. It is not a Go map, because
// values must have addresses to be changed in place, and because three flat slices
// are copied without hashing anything.
//
//	len(keys) == len(values) <= cap(values) == len(buckets) * 3/4
//	each position in keys is in one bucket, with no empty one between it and its home
type hashStorage[K comparable, V any] struct {
	_       mark.Storage
	buckets []bucket // a power of two long; probed linearly
	keys    []K      `arc:"-"` // comparable, so they hold no handles
	values  []V      // zero from its length to its capacity
	trivial bool     // V holds no references
}

type bucket struct {
	hash  uint32 // its low bits are the home bucket
	entry uint32 // the position in keys plus one, or 0 if the bucket is empty
}

// maxEntries is what 2^32 buckets hold.
const maxEntries = 3 << 30

var seed = maphash.MakeSeed()

func hashOf[K comparable](key K) uint32 {
	if proc.PureGo && any(key) == nil {
		return 0 // under that tag, Go 1.26's maphash panics on a nil interface
	}
	return uint32(maphash.Comparable(seed, key))
}

// bucketsFor returns the number of buckets for n entries. As in Swift, they are at
// most three quarters full, which gives the capacities 1, 3, 6, 12 and so on.
func bucketsFor(op string, n int) int {
	if n > maxEntries {
		panic(fault(op, lifecycle.ErrOverflow, "%d entries are more than the limit of %d", n, maxEntries))
	}
	buckets := 2
	for capacityOf(buckets) < n {
		buckets *= 2
	}
	return buckets
}

func capacityOf(buckets int) int { return buckets * 3 / 4 }

// find returns the position of key and its bucket, or -1 and the bucket it would take.
func (t *hashStorage[K, V]) find(key K, hash uint32) (position int, at uint32) {
	mask := uint32(len(t.buckets) - 1)
	for at = hash & mask; ; at = (at + 1) & mask {
		if b := t.buckets[at]; b.entry == 0 || b.hash == hash && t.keys[b.entry-1] == key {
			return int(b.entry) - 1, at
		}
	}
}

// add enters a missing key with the zero value, and returns its position. There must be room.
func (t *hashStorage[K, V]) add(key K, hash uint32) int {
	position := len(t.keys)
	t.keys, t.values = append(t.keys, key), t.values[:position+1]
	place(t.buckets, bucket{hash, uint32(position + 1)})
	return position
}

func place(buckets []bucket, b bucket) {
	mask := uint32(len(buckets) - 1)
	at := b.hash & mask
	for buckets[at].entry != 0 {
		at = (at + 1) & mask
	}
	buckets[at] = b
}

// rehashed returns n new buckets with the same entries.
func rehashed(old []bucket, n int) []bucket {
	if n == len(old) {
		return slices.Clone(old)
	}
	buckets := make([]bucket, n)
	for _, b := range old {
		if b.entry != 0 {
			place(buckets, b)
		}
	}
	return buckets
}

// remove takes out the entry in a bucket, and moves the last entry to its position.
func (t *hashStorage[K, V]) remove(at uint32) V {
	position, last := int(t.buckets[at].entry-1), len(t.keys)-1
	value := t.values[position]
	if position != last {
		_, lastAt := t.find(t.keys[last], hashOf(t.keys[last]))
		t.buckets[lastAt].entry = uint32(position + 1)
		t.keys[position], t.values[position] = t.keys[last], t.values[last]
	}
	t.keys, t.values = slices.Delete(t.keys, last, last+1), slices.Delete(t.values, last, last+1)
	vacate(t.buckets, at)
	return value
}

// vacate empties a bucket, and moves back the later ones that probed past it.
func vacate(buckets []bucket, hole uint32) {
	mask := uint32(len(buckets) - 1)
	for at := (hole + 1) & mask; buckets[at].entry != 0; at = (at + 1) & mask {
		if fromHome := (at - buckets[at].hash) & mask; fromHome >= (at-hole)&mask {
			buckets[hole], hole = buckets[at], at
		}
	}
	buckets[hole] = bucket{}
}
