package memgraph

import (
	"runtime"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/ledger"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// addTracks adds what tracking knows of the objects that were added.
func (c *capture) addTracks() {
	if c.tracked.Len() == 0 {
		return
	}
	stacks := stackTable{&c.Builder, map[*track.Stack]int32{}, map[uintptr]heapdump.Frame{}}
	retains := make(map[lifecycle.ID][]heapdump.Retain, c.tracked.Len())
	for i := range c.tracked.Len() {
		retains[*c.tracked.At(i)] = nil
	}
	for h, ticket := range track.Outstanding() {
		if earlier, added := retains[ticket.Object]; added {
			edge, stored := c.storedIn[uint64(h)]
			if !stored {
				edge = heapdump.NoEdge
			}
			retains[ticket.Object] = append(earlier, heapdump.Retain{Stack: stacks.index(ticket.MadeAt), Edge: edge, Kind: ticket.Kind})
		}
	}
	for account, held := range ledger.All() {
		if earlier, added := retains[account.ID]; added {
			retains[account.ID] = append(earlier, tokenRetains(account, held, stacks)...)
		}
	}
	for i := range c.tracked.Len() {
		id := *c.tracked.At(i)
		unreleased, pending := retains[id]
		if record := track.Find(id); pending && record != nil {
			c.AddTrack(id, trackOf(record, unreleased, stacks))
			delete(retains, id)
		}
		c.progress.count("reading the history of", i+1)
	}
}

func trackOf(record *track.Record, unreleased []heapdump.Retain, stacks stackTable) heapdump.Track {
	events, dropped := record.History()
	t := heapdump.Track{Allocated: stacks.index(record.MadeAt), Retains: unreleased, Events: make([]heapdump.Event, len(events)), Dropped: dropped}
	for i, e := range events {
		t.Events[i] = heapdump.Event{
			Stack: stacks.index(e.At), Kind: e.Kind, Ref: e.Ref, Cause: e.Cause, State: e.State, HasSideTable: e.HasSideTable,
			Strong: max(e.Strong, 0), Unowned: max(e.Unowned, 0), Weak: max(e.Weak, 0), // as in headerOf
		}
	}
	return t
}

// tokenRetains returns the calls that made the references which tokens hold. Tokens
// are all alike, so it knows them only if none was released or one call made them
// all. Otherwise it names none, rather than one that may be innocent.
func tokenRetains(account ledger.Account, held int, stacks stackTable) (retains []heapdump.Retain) {
	record := track.Find(account.ID)
	if record == nil {
		return nil
	}
	events, dropped := record.History()
	for _, e := range events {
		if e.Kind == lifecycle.Retained && e.Ref == account.Kind && !e.At.IssuesTickets() {
			retains = append(retains, heapdump.Retain{Stack: stacks.index(e.At), Edge: heapdump.NoEdge, Kind: e.Ref, Token: true})
		}
	}
	oneCall := !slices.ContainsFunc(retains, func(r heapdump.Retain) bool { return r != retains[0] })
	if dropped > 0 || len(retains) > held && !oneCall {
		return nil
	}
	return first(retains, held)
}

// A stackTable gives stacks to a builder, and looks each call up once.
type stackTable struct {
	builder *heapdump.Builder
	indexes map[*track.Stack]int32
	frames  map[uintptr]heapdump.Frame
}

func (t stackTable) index(s *track.Stack) int32 {
	i, ok := t.indexes[s]
	if !ok {
		var stack heapdump.Stack
		for _, pc := range s.PCs() {
			stack = append(stack, t.frame(pc))
		}
		for len(stack) > 1 && startsGoroutines(stack[len(stack)-1].Function) {
			stack = stack[:len(stack)-1]
		}
		i = t.builder.Stack(stack)
		t.indexes[s] = i
	}
	return i
}

func (t stackTable) frame(pc uintptr) heapdump.Frame {
	f, ok := t.frames[pc]
	if !ok {
		// runtime.Callers gives an inlined call a counter of its own.
		found, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		f = heapdump.Frame{Function: found.Function, File: found.File, Line: found.Line}
		t.frames[pc] = f
	}
	return f
}

// startsGoroutines reports whether a function at the outer end of a stack would
// tell a reader nothing.
func startsGoroutines(function string) bool {
	return strings.HasPrefix(function, "runtime.") || function == "testing.tRunner" || strings.HasPrefix(function, "sync.(*WaitGroup).Go.")
}
