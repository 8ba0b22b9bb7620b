package memgraph

import (
	"fmt"
	"time"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A RetainSite is a group of unreleased retains made by one line.
type RetainSite struct {
	Kind  lifecycle.RefKind `json:"kind"`
	Count int               `json:"count"`
	Field string            `json:"field,omitempty"` // as in Holder
	Token bool              `json:"token,omitzero"`
	// Oldest is how long before the snapshot the first of them was made, or 0 for unknown.
	Oldest time.Duration `json:"oldestNanoseconds,omitzero"`
	Stack  Stack         `json:"stack"` // the commonest that leads to the line
	// Stacks lists them all, commonest first, if there are several.
	Stacks []StackCount `json:"stacks,omitempty"`
}

// An AllocationSite is a group of objects made by one line.
type AllocationSite struct {
	Count  int          `json:"count"`
	Stack  Stack        `json:"stack"`
	Stacks []StackCount `json:"stacks,omitempty"` // as in RetainSite
}

// A StackCount is one way in which a line was reached, and how often.
type StackCount struct {
	Count int   `json:"count"`
	Stack Stack `json:"stack"`
}

// A line is where a stack starts, with what else sets a site apart.
type line struct {
	file  string
	line  int
	kind  lifecycle.RefKind
	field string
	token bool
}

func (l line) of(stack Stack) line {
	if len(stack) > 0 {
		l.file, l.line = stack[0].File, stack[0].Line
	}
	return l
}

// retainsByLine merges sites that have one stack each, and puts the commonest first.
func retainsByLine(sites []RetainSite) []RetainSite {
	var lines tally[line, RetainSite]
	for _, s := range largestFirst(sites, func(s RetainSite) int { return s.Count }) {
		merged := lines.at(line{kind: s.Kind, field: s.Field, token: s.Token}.of(s.Stack))
		if merged.Count == 0 {
			*merged = s
			continue
		}
		merged.Stacks = append(ways(merged.Count, merged.Stack, merged.Stacks), StackCount{s.Count, s.Stack})
		merged.Count, merged.Oldest = merged.Count+s.Count, max(merged.Oldest, s.Oldest)
	}
	return largestFirst(lines.values, func(s RetainSite) int { return s.Count })
}

// allocationsByLine is retainsByLine for allocations.
func allocationsByLine(sites []AllocationSite) (merged []AllocationSite) {
	retains := make([]RetainSite, len(sites))
	for i, s := range sites {
		retains[i] = RetainSite{Count: s.Count, Stack: s.Stack}
	}
	for _, s := range retainsByLine(retains) {
		merged = append(merged, AllocationSite{s.Count, s.Stack, s.Stacks})
	}
	return merged
}

// ways returns every stack of a site.
func ways(count int, commonest Stack, all []StackCount) []StackCount {
	if all == nil {
		return []StackCount{{count, commonest}}
	}
	return all
}

// retains names every line: one left out could be the leak.
func (p *printer) retains(depth int, sites []RetainSite) {
	for _, s := range sites {
		heading := counted(s.Count, "unreleased "+s.Kind.String()+" retain")
		switch {
		case s.Token:
			heading += " for C"
		case s.Field != "":
			heading += ", in " + s.Field + ","
		}
		age := ""
		if s.Oldest >= time.Second {
			age = ", held for up to " + s.Oldest.Round(time.Second).String()
		}
		p.site(depth, heading, age, ways(s.Count, s.Stack, s.Stacks))
	}
}

func (p *printer) allocations(depth int, sites []AllocationSite) {
	for _, s := range sites {
		p.site(depth, number(s.Count)+" allocated", "", ways(s.Count, s.Stack, s.Stacks))
	}
}

func (p *printer) stack(depth int, heading string, stack Stack) {
	p.site(depth, heading, "", ways(1, stack, nil))
}

// site prints a sentence about the line where the stacks start, and their
// callers if whole stacks are wanted.
func (p *printer) site(depth int, heading, ending string, stacks []StackCount) {
	if len(stacks[0].Stack) == 0 {
		p.line(depth, "%s at an unknown place%s", heading, ending)
		return
	}
	p.line(depth, "%s at %v%s", heading, stacks[0].Stack[0], ending)
	if !p.wholeStacks {
		return
	}
	for _, s := range stacks {
		if len(stacks) > 1 {
			p.line(depth+1, "%s of them:", number(s.Count))
		}
		p.callers(depth+2, s.Stack)
	}
}

func (p *printer) callers(depth int, stack Stack) {
	for _, f := range stack[min(1, len(stack)):] {
		p.line(depth, "from %v", f)
	}
}

// text returns what print writes, without callers.
func text(print func(*printer)) string {
	var p printer
	print(&p)
	return p.String()
}

// format is the Format method of a report: %+v gives whole stacks, as it does for a
// fault, and other verbs take the report for a string.
func format(f fmt.State, verb rune, print func(*printer)) {
	p := printer{wholeStacks: verb == 'v' && f.Flag('+')}
	print(&p)
	fmt.Fprintf(f, fmt.FormatString(f, verb), p.String())
}

// Format adds each line's callers for %+v.
func (lines RetainLines) Format(f fmt.State, verb rune) {
	format(f, verb, func(p *printer) {
		if !p.wholeStacks || len(lines) == 0 {
			p.WriteString(lines.String())
			return
		}
		for i, l := range lines {
			p.WriteString(lines[i : i+1].String())
			p.callers(2, l.Stack)
		}
	})
}

// Format adds each line's callers for %+v.
func (r *HolderReport) Format(f fmt.State, verb rune) {
	format(f, verb, func(p *printer) {
		p.WriteString(r.String())
		for _, l := range r.Lines {
			if p.wholeStacks && len(l.Stack) > 0 {
				p.stack(0, "Oldest "+l.Kind.String()+" retain", l.Stack)
			}
		}
	})
}
