package arctest

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Recording holds the events since a call of [Record]. It is safe for concurrent use.
type Recording struct {
	mu     sync.Mutex
	events []lifecycle.Event
}

// Record collects every object's events until the test ends, for [InOrder] and
// [Never]. It needs no tracking, and sees objects that exist already.
func Record(t CleanupT) *Recording {
	r := new(Recording)
	t.Cleanup(object.ObserveAll(func(e lifecycle.Event) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.events = append(r.events, e)
	}))
	return r
}

// Events returns the events so far of the given objects, oldest first. With no IDs
// it returns all, those of parallel tests included. Like [object.Observe], it leaves
// out failed loads.
func (r *Recording) Events(ids ...lifecycle.ID) []lifecycle.Event {
	return slices.DeleteFunc(r.AllEvents(ids...), func(e lifecycle.Event) bool { return e.Kind == lifecycle.LoadFailed })
}

// AllEvents is [Recording.Events] with every kind of event, as [object.ObserveAll] has.
func (r *Recording) AllEvents(ids ...lifecycle.ID) (events []lifecycle.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.events {
		if len(ids) == 0 || slices.Contains(ids, e.ID) {
			events = append(events, e)
		}
	}
	return events
}

// Became returns the pattern for an object's entering a state. Its Deinit starts
// just after Deiniting, and its fields are released by Deinited.
func Became(id lifecycle.ID, state lifecycle.State) lifecycle.Event {
	if state == lifecycle.Live {
		return lifecycle.Event{Kind: lifecycle.Created, ID: id}
	}
	return lifecycle.Event{Kind: lifecycle.StateChanged, ID: id, State: state}
}

// InOrder asserts that events matching the patterns happened in that order, with
// any others between them. A pattern is an event whose zero fields match anything,
// except that it needs an ID, and matches a failed load only if that is its Kind:
//
//	arctest.InOrder(t, events,
//		lifecycle.Event{ID: parent, Kind: lifecycle.Released, Ref: lifecycle.Strong},
//		arctest.Became(parent, lifecycle.Deiniting),
//		arctest.Became(child, lifecycle.Deiniting))
func InOrder(t TestingT, r *Recording, patterns ...lifecycle.Event) bool {
	t.Helper()
	events, problem := r.concerning(patterns)
	if problem != "" {
		return fail(t, nil, problem)
	}
	next := 0
	for i, p := range patterns {
		at := slices.IndexFunc(events[next:], pattern(p).matches)
		switch {
		case at >= 0:
			next += at + 1
		case slices.ContainsFunc(events, pattern(p).matches):
			return fail(t, nil, fmt.Sprintf("event %d (%v) did not happen after event %d (%v)", i+1, pattern(p), i, pattern(patterns[i-1])), listed(events, next))
		default:
			return fail(t, nil, fmt.Sprintf("event %d (%v) never happened", i+1, pattern(p)), listed(events, next))
		}
	}
	return true
}

// Never asserts that no event so far matches any of the patterns, which are as in [InOrder].
func Never(t TestingT, r *Recording, patterns ...lifecycle.Event) bool {
	t.Helper()
	events, problem := r.concerning(patterns)
	if problem != "" {
		return fail(t, nil, problem)
	}
	for _, p := range patterns {
		if at := slices.IndexFunc(events, pattern(p).matches); at >= 0 {
			return fail(t, nil, fmt.Sprintf("want no event (%v), got %s", pattern(p), line(events[at])), listed(events, at))
		}
	}
	return true
}

// concerning returns the events of the patterns' objects, or why they can prove nothing.
func (r *Recording) concerning(patterns []lifecycle.Event) (events []lifecycle.Event, problem string) {
	if len(patterns) == 0 {
		return nil, "no events were given to look for"
	}
	var ids []lifecycle.ID
	for i, p := range patterns {
		if problem := unknown(p.ID); problem != "" {
			return nil, fmt.Sprintf("event %d: %s", i+1, problem)
		}
		ids = append(ids, p.ID)
	}
	return r.AllEvents(ids...), ""
}

type pattern lifecycle.Event

func (p pattern) matches(e lifecycle.Event) bool {
	if e.Kind == lifecycle.LoadFailed && p.Kind != e.Kind {
		return false
	}
	return p.ID == e.ID && allows(p.From, e.From) && allows(p.Goroutine, e.Goroutine) && allows(p.Immortal, e.Immortal) &&
		allows(p.Kind, e.Kind) && allows(p.Type, e.Type) && allows(p.Ref, e.Ref) &&
		allows(p.Cause, e.Cause) && allows(p.State, e.State) && allows(p.HasSideTable, e.HasSideTable) &&
		allows(p.Strong, e.Strong) && allows(p.Unowned, e.Unowned) && allows(p.Weak, e.Weak)
}

func allows[T comparable](want, got T) bool {
	var anything T
	return want == anything || want == got
}

// String names the object and the fields that are set.
func (p pattern) String() string {
	text := line(object.Inspect(p.ID).Type) + " " + p.ID.String()
	text += labelled("kind", p.Kind) + labelled("type", p.Type) + labelled("ref", p.Ref) + labelled("cause", p.Cause) + labelled("state", p.State)
	text += labelled("from", p.From) + labelled("goroutine", p.Goroutine) + labelled("immortal", p.Immortal)
	return text + labelled("strong", p.Strong) + labelled("unowned", p.Unowned) + labelled("weak", p.Weak) + labelled("side table", p.HasSideTable)
}

func labelled[T comparable](label string, v T) string {
	var zero T
	if v == zero {
		return ""
	}
	return ", " + label + ": " + line(v)
}

// shownEvents is how many events a failure lists on each side of the place that matters.
const shownEvents = 20

func listed(events []lifecycle.Event, around int) string {
	if len(events) == 0 {
		return "Nothing has happened to these objects since Record."
	}
	from, to := max(around-shownEvents, 0), min(around+shownEvents, len(events))
	var text strings.Builder
	text.WriteString("What happened:\n")
	if from > 0 {
		fmt.Fprintf(&text, "  … %d earlier\n", from)
	}
	several := slices.ContainsFunc(events, func(e lifecycle.Event) bool { return e.Goroutine != events[0].Goroutine })
	for _, e := range events[from:to] {
		if several {
			fmt.Fprintf(&text, "  goroutine %d: %s\n", e.Goroutine, line(e))
		} else {
			fmt.Fprintf(&text, "  %s\n", line(e))
		}
	}
	if to < len(events) {
		fmt.Fprintf(&text, "  … %d later\n", len(events)-to)
	}
	return text.String()
}
