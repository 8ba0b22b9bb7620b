package memgraph

import (
	"cmp"
	"slices"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Total sums some objects.
type Total struct {
	Objects int   `json:"objects"`
	Bytes   int64 `json:"bytes"`   // their storage and side tables, without what Go pointers in them reach
	OffHeap int64 `json:"offHeap"` // bytes that they hold elsewhere: a buffer's, or those of refs.DeclareBytes
}

func (t *Total) add(d *dump, o *heapdump.Object) {
	t.merge(Total{1, storage(o), o.OffHeap})
	if o.HasSideTable {
		t.Bytes += d.SideTableSize
	}
}

func (t *Total) merge(u Total) {
	t.Objects += u.Objects
	t.Bytes += u.Bytes
	t.OffHeap += u.OffHeap
}

func (t Total) compare(u Total) int {
	return cmp.Or(cmp.Compare(t.Bytes+t.OffHeap, u.Bytes+u.OffHeap), cmp.Compare(t.Objects, u.Objects))
}

// String returns the total in words.
func (t Total) String() string {
	text := counted(t.Objects, "object") + ", " + size(t.Bytes)
	if t.OffHeap != 0 {
		text += " and " + size(t.OffHeap) + " off the heap"
	}
	return text
}

func (t Total) cells(more ...string) []string {
	return append([]string{number(t.Objects), size(t.Bytes), size(t.OffHeap)}, more...)
}

// A TypeTotal sums the objects of one type in one state.
type TypeTotal struct {
	Type  string          `json:"type"`
	State lifecycle.State `json:"state"`
	Total Total           `json:"total"`
}

type typeState struct {
	typ   int32
	state lifecycle.State
}

func (t *TypeTotal) add(d *dump, o *heapdump.Object) {
	t.Type, t.State = d.Types[o.Type].Name, o.State
	t.Total.add(d, o)
}

func sortTotals(totals []TypeTotal) []TypeTotal {
	slices.SortFunc(totals, func(a, b TypeTotal) int {
		return cmp.Or(b.Total.compare(a.Total), cmp.Compare(a.Type, b.Type), cmp.Compare(a.State, b.State))
	})
	return totals
}

// A HeapReport sums a snapshot's objects by type and state, largest first.
type HeapReport struct {
	Types []TypeTotal `json:"types"`
	Total Total       `json:"total"`
}

// Heap sums the objects by type and state.
func (s *Snapshot) Heap() *HeapReport {
	var sum heapSum
	for i := range s.dump.Objects {
		sum.add(&s.dump, &s.dump.Objects[i])
	}
	return sum.report()
}

// A heapSum is a [HeapReport] in the making.
type heapSum struct {
	types tally[typeState, TypeTotal]
	total Total
}

func (s *heapSum) add(d *dump, o *heapdump.Object) {
	if o.State != lifecycle.Dead {
		s.types.at(typeState{o.Type, o.State}).add(d, o)
		s.total.add(d, o)
	}
}

func (s *heapSum) report() *HeapReport { return &HeapReport{sortTotals(s.types.values), s.total} }

// String returns the report as a table.
func (r *HeapReport) String() string {
	rows := [][]string{{"OBJECTS", "BYTES", "OFF HEAP", "STATE", "TYPE"}}
	for _, t := range r.Types {
		rows = append(rows, t.Total.cells(t.State.String(), t.Type))
	}
	var p printer
	p.table(append(rows, r.Total.cells("", "total")))
	return p.String()
}
