package track

import (
	"iter"
	"sync"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/lifecycle"
)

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

func (s *shard) store(id lifecycle.ID, r *Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.records == nil {
		s.records = map[lifecycle.ID]*Record{}
	}
	s.records[id] = r
}

func (s *shard) delete(id lifecycle.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.records, id); len(s.records) == 0 {
		s.records = nil // a map never shrinks
	}
}

// Find returns an object's record, or nil if it is untracked or long Dead.
func Find(id lifecycle.ID) *Record {
	s := shardOf(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.records[id]
}

// Since yields the records of the objects tracked after [Serial] returned start, in
// no order. It leaves out the objects whose records say that they are Dead.
func Since(start uint64) iter.Seq2[lifecycle.ID, *Record] {
	type entry struct {
		id     lifecycle.ID
		record *Record
	}
	return func(yield func(lifecycle.ID, *Record) bool) {
		if Serial() == start {
			return
		}
		var found []entry
		for i := range shards {
			shards[i].mu.Lock()
			for id, r := range shards[i].records {
				if r.Serial > start && !r.isDead.Load() {
					found = append(found, entry{id, r})
				}
			}
			shards[i].mu.Unlock()
		}
		for _, e := range found {
			if !yield(e.id, e.record) {
				return
			}
		}
	}
}
