// Package annex keeps what a few objects need and the header has no room for: the
// references that tokens hold, declared bytes, a name, and who waits for the end.
//
// It is one sharded table by ID. An object has an entry only while one of those is
// set, and the table gives its memory back after a peak.
package annex

import (
	"iter"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/shrinkmap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

type entry struct {
	tokens    [lifecycle.Unowned]int // by kind, less one
	sideTable heap.Handle
	escape    Escape

	// These end when the object becomes Deinited.
	bytes    int
	name     string
	audit    Audit
	executor Executor
	latest   *Notice
}

type shard struct {
	mu      sync.Mutex
	entries shrinkmap.Map[lifecycle.ID, entry]
	size    atomic.Int64 // entries.Len(), so that most objects without an entry take no lock
	_       [32]byte     // fills a cache line
}

const shardBits = 6

var shards [1 << shardBits]shard

func shardOf(id lifecycle.ID) *shard {
	return &shards[uint64(id)*0x9e3779b97f4a7c15>>(64-shardBits)] // Fibonacci hashing
}

// read returns an object's entry, which is zero if it has none.
func read(id lifecycle.ID) entry {
	if step.Fine {
		step.At("read", nil)
	}
	s := shardOf(id)
	if s.size.Load() == 0 {
		return entry{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries.Get(id)
}

// edit replaces an object's entry by what change makes of it, under the shard's lock.
func edit(id lifecycle.ID, change func(entry) entry) {
	s := shardOf(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := change(s.entries.Get(id)); e == (entry{}) {
		s.entries.Delete(id)
	} else {
		s.entries.Set(id, e)
	}
	s.size.Store(int64(s.entries.Len()))
}

// editUntilDeinited is edit for the fields that [Closed] clears. It reports false,
// and leaves no such field set, if the object is Deinited already or id is no object's.
//
// The caller need not hold a reference. The teardown closes the header and then looks
// here, and this function writes here and then looks at the header, so one sees the other.
func editUntilDeinited(id lifecycle.ID, change func(entry) entry) bool {
	h := heap.Handle(id)
	class := heap.Find(h)
	if class == nil || class.Owner == nil || h&heap.Tags != 0 {
		return false
	}
	if step.Fine {
		step.At("enter", nil)
	}
	class.Annex()
	edit(id, change)
	if tags, ok := heap.Locate(h).TagsFor(h); ok && tags&heap.Closed == 0 {
		return true
	}
	deinited(id).Tell()
	return false
}

// Closed is called by the teardown that has just closed an object's header. It clears
// what lasts only until then, and returns the notices for the caller to [Notice.Tell].
func Closed(header *heap.Header, id heap.Handle) *Notice {
	atomic.OrUint64(&header.ID, heap.Closed) // orders a plain store of the tag before the reads below
	return deinited(lifecycle.ID(id))
}

func deinited(id lifecycle.ID) (oldest *Notice) {
	if step.Fine {
		step.At("clear", nil)
	}
	if shardOf(id).size.Load() == 0 {
		return nil
	}
	edit(id, func(e entry) entry {
		for n := e.latest; n != nil; n = n.next {
			n.listed, oldest = false, n
		}
		countBytes(-e.bytes)
		return entry{tokens: e.tokens, sideTable: e.sideTable, escape: e.escape}
	})
	return oldest
}

// all yields a copy of each entry, in no order and under no lock.
func all() iter.Seq2[lifecycle.ID, entry] {
	found := map[lifecycle.ID]entry{}
	for i := range shards {
		shards[i].mu.Lock()
		maps.Insert(found, shards[i].entries.All())
		shards[i].mu.Unlock()
	}
	return maps.All(found)
}
