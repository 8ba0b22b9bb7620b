package memgraph

// An explainer does what [Snapshot.Why] does, for many objects of one graph. Every
// member of a long chain or ring has a long path of its own, so it works those out
// only while an allowance lasts, and its time stays linear in the heap's size.
type explainer struct {
	cycleSorter
	roots     []int32 // per object: where its chain of keepers starts
	depths    []int32 // per object: the length of that chain
	allowance int     // edges left to walk
	loops     map[int32]*Path
	firstLoop map[int32]*Path // by cycle
}

func newExplainer(g *graph) *explainer {
	n := len(g.Objects)
	x := &explainer{
		cycleSorter: cycleSorter{graph: g}, roots: make([]int32, n), depths: make([]int32, n),
		allowance: 1<<20 + len(g.Edges), loops: map[int32]*Path{}, firstLoop: map[int32]*Path{},
	}
	for i := range x.roots {
		x.roots[i] = int32(i)
	}
	for _, i := range g.order {
		if e := g.keeper[i]; e != none {
			from := g.Edges[e].From
			x.roots[i], x.depths[i] = x.roots[from], x.depths[from]+1
		}
	}
	return x
}

// explain returns object i's detail, all but its omitted references.
func (x *explainer) explain(i int32) (node NodeDetail) {
	node.Total.add(x.dump, &x.Objects[i])
	var outside holding
	outside.add(x.graph, i, func(int32) bool { return false })
	node.Holders = outside.holders.values
	root := x.roots[i]
	if root != i {
		node.Root = x.Objects[root].ID
		if x.depths[i] <= maxSteps || x.allowance > 0 {
			_, edges := x.keepers(i)
			node.Path = x.path(edges)
			x.allowance -= len(edges)
		}
	}
	if x.leaked[i] {
		node.Uncollected = x.uncollected(x.cycle[root])
		if node.Cycle = x.loopFrom(root); node.Cycle == nil {
			node.Cycle = x.firstLoop[x.cycle[root]]
		}
	} else if x.cycle[i] != none {
		node.Cycle = x.loopFrom(i)
	}
	return node
}

// loopFrom returns the way round a cycle from start. Once the allowance is spent, it
// returns nil for a cycle that it has been round from another member.
func (x *explainer) loopFrom(start int32) *Path {
	c := x.cycle[start]
	if x.loops[start] != nil || x.allowance <= 0 && x.firstLoop[c] != nil {
		return x.loops[start]
	}
	for _, i := range x.members.Of(c) {
		x.allowance -= int(x.outStarts[i+1] - x.outStarts[i])
	}
	x.loops[start] = x.path(x.loop(start))
	if x.firstLoop[c] == nil {
		x.firstLoop[c] = x.loops[start]
	}
	return x.loops[start]
}
