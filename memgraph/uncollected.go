package memgraph

import (
	"slices"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/slots"
	"github.com/swiftarc/swiftarc/internal/witness"
)

// noteUncollected records what package cycles makes of each leaked cycle. That takes
// Go types, which only the process that is captured has.
func (c *capture) noteUncollected(d *dump) {
	keys := make([]typeKey, len(d.Types))
	anyAtomic, seen := false, map[*witness.Plan]bool{}
	for key, t := range c.types {
		keys[t] = key
		anyAtomic = anyAtomic || key.goType != nil && hasAtomic(witness.PlanFor(key.goType.GoType()), seen)
	}
	if !anyAtomic || len(d.Edges) == 0 {
		return
	}
	g := &cycleSorter{graph: newGraph(d)}
	var kinds tally[int32, heapdump.Uncollected]
	for cycle := range int32(g.cycleCount()) {
		member := g.members.Of(cycle)[0]
		if !g.leaked[member] {
			continue
		}
		u := kinds.at(g.kind(cycle))
		if u.Objects = append(u.Objects, member); len(u.Objects) == 1 {
			u.Reason = slots.Explain(g.linksOf(cycle, keys))
		}
	}
	for _, u := range kinds.values {
		if u.Reason != "" {
			d.Uncollected = append(d.Uncollected, u)
		}
	}
}

func hasAtomic(p *witness.Plan, seen map[*witness.Plan]bool) bool {
	if p == nil || seen[p] {
		return false
	}
	seen[p] = true
	return slices.ContainsFunc(p.Steps, func(s witness.Step) bool { return s.Kind == witness.Atomic || hasAtomic(s.Elem, seen) })
}

// linksOf returns the different references that a cycle is made of.
func (g *graph) linksOf(cycle int32, keys []typeKey) []slots.Link {
	var links tally[slots.Link, struct{}]
	for _, i := range g.members.Of(cycle) {
		for e := range g.held(i) {
			if g.inCycle(e) {
				links.at(slots.Link{Holder: keys[g.types[i]].goType.GoType(), Name: g.shortName(i), Path: g.shape(e)})
			}
		}
	}
	return links.keys.Values
}

// uncollected returns what the capture noted of a cycle, or "".
func (g *graph) uncollected(cycle int32) string {
	if g.reasons == nil {
		g.reasons = map[int32]string{}
		for _, u := range g.Uncollected {
			for _, i := range u.Objects {
				g.reasons[g.cycle[i]] = u.Reason
			}
		}
	}
	return g.reasons[cycle]
}

func (p *printer) uncollected(depth int, reason string) {
	if reason != "" {
		p.line(depth, "%s", reason)
	}
}
