package track

import (
	"math"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Record is what is known of one tracked object. With its header it takes 128 bytes,
// and an object that is only made and released needs nothing else.
type Record struct {
	// Ticket is the object's first reference. If tracking began later in its life,
	// this ticket was never issued, and MadeAt is nil.
	Ticket
	Label  proc.Label // of the goroutine that made it
	Serial uint64     // the value of [Serial] just after its tracking began
	stack  Stack      // what MadeAt points to

	// The shard's lock guards the rest.
	next        *Record // in the bucket
	more        *more
	plain       plainLife
	isListed    bool // in its shard
	isForgotten bool // only its ticket may still be needed
}

// more is the part of a record that most objects never need.
type more struct {
	history history       // if it has events, it replaces the plain life
	tickets *listedTicket // those not yet spent, newest first, without the record's own
}

func (r *Record) extended() *more {
	if r.more == nil {
		r.more = new(more)
	}
	return r.more
}

var (
	records = heap.NewClass[Record]()
	serial  atomic.Uint64
)

// Serial returns the number of objects tracked so far.
func Serial() uint64 { return serial.Load() }

// A Profile is the part of a *pprof.Profile that tracking uses. This package does
// not import runtime/pprof, because linking that turns on Go's heap sampling.
type Profile interface {
	Add(value any, skip int)
	Remove(value any)
}

var profile atomic.Pointer[Profile]

// SetProfile keeps each object tracked from now on in p, until its storage is freed.
// That costs several times as much as the rest of tracking.
func SetProfile(p Profile) { profile.Store(&p) }

func newRecord(id lifecycle.ID) (*Record, *heap.Header, heap.Handle) {
	cell, h := records.Alloc()
	r := (*Record)(cell.Payload()) // SAFETY: the class was made for records
	r.Object, r.Serial = id, serial.Add(1)
	return r, cell, h
}

// Begin starts the record of a new object, with the event of its making. It returns
// the handle of the first reference.
//
//go:noinline
func Begin(id lifecycle.ID) heap.Handle {
	r, cell, h := newRecord(id)
	r.stack.take()
	r.Kind, r.MadeAt, r.Label = lifecycle.Strong, &r.stack, proc.CurrentLabel()
	if goroutine := proc.GoroutineID(); goroutine <= math.MaxUint32 {
		r.plain.maker, r.plain.steps = uint32(goroutine), 1
	} else {
		created := plainEvents[0]
		created.At, created.Goroutine = r.MadeAt, goroutine
		r.extended().history.add(created)
	}
	publish(cell, h)
	s := lock(id)
	s.add(r)
	s.Unlock()
	if p := profile.Load(); p != nil {
		const beforeStack = 2 // Add and Begin
		(*p).Add(r, beforeStack+r.stack.ownCalls())
	}
	return h
}

// Attach starts the record of an object that exists already and has none.
func Attach(id lifecycle.ID) *Record {
	r, cell, h := newRecord(id)
	heap.Publish(&cell.ID, uint64(h)|heap.Gone) // no ticket
	s := lock(id)
	defer s.Unlock()
	s.add(r)
	return r
}

// Detach forgets an object that is not Dead. The tickets that it has stay good until
// they are spent.
func (r *Record) Detach() {
	s := lock(r.Object)
	removed := s.remove(r)
	if s.Unlock(); removed {
		r.forget()
		r.leaveProfile()
	}
}

// forget ends a record that can no longer be found.
func (r *Record) forget() {
	s := lock(r.Object)
	r.isForgotten, r.more, r.plain = true, nil, plainLife{}
	isOver := r.MadeAt == nil || r.SpentAt() != nil
	if s.Unlock(); isOver {
		retire(r.handle())
	}
}

// unlockDead moves the record of a Dead object to the quarantine, and unlocks its shard.
func (s *shard) unlockDead(r *Record) {
	s.remove(r)
	admitted := deadRecord{id: r.Object, cell: r.handle(), isBare: r.more == nil && r.SpentAt() != nil}
	admitDead(admitted, s)
}

func (r *Record) leaveProfile() {
	if p := profile.Load(); p != nil {
		(*p).Remove(r)
	}
}
