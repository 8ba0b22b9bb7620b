package memgraph

import (
	"cmp"
	"slices"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/proc"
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
	stacks := stackTable{&c.Builder, map[track.Stack]int32{}}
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
	now := proc.Now()
	tracked, stored := tables.NewCursor(c.tracked), tables.NewCursor(tickets)
	for h, ticket := range track.Outstanding() {
		owner, added := tracked.Find(ticket.Object)
		if !added {
			continue
		}
		r := heapdump.Retain{Stack: stacks.index(ticket.MadeAt), Edge: heapdump.NoEdge, Kind: ticket.Kind, Age: max(now-ticket.IssuedAt(), 0)}
		if i, ok := stored.Find(uint64(h)); ok {
			r.Edge = c.stored[i].edge
		}
		retains, owners = tables.Push(retains, r), tables.Push(owners, owner)
	}
	return retains, tables.Bucket(len(c.tracked), len(owners), func(i int32) int32 { return owners[i] })
}

func trackOf(record *track.Record, unreleased []heapdump.Retain, stacks stackTable) heapdump.Track {
	events, dropped := record.History()
	t := heapdump.Track{Allocated: stacks.index(record.MadeAt), Retains: unreleased, Events: make([]heapdump.Event, len(events)), Dropped: dropped, Late: record.MadeAt == nil}
	for i, e := range events {
		t.Events[i] = heapdump.Event{
			Stack: stacks.index(e.At), Kind: e.Kind, Ref: e.Ref, Cause: e.Cause, State: e.State, HasSideTable: e.HasSideTable,
			From: e.From, Goroutine: e.Goroutine,
			Strong: max(e.Strong, 0), Unowned: max(e.Unowned, 0), Weak: max(e.Weak, 0), // as in headerOf
		}
	}
	return t
}

// tokenRetains returns the calls that made the references which tokens hold, if they are known.
func tokenRetains(record *track.Record, kind lifecycle.RefKind, held int, stacks stackTable) (retains []heapdump.Retain) {
	for _, at := range record.TokenRetains(kind, held) {
		retains = append(retains, heapdump.Retain{Stack: stacks.index(at), Edge: heapdump.NoEdge, Kind: kind, Token: true})
	}
	return retains
}

// A stackTable gives stacks to a builder, and looks each up once.
type stackTable struct {
	builder *heapdump.Builder
	indexes map[track.Stack]int32
}

func (t stackTable) index(s *track.Stack) int32 {
	i, ok := t.indexes[s.Value()]
	if !ok {
		var stack heapdump.Stack
		for _, f := range s.Frames() {
			stack = append(stack, heapdump.Frame{Function: f.Function, File: f.File, Line: f.Line})
		}
		i = t.builder.Stack(stack)
		t.indexes[s.Value()] = i
	}
	return i
}
