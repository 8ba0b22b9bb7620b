package viewer

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// A history is a [memgraph.History] whose stacks are indexes in Page.Stacks.
type history struct {
	Allocated   int      `json:"allocated"`
	Dropped     int      `json:"dropped"`
	Steps       []step   `json:"steps"`
	Retains     []retain `json:"retains"`
	MoreRetains int      `json:"moreRetains,omitzero"` // left out of Retains
}

type step struct {
	Text         string            `json:"text"`
	State        lifecycle.State   `json:"state"`
	Counts       [3]int            `json:"counts"` // strong, unowned, weak
	HasSideTable bool              `json:"hasSideTable,omitzero"`
	Stack        int               `json:"stack"`
	Ref          lifecycle.RefKind `json:"ref,omitzero"` // the kind of reference that it made
	// Unreleased counts the references from this step's call that are unreleased and in
	// no field. Certain is whether the step's own must be one of them.
	Unreleased int  `json:"unreleased,omitzero"`
	Certain    bool `json:"certain,omitzero"`
}

type retain struct {
	Kind   lifecycle.RefKind `json:"kind"`
	Count  int               `json:"count"`
	Field  string            `json:"field,omitempty"`
	Token  bool              `json:"token,omitzero"`
	Oldest int64             `json:"oldestNanoseconds,omitzero"`
	Stack  int               `json:"stack"`
}

// A call is a stack that made references of one kind.
type call struct {
	stack int
	kind  lifecycle.RefKind
}

func (p *Page) addHistory(h *memgraph.History) {
	made, unreleased := map[call]int{}, map[call]int{}
	for _, s := range h.Steps {
		made[p.callOf(s)]++
	}
	for _, r := range h.Retains {
		if r.Field != "" {
			continue
		}
		if len(r.Stacks) == 0 {
			unreleased[call{p.stack(r.Stack), r.Kind}] += r.Count
		}
		for _, way := range r.Stacks {
			unreleased[call{p.stack(way.Stack), r.Kind}] += way.Count
		}
	}
	compact := history{Allocated: p.stack(h.Allocated), Dropped: h.Dropped, MoreRetains: shortenRetains(&h.Retains)}
	for _, s := range h.Steps {
		c := p.callOf(s)
		compact.Steps = append(compact.Steps, step{
			s.Text, s.State, [3]int{s.Strong, s.Unowned, s.Weak}, s.HasSideTable, p.stack(s.Stack),
			c.kind, unreleased[c], unreleased[c] >= made[c],
		})
	}
	for _, r := range h.Retains {
		compact.Retains = append(compact.Retains, retain{r.Kind, r.Count, r.Field, r.Token, int64(r.Oldest), p.stack(r.Stack)})
	}
	p.Histories[h.Object.ID] = compact
}

// callOf returns the call by which a step made a reference, or the zero call.
func (p *Page) callOf(s memgraph.Step) call {
	switch s.Kind {
	case lifecycle.Created:
		return call{p.stack(s.Stack), lifecycle.Strong}
	case lifecycle.Retained:
		return call{p.stack(s.Stack), s.Ref}
	}
	return call{}
}

func (p *Page) stack(stack memgraph.Stack) int {
	if len(stack) == 0 {
		return 0
	}
	if _, ok := p.stackIndexes[&stack[0]]; !ok {
		p.stackIndexes[&stack[0]] = len(p.Stacks)
		p.Stacks = append(p.Stacks, stack)
	}
	return p.stackIndexes[&stack[0]]
}
