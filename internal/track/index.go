package track

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A record is in its slot if that was empty, and otherwise in its shard. Sampled
// objects mostly get a slot, which costs one cache miss and no lock to look at.
var slots [1 << slotBits]atomic.Pointer[Record]

const slotBits = 14

func slotOf(id lifecycle.ID) *atomic.Pointer[Record] {
	return &slots[uint64(id)*0xd6e8feb86659fd93>>(64-slotBits)]
}

// A shard holds the records of runs of neighbouring chunks. Objects that are made or
// walked together then share a small map, which stays in the cache.
type shard struct {
	mu      sync.Mutex
	records map[lifecycle.ID]*Record
}

var shards [1 << 10]shard

func shardOf(id lifecycle.ID) *shard {
	const run = 64
	page, entry, _ := heap.Handle(id).Place()
	return &shards[(page*heap.PageEntries+entry)/run%len(shards)]
}

func remember(r *Record) {
	if slotOf(r.id).CompareAndSwap(nil, r) {
		return
	}
	s := shardOf(r.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.records == nil {
		s.records = map[lifecycle.ID]*Record{}
	}
	s.records[r.id] = r
}

func forget(r *Record) {
	if slotOf(r.id).CompareAndSwap(r, nil) {
		return
	}
	s := shardOf(r.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.records, r.id); len(s.records) == 0 {
		s.records = nil // a map never shrinks
	}
}

// Find returns an object's record, or nil if it is untracked or long Dead.
func Find(id lifecycle.ID) *Record {
	if r := slotOf(id).Load(); r != nil && r.id == id {
		return r
	}
	s := shardOf(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.records[id]
}

// Since yields the records of the objects tracked after [Serial] returned start, in
// no order. It leaves out the objects whose records say that they are Dead.
func Since(start uint64) iter.Seq2[lifecycle.ID, *Record] {
	return func(yield func(lifecycle.ID, *Record) bool) {
		if Serial() == start {
			return
		}
		var found []*Record
		consider := func(r *Record) {
			if r != nil && r.Serial > start && !r.isDead.Load() {
				found = append(found, r)
			}
		}
		for i := range slots {
			consider(slots[i].Load())
		}
		for i := range shards {
			shards[i].mu.Lock()
			for _, r := range shards[i].records {
				consider(r)
			}
			shards[i].mu.Unlock()
		}
		for _, r := range found {
			if !yield(r.id, r) {
				return
			}
		}
	}
}
