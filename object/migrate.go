package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/sidetable"
)

// A table is a cell of the class tables. A side table has no use for a header's second
// word, so it starts there.
type table struct {
	id uint64 // as in heap.Header
	sidetable.Entry
}

var (
	tables = heap.NewClass[[unsafe.Sizeof(table{}) - heap.HeaderSize]byte]() // SAFETY: only a size

	// noTable stands in for the table of a Dead object. It refuses every operation
	// that could lead anywhere, so callers that race with the end need no check.
	noTable = func() *table {
		t := new(table)
		t.Init(0, sidetable.Counts{Strong: 1, State: lifecycle.Dead})
		return t
	}()
)

// table returns the side table that w, the object's word, points to.
func (o instance) table(w Word) *table {
	if t := tableAt(w); t.isOf(o.id) {
		return t
	}
	return noTable
}

// tableAt returns what is now at the address in w. That has no generation, so the cell may
// be another object's table by now, or part of the dead chunk.
func tableAt(w Word) *table { return tableIn(heap.Address(w % (1 << heap.AddressBits)).Header()) }

// isOf reports whether t is an object's table. Reading the cell's ID first orders the
// read of its owner.
func (t *table) isOf(id heap.Handle) bool {
	if step.Fine {
		step.At("load", &t.id)
	}
	return atomic.LoadUint64(&t.id) != 0 && t.Owner() == lifecycle.ID(id)
}

// findTable returns the side table of an object in any state, or noTable.
func (o instance) findTable() *table {
	if o.tags == missing {
		// A large Freed object's table is listed. A small one leaves its header in the
		// heap instead, which takes less room than a listing.
		if h := annex.SideTable(lifecycle.ID(o.id)); h != 0 {
			return o.table(Word(h.Address()))
		}
	} else if w := o.word(); w.HasSideTable() {
		return o.table(w)
	}
	return noTable
}

// migrate moves the counts to a side table, unless that has been done, and returns
// the table. The move is one compare-and-swap, so of several racers one wins.
func (o instance) migrate() *table {
	o.noteSharedUse()
	for {
		w := o.word()
		if w.HasSideTable() {
			return o.table(w)
		}
		if t := o.tryMigrate(w, o.inlineCounts(w)); t != nil {
			return t
		}
	}
}

// tryMigrate replaces the word w by a new table of its counts c. It returns nil if
// the word has changed.
func (o instance) tryMigrate(w Word, c sidetable.Counts) *table {
	cell, h := tables.Alloc()
	t := tableIn(cell)
	if w.IsImmortal() {
		t.InitImmortal(lifecycle.ID(o.id), c)
	} else {
		t.Init(lifecycle.ID(o.id), c)
	}
	heap.Publish(&cell.ID, uint64(h))
	if !o.swap(w, tableBits|Word(h.Address())) {
		t.free()
		return nil
	}
	if c.State == lifecycle.Deiniting && o.refreshed().isClosed() && t.RetainUnowned(1) == nil {
		// Deinit may have ended before the swap, with a new unowned reference making
		// up for the object's own. Then nobody else will tell the table. This is not
		// the last: the caller has one.
		t.FinishDeinit()
	}
	// The tag only spares the fast paths a stray add.
	if !step.Swap(&o.header.ID, uint64(o.id), uint64(o.id)|heap.Slow) {
		o.retag(heap.Slow, 0)
	}
	if o.isNoted() {
		o.note(lifecycle.SideTableMade, 0, o.here())
	}
	return t
}

// inlineCounts returns what a side table takes over from the word w.
func (o instance) inlineCounts(w Word) sidetable.Counts {
	c := sidetable.Counts{Strong: w.extra() + 1, Unowned: w.Unowned(), Weak: 1, State: lifecycle.Live}
	switch {
	case w.IsImmortal():
		c.Strong = w.Strong()
	case o.refreshed().isClosed():
		c.State = lifecycle.Deinited
	case w.IsDeiniting():
		c.State = lifecycle.Deiniting
	}
	return c
}

func (t *table) handle() heap.Handle {
	return heap.Handle(step.Load(&t.id) &^ heap.Tags)
}

func (t *table) isFree() bool { return t == noTable || step.Load(&t.id)&heap.Tags != 0 }

func (t *table) free() {
	id := atomic.LoadUint64(&t.id) // no step: nothing else writes it
	heap.Publish(&t.id, id|heap.Gone)
	tables.Recycle(heap.Handle(id))
}

// retainWeak adds n weak references if the object is Live.
func (o instance) retainWeak(n int) error {
	if o.isClosed() {
		return lifecycle.ErrNotLive
	}
	var t *table
	if w := o.word(); w.HasSideTable() {
		t = o.table(w)
	} else if w.IsDeiniting() {
		return lifecycle.ErrNotLive
	} else {
		t = o.migrate()
	}
	if t.IsDeiniting() {
		return lifecycle.ErrNotLive
	}
	return t.RetainWeak(n)
}

func tableIn(cell *heap.Header) *table {
	// SAFETY: a table is laid out as a cell of its class, and callers pass such a
	// cell or a place in the dead chunk, which is long enough and holds no pointers.
	return (*table)(unsafe.Pointer(cell))
}
