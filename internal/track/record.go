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

// A Record is what is known of one tracked object.
type Record struct {
	MadeAt *Stack
	Label  proc.Label // of the goroutine that made it
	Serial uint64     // the value of [Serial] just after it was made
	Rate   int        // the rate at which it was sampled

	mu         sync.Mutex
	events     []Event
	dropped    int
	releasedAt *Stack
}

// An Event is a [lifecycle.Event] without what its record implies.
type Event struct {
	At                    *Stack
	Strong, Unowned, Weak int
	Kind                  lifecycle.EventKind
	Ref                   lifecycle.RefKind
	State                 lifecycle.State
	HasSideTable          bool
}

var (
	records sync.Map // lifecycle.ID to *Record
	serial  atomic.Uint64
	dead    = quarantine[lifecycle.ID]{limit: 4096}
)

// Serial returns the number of objects tracked so far.
func Serial() uint64 { return serial.Load() }

// Begin starts the record of a new object.
func Begin(id lifecycle.ID, at *Stack) {
	records.Store(id, &Record{MadeAt: at, Label: proc.CurrentLabel(), Serial: serial.Add(1), Rate: max(Rate(), 1)})
}

// Find returns an object's record, or nil if it is untracked or long Dead.
func Find(id lifecycle.ID) *Record {
	if Serial() == 0 {
		return nil
	}
	found, _ := records.Load(id)
	r, _ := found.(*Record)
	return r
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
	}
	r.events = append(r.events, Event{at, e.Strong, e.Unowned, e.Weak, e.Kind, e.Ref, e.State, e.HasSideTable})
	r.mu.Unlock()

	if changed && e.State == lifecycle.Dead {
		if oldest, full := dead.admit(e.ID); full {
			records.Delete(oldest)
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
