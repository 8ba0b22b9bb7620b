// Package ledger counts the references that are held as integer tokens.
//
// A token can be copied freely, so nothing about it says whether it owns a
// reference. The ledger does: releasing more than tokens hold is refused before it
// takes another owner's reference, and leak reports can say what C still holds.
package ledger

import (
	"iter"
	"maps"
	"sync"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Account stands for the references of one kind to one object.
type Account struct {
	ID   lifecycle.ID
	Kind lifecycle.RefKind
}

type shard struct {
	sync.Mutex
	held map[Account]int
	_    [48]byte // one shard to a cache line
}

const shardBits = 4

var shards [1 << shardBits]shard

func (a Account) lock() *shard {
	s := &shards[uint64(a.ID)*0x9e3779b97f4a7c15>>(64-shardBits)]
	s.Lock()
	return s
}

// Add records n more references.
func (a Account) Add(n int) {
	s := a.lock()
	defer s.Unlock()
	if s.held == nil {
		s.held = map[Account]int{}
	}
	s.held[a] += n
}

// Take removes n references, if there are that many. It returns how many there were.
func (a Account) Take(n int) (held int) {
	s := a.lock()
	defer s.Unlock()
	switch held = s.held[a]; {
	case held == n:
		delete(s.held, a)
	case held > n:
		s.held[a] -= n
	}
	return held
}

// Held returns the number of references.
func (a Account) Held() int {
	s := a.lock()
	defer s.Unlock()
	return s.held[a]
}

// All yields each account that holds references, in no order.
func All() iter.Seq2[Account, int] {
	all := map[Account]int{}
	for i := range shards {
		shards[i].Lock()
		maps.Copy(all, shards[i].held)
		shards[i].Unlock()
	}
	return maps.All(all)
}
