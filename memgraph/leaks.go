package memgraph

import (
	"fmt"
	"strings"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A LeakKind says why objects are still in memory.
type LeakKind string

// [Snapshot.Leaks] reports the first three kinds, and [Snapshot.Leftovers] all.
const (
	RootCycle       LeakKind = "root cycle"        // they hold each other, and nothing else holds them
	Zombie          LeakKind = "zombie"            // unowned references keep a deinited object's storage
	SideTable       LeakKind = "side table"        // weak references keep a freed object's side table
	HeldFromOutside LeakKind = "held from outside" // a strong reference in no object's field
	HeldByObject    LeakKind = "held by an object" // which is itself meant to stay
	InDeinit        LeakKind = "in deinit"         // its Deinit has not returned, or has yet to start on its executor
	HolderUnknown   LeakKind = "holder unknown"    // a live or headers-only snapshot cannot tell what keeps them
)

var leakOrder = []LeakKind{RootCycle, HeldFromOutside, HolderUnknown, HeldByObject, InDeinit, Zombie, SideTable}

// A LeakReport lists leaks by kind, then largest first.
type LeakReport struct {
	Leaks []Leak `json:"leaks"`
	Total Total  `json:"total"` // every leak, with what it holds
	// InUse counts the live objects held from outside that were not judged.
	InUse int `json:"inUse"`
	// Unknown counts those that could not be judged, because a live or headers-only
	// snapshot cannot tell what holds them. Unseen says what it could not see.
	Unknown int      `json:"unknown,omitzero"`
	Unseen  []string `json:"unseen,omitempty"`
	// Uncounted lists objects with more references in fields than their counts
	// allow. They are not leaks: they were or will be deinited too early.
	Uncounted []Uncounted `json:"uncounted"`
}

// A Leak is a group of like leaks: cycles made of the same fields, or objects
// of one type that stay for one kind of reason. Its culprits are the members
// of those cycles, or those objects.
type Leak struct {
	Kind     LeakKind        `json:"kind"`
	Count    int             `json:"count"` // cycles, or objects
	Type     string          `json:"type"`  // of the first example
	State    lifecycle.State `json:"state"`
	Examples []lifecycle.ID  `json:"examples"` // a culprit from each of the first five
	Total    Total           `json:"total"`    // the culprits and what they hold
	// Path is the way round the first cycle or, for HeldByObject, the way from
	// a root to the first example.
	Path *Path `json:"path,omitempty"`
	// Uncollected says why package cycles does not free the first root cycle.
	Uncollected string `json:"uncollected,omitempty"`
	// OnExecutor counts the culprits of an InDeinit leak whose teardown is queued or
	// running on a refs.Executor.
	OnExecutor int `json:"onExecutor,omitzero"`

	Holders   []Holder         `json:"holders"`   // the references that keep the culprits
	Retains   []RetainSite     `json:"retains"`   // where those were made, for tracked culprits
	Allocated []AllocationSite `json:"allocated"` // where tracked culprits were made

	Holds      []TypeTotal `json:"holds"`      // what hangs off the culprits
	HeldCycles []HeldCycle `json:"heldCycles"` // cycles that will remain once this leak is mended
}

// A HeldCycle is a group of like cycles that another leak holds.
type HeldCycle struct {
	Count int  `json:"count"`
	Path  Path `json:"path"`
}

// Leaks finds what is a leak in any program: root cycles with what hangs off
// them, zombies and leftover side tables. Objects held from outside may be in
// use, and are only counted. So are those of which a live or headers-only snapshot
// cannot tell. The error is always nil.
func (s *Snapshot) Leaks() (*LeakReport, error) {
	return s.dump.findLeaks(func(g *graph, i int32) bool {
		return g.leaked[i] || g.Objects[i].State >= lifecycle.Deinited && !g.Objects[i].Moved
	}, func(int32) bool { return true }), nil
}

// Leftovers explains every object that shouldBeGone, whatever keeps it; nil
// means all of them. Immortal objects are exempt. Other objects appear only as
// holders and as members of a cycle that keeps one of these, and are in no
// total. The error is always nil.
func (s *Snapshot) Leftovers(shouldBeGone func(lifecycle.ID) bool) (*LeakReport, error) {
	d := &s.dump
	chosen := func(i int32) bool { return shouldBeGone == nil || shouldBeGone(d.Objects[i].ID) }
	report := d.findLeaks(func(_ *graph, i int32) bool { return chosen(i) }, chosen)
	report.InUse, report.Unknown = 0, 0
	return report, nil
}

// String returns the report, with every retaining line and the start of other lists.
func (r *LeakReport) String() string { return text(r.print) }

// Format adds each line's callers for %+v.
func (r *LeakReport) Format(f fmt.State, verb rune) { format(f, verb, r.print) }

func (r *LeakReport) print(p *printer) {
	for i := range r.Leaks {
		p.leak(&r.Leaks[i])
		p.blank()
	}
	for _, u := range r.Uncounted {
		p.WriteString(u.String())
		p.blank()
	}
	switch {
	case len(r.Leaks) > 0:
		p.line(0, "%s: %v.", counted(len(r.Leaks), "leak group"), r.Total)
	case len(r.Unseen) > 0:
		p.line(0, "No leaks in what the snapshot could see.")
	default:
		p.line(0, "No leaks.")
	}
	if r.Unknown > 0 {
		p.line(0, "Unknown: what holds %s.", counted(r.Unknown, "live object"))
	}
	p.unseen(r.Unseen)
}

// String returns the leak's part of a report.
func (l Leak) String() string { return text(l.print) }

// Format adds each line's callers for %+v.
func (l Leak) Format(f fmt.State, verb rune) { format(f, verb, l.print) }

func (l Leak) print(p *printer) {
	p.leak(&l)
}

func (p *printer) leak(l *Leak) {
	title := strings.ToUpper(string(l.Kind)) + times(l.Count)
	if l.Kind == RootCycle {
		p.line(0, "%s: %s", title, l.Path.Text)
	} else {
		p.line(0, "%s: %s", title, l.Type)
	}
	p.retains(1, l.Retains)
	p.uncollected(1, l.Uncollected)
	p.line(1, "%v; %v: %s", l.Total, l.State, examples(l.Examples, l.Count))
	if l.OnExecutor > 0 {
		p.line(1, "%s left to an executor; refs.Wait returns when one is over", counted(l.OnExecutor, "teardown"))
	}
	if l.Kind == HeldByObject {
		p.line(1, "reached by %s", l.Path.Text)
	}
	if l.Kind != RootCycle { // whose path names them
		p.holders(1, l.Holders)
	}
	p.allocations(1, l.Allocated)
	printSome(p, 1, l.Holds, "held type", func(t TypeTotal) { p.line(1, "holds %s: %v", t.Type, t.Total) })
	printSome(p, 1, l.HeldCycles, "held cycle", func(c HeldCycle) {
		p.line(1, "holds a cycle%s: %s", times(c.Count), c.Path.Text)
	})
}

func examples(ids []lifecycle.ID, count int) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id.String()
	}
	if count > len(ids) {
		names = append(names, "…")
	}
	return strings.Join(names, " ")
}
