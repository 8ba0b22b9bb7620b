package memgraph

import "github.com/swiftarc/swiftarc/lifecycle"

// Uncounted is a group of objects of one type and state to which a handle was
// stored without a retain, or released through a copy.
type Uncounted struct {
	Type     string          `json:"type"`
	State    lifecycle.State `json:"state"`
	Count    int             `json:"count"`
	Examples []lifecycle.ID  `json:"examples"`
	Holders  []Holder        `json:"holders"` // the references among which some are not counted
}

// String returns the group's part of a report.
func (u Uncounted) String() string {
	var p printer
	p.line(0, "UNCOUNTED REFERENCES to %s%s, %v: %s", u.Type, times(u.Count), u.State, examples(u.Examples, u.Count))
	p.line(1, "fields hold more references than were counted: a handle was stored without Retain, or released through a copy")
	p.holders(1, u.Holders)
	return p.String()
}

func (g *graph) uncounted(concerns func(int32) bool) []Uncounted {
	type group struct {
		Uncounted
		holding
	}
	var groups tally[typeState, group]
	for i := range int32(len(g.Objects)) {
		balance := g.balance(i)
		if min(balance.Strong, balance.Unowned, balance.Weak) >= 0 || g.Objects[i].Moved || !concerns(i) {
			continue
		}
		o := &g.Objects[i]
		u := groups.at(typeState{o.Type, o.State})
		u.Type, u.State = g.Types[o.Type].Name, o.State
		if u.Count++; u.Count <= shownItems {
			u.Examples = append(u.Examples, o.ID)
		}
		u.add(g, i, func(e int32) bool {
			kind := g.Edges[e].Kind
			return kind != lifecycle.UnownedUnsafe && *balance.of(kind) < 0
		})
	}
	var found []Uncounted
	for _, u := range groups.values {
		u.Holders, _, _ = u.results()
		found = append(found, u.Uncounted)
	}
	return largestFirst(found, func(u Uncounted) int { return u.Count })
}
