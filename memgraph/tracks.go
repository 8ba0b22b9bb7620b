package memgraph

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A storedTicket is a tracked reference that was found in a field.
type storedTicket struct {
	ticket uint64
	edge   int32
}

// addTracks adds what tracking knows of the objects that were added. It matches
// sorted lists, because maps of millions would miss the cache at every step.
func (c *capture) addTracks(tokens map[annex.Account]int) {
	if len(c.tracked) == 0 {
		return
	}
	slices.Sort(c.tracked)
	c.tracked = slices.Compact(c.tracked)
	stacks := stackTable{&c.Builder, map[*track.Stack]int32{}, map[uintptr]heapdump.Frame{}}
	retains, byObject := c.unreleased(stacks)
	for i, id := range c.tracked {
		c.progress.count("reading the history of", i+1)
		record := track.Find(id)
		if record == nil {
			continue
		}
		var unreleased []heapdump.Retain
		for _, r := range byObject.Of(int32(i)) {
			unreleased = append(unreleased, retains[r])
		}
		for _, kind := range countedKinds {
			if held := tokens[annex.Account{ID: id, Kind: kind}]; held > 0 {
				unreleased = append(unreleased, tokenRetains(record, kind, held, stacks)...)
			}
		}
		c.AddTrack(id, trackOf(record, unreleased, stacks))
	}
}

// unreleased returns the retains whose tickets are not spent, and their indexes
// grouped by their objects' places in c.tracked.
func (c *capture) unreleased(stacks stackTable) (retains []heapdump.Retain, byObject tables.Buckets) {
	slices.SortFunc(c.stored, func(a, b storedTicket) int { return cmp.Compare(a.ticket, b.ticket) })
	tickets := make([]uint64, len(c.stored))
	for i, s := range c.stored {
		tickets[i] = s.ticket
	}
	var owners []int32
	tracked, stored := tables.NewCursor(c.tracked), tables.NewCursor(tickets)
	for h, ticket := range track.Outstanding() {
		owner, added := tracked.Find(ticket.Object)
		if !added {
			continue
		}
		r := heapdump.Retain{Stack: stacks.index(ticket.MadeAt), Edge: heapdump.NoEdge, Kind: ticket.Kind}
		if i, ok := stored.Find(uint64(h)); ok {
			r.Edge = c.stored[i].edge
		}
		retains, owners = tables.Push(retains, r), tables.Push(owners, owner)
	}
	return retains, tables.Bucket(len(c.tracked), len(owners), func(i int32) int32 { return owners[i] })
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
func tokenRetains(record *track.Record, kind lifecycle.RefKind, held int, stacks stackTable) (retains []heapdump.Retain) {
	events, dropped := record.History()
	for _, e := range events {
		if e.Kind == lifecycle.Retained && e.Ref == kind && !e.At.IssuesTickets() {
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
		// An inlined call has a counter of its own.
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
