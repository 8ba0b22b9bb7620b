package memgraph

import (
	"fmt"
	"slices"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Explanation says what keeps one object in memory.
type Explanation struct {
	Object    Object       `json:"object"`
	Reason    string       `json:"reason"` // one sentence
	Leaked    bool         `json:"leaked"` // it is live and can never be released
	Holders   []Holder     `json:"holders"`
	Retains   []RetainSite `json:"retains"`   // if it is tracked
	Allocated Stack        `json:"allocated"` // if it is tracked

	// When other objects keep it, Root is the nearest root, or a member of the
	// root cycle above it, and Path leads from there to the object.
	Root        *Object      `json:"root,omitempty"`
	RootRetains []RetainSite `json:"rootRetains,omitempty"` // Root's retains from outside
	Path        *Path        `json:"path,omitempty"`
	// Cycle is the root cycle that keeps a leaked object. For any other object
	// it is a cycle through it, which will leak it unless it is broken.
	Cycle *Path `json:"cycle,omitempty"`
	// Uncollected says why package cycles does not free the root cycle.
	Uncollected string `json:"uncollected,omitempty"`

	// Unknown is set if the object changed during the capture, or the snapshot cannot
	// tell what keeps it or its Root. Unseen says what the capture could not see.
	Unknown bool     `json:"unknown,omitzero"`
	Unseen  []string `json:"unseen,omitempty"`
}

// Why explains what keeps an object in memory. It fails with [ErrNoObject].
func (s *Snapshot) Why(id lifecycle.ID) (*Explanation, error) {
	d := &s.dump
	i, err := d.find(id)
	if err != nil {
		return nil, err
	}
	g := &cycleSorter{graph: newGraph(d)}
	root, edges := g.keepers(i)
	x := &Explanation{Object: d.summary(i), Reason: g.reason(i, root), Leaked: g.leaked[i], Path: g.path(edges)}
	var own holding
	own.add(g.graph, i, func(int32) bool { return true })
	x.Holders, x.Retains, _ = own.results()
	if t := d.track(i); t != nil {
		x.Allocated = d.stack(t.Allocated)
	}
	if root != i {
		x.Root = new(d.summary(root))
		var above holding
		above.add(g.graph, root, func(int32) bool { return false })
		_, x.RootRetains, _ = above.results()
	}
	if g.leaked[i] {
		x.Cycle, x.Uncollected = g.path(g.loop(root)), g.uncollected(g.cycle[root])
	} else if g.cycle[i] != none {
		x.Cycle = g.path(g.loop(i))
	}
	x.Unknown = g.isKeeperUnknown(root) || x.Object.Moved
	if x.Unknown || slices.ContainsFunc(x.Holders, func(h Holder) bool { return h.Unknown }) {
		x.Unseen = d.unseen()
	}
	return x, nil
}

// reason says what keeps object i, whose chain of keepers starts at root.
func (g *graph) reason(i, root int32) string {
	subject := "It"
	if root != i {
		subject = "It hangs off " + g.shortName(root) + " " + g.Objects[root].ID.String() + ", which"
	}
	switch o := &g.Objects[root]; {
	case o.State == lifecycle.Dead:
		return "It is dead: only stale handles name it."
	case o.State == lifecycle.Freed:
		return "It is freed, and weak references keep its side table."
	case o.State == lifecycle.Deinited:
		return "It is a zombie: it is deinited, and unowned references keep its storage."
	case o.OnExecutor:
		return subject + " is waiting for its executor to finish its teardown."
	case o.State == lifecycle.Deiniting:
		return subject + " is running its Deinit."
	case o.Immortal:
		return subject + " is immortal."
	case g.leaked[root]:
		return subject + " is in a root cycle, so it can never be released."
	case g.isKeeperUnknown(root):
		return subject + " " + g.whyUnknown(root) + ", so what keeps it is unknown."
	case g.tokens(root).Strong >= g.outside(root).Strong:
		return subject + " is held by C."
	}
	return subject + " is held from outside the heap."
}

// String returns the explanation as a report.
func (x *Explanation) String() string { return text(x.print) }

// Format adds each line's callers for %+v.
func (x *Explanation) Format(f fmt.State, verb rune) { format(f, verb, x.print) }

func (x *Explanation) print(p *printer) {
	p.line(0, "%v", x.Object)
	p.line(0, "%s", x.Reason)
	if x.Cycle != nil && x.Leaked {
		p.line(1, "cycle: %s", x.Cycle.Text)
		p.uncollected(1, x.Uncollected)
	}
	if x.Path != nil {
		p.line(1, "path: %s", x.Path.Text)
	}
	p.retains(1, x.RootRetains)
	if x.Cycle != nil && !x.Leaked {
		p.line(0, "It is also in a cycle, which will leak it unless it is broken.")
		p.line(1, "cycle: %s", x.Cycle.Text)
	}
	if len(x.Retains) > 0 {
		p.line(0, "Lines that retained it:")
		p.retains(1, x.Retains)
	}
	if len(x.Holders) > 0 {
		p.line(0, "All references to it:")
		p.holders(1, x.Holders)
	}
	if len(x.Allocated) > 0 {
		p.stack(0, "Allocated", x.Allocated)
	}
	p.unseen(x.Unseen)
}
