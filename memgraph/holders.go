package memgraph

import (
	"time"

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
	// Unknown is set if they are in no field that the capture read, and may be in one
	// that it did not. Perhaps names the unread fields whose types could hold them.
	Unknown bool   `json:"unknown,omitzero"`
	Perhaps string `json:"perhaps,omitempty"`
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
	doubt         doubt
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
			h.addHolder(holderKey{kind: kind, doubt: g.doubt(i, kind)}, *outside.of(kind)-inC, 0)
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
		*holder = Holder{Kind: key.kind, Field: key.field(), Example: example, Token: key.token, Unknown: key.doubt.unknown, Perhaps: key.doubt.perhaps}
	}
	holder.Count += count
}

func (h *holding) addRetain(g *graph, r heapdump.Retain) {
	key := holderKey{kind: r.Kind, token: r.Token, stack: r.Stack}
	if r.Edge != heapdump.NoEdge {
		key.stored, key.place = true, g.place(r.Edge)
	}
	addRetain(&h.retains, g.dump, key, r.Age)
}

func addRetain(sites *tally[holderKey, RetainSite], d *dump, key holderKey, age time.Duration) {
	site := sites.at(key)
	if site.Count == 0 {
		*site = RetainSite{Kind: key.kind, Field: key.field(), Token: key.token, Stack: d.stack(key.stack)}
	}
	site.Oldest = max(site.Oldest, age)
	site.Count++
}

func addAllocation(sites *tally[int32, AllocationSite], d *dump, t *heapdump.Track) {
	if t.Late {
		return
	}
	site := sites.at(t.Allocated)
	site.Stack = d.stack(t.Allocated)
	site.Count++
}

// results returns what was gathered, commonest first. It ends the holding's use.
func (h *holding) results() ([]Holder, []RetainSite, []AllocationSite) {
	return largestFirst(h.holders.values, func(h Holder) int { return h.Count }),
		retainsByLine(h.retains.values), allocationsByLine(h.allocated.values)
}

func (p *printer) holders(depth int, holders []Holder) {
	printSome(p, depth, holders, "holder", func(h Holder) {
		references := counted(h.Count, h.Kind.String()+" reference")
		switch {
		case h.Token:
			p.line(depth, "%s held by C", references)
		case h.Perhaps != "":
			p.line(depth, "%s held from outside the heap, or in a field that was not read: %s", references, h.Perhaps)
		case h.Unknown:
			p.line(depth, "%s whose holder was not seen", references)
		case h.Field == "":
			p.line(depth, "%s held from outside the heap", references)
		case h.Count == 1:
			p.line(depth, "%s in %s (%v)", references, h.Field, h.Example)
		default:
			p.line(depth, "%s in %s (such as %v)", references, h.Field, h.Example)
		}
	})
}
