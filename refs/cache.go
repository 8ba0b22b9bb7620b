package refs

import (
	"cmp"
	"context"
	"slices"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Cache finds objects by key for as long as something else keeps them Live. It
// holds them weakly, and an entry goes during its value's last release. So a Cache
// never returns a dying value, needs no eviction, and need not be released.
//
// Goroutines may share it. Load, LoadOrCreate and Delete are linearizable, and no
// constructor, Deinit or observer runs under its lock, so each may use the cache.
//
// The zero Cache is empty and ready to use. It must not be copied.
type Cache[K comparable, V any] struct {
	_ mark.MoveOnly

	// Exclusive allows a key only one value at a time, for values that hold a file lock
	// or a port. LoadOrCreate then waits for the teardown of the key's last value before
	// it makes the next. Set it before the first use.
	Exclusive bool

	// The table is apart because entries can outlive an object that has the Cache as
	// a field, whose storage is cleared.
	table step.Pointer[cacheTable[K, V]]
}

func (c *Cache[K, V]) open() *cacheTable[K, V] {
	if c.table.Load() == nil {
		c.table.CompareAndSwap(nil, &cacheTable[K, V]{isExclusive: c.Exclusive})
	}
	return c.table.Load()
}

// Load returns a new strong reference to the key's value, or false if it has no Live
// one. It does not wait for a construction.
func (c *Cache[K, V]) Load(key K) (Strong[V], bool) {
	step.Before("Cache.Load")
	return c.open().find(key).load()
}

// LoadOrCreate returns a new strong reference to the key's value. If there is no Live
// one, it calls create on this goroutine, enters the result and returns it.
//
// An earlier value's Deinit may still be running then, unless the cache is Exclusive.
// That waits for the earlier value as [Wait] does, and fails as Wait does. It waits for
// one that was deleted too, so release your own reference to that first.
//
// One construction runs for a key at a time. Other callers wait for it, or return
// [context.Cause] if their ctx ends first; so create must not ask for its own key.
// An error or a panic of create reaches its own caller alone, and the next one tries
// its own create.
func (c *Cache[K, V]) LoadOrCreate(ctx context.Context, key K, create func() (Strong[V], error)) (Strong[V], error) {
	const op = "Cache.LoadOrCreate"
	step.Before(op)
	if create == nil {
		return Strong[V]{}, nilFunction(op)
	}
	if same := key; same != key {
		return Strong[V]{}, typeFault[K](op, lifecycle.ErrBadArgument, "the key holds a NaN, so it could never be found or removed")
	}
	for t := c.open(); ; {
		entry, last, work, isOurs := t.findOrBegin(key)
		switch {
		case entry != nil:
			if value, ok := entry.load(); ok {
				return value, nil
			}
			t.remove(key, entry) // its value is dying
		case last != 0:
			if err := waitOrExplain(ctx, op, last); err != nil {
				return Strong[V]{}, err
			}
			t.forgetLast(key, last) // its own notice may not have been told yet
		case isOurs:
			return t.construct(op, key, work, create)
		default:
			if err := t.await(ctx, key, work); err != nil {
				return Strong[V]{}, err
			}
		}
	}
}

// Delete forgets the key's value, whose holders keep it. If one is being constructed,
// it goes to its own caller and is not entered, since it may be out of date too.
func (c *Cache[K, V]) Delete(key K) {
	step.Before("Cache.Delete")
	c.open().invalidate(key).discard()
}

// Clear is [Cache.Delete] for every key.
func (c *Cache[K, V]) Clear() {
	step.Before("Cache.Clear")
	entries := c.open().invalidateAll()
	var ordered []*cacheEntry[V] // for an exploration, whose runs must repeat
	for _, entry := range entries.All() {
		if entry.rank == 0 {
			entry.discard()
		} else {
			ordered = append(ordered, entry)
		}
	}
	slices.SortFunc(ordered, func(a, b *cacheEntry[V]) int { return cmp.Compare(a.rank, b.rank) })
	for _, entry := range ordered {
		entry.discard()
	}
}

// Len returns the number of entries, those of values whose teardown is under way included.
func (c *Cache[K, V]) Len() int {
	step.Read("Cache.Len", step.ReachRead)
	return c.open().len()
}

// typeFault returns a fault that concerns the type T, and no one object.
func typeFault[T any](op string, kind lifecycle.FaultKind, detail string) *lifecycle.Fault {
	return lifecycle.NewFault(lifecycle.Fault{Kind: kind, Op: op, Type: object.TypeOf[T]().String(), Detail: detail})
}
