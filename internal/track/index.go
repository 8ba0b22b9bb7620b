package track

import (
	"iter"
	"math/bits"
	"sync"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A shard is a hash table of the records of runs of neighbouring chunks. Objects that
// are made or walked together then share a small table, which stays in the cache. It
// chains through the records, so it costs less than a map, and it shrinks.
//
// Its lock also guards whatever changes in its records and their tickets.
type shard struct {
	sync.Mutex
	buckets []*Record // a power of two of them, or none
	records int
	latest  *Record  // the last one used, since one release makes several events
	_       [16]byte // fills a cache line
}

var shards [1 << 10]shard

const chunksInRun = 64

// lock returns an object's shard, locked.
func lock(id lifecycle.ID) *shard {
	page, entry, _ := heap.Handle(id).Place()
	s := &shards[uint(page*heap.PageEntries+entry)/chunksInRun%uint(len(shards))]
	s.Lock()
	return s
}

// bucket hashes all of an ID but its chunk's place in the run, which it adds. So the
// cells of neighbouring chunks have neighbouring buckets.
func (s *shard) bucket(id lifecycle.ID) **Record {
	_, entry, _ := heap.Handle(id).Place()
	inRun := uint64(entry) % chunksInRun
	rest := uint64(id) - inRun*heap.EntryStep
	i, _ := bits.Mul64((rest^rest>>31)*golden, uint64(len(s.buckets)))
	return &s.buckets[(i+inRun)&uint64(len(s.buckets)-1)]
}

func (s *shard) find(id lifecycle.ID) *Record {
	if r := s.latest; r != nil && r.Object == id {
		return r
	}
	if s.records == 0 {
		return nil
	}
	r := *s.bucket(id)
	for r != nil && r.Object != id {
		r = r.next
	}
	s.latest = r
	return r
}

func (s *shard) add(r *Record) {
	if s.records++; s.records > len(s.buckets) {
		s.resize(max(8, 4*len(s.buckets)))
	}
	r.isListed = true
	s.link(r)
}

func (s *shard) link(r *Record) {
	head := s.bucket(r.Object)
	r.next, *head = *head, r
}

// remove reports whether r was there.
func (s *shard) remove(r *Record) bool {
	if !r.isListed {
		return false
	}
	r.isListed = false
	link := s.bucket(r.Object)
	for *link != r {
		link = &(*link).next
	}
	if *link, r.next = r.next, nil; s.latest == r {
		s.latest = nil
	}
	if s.records--; s.records == 0 {
		s.buckets = nil
	} else if s.records < len(s.buckets)/32 {
		s.resize(len(s.buckets) / 16)
	}
	return true
}

func (s *shard) resize(buckets int) {
	old := s.buckets
	s.buckets = make([]*Record, buckets)
	for _, r := range old {
		for r != nil {
			next := r.next
			s.link(r)
			r = next
		}
	}
}

// Find returns an object's record, or nil if it is untracked or long Dead.
func Find(id lifecycle.ID) *Record {
	if r := FindUnlessDead(id); r != nil {
		return r
	}
	return findDead(id)
}

// FindUnlessDead is [Find] for the paths that only log, and takes no global lock.
func FindUnlessDead(id lifecycle.ID) *Record {
	s := lock(id)
	defer s.Unlock()
	return s.find(id)
}

// Since yields the records of the objects tracked after [Serial] returned start, in
// no order. It leaves out the objects whose records say that they are Dead.
func Since(start uint64) iter.Seq2[lifecycle.ID, *Record] {
	return func(yield func(lifecycle.ID, *Record) bool) {
		if Serial() == start {
			return
		}
		var found []*Record
		for i := range shards {
			found = shards[i].appendSince(found[:0], start)
			for _, r := range found {
				if !yield(r.Object, r) {
					return
				}
			}
		}
	}
}

func (s *shard) appendSince(found []*Record, start uint64) []*Record {
	s.Lock()
	defer s.Unlock()
	for _, r := range s.buckets {
		for ; r != nil; r = r.next {
			if r.Serial > start {
				found = append(found, r)
			}
		}
	}
	return found
}
