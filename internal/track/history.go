package track

import (
	"slices"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// MaxEvents is the length of an object's history. It keeps the first event and
// the latest ones.
const MaxEvents = 64

// An Event is a [lifecycle.Event] without what its record implies.
type Event struct {
	At                    *Stack
	Goroutine             uint64
	Strong, Unowned, Weak int
	Kind                  lifecycle.EventKind
	Ref, From             lifecycle.RefKind
	Cause                 lifecycle.Cause
	State                 lifecycle.State
	HasSideTable          bool
	ForToken              bool // the retain made no handle
}

// plainEvents are those of an object that is only made and released.
var plainEvents = [...]Event{
	{Kind: lifecycle.Created, State: lifecycle.Live, Strong: 1, Unowned: 1, Weak: 1},
	{Kind: lifecycle.Released, Ref: lifecycle.Strong, State: lifecycle.Deiniting, Strong: 1, Unowned: 1, Weak: 1},
	{Kind: lifecycle.StateChanged, Cause: lifecycle.LastStrongReleased, State: lifecycle.Deiniting, Strong: 1, Unowned: 1, Weak: 1},
	{Kind: lifecycle.StateChanged, Cause: lifecycle.DeinitFinished, State: lifecycle.Deinited, Strong: 1, Weak: 1},
	{Kind: lifecycle.StateChanged, Cause: lifecycle.LastUnownedReleased, State: lifecycle.Dead},
}

// A plainLife is a history that so far has only plainEvents, whose stacks are those of
// the record's own ticket.
type plainLife struct {
	maker, releaser uint32 // goroutines
	steps           uint8  // how many have happened
}

func (r *Record) plainEvent(i int) Event {
	e := plainEvents[i]
	if i == 0 {
		e.At, e.Goroutine = r.MadeAt, uint64(r.plain.maker)
	} else {
		e.At, e.Goroutine = r.SpentAt(), uint64(r.plain.releaser)
	}
	return e
}

// continuesPlainly counts e if it is the next event of a plain life.
func (r *Record) continuesPlainly(e *Event) bool {
	step := int(r.plain.steps)
	if step == 0 || step == len(plainEvents) {
		return false
	}
	if step == 1 {
		r.plain.releaser = uint32(e.Goroutine)
	}
	want := &plainEvents[step]
	if e.Kind != want.Kind || e.Ref != want.Ref || e.Cause != want.Cause || e.State != want.State ||
		e.Strong != want.Strong || e.Unowned != want.Unowned || e.HasSideTable {
		return false
	}
	if e.Goroutine != uint64(r.plain.releaser) || e.At != r.SpentAt() && (e.At != nil || step == 1) {
		return false
	}
	r.plain.steps++
	return true
}

// A history is a first event, and a ring of the latest.
type history struct {
	events     []Event
	added      int
	releasedAt *Stack
}

// at returns the place of the i'th event ever added.
func (h *history) at(i int) *Event {
	if i == 0 {
		return &h.events[0]
	}
	return &h.events[1+(i-1)%(MaxEvents-1)]
}

func (h *history) dropped() int { return h.added - len(h.events) }

func (h *history) add(e Event) {
	switch {
	case e.Kind == lifecycle.LoadFailed && h.added > 0 && *h.at(h.added - 1) == e:
		return // a loop that polls would push out how the object went
	case e.Kind == lifecycle.StateChanged && e.State == lifecycle.Deiniting:
		h.releasedAt = e.At
	}
	if len(h.events) < MaxEvents {
		h.events = append(h.events, e)
	} else {
		*h.at(h.added) = e
	}
	h.added++
}

// cause returns the stack of the release that led a goroutine to a change of state.
func (h *history) cause(goroutine uint64) *Stack {
	for i := h.added - 1; i > h.dropped(); i-- {
		if e := h.at(i); e.Goroutine == goroutine && (e.Kind == lifecycle.Released || e.Kind == lifecycle.StateChanged) {
			return e.At
		}
	}
	return Here()
}

// Log adds to an object's history, if it has one. A change of state may leave out its
// stack, which spares taking that of the release which caused it again.
func Log(id lifecycle.ID, e *Event) {
	s := lock(id)
	r := s.find(id)
	if r == nil {
		s.Unlock()
		return
	}
	if !r.continuesPlainly(e) {
		r.spellOut(*e)
	}
	if e.Kind == lifecycle.StateChanged && e.State == lifecycle.Dead {
		s.unlockDead(r)
	} else {
		s.Unlock()
	}
	if e.Cause == lifecycle.LastUnownedReleased {
		r.leaveProfile()
	}
}

// LogEnd logs that a Deiniting object with no references of any kind has become Deinited
// and then Dead.
func LogEnd(id lifecycle.ID) {
	goroutine := proc.GoroutineID()
	s := lock(id)
	r := s.find(id)
	if r == nil {
		s.Unlock()
		return
	}
	const beforeEnd = len(plainEvents) - 2
	if int(r.plain.steps) == beforeEnd && goroutine == uint64(r.plain.releaser) {
		r.plain.steps = uint8(len(plainEvents))
	} else {
		for _, e := range plainEvents[beforeEnd:] {
			e.Goroutine = goroutine
			r.spellOut(e)
		}
	}
	s.unlockDead(r)
	r.leaveProfile()
}

// spellOut ends the plain life, and adds e to the history in full.
func (r *Record) spellOut(e Event) {
	h := &r.extended().history
	if h.events == nil {
		h.events = make([]Event, 0, MaxEvents/16)
	}
	for i := range int(r.plain.steps) {
		h.add(r.plainEvent(i))
	}
	r.plain.steps = 0
	if e.At == nil && e.Kind == lifecycle.StateChanged {
		e.At = h.cause(e.Goroutine)
	} else if e.At == nil {
		e.At = Here() // tracking began in the middle of the operation
	}
	h.add(e)
}

// History returns the events, oldest first, and how many are missing after the first.
func (r *Record) History() (events []Event, dropped int) {
	defer lock(r.Object).Unlock()
	for i := range int(r.plain.steps) {
		events = append(events, r.plainEvent(i))
	}
	if r.more == nil || r.more.history.added == 0 {
		return events, 0
	}
	h := &r.more.history
	events = append(make([]Event, 0, len(h.events)), h.events[0])
	for i := h.dropped() + 1; i < h.added; i++ {
		events = append(events, *h.at(i))
	}
	return events, h.dropped()
}

// ReleasedAt returns where the object stopped being Live, or nil.
func (r *Record) ReleasedAt() *Stack {
	defer lock(r.Object).Unlock()
	switch {
	case r.plain.steps > 1:
		return r.SpentAt()
	case r.more != nil:
		return r.more.history.releasedAt
	}
	return nil
}

// TokenRetains returns the calls that made the held references of one kind that tokens
// hold. Tokens are all alike, so it knows them only if none was released or one call
// made them all. Otherwise it names none, rather than one that may be innocent.
func (r *Record) TokenRetains(kind lifecycle.RefKind, held int) (stacks []*Stack) {
	events, dropped := r.History()
	for _, e := range events {
		if e.ForToken && e.Ref == kind {
			stacks = append(stacks, e.At)
		}
	}
	oneCall := !slices.ContainsFunc(stacks, func(s *Stack) bool { return !slices.Equal(s.PCs(), stacks[0].PCs()) })
	if dropped > 0 || len(stacks) > held && !oneCall {
		return nil
	}
	return stacks[:min(held, len(stacks))]
}
