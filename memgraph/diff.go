package memgraph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A DiffReport says what changed between two snapshots.
type DiffReport struct {
	// SameProcess is whether both are of one run. Otherwise their IDs are
	// unrelated, and only totals are compared.
	SameProcess bool       `json:"sameProcess"`
	Types       []TypeDiff `json:"types"`    // those that changed, most growth first
	Change      Total      `json:"change"`   // after less before
	Resident    int64      `json:"resident"` // after less before; 0 unless both recorded it
}

// A TypeDiff is the change in the objects of one type in one state.
type TypeDiff struct {
	Type   string          `json:"type"`
	State  lifecycle.State `json:"state"`
	Change Total           `json:"change"`

	// The rest needs SameProcess. An object that changed state is removed
	// under one state and added under the other.
	Added     int              `json:"added"`
	Removed   int              `json:"removed"`
	Examples  []lifecycle.ID   `json:"examples"`  // the first five added
	Allocated []AllocationSite `json:"allocated"` // where the tracked ones among the added were made
}

// Diff compares s with an earlier snapshot.
func (s *Snapshot) Diff(before *Snapshot) *DiffReport {
	d, earlier := &s.dump, &before.dump
	p, q := &d.Process, &earlier.Process
	r := &DiffReport{SameProcess: p.PID == q.PID && p.Program == q.Program && p.Started.Equal(q.Started)}
	if p.Resident > 0 && q.Resident > 0 {
		r.Resident = p.Resident - q.Resident
	}
	type group struct {
		TypeDiff
		sites tally[int32, AllocationSite]
	}
	var groups tally[TypeTotal, group] // by name, since type indexes differ between snapshots
	at := func(name string, state lifecycle.State) *group {
		g := groups.at(TypeTotal{Type: name, State: state})
		g.Type, g.State = name, state
		return g
	}
	for _, t := range s.Heap().Types {
		at(t.Type, t.State).Change.merge(t.Total)
	}
	for _, t := range before.Heap().Types {
		at(t.Type, t.State).Change.merge(Total{-t.Total.Objects, -t.Total.Bytes, -t.Total.OffHeap})
	}
	if r.SameProcess {
		earlier.eachNotIn(d, func(i int32, o *heapdump.Object) { at(earlier.typeOf(i).Name, o.State).Removed++ })
		d.eachNotIn(earlier, func(i int32, o *heapdump.Object) {
			g := at(d.typeOf(i).Name, o.State)
			if g.Added++; g.Added <= shownItems {
				g.Examples = append(g.Examples, o.ID)
			}
			if t := d.track(i); t != nil {
				addAllocation(&g.sites, d, t)
			}
		})
	}
	for _, g := range groups.values {
		if g.Change != (Total{}) || g.Added > 0 {
			g.Allocated = allocationsByLine(g.sites.values)
			r.Types = append(r.Types, g.TypeDiff)
			r.Change.merge(g.Change)
		}
	}
	slices.SortStableFunc(r.Types, func(a, b TypeDiff) int { return cmp.Or(b.Change.compare(a.Change), cmp.Compare(a.Type, b.Type)) })
	return r
}

// eachNotIn visits the objects of d that other lacks or has in another state.
func (d *dump) eachNotIn(other *dump, visit func(int32, *heapdump.Object)) {
	rest := other.Objects
	for i := range d.Objects {
		o := &d.Objects[i]
		for len(rest) > 0 && rest[0].ID < o.ID {
			rest = rest[1:]
		}
		if o.State != lifecycle.Dead && (len(rest) == 0 || rest[0].ID != o.ID || rest[0].State != o.State) {
			visit(int32(i), o)
		}
	}
}

// String returns the changes as a table, then examples from the types that grew.
func (r *DiffReport) String() string { return text(r.print) }

// Format adds each line's callers for %+v.
func (r *DiffReport) Format(f fmt.State, verb rune) { format(f, verb, r.print) }

func (r *DiffReport) print(p *printer) {
	if !r.SameProcess {
		p.line(0, "The snapshots are of different runs, so only totals are compared.")
	}
	if len(r.Types) == 0 {
		p.line(0, "No objects changed.")
	} else {
		rows := [][]string{{"OBJECTS", "BYTES", "OFF HEAP", "ADDED", "REMOVED", "STATE", "TYPE"}}
		for _, t := range r.Types {
			added, removed := "?", "?"
			if r.SameProcess {
				added, removed = number(t.Added), number(t.Removed)
			}
			rows = append(rows, append(signed(t.Change.cells()...), added, removed, t.State.String(), t.Type))
		}
		p.table(append(rows, append(signed(r.Change.cells()...), "", "", "", "total")))
	}
	if r.Resident != 0 {
		p.line(0, "Resident size: %s", signed(size(r.Resident))[0])
	}
	for _, t := range first(r.Types, shownItems) {
		if t.Added > t.Removed {
			p.blank()
			p.line(0, "New %s, %v: %s", t.Type, t.State, examples(t.Examples, t.Added))
			p.allocations(1, t.Allocated)
		}
	}
}

// signed puts a plus before each positive number.
func signed(numbers ...string) []string {
	for i, n := range numbers {
		if !strings.ContainsAny(n[:1], "-0") {
			numbers[i] = "+" + n
		}
	}
	return numbers
}
