package refs

import (
	"context"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/shrinkmap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A cacheTable is the inside of a [Cache]. No key is in both entries and building. No
// count of an object changes under the mutex, because that can run observers and Deinit methods.
type cacheTable[K comparable, V any] struct {
	mu       step.Mutex
	entries  shrinkmap.Map[K, *cacheEntry[V]]
	building shrinkmap.Map[K, *construction]

	isExclusive bool
	// If so, last has each key's latest value until that is torn down, entered or not.
	last shrinkmap.Map[K, lifecycle.ID]
}

// A construction is a call of create that has not returned.
type construction struct {
	done   chan struct{}
	bubble uint64 // that of synctest in which done was made, if any

	// The table's mutex guards the rest.
	outsiders []*task.Bell // those who wait from outside the bubble, and must not touch done
	outdated  bool         // its key was deleted meanwhile
}

// A cacheEntry is a weak reference that lookups load after they have left the mutex.
type cacheEntry[V any] struct {
	weak   Weak[V]
	notice *annex.Notice
	pins   step.Int32 // 1 for the table and 1 for each lookup; the last releases weak
	rank   uint32     // its place in the order of making, in an exploration
}

// pin keeps the weak reference of an entry that is in the table. e may be nil.
func (e *cacheEntry[V]) pin() *cacheEntry[V] {
	if e != nil {
		e.pins.Add(1)
	}
	return e
}

func (e *cacheEntry[V]) unpin() {
	if e.pins.Add(-1) == 0 {
		e.weak.Release()
	}
}

// load loads a pinned entry and unpins it. e may be nil.
func (e *cacheEntry[V]) load() (Strong[V], bool) {
	if e == nil {
		return Strong[V]{}, false
	}
	defer e.unpin()
	return e.weak.Load()
}

// discard ends an entry that the caller has taken out of the table. e may be nil.
func (e *cacheEntry[V]) discard() {
	if e != nil {
		e.notice.Cancel()
		e.unpin()
	}
}

// find returns the key's entry, pinned, or nil.
func (t *cacheTable[K, V]) find(key K) *cacheEntry[V] {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.entries.Get(key).pin()
}

// findOrBegin returns the key's entry, pinned, or else its construction, or else the
// value to wait for first. If the construction is new, the caller must pass it to construct.
func (t *cacheTable[K, V]) findOrBegin(key K) (entry *cacheEntry[V], last lifecycle.ID, work *construction, isNew bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if entry, work = t.entries.Get(key).pin(), t.building.Get(key); entry != nil || work != nil {
		return entry, 0, work, false
	}
	if last = t.last.Get(key); last != 0 {
		return nil, last, nil, false
	}
	work = &construction{done: make(chan struct{}), bubble: proc.Bubble()}
	t.building.Set(key, work)
	return nil, 0, work, true
}

// await waits for another goroutine's construction, or returns why ctx has ended.
func (t *cacheTable[K, V]) await(ctx context.Context, key K, work *construction) error {
	if work.bubble == 0 || work.bubble == proc.Bubble() {
		select {
		case <-work.done:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	bell := task.NewBell()
	t.mu.Lock()
	if t.building.Get(key) == work {
		work.outsiders = append(work.outsiders, bell)
	} else {
		bell.Ring()
	}
	t.mu.Unlock()
	bell.Wait(ctx)
	return context.Cause(ctx)
}

// construct calls create, and ends the construction however create leaves.
func (t *cacheTable[K, V]) construct(op string, key K, work *construction, create func() (Strong[V], error)) (Strong[V], error) {
	var value Strong[V]
	defer value.Release() // after the construction has ended, since Deinit may ask for the key
	var entry *cacheEntry[V]
	defer func() { t.end(key, work, entry).discard() }()

	value, err := create()
	if t.isExclusive && !value.IsZero() {
		t.setLast(key, value.ID())
	}
	if err != nil {
		return Strong[V]{}, err
	}
	if value.IsZero() {
		return Strong[V]{}, typeFault[V](op, lifecycle.ErrZeroHandle, "the function returned neither a value nor an error")
	}
	made := &cacheEntry[V]{weak: value.Weak(), rank: step.NextRank()}
	if made.weak.IsZero() {
		return Strong[V]{}, typeFault[V](op, lifecycle.ErrNotLive, "the function returned an object whose Deinit has begun")
	}
	made.notice = annex.Subscribe(value.ID(), func() { t.remove(key, made) })
	entry = made.pin()
	return value.Take(), nil
}

// end enters what a construction made, if anything, or else returns it.
func (t *cacheTable[K, V]) end(key K, work *construction, entry *cacheEntry[V]) (unused *cacheEntry[V]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.building.Delete(key)
	close(work.done)
	for _, bell := range work.outsiders {
		bell.Ring()
	}
	if entry == nil || work.outdated {
		return entry
	}
	t.entries.Set(key, entry)
	return nil
}

func (t *cacheTable[K, V]) setLast(key K, id lifecycle.ID) {
	t.mu.Lock()
	t.last.Set(key, id)
	t.mu.Unlock()
	annex.Subscribe(id, func() { t.forgetLast(key, id) })
}

// forgetLast forgets a value that is torn down. It leaves alone a newer one.
func (t *cacheTable[K, V]) forgetLast(key K, id lifecycle.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last.Get(key) == id {
		t.last.Delete(key)
	}
}

// remove discards one entry. It leaves alone a newer one that has taken its place.
func (t *cacheTable[K, V]) remove(key K, entry *cacheEntry[V]) {
	t.mu.Lock()
	isCurrent := t.entries.Get(key) == entry
	if isCurrent {
		t.entries.Delete(key)
	}
	t.mu.Unlock()
	if isCurrent {
		entry.discard()
	}
}

// invalidate takes out the key's entry, if it has one, for the caller to discard.
func (t *cacheTable[K, V]) invalidate(key K) *cacheEntry[V] {
	t.mu.Lock()
	defer t.mu.Unlock()
	if work := t.building.Get(key); work != nil {
		work.outdated = true
	}
	entry := t.entries.Get(key)
	t.entries.Delete(key)
	return entry
}

// invalidateAll is invalidate for every key.
func (t *cacheTable[K, V]) invalidateAll() shrinkmap.Map[K, *cacheEntry[V]] {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, work := range t.building.All() {
		work.outdated = true
	}
	entries := t.entries
	t.entries = shrinkmap.Map[K, *cacheEntry[V]]{}
	return entries
}

func (t *cacheTable[K, V]) len() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.entries.Len()
}
