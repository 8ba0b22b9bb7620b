package refs

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/catch"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A graph is isolated if its own edges explain every count of every member. The proof
// reads a member's edges as soon as that member is explained, since nobody else can be
// writing it then. If none is, and the graph is isolated all the same, then the missing
// edges come from unread members, which must form a cycle. So the proof goes on with a
// member whose type allows one, and fails when there is no such member.

const isolateOp = "Isolate"

// A tally counts references by kind, without the extra 1s that Swift reports.
type tally [3]int

var talliedKinds = [len(tally{})]lifecycle.RefKind{lifecycle.Strong, lifecycle.Unowned, lifecycle.Weak}

func tallyOf(info object.Info) tally { return tally{info.Strong, info.Unowned - 1, info.Weak - 1} }

// A target is an object that an edge refers to. It is a member if a strong one does.
type target struct {
	id            lifecycle.ID
	found, actual tally

	// Of a member:
	typ    *object.Type
	holder *target // on the first path to it, or nil for the value itself
	path   string  // from the holder
	opened bool    // its edges have been read, or are about to be
}

type proof struct {
	targets map[lifecycle.ID]*target
	members []*target // in the order found
	unread  []*target // those that are opened, and yet to be read
	types   typeGraph
}

func proveIsolated(roots iter.Seq[object.Edge]) (err error) {
	defer catch.Fault(&err) // from a value that nests too deep to trace
	p := proof{targets: map[lifecycle.ID]*target{}}
	err = p.read(nil, roots)
	for next := 0; err == nil; {
		if len(p.unread) > 0 {
			m := p.unread[0]
			p.unread = p.unread[1:]
			err = p.read(m, object.Edges(m.id))
		} else if next == len(p.members) {
			return p.verdict()
		} else {
			if m := p.members[next]; !m.opened && p.types.leadsTo(m.typ, m.typ) {
				p.open(m)
			}
			next++
		}
	}
	return err
}

func (p *proof) open(m *target) {
	m.opened = true
	p.unread = append(p.unread, m)
}

// read counts the edges of a member, or of the value if holder is nil.
func (p *proof) read(holder *target, edges iter.Seq[object.Edge]) error {
	for e := range edges {
		kind := slices.Index(talliedKinds[:], e.Kind)
		if kind < 0 {
			continue
		}
		t := p.targets[e.Target]
		if t == nil {
			t = &target{id: e.Target}
			p.targets[e.Target] = t
		}
		t.found[kind]++
		if e.Kind == lifecycle.Strong && t.typ == nil {
			t.holder, t.path = holder, e.Path
			if err := t.inspect(); err != nil {
				return err
			}
			p.members = append(p.members, t)
		}
		if t.typ != nil && !t.opened && t.found == t.actual {
			p.open(t)
		}
	}
	return nil
}

// inspect reads a member's counts, and refuses one whose counts can prove nothing.
func (m *target) inspect() error {
	switch info := object.Inspect(m.id); {
	case info.Immortal:
		return m.fault(lifecycle.ErrNotIsolated, "is immortal, so the references to it are not counted")
	case info.State == lifecycle.Deiniting:
		return m.fault(lifecycle.ErrNotLive, "is in its Deinit")
	case info.State != lifecycle.Live:
		return m.fault(lifecycle.ErrStale, "was already released; Retain each copy that you keep")
	default:
		m.typ, m.actual = info.Type, tallyOf(info)
		return nil
	}
}

// verdict compares what was found with the counts as they are now.
func (p *proof) verdict() error {
	var suspects []*target
	unreadTypes := map[*object.Type]bool{}
	for _, m := range p.members {
		// An unread member stays a suspect even if its counts have since fallen.
		if m.opened {
			if err := m.inspect(); err != nil {
				return err
			}
		} else {
			unreadTypes[m.typ] = true
		}
		if m.found != m.actual {
			suspects = append(suspects, m)
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	// Blame one whose other references cannot be in an unread member. There is one,
	// because the types of those form no cycle.
	return suspects[max(0, slices.IndexFunc(suspects, func(m *target) bool {
		for t := range unreadTypes {
			if p.types.leadsTo(t, m.typ) {
				return false
			}
		}
		return true
	}))].blame()
}

func (m *target) blame() error {
	var outside []string
	noun := "reference"
	for i, kind := range talliedKinds {
		switch n := m.actual[i] - m.found[i]; {
		case n < 0:
			return m.fault(lifecycle.ErrOverRelease, fmt.Sprintf("has %d %s handles in the graph and counts only %d; Retain each copy that you keep", m.found[i], kind, m.actual[i]))
		case n > 0:
			if outside = append(outside, fmt.Sprintf("%d %s", n, kind)); n > 1 || len(outside) > 1 {
				noun = "references"
			}
		}
	}
	return m.fault(lifecycle.ErrNotIsolated, fmt.Sprintf("has %s %s from outside", strings.Join(outside, " and "), noun))
}

func (m *target) fault(kind lifecycle.FaultKind, problem string) error {
	f := lifecycle.Fault{Kind: kind, Op: isolateOp, Detail: m.fullPath() + " " + problem}
	if info := object.Inspect(m.id); info.Type != nil {
		f.Type, f.ID, f.State = info.Type.String(), info.ID, info.State
	}
	return lifecycle.NewFault(f)
}

// pathEnds is how many objects a long path shows at each end.
const pathEnds = 8

// fullPath returns a path such as "value.kids[2].page".
func (m *target) fullPath() string {
	var steps []string
	for ; m != nil; m = m.holder {
		if m.path == "" || m.path[0] == '[' {
			steps = append(steps, m.path)
		} else {
			steps = append(steps, "."+m.path)
		}
	}
	slices.Reverse(steps)
	if hidden := len(steps) - 2*pathEnds; hidden > 1 {
		steps = slices.Replace(steps, pathEnds, pathEnds+hidden, fmt.Sprintf(".(%d more)", hidden))
	}
	return "value" + strings.Join(steps, "")
}
