package cycles

import "github.com/swiftarc/swiftarc/internal/seam"

// chains finds the cycles that a search spared, and that its teardown then leaves
// unreachable, such as one that a plain Strong field of the garbage held. Searching the
// whole graph again for each would take quadratic time on a chain of them.
//
// It divides the spared nodes into strongly connected components, as far as it needs to.
// A component is suspect once each member's count is down to its edges from the
// component. That is only a guess, from old edges and counts: a search of the suspects decides.
type chains struct {
	graph *graph

	nodes      []chainNode
	components []component
	members    []int32 // of each component in turn
	suspects   []int32

	// The state of divide, which is Gabow's path-based algorithm.
	open, starts []int32
	path         []chainStep
}

type chainNode struct {
	// place is 0 until the node is reached, then its place in open counting from 1, and
	// then the complement of its component's number.
	place int32
	inner int32 // the edges from its component; 0 once they explain its count
}

type component struct {
	start, end  int32 // in members
	unexplained int32
}

type chainStep struct{ node, edgesDone int32 }

// takeSuspects returns the nodes that are worth another search. The next call overwrites them.
func (c *chains) takeSuspects() []int32 {
	// A cycle that a weak load reached during a long search gets a short one.
	for _, node := range c.graph.inUse {
		c.recount(node)
	}
	c.graph.inUse = c.graph.inUse[:0]
	suspects := c.suspects
	c.suspects = c.suspects[:0]
	return suspects
}

// recount looks at a node whose count may have fallen.
func (c *chains) recount(node int32) {
	if node < 0 || c.graph.inEdges[node] != spared {
		return
	}
	if c.nodes == nil {
		c.nodes = make([]chainNode, len(c.graph.ids))
	}
	if c.nodes[node].place == 0 {
		c.divide(node)
	} else {
		c.explain(node)
	}
}

func (c *chains) explain(node int32) {
	n := &c.nodes[node]
	if n.inner == 0 || seam.Object.StrongCount(c.graph.ids[node]) != int(n.inner) {
		return
	}
	n.inner = 0
	component := &c.components[^n.place]
	if component.unexplained--; component.unexplained == 0 {
		c.suspects = append(c.suspects, c.members[component.start:component.end]...)
	}
}

func (c *chains) edgesOf(node int32) []int32 {
	return c.graph.edgesOf(c.graph.runOf(int(node)), int(node))
}

// divide makes components of all that a node reaches.
func (c *chains) divide(root int32) {
	c.enter(root)
	for len(c.path) > 0 {
		step := &c.path[len(c.path)-1]
		edges := c.edgesOf(step.node)
		if int(step.edgesDone) == len(edges) {
			c.leave(step.node)
			continue
		}
		to := edges[step.edgesDone]
		if step.edgesDone++; to < 0 {
			continue
		}
		if place := c.nodes[to].place; place == 0 {
			c.enter(to)
		} else if place > 0 {
			for c.starts[len(c.starts)-1] > place {
				c.starts = c.starts[:len(c.starts)-1]
			}
		}
	}
}

func (c *chains) enter(node int32) {
	c.open = append(c.open, node)
	c.nodes[node].place = int32(len(c.open))
	c.starts = append(c.starts, int32(len(c.open)))
	c.path = append(c.path, chainStep{node: node})
}

// leave steps back from a node, and closes the component that starts with it, if one does.
func (c *chains) leave(node int32) {
	c.path = c.path[:len(c.path)-1]
	place := c.nodes[node].place
	if c.starts[len(c.starts)-1] != place {
		return
	}
	members, number := c.open[place-1:], ^int32(len(c.components))
	c.open, c.starts = c.open[:place-1], c.starts[:len(c.starts)-1]
	c.components = append(c.components, component{int32(len(c.members)), int32(len(c.members) + len(members)), int32(len(members))})
	c.members = append(c.members, members...)
	for _, m := range members {
		c.nodes[m].place = number
	}
	for _, m := range members {
		for _, to := range c.edgesOf(m) {
			if to >= 0 && c.nodes[to].place == number {
				c.nodes[to].inner++
			}
		}
	}
	for _, m := range members {
		c.explain(m)
	}
}
