// Package obituary tells the module's weak containers when an object has gone, so
// that they can drop its entry without wrapping the user's type.
package obituary

import (
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Notice is one subscription. Those for one object form a list.
type Notice struct {
	id         lifecycle.ID
	tell       func()
	listed     bool // this and the links are guarded by the shard's mutex
	prev, next *Notice
}

type shard struct {
	mu     sync.Mutex
	latest map[lifecycle.ID]*Notice
	size   atomic.Int64 // len(latest), so that most deaths take no lock
	_      [40]byte     // fills a cache line
}

const shardBits = 6

var shards [1 << shardBits]shard

func shardOf(id lifecycle.ID) *shard {
	return &shards[uint64(id)*0x9e3779b97f4a7c15>>(64-shardBits)] // Fibonacci hashing
}

// setLatest makes n the head of an object's list, which nil removes.
func (s *shard) setLatest(id lifecycle.ID, n *Notice) {
	switch {
	case n == nil:
		delete(s.latest, id)
	case s.latest == nil:
		s.latest = map[lifecycle.ID]*Notice{id: n}
	default:
		s.latest[id] = n
	}
	s.size.Store(int64(len(s.latest)))
}

// Subscribe arranges one call of tell, on the goroutine of the last release, after
// the object's Deinit has run and its fields are released. tell must not panic.
// The caller holds a strong reference, and the object has a side table.
func Subscribe(id lifecycle.ID, tell func()) *Notice {
	s := shardOf(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	n := &Notice{id: id, tell: tell, listed: true, next: s.latest[id]}
	if n.next != nil {
		n.next.prev = n
	}
	s.setLatest(id, n)
	return n
}

// Cancel withdraws the subscription, unless [Publish] has taken it up already.
func (n *Notice) Cancel() {
	s := shardOf(n.id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !n.listed {
		return
	}
	if n.next != nil {
		n.next.prev = n.prev
	}
	if n.prev != nil {
		n.prev.next = n.next
	} else {
		s.setLatest(n.id, n.next)
	}
	n.listed, n.prev, n.next = false, nil, nil
}

// Publish makes the calls for an object that has become Deinited, under no lock.
func Publish(id lifecycle.ID) {
	s := shardOf(id)
	if s.size.Load() == 0 {
		return
	}
	s.mu.Lock()
	latest := s.latest[id]
	if latest != nil {
		s.setLatest(id, nil)
	}
	for n := latest; n != nil; n = n.next {
		n.listed = false
	}
	s.mu.Unlock()
	for n := latest; n != nil; n = n.next {
		n.tell()
	}
}
