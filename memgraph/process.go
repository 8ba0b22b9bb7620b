package memgraph

import (
	"fmt"
	"time"
)

// A Process is the program that a snapshot was taken of. Sizes are in bytes.
type Process struct {
	Program  string    `json:"program"` // the executable's name, without its arguments
	PID      int       `json:"pid"`
	Started  time.Time `json:"started"`  // tells apart runs that had the same PID
	Resident int64     `json:"resident"` // 0 except on Linux
	GoHeap   int64     `json:"goHeap"`   // Go's heap objects, uncollected garbage included
	GoTotal  int64     `json:"goTotal"`  // what Go has mapped and not given back
}

// Regions is a process's address space, in order of address.
type Regions []Region

// A Region is one mapping. Sizes are in bytes.
type Region struct {
	Start       Address `json:"start"`
	End         Address `json:"end"`
	Resident    int64   `json:"resident"`
	Dirty       int64   `json:"dirty"`
	Swapped     int64   `json:"swapped"`
	Permissions string  `json:"permissions"` // such as "rw-p"
	Name        string  `json:"name"`        // a file, a label such as "[stack]", or empty
}

// An Address is a place in a process's memory.
type Address uint64

// String returns the address in hexadecimal.
func (a Address) String() string { return fmt.Sprintf("%012x", uint64(a)) }

// MarshalText keeps the address out of JSON's numbers, which would round it.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// Process describes the program that the snapshot was taken of.
func (s *Snapshot) Process() Process { return Process(s.dump.Process) }

// Regions returns the process's memory regions, which are recorded on Linux only.
func (s *Snapshot) Regions() (regions Regions) {
	for _, r := range s.dump.Regions {
		regions = append(regions, Region{Address(r.Start), Address(r.End), r.Resident, r.Dirty, r.Swapped, r.Permissions, r.Name})
	}
	return regions
}

// String lists the regions, one to a line.
func (regions Regions) String() string {
	var p printer
	if len(regions) == 0 {
		p.line(0, "The snapshot has no memory regions: they are recorded on Linux only.")
		return p.String()
	}
	rows := [][]string{{"START", "END", "MODE", "SIZE", "RESIDENT", "DIRTY", "SWAPPED", "NAME"}}
	var total RegionTotal
	for _, r := range regions {
		total.add(r)
		rows = append(rows, []string{r.Start.String(), r.End.String(), r.Permissions,
			size(int64(r.End - r.Start)), size(r.Resident), size(r.Dirty), size(r.Swapped), r.Name})
	}
	p.table(append(rows, []string{"", "", "", size(total.Size), size(total.Resident), size(total.Dirty), size(total.Swapped), "total"}))
	return p.String()
}
