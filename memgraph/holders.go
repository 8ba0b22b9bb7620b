package memgraph

import (
	"slices"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Holder is a group of like references to an object, or to like objects.
type Holder struct {
	Kind  lifecycle.RefKind `json:"kind"`
	Count int               `json:"count"`
	// Field is where they are stored, such as "Cache.pages[…]", and Example is
	// one object that stores one. Both are zero for references from outside.
	Field   string       `json:"field,omitempty"`
	Example lifecycle.ID `json:"example,omitzero"`
	Token   bool         `json:"token,omitzero"` // they are integer tokens held by C
}

// A RetainSite is a group of unreleased retains made by one call.
type RetainSite struct {
	Kind  lifecycle.RefKind `json:"kind"`
	Count int               `json:"count"`
	Field string            `json:"field,omitempty"` // as in Holder
	Token bool              `json:"token,omitzero"`
	Stack Stack             `json:"stack"`
}

// An AllocationSite is a group of objects made by one call.
type AllocationSite struct {
	Count int   `json:"count"`
	Stack Stack `json:"stack"`
}

// A holding gathers who holds some objects, and which calls made those
// references and objects.
type holding struct {
	holders   tally[holderKey, Holder]
	retains   tally[holderKey, RetainSite]
	allocated tally[int32, AllocationSite]
}

type holderKey struct {
	kind          lifecycle.RefKind
	stored, token bool
	place         place
	stack         int32
}

func (k holderKey) field() string {
	if !k.stored {
		return ""
	}
	return k.place.String()
}

// add gathers object i's references from outside, and the edges to it that
// matter.
func (h *holding) add(g *graph, i int32, matters func(edge int32) bool) {
	for _, e := range g.in.Of(i) {
		if matters(e) {
			key := holderKey{kind: g.Edges[e].Kind, stored: true, place: g.place(e)}
			h.addHolder(key, 1, g.Objects[g.Edges[e].From].ID)
		}
	}
	if outside := g.outside(i); outside != (Tally{}) {
		tokens := g.tokens(i)
		for _, kind := range countedKinds {
			inC := min(*tokens.of(kind), *outside.of(kind))
			h.addHolder(holderKey{kind: kind}, *outside.of(kind)-inC, 0)
			h.addHolder(holderKey{kind: kind, token: true}, inC, 0)
		}
	}
	if t := g.track(i); t != nil {
		addAllocation(&h.allocated, g.dump, t)
		for _, r := range t.Retains {
			if r.Edge == heapdump.NoEdge || matters(r.Edge) {
				h.addRetain(g, r)
			}
		}
	}
}

func (h *holding) addHolder(key holderKey, count int, example lifecycle.ID) {
	if count == 0 {
		return
	}
	holder := h.holders.at(key)
	if holder.Count == 0 {
		*holder = Holder{Kind: key.kind, Field: key.field(), Example: example, Token: key.token}
	}
	holder.Count += count
}

func (h *holding) addRetain(g *graph, r heapdump.Retain) {
	key := holderKey{kind: r.Kind, token: r.Token, stack: r.Stack}
	if r.Edge != heapdump.NoEdge {
		key.stored, key.place = true, g.place(r.Edge)
	}
	addRetain(&h.retains, g.dump, key)
}

func addRetain(sites *tally[holderKey, RetainSite], d *dump, key holderKey) {
	site := sites.at(key)
	if site.Count == 0 {
		*site = RetainSite{Kind: key.kind, Field: key.field(), Token: key.token, Stack: d.stacks[key.stack]}
	}
	site.Count++
}

func addAllocation(sites *tally[int32, AllocationSite], d *dump, t *heapdump.Track) {
	site := sites.at(t.Allocated)
	site.Stack = d.stacks[t.Allocated]
	site.Count++
}

// results returns what was gathered, commonest first. It ends the holding's use.
func (h *holding) results() ([]Holder, []RetainSite, []AllocationSite) {
	return largestFirst(h.holders.values, func(h Holder) int { return h.Count }),
		largestFirst(h.retains.values, func(s RetainSite) int { return s.Count }),
		largestFirst(h.allocated.values, func(s AllocationSite) int { return s.Count })
}

func (p *printer) holders(depth int, holders []Holder) {
	printSome(p, depth, holders, "holder", func(h Holder) {
		references := counted(h.Count, h.Kind.String()+" reference")
		switch {
		case h.Token:
			p.line(depth, "%s held by C", references)
		case h.Field == "":
			p.line(depth, "%s held from outside the heap", references)
		case h.Count == 1:
			p.line(depth, "%s in %s (%v)", references, h.Field, h.Example)
		default:
			p.line(depth, "%s in %s (such as %v)", references, h.Field, h.Example)
		}
	})
}

func (p *printer) retains(depth int, sites []RetainSite) {
	printSome(p, depth, sites, "retain site", func(s RetainSite) {
		heading := counted(s.Count, "unreleased "+s.Kind.String()+" retain")
		switch {
		case s.Token:
			heading += " for C"
		case s.Field != "":
			heading += ", in " + s.Field + ","
		}
		p.stack(depth, heading, s.Stack)
	})
}

// allocations prints sites, without the callers of a stack already printed.
func (p *printer) allocations(depth int, sites []AllocationSite, printed []RetainSite) {
	printSome(p, depth, sites, "allocation site", func(s AllocationSite) {
		if slices.ContainsFunc(printed, func(r RetainSite) bool { return slices.Equal(r.Stack, s.Stack) }) {
			s.Stack = first(s.Stack, 1)
		}
		p.stack(depth, number(s.Count)+" allocated", s.Stack)
	})
}
