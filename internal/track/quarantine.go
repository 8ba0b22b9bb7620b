package track

import (
	"sync"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file keeps the latest things that are over, so that a fault can still describe
// them. A Dead object's record moves from its shard to the ring of the dead. From there
// its cell follows the spent tickets' through a second ring, and is then freed.

const deadKept, spentKept = 4096, 16384

var quarantine struct {
	sync.Mutex

	// The n'th record to die, counting from 1, is at n%deadKept. Those whose IDs hash
	// alike are chained by their numbers, newest first, and a chain ends at a number that
	// is too old. So forgetting one takes no work.
	deaths uint64
	dead   [deadKept]deadRecord
	newest [deadKept]uint64

	retired uint64
	spent   [spentKept]heap.Handle
}

type deadRecord struct {
	id    lifecycle.ID
	cell  heap.Handle
	older uint64 // the next in its chain
	// isBare is set if the cell is all there is to the record, and no handle needs it.
	isBare bool
}

func chainOf(id lifecycle.ID) *uint64 {
	return &quarantine.newest[uint64(id^id>>31)*golden>>32%deadKept]
}

// admitDead takes in a record that has left a locked shard, and forgets the oldest. It
// unlocks the shard once it has its own lock, so Find cannot miss the record in both.
func admitDead(d deadRecord, from *shard) {
	q := &quarantine
	q.Lock()
	from.Unlock()
	q.deaths++
	chain, place := chainOf(d.id), &q.dead[q.deaths%deadKept]
	oldest := *place
	d.older, *chain = *chain, q.deaths
	*place = d
	var over heap.Handle
	if oldest.isBare {
		over = admitSpent(oldest.cell)
	}
	q.Unlock()
	if free(over); oldest.cell != 0 && !oldest.isBare {
		LookupFirst(oldest.cell).forget()
	}
}

func findDead(id lifecycle.ID) *Record {
	q := &quarantine
	q.Lock()
	defer q.Unlock()
	for n := *chainOf(id); n != 0 && q.deaths-n < deadKept; n = q.dead[n%deadKept].older {
		if d := &q.dead[n%deadKept]; d.id == id {
			return LookupFirst(d.cell)
		}
	}
	return nil
}

// retire frees a cell that is no longer needed, once enough others have followed it.
func retire(cell heap.Handle) {
	quarantine.Lock()
	over := admitSpent(cell)
	quarantine.Unlock()
	free(over)
}

// admitSpent returns the cell that has had its time, or 0. The caller has the lock.
func admitSpent(cell heap.Handle) (over heap.Handle) {
	quarantine.retired++
	place := &quarantine.spent[quarantine.retired%spentKept]
	over, *place = *place, cell
	return over
}

// free sets no Gone tag, because whoever finds a spent ticket passes it over.
func free(cell heap.Handle) {
	if cell != 0 {
		heap.ClassOf(cell).Free(cell)
	}
}
