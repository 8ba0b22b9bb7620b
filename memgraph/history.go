package memgraph

import (
	"fmt"
	"strconv"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A History is what happened to one tracked object.
type History struct {
	Object    Object       `json:"object"`
	Allocated Stack        `json:"allocated"`
	Steps     []Step       `json:"steps"`   // oldest first
	Dropped   int          `json:"dropped"` // events that the bounded history no longer holds
	Retains   []RetainSite `json:"retains"` // those not yet released
}

// A Step is one event, with the state and counts as it left them.
type Step struct {
	Text         string              `json:"text"` // such as "weak retain"
	Kind         lifecycle.EventKind `json:"kind"`
	Ref          lifecycle.RefKind   `json:"ref,omitzero"`
	Cause        lifecycle.Cause     `json:"cause,omitzero"`
	State        lifecycle.State     `json:"state"`
	Strong       int                 `json:"strong"`
	Unowned      int                 `json:"unowned"`
	Weak         int                 `json:"weak"`
	HasSideTable bool                `json:"hasSideTable"`
	Stack        Stack               `json:"stack"`
}

// History returns an object's recorded events. It fails with [ErrNoObject] or
// [ErrUntracked], and takes time only for that object.
func (s *Snapshot) History(id lifecycle.ID) (*History, error) {
	d := &s.dump
	i, err := d.find(id)
	if err != nil {
		return nil, err
	}
	t := d.track(i)
	if t == nil {
		return nil, errors.Wrapf(ErrUntracked, "%v has no history", id)
	}
	h := &History{Object: d.summary(i), Allocated: d.stack(t.Allocated), Dropped: t.Dropped}
	for _, e := range t.Events {
		h.Steps = append(h.Steps, Step{stepText(e), e.Kind, e.Ref, e.Cause, e.State, e.Strong, e.Unowned, e.Weak, e.HasSideTable, d.stack(e.Stack)})
	}
	var sites tally[holderKey, RetainSite]
	for _, r := range t.Retains {
		key := holderKey{kind: r.Kind, token: r.Token, stack: r.Stack, stored: r.Edge != heapdump.NoEdge}
		if key.stored {
			e := d.Edges[r.Edge]
			key.place = place{name: withoutPackages(d.typeOf(e.From).Name), field: withoutIndexes(d.Fields[e.Field])}
		}
		addRetain(&sites, d, key, r.Age)
	}
	h.Retains = retainsByLine(sites.values)
	return h, nil
}

func stepText(e heapdump.Event) string {
	ref := ""
	if e.Ref != 0 {
		ref = e.Ref.String() + " "
	}
	switch e.Kind {
	case lifecycle.Created:
		return "created"
	case lifecycle.Retained:
		return ref + "retain"
	case lifecycle.Released:
		return ref + "release"
	case lifecycle.LoadFailed:
		return e.Kind.String()
	case lifecycle.SideTableMade:
		return "side table made"
	}
	// The other causes go without saying.
	if e.Cause == lifecycle.InitFailed || e.Cause == lifecycle.CycleCollected {
		return "became " + e.State.String() + ": " + e.Cause.String()
	}
	return "became " + e.State.String()
}

// String returns the history as a table, with the innermost call of each step.
func (h *History) String() string { return text(h.print) }

// Format adds each line's callers for %+v.
func (h *History) Format(f fmt.State, verb rune) { format(f, verb, h.print) }

func (h *History) print(p *printer) {
	p.line(0, "%v", h.Object)
	p.stack(0, "Allocated", h.Allocated)
	p.blank()
	rows := [][]string{{"EVENT", "STATE", "STRONG", "UNOWNED", "WEAK", "COUNTS IN", "AT"}}
	for _, s := range h.Steps {
		counts, at := "header", "?"
		if s.HasSideTable {
			counts = "side table"
		}
		if len(s.Stack) > 0 {
			at = s.Stack[0].String()
		}
		rows = append(rows, []string{s.Text, s.State.String(), strconv.Itoa(s.Strong), strconv.Itoa(s.Unowned), strconv.Itoa(s.Weak), counts, at})
	}
	p.table(rows)
	if h.Dropped > 0 {
		p.line(0, "The history is bounded, and has dropped %s.", counted(h.Dropped, "older event"))
	}
	if len(h.Retains) > 0 {
		p.blank()
		p.retains(0, h.Retains)
	}
}
