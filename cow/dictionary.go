package cow

import (
	"iter"
	"maps"
	"slices"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A Dictionary maps keys to values, in one word. Its order is unspecified, but is
// the same for every loop until it is changed. The zero Dictionary is empty.
//
// Keys are compared with ==, so they hold no handles: use a Go string for a [String],
// and an ID for an object. Adding a key that does not equal itself, such as NaN, faults.
type Dictionary[K comparable, V any] struct {
	_   [0]func(*K, *V) // forbids conversion to a Dictionary of other types
	buf object.Strong   `arc:"."` // zero, or a hashStorage[K, V]
}

// NewDictionary returns a dictionary of entries. It consumes each value, and does
// not keep the map.
func NewDictionary[K comparable, V any](entries map[K]V) (d Dictionary[K, V]) {
	const op = "NewDictionary"
	if len(entries) == 0 {
		return d
	}
	prepare(slices.Collect(maps.Values(entries)), func() {
		for key := range entries {
			checkKey(op, key)
		}
		d.own(op, len(entries))
	})
	t := d.storage()
	for key, value := range entries {
		position := t.add(key, hashOf(key))
		t.values[position] = value
	}
	return d
}

func (d Dictionary[K, V]) storage() *hashStorage[K, V] {
	return (*hashStorage[K, V])(d.buf.Payload()) // SAFETY: see the field
}

// entries returns the keys and the values, in step.
func (d Dictionary[K, V]) entries() ([]K, []V) {
	if d.buf.IsZero() {
		return nil, nil
	}
	t := d.storage()
	return t.keys, t.values
}

// own makes d the sole owner of a buffer with room for needed entries. They keep
// their positions, and also their buckets unless it grows.
func (d *Dictionary[K, V]) own(op string, needed int) *hashStorage[K, V] {
	unique := d.buf.IsUnique()
	if unique && needed <= cap(d.storage().values) {
		return d.storage()
	}
	var old hashStorage[K, V]
	if !d.buf.IsZero() {
		old = *d.storage()
	}
	buckets := max(bucketsFor(op, needed), len(old.buckets))
	fresh := hashStorage[K, V]{trivial: witnesses[V](op).IsTrivial()}
	fresh.keys = moved(op, old.keys, capacityOf(buckets))
	fresh.buckets = rehashed(old.buckets, buckets)
	if unique {
		fresh.values = moved(op, old.values, capacityOf(buckets))
		*d.storage() = fresh
	} else {
		fresh.values = clone(op, old.values, capacityOf(buckets))
		d.buf.Set(object.New(fresh)) // runs no Deinit: the copy keeps whatever the old buffer kept
	}
	return d.storage()
}

// lookup returns the address of key's value, or nil.
func (d Dictionary[K, V]) lookup(key K) *V {
	if !d.buf.IsZero() {
		t := d.storage()
		if position, _ := t.find(key, hashOf(key)); position >= 0 {
			return &t.values[position]
		}
	}
	return nil
}

// Len returns the number of entries.
func (d Dictionary[K, V]) Len() int {
	_, values := d.entries()
	return len(values)
}

// Cap returns how many entries the buffer has room for.
func (d Dictionary[K, V]) Cap() int {
	_, values := d.entries()
	return cap(values)
}

// Contains reports whether key has a value.
func (d Dictionary[K, V]) Contains(key K) bool { return d.lookup(key) != nil }

// Get returns the value for key, which is borrowed and must not be changed.
func (d Dictionary[K, V]) Get(key K) (value V, ok bool) {
	if p := d.lookup(key); p != nil {
		return *p, true
	}
	return value, false
}

// Load returns a copy of the value for key, which the caller owns.
func (d Dictionary[K, V]) Load(key K) (value V, ok bool) {
	if p := d.lookup(key); p != nil {
		return refs.Copy(p), true
	}
	return value, false
}

// Mutable unshares the dictionary and returns the address of the value for key,
// which it adds as the zero V if it is missing. The address is borrowed until the
// dictionary is next copied, changed or released.
func (d *Dictionary[K, V]) Mutable(key K) *V { return d.mutable("Dictionary.Mutable", key) }

func (d *Dictionary[K, V]) mutable(op string, key K) *V {
	hash, position, needed := hashOf(key), -1, 0
	var t *hashStorage[K, V]
	if !d.buf.IsZero() {
		t = d.storage()
		position, _ = t.find(key, hash)
		needed = len(t.keys)
	}
	if position < 0 {
		checkKey(op, key)
		needed++
	}
	if _, ok := tryWrite(d.buf); !ok || needed > cap(t.values) {
		t = d.own(op, needed)
	}
	if position < 0 {
		position = t.add(key, hash)
	}
	return &t.values[position]
}

// Update lends [Dictionary.Mutable] to change, which may read d but must not change
// it or keep a copy of it.
func (d *Dictionary[K, V]) Update(key K, change func(*V)) {
	const op = "Dictionary.Update"
	checkFunc(op, change == nil)
	value := d.mutable(op, key)
	lend(op, &d.buf, func() { change(value) })
}

// Store consumes value and makes it the value for key, then releases the old one.
func (d *Dictionary[K, V]) Store(key K, value V) {
	const op = "Dictionary.Store"
	if p, ok := tryRead(d.buf); ok && (*hashStorage[K, V])(p).trivial { // SAFETY: see the field
		*d.mutable(op, key) = value
		return
	}
	var at *V
	prepare(value, func() { at = d.mutable(op, key) })
	refs.Assign(at, value)
}

// Remove removes key and returns its value, which the caller owns. If key is
// missing, it leaves a shared buffer shared.
func (d *Dictionary[K, V]) Remove(key K) (value V, ok bool) {
	if d.buf.IsZero() {
		return value, false
	}
	position, at := d.storage().find(key, hashOf(key))
	if position < 0 {
		return value, false
	}
	return d.own("Dictionary.Remove", 0).remove(at), true
}

// Delete is [Dictionary.Remove], except that it releases the value.
func (d *Dictionary[K, V]) Delete(key K) bool {
	value, ok := d.Remove(key)
	refs.Destroy(&value)
	return ok
}

// Reserve unshares the dictionary and makes room for n entries in all.
func (d *Dictionary[K, V]) Reserve(n int) { d.reserve("Dictionary.Reserve", n) }

func (d *Dictionary[K, V]) reserve(op string, n int) {
	if checkSize(op, n); n > 0 || !d.buf.IsZero() {
		d.own(op, n)
	}
}

// Reset removes every entry and keeps the capacity, as Swift's
// removeAll(keepingCapacity: true) does. Plain removeAll is [Dictionary.Release].
func (d *Dictionary[K, V]) Reset() {
	if !d.buf.IsUnique() {
		var empty Dictionary[K, V]
		empty.Reserve(d.Cap())
		d.Set(empty)
		return
	}
	t := d.storage()
	var removed []V
	if !t.trivial {
		removed = slices.Clone(t.values)
	}
	clear(t.buckets)
	clear(t.keys)
	clear(t.values)
	t.keys, t.values = t.keys[:0], t.values[:0]
	destroy(removed)
}

// All yields each key and its value, which is borrowed until the loop ends. The
// loop may change or release the dictionary.
func (d Dictionary[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		held := d.Copy()
		defer held.Release()
		keys, values := held.entries()
		for i, key := range keys {
			if !yield(key, values[i]) {
				return
			}
		}
	}
}

// Keys is [Dictionary.All] without the values.
func (d Dictionary[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) { d.All()(func(key K, _ V) bool { return yield(key) }) }
}

// Values is [Dictionary.All] without the keys.
func (d Dictionary[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) { d.All()(func(_ K, value V) bool { return yield(value) }) }
}

// Copy returns an independent dictionary, for the cost of one retain.
func (d Dictionary[K, V]) Copy() Dictionary[K, V] { return Dictionary[K, V]{buf: d.buf.Retain()} }

// Release gives up the entries and leaves the variable empty.
func (d *Dictionary[K, V]) Release() { d.buf.Release() }

// Take moves the dictionary out of the variable, which it leaves empty.
func (d *Dictionary[K, V]) Take() Dictionary[K, V] { return Dictionary[K, V]{buf: d.buf.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (d *Dictionary[K, V]) Set(other Dictionary[K, V]) { d.buf.Set(other.buf) }

// IsZero reports whether d has no buffer. An empty dictionary may still have one.
func (d Dictionary[K, V]) IsZero() bool { return d.buf.IsZero() }

// IsUnique reports whether d has a buffer that it shares with nothing.
func (d Dictionary[K, V]) IsUnique() bool { return d.buf.IsUnique() }

// ID returns the identity of the buffer, or 0 if there is none.
func (d Dictionary[K, V]) ID() lifecycle.ID { return d.buf.ID() }
