package track

import (
	"iter"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Ticket is one reference to a tracked object.
type Ticket struct {
	Object  lifecycle.ID
	Kind    lifecycle.RefKind
	MadeAt  *Stack
	spentAt atomic.Pointer[Stack]
}

// Tickets are cells of the heap, which gives them generations. They are tagged
// Closed from the start, so that no fast path takes one for an object.
var (
	tickets = heap.NewClass[Ticket]()
	spent   = quarantine[heap.Handle]{limit: 16384}
)

func ticketIn(cell *heap.Header) *Ticket {
	return (*Ticket)(cell.Payload()) // SAFETY: callers pass cells of the class tickets
}

// Issue returns the handle for a new reference.
func Issue(object lifecycle.ID, kind lifecycle.RefKind, at *Stack) heap.Handle {
	if !at.IssuesTickets() {
		at.ticketed.Store(true)
	}
	cell, h := tickets.Alloc()
	t := ticketIn(cell)
	t.Object, t.Kind, t.MadeAt = object, kind, at
	heap.Publish(&cell.ID, uint64(h)|heap.Closed)
	return h
}

// Lookup returns the ticket that h stands for. It returns nil if h is not a
// ticket, or was spent long ago.
func Lookup(h heap.Handle) *Ticket {
	if heap.ClassOf(h) != tickets {
		return nil
	}
	cell := heap.Locate(h)
	if _, ok := cell.TagsFor(h); !ok {
		return nil
	}
	return ticketIn(cell)
}

// SpentAt returns where the reference was released, or nil.
func (t *Ticket) SpentAt() *Stack { return t.spentAt.Load() }

// Spend records the release of the reference whose handle is h. It succeeds once.
func (t *Ticket) Spend(h heap.Handle, at *Stack) bool {
	if !t.spentAt.CompareAndSwap(nil, at) {
		return false
	}
	if oldest, full := spent.admit(h); full {
		heap.Publish(&heap.Locate(oldest).ID, uint64(oldest)|heap.Gone)
		tickets.Free(oldest)
	}
	return true
}

// Outstanding yields the handle and ticket of each reference not yet released.
func Outstanding() iter.Seq2[heap.Handle, *Ticket] {
	return func(yield func(heap.Handle, *Ticket) bool) {
		for h, cell := range tickets.Cells() {
			if t := ticketIn(cell); t.SpentAt() == nil && !yield(h, t) {
				return
			}
		}
	}
}
