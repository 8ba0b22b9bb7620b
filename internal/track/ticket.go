package track

import (
	"iter"
	"math"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Ticket is one reference to a tracked object.
//
// Tickets are cells of the heap, which gives them generations. They are tagged Closed
// from the start, so that no fast path takes one for an object. The header's second
// word is the time of issue.
type Ticket struct {
	Object  lifecycle.ID
	MadeAt  *Stack
	spentAt atomic.Pointer[Stack] // written under the shard's lock
	Kind    lifecycle.RefKind
}

// A listedTicket is any but an object's first, which is part of its [Record].
type listedTicket struct {
	Ticket
	next *listedTicket
	prev **listedTicket // what points to this one
}

var tickets = heap.NewClass[listedTicket]()

func ticketIn(cell *heap.Header) *Ticket {
	return (*Ticket)(cell.Payload()) // SAFETY: callers pass cells of tickets or records, which start with one
}

func (t *Ticket) cell() *heap.Header {
	return (*heap.Header)(unsafe.Add(unsafe.Pointer(t), -int(heap.HeaderSize))) // SAFETY: undoes ticketIn
}

func (t *Ticket) handle() heap.Handle {
	return heap.Handle(atomic.LoadUint64(&t.cell().ID) &^ heap.Tags)
}

func publish(cell *heap.Header, h heap.Handle) {
	heap.Publish(&cell.Word, uint64(proc.Now()))
	heap.Publish(&cell.ID, uint64(h)|heap.Closed)
}

// Issue returns the handle for a new reference: a ticket, or the ID if the object has
// no record.
func Issue(object lifecycle.ID, kind lifecycle.RefKind, at *Stack) heap.Handle {
	cell, h := tickets.Alloc()
	t := (*listedTicket)(cell.Payload()) // SAFETY: the class was made for them
	t.Object, t.Kind, t.MadeAt = object, kind, at
	publish(cell, h)
	s := lock(object)
	r := s.find(object)
	if r == nil {
		s.Unlock()
		heap.Publish(&cell.ID, uint64(h)|heap.Gone)
		tickets.Free(h)
		return heap.Handle(object)
	}
	t.prev = &r.extended().tickets
	if t.next, *t.prev = *t.prev, t; t.next != nil {
		t.next.prev = &t.next
	}
	s.Unlock()
	return h
}

// Lookup returns the ticket that h stands for. It returns nil if h is not a
// ticket, or was spent long ago.
func Lookup(h heap.Handle) *Ticket {
	class := heap.ClassOf(h)
	if class != records && class != tickets {
		return nil
	}
	cell := heap.Locate(h)
	if class == records {
		// Records lie in the order that their objects were made, and a program tends to
		// visit those in about that order, though too unevenly for the processor to see it.
		const ahead = 16
		proc.Prefetch(uintptr(unsafe.Pointer(cell))+ahead*class.Stride(), class.Stride()) // SAFETY: only a hint
	}
	if _, ok := cell.TagsFor(h); !ok {
		return nil
	}
	return ticketIn(cell)
}

// LookupFirst returns the record that h is the ticket of, or nil if h is anything but an
// object's first ticket.
func LookupFirst(h heap.Handle) *Record {
	if heap.ClassOf(h) != records {
		return nil
	}
	return (*Record)(unsafe.Pointer(Lookup(h))) // SAFETY: the class says what the ticket starts
}

// SpentAt returns where the reference was released, or nil.
func (t *Ticket) SpentAt() *Stack { return t.spentAt.Load() }

// IssuedAt returns what proc.Now read when the reference was made.
func (t *Ticket) IssuedAt() time.Duration { return time.Duration(atomic.LoadUint64(&t.cell().Word)) }

// unseen is where a reference was released if its object was no longer tracked.
var unseen Stack

// Spend records the release of the reference whose handle is h. It succeeds once.
func (t *Ticket) Spend(h heap.Handle, at *Stack) bool {
	if at == nil {
		at = &unseen
	}
	s := lock(t.Object)
	if !t.spentAt.CompareAndSwap(nil, at) {
		s.Unlock()
		return false
	}
	isOver := true
	if payload := unsafe.Pointer(t); heap.ClassOf(h) == records {
		isOver = (*Record)(payload).isForgotten // SAFETY: the class says what t starts
	} else {
		(*listedTicket)(payload).unlist() // SAFETY: as above
	}
	s.Unlock()
	if isOver {
		retire(h)
	}
	return true
}

// SpendOnly spends the first ticket and logs the last release, if nothing has happened to
// the object since it was made and claim succeeds. claim must not use this package.
func (r *Record) SpendOnly(at *Stack, claim func() bool) bool {
	goroutine := proc.GoroutineID()
	s := lock(r.Object)
	ok := r.isListed && r.plain.steps == 1 && r.SpentAt() == nil && goroutine <= math.MaxUint32 && claim()
	if ok {
		r.spentAt.Store(at)
		r.plain.steps, r.plain.releaser, s.latest = 2, uint32(goroutine), r
	}
	s.Unlock()
	return ok
}

func (t *listedTicket) unlist() {
	if *t.prev = t.next; t.next != nil {
		t.next.prev = t.prev
	}
	t.next, t.prev = nil, nil
}

// Unspent returns the object's tickets that are not yet spent, as of one moment.
func (r *Record) Unspent() (all []*Ticket) {
	defer lock(r.Object).Unlock()
	if r.MadeAt != nil && r.SpentAt() == nil {
		all = append(all, &r.Ticket)
	}
	if r.more != nil {
		for t := r.more.tickets; t != nil; t = t.next {
			all = append(all, &t.Ticket)
		}
	}
	return all
}

// Outstanding yields the handle and ticket of each reference not yet released.
func Outstanding() iter.Seq2[heap.Handle, *Ticket] {
	return func(yield func(heap.Handle, *Ticket) bool) {
		for _, class := range []*heap.Class{records, tickets} {
			for h, cell := range class.Cells() {
				if t := ticketIn(cell); t.SpentAt() == nil && !yield(h, t) {
					return
				}
			}
		}
	}
}
