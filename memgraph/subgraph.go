package memgraph

import "github.com/swiftarc/swiftarc/lifecycle"

// A Subgraph is some of a snapshot's objects, with the references among them.
type Subgraph struct {
	Nodes   []Node `json:"nodes"`
	Links   []Link `json:"links"`
	Omitted int    `json:"omitted"` // objects of the snapshot that are not here

	Details []NodeDetail `json:"details"` // one for each of Nodes, in the same order
}

// A Node is an object in a [Subgraph].
type Node struct {
	Object  Object `json:"object"`
	Label   string `json:"label"`  // its type without packages
	Reason  string `json:"reason"` // as in Explanation
	Outside Tally  `json:"outside"`
	Leaked  bool   `json:"leaked"`
	InCycle bool   `json:"inCycle"`
	// How many references to and from it join objects that are not here.
	OmittedIn  int `json:"omittedIn"`
	OmittedOut int `json:"omittedOut"`
}

// A NodeDetail explains a [Node]. It is a type apart so that nodes can be compared with ==.
type NodeDetail struct {
	// Others sorts the node's omitted references into groups, and lists the 100 largest.
	Others []LinkGroup `json:"others,omitempty"`

	Total Total `json:"total"` // the object with its side table, as [Snapshot.Heap] counts it

	// Holders accounts for the references that are in no field that the capture read.
	Holders     []Holder `json:"holders,omitempty"`
	Uncollected string   `json:"uncollected,omitempty"` // as in Explanation

	// Root, Path and Cycle are as in [Explanation]. Very long paths and cycles are
	// worked out only for the first nodes. Later ones have none or, if they are
	// leaked, the way round the same root cycle from another member.
	Root  lifecycle.ID `json:"root,omitzero"`
	Path  *Path        `json:"path,omitempty"`
	Cycle *Path        `json:"cycle,omitempty"`
}

// A LinkGroup is like references between a [Node] and like objects that are not in
// its [Subgraph].
type LinkGroup struct {
	Out   bool              `json:"out"` // the node holds them
	Kind  lifecycle.RefKind `json:"kind"`
	Field string            `json:"field"` // without indexes
	Count int               `json:"count"`
	// The other objects' type, that type without packages, and their state.
	Type  string          `json:"type"`
	Label string          `json:"label"`
	State lifecycle.State `json:"state"`
}

// A Link is a reference in a [Subgraph], or several alike: those between the
// same two objects, of one kind, in elements of one slice or map.
type Link struct {
	Reference
	Count   int  `json:"count"`
	InCycle bool `json:"inCycle"`
	Keeps   bool `json:"keeps"` // it is on the shortest path from a root to its target
}

// maxNeighbours is how many of an object's references, each way, are followed
// before other objects have had their turn.
const maxNeighbours = 24

// Subgraph returns up to limit objects: those given, then the nearest to them
// by references of any kind in either direction. Each brings its root, if there
// is room. With no IDs it returns the first objects.
// It fails with [ErrNoObject]. A headers-only snapshot gives no
// links, and nothing about what holds the nodes.
func (s *Snapshot) Subgraph(limit int, around ...lifecycle.ID) (*Subgraph, error) {
	d := &s.dump
	c := &chooser{explainer: newExplainer(newGraph(d)), limit: limit, chosen: make([]bool, len(d.Objects))}
	for _, id := range around {
		i, err := d.find(id)
		if err != nil {
			return nil, err
		}
		c.choose(i)
	}
	if len(around) == 0 {
		for i := range first(d.Objects, max(limit, 0)) {
			c.choose(int32(i))
		}
	}
	c.spread(maxNeighbours)
	c.spread(len(d.Edges))

	sub := &Subgraph{Omitted: len(d.Objects) - len(c.list)}
	for _, i := range c.list {
		node := Node{Object: d.summary(i), Label: c.shortName(i), Leaked: c.leaked[i], InCycle: c.cycle[i] != none}
		if node.Reason = c.reason(i, c.roots[i]); !d.HeadersOnly {
			node.Outside = c.outside(i)
		}
		detail := c.explain(i)
		detail.Others, node.OmittedIn = c.others(i)
		var links []Link
		links, node.OmittedOut = c.links(i)
		sub.Nodes, sub.Details = append(sub.Nodes, node), append(sub.Details, detail)
		sub.Links = append(sub.Links, links...)
	}
	return sub, nil
}

// A chooser picks the objects of a subgraph.
type chooser struct {
	*explainer
	limit  int
	chosen []bool
	list   []int32
}

func (c *chooser) choose(i int32) {
	if !c.chosen[i] && len(c.list) < c.limit {
		c.chosen[i] = true
		c.list = append(c.list, i)
		c.choose(c.roots[i])
	}
}

// spread adds neighbours breadth first: each object's keeper, and up to width
// more each way.
func (c *chooser) spread(width int) {
	for next := 0; next < len(c.list) && len(c.list) < c.limit; next++ {
		i := c.list[next]
		if e := c.keeper[i]; e != none {
			c.choose(c.Edges[e].From)
		}
		for _, e := range first(c.Edges[c.outStarts[i]:c.outStarts[i+1]], width) {
			c.choose(e.To)
		}
		for _, e := range first(c.in.Of(i), width) {
			c.choose(c.Edges[e].From)
		}
	}
}

// links returns object i's references to chosen objects, and how many others it has.
func (c *chooser) links(i int32) (_ []Link, omitted int) {
	var links tally[Reference, Link]
	for e := c.outStarts[i]; e < c.outStarts[i+1]; e++ {
		to := c.Edges[e].To
		if !c.chosen[to] {
			omitted++
			continue
		}
		like := c.reference(e)
		like.Field = c.shape(e)
		link := links.at(like)
		if link.Count++; link.Count == 1 {
			link.Reference, link.InCycle = c.reference(e), c.inCycle(e)
		} else {
			link.Field = like.Field
		}
		link.Keeps = link.Keeps || c.keeper[to] == e
	}
	return links.values, omitted
}

// maxOthers is the longest that [NodeDetail.Others] gets.
const maxOthers = 100

// others groups the references between object i and objects that were not chosen,
// and counts those that point to i.
func (c *chooser) others(i int32) (_ []LinkGroup, omittedIn int) {
	var groups tally[LinkGroup, LinkGroup]
	add := func(out bool, e, other int32) {
		like := LinkGroup{Out: out, Kind: c.Edges[e].Kind, Field: c.shape(e), Type: c.typeOf(other).Name, Label: c.shortName(other), State: c.Objects[other].State}
		group := groups.at(like)
		like.Count = group.Count + 1
		*group = like
	}
	for e := c.outStarts[i]; e < c.outStarts[i+1]; e++ {
		if to := c.Edges[e].To; !c.chosen[to] {
			add(true, e, to)
		}
	}
	for _, e := range c.in.Of(i) {
		if from := c.Edges[e].From; !c.chosen[from] {
			add(false, e, from)
			omittedIn++
		}
	}
	return first(largestFirst(groups.values, func(g LinkGroup) int { return g.Count }), maxOthers), omittedIn
}
