package track

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// MaxEvents is the length of an object's history. It keeps the first event and
// the latest ones.
const MaxEvents = 64

// shortestLife is the number of events of an object that is only made and released.
const shortestLife = 5

// A Record is what is known of one tracked object.
type Record struct {
	MadeAt *Stack
	Label  proc.Label // of the goroutine that made it
	Serial uint64     // the value of [Serial] just after it was made

	id     lifecycle.ID
	isDead atomic.Bool

	mu         sync.Mutex
	events     []Event // in first, until there are more
	first      [1]Event
	dropped    int
	releasedAt *Stack
}

// An Event is a [lifecycle.Event] without what its record implies.
type Event struct {
	At                    *Stack
	Strong, Unowned, Weak int
	Kind                  lifecycle.EventKind
	Ref                   lifecycle.RefKind
	Cause                 lifecycle.Cause
	State                 lifecycle.State
	HasSideTable          bool
}

var (
	serial atomic.Uint64
	dead   = quarantine[*Record]{limit: 4096}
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
func SetProfile(p Profile) { profile.Store(&p) }

// Begin starts the record of a new object. The function that calls it must be the
// one that got at from [Here].
func Begin(id lifecycle.ID, at *Stack) {
	r := &Record{MadeAt: at, Label: proc.CurrentLabel(), Serial: serial.Add(1), id: id}
	r.events = r.first[:0]
	remember(r)
	if p := profile.Load(); p != nil {
		const beforeStack = 2 // Add and Begin
		(*p).Add(r, beforeStack+at.ownCalls())
	}
}

// Log adds to the history of the event's object, if it has one. A nil stack stands
// for that of the event before, which spares a change of state from taking the
// stack of the release that caused it again.
func Log(e lifecycle.Event, at *Stack) {
	r := Find(e.ID)
	if r == nil {
		return
	}
	changed := e.Kind == lifecycle.StateChanged
	r.mu.Lock()
	if at == nil && len(r.events) > 0 {
		at = r.events[len(r.events)-1].At
	}
	if changed && e.State == lifecycle.Deiniting {
		r.releasedAt = at
	}
	if len(r.events) == MaxEvents {
		r.events = slices.Delete(r.events, 1, 2)
		r.dropped++
	} else if len(r.events) == len(r.first) {
		r.events = append(make([]Event, 0, shortestLife), r.events...)
	}
	r.events = append(r.events, Event{at, e.Strong, e.Unowned, e.Weak, e.Kind, e.Ref, e.Cause, e.State, e.HasSideTable})
	r.mu.Unlock()

	if p := profile.Load(); p != nil && changed && e.Cause == lifecycle.LastUnownedReleased {
		(*p).Remove(r)
	}
	if changed && e.State == lifecycle.Dead {
		r.isDead.Store(true)
		if oldest, full := dead.admit(r); full {
			forget(oldest)
		}
	}
}

// History returns the events, oldest first, and how many are missing after the first.
func (r *Record) History() (events []Event, dropped int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events), r.dropped
}

// ReleasedAt returns where the object stopped being Live, or nil.
func (r *Record) ReleasedAt() *Stack {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.releasedAt
}

// A quarantine holds the latest things that are over, so that a fault can still
// describe them.
type quarantine[T any] struct {
	mu    sync.Mutex
	limit int
	ring  []T
	next  int
}

// admit adds item. If there was no room, it returns the oldest, to be forgotten.
func (q *quarantine[T]) admit(item T) (oldest T, full bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.ring) < q.limit {
		q.ring = append(q.ring, item)
		return oldest, false
	}
	oldest, q.ring[q.next] = q.ring[q.next], item
	q.next = (q.next + 1) % q.limit
	return oldest, true
}
