package memgraph

import (
	"strings"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Footprint says where a process's memory is. Live, Zombies and SideTables
// together are all of the snapshot's objects.
type Footprint struct {
	Process    Process `json:"process"`
	Live       Total   `json:"live"`       // Live and Deiniting objects
	Zombies    Total   `json:"zombies"`    // Deinited objects
	SideTables Total   `json:"sideTables"` // Freed objects
	// Leaked is the part of Live that root cycles keep. It is nil for a
	// headers-only snapshot, which cannot tell. A live one may miss some.
	Leaked  *Total        `json:"leaked"`
	Regions []RegionTotal `json:"regions"` // most resident first
}

// A RegionTotal sums the regions of one kind. Sizes are in bytes.
type RegionTotal struct {
	Kind     string `json:"kind"`
	Regions  int    `json:"regions"`
	Size     int64  `json:"size"`
	Resident int64  `json:"resident"`
	Dirty    int64  `json:"dirty"`
	Swapped  int64  `json:"swapped"`
}

func (t *RegionTotal) add(r Region) {
	t.Regions++
	t.Size += int64(r.End - r.Start)
	t.Resident += r.Resident
	t.Dirty += r.Dirty
	t.Swapped += r.Swapped
}

func (r Region) kind() string {
	switch {
	case strings.HasPrefix(r.Permissions, "---"):
		return "reserved"
	case strings.HasPrefix(r.Name, "[anon: Go:"): // where the kernel lets Go label its mappings
		return "Go runtime"
	case r.Name == "" || strings.HasPrefix(r.Name, "[anon"):
		return "anonymous"
	case r.Name == "[heap]":
		return "C heap"
	case r.Name == "[stack]":
		return "main stack"
	case strings.HasPrefix(r.Name, "["):
		return "kernel"
	case strings.Contains(r.Permissions, "x"):
		return "code"
	}
	return "mapped files"
}

// Footprint sums the objects by what keeps them, and the regions by kind.
func (s *Snapshot) Footprint() *Footprint {
	d := &s.dump
	f := &Footprint{Process: s.Process()}
	var leaked []bool
	if !d.HeadersOnly {
		f.Leaked, leaked = new(Total), newGraph(d).leaked
	}
	for i := range d.Objects {
		switch o := &d.Objects[i]; o.State {
		case lifecycle.Live, lifecycle.Deiniting:
			f.Live.add(d, o)
			if f.Leaked != nil && leaked[i] {
				f.Leaked.add(d, o)
			}
		case lifecycle.Deinited:
			f.Zombies.add(d, o)
		case lifecycle.Freed:
			f.SideTables.add(d, o)
		}
	}
	var kinds tally[string, RegionTotal]
	for _, r := range s.Regions() {
		total := kinds.at(r.kind())
		total.Kind = r.kind()
		total.add(r)
	}
	f.Regions = largestFirst(kinds.values, func(t RegionTotal) int64 { return t.Resident })
	return f
}

// String returns the footprint as tables.
func (f *Footprint) String() string {
	var p printer
	resident := "resident size not recorded"
	if f.Process.Resident > 0 {
		resident = size(f.Process.Resident) + " resident"
	}
	p.line(0, "%s (pid %d): %s", f.Process.Program, f.Process.PID, resident)
	p.line(0, "Go holds %s, of which %s is heap objects.", size(f.Process.GoTotal), size(f.Process.GoHeap))
	p.blank()
	leaked := []string{"?", "?", "?", "  of which leaked by cycles: unknown in a headers-only snapshot"}
	if f.Leaked != nil {
		leaked = f.Leaked.cells("  of which leaked by cycles")
	}
	p.table([][]string{
		{"OBJECTS", "BYTES", "OFF HEAP", "KIND"},
		f.Live.cells("live"), leaked, f.Zombies.cells("zombies"), f.SideTables.cells("leftover side tables"),
	})
	if len(f.Regions) > 0 {
		rows := [][]string{{"REGIONS", "SIZE", "RESIDENT", "DIRTY", "SWAPPED", "KIND"}}
		for _, t := range f.Regions {
			rows = append(rows, []string{number(t.Regions), size(t.Size), size(t.Resident), size(t.Dirty), size(t.Swapped), t.Kind})
		}
		p.blank()
		p.table(rows)
	}
	return p.String()
}
