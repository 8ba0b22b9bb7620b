package heapdump

import (
	"os"
	"path/filepath"
	"runtime/metrics"
	"time"
)

// A Process is the program that was dumped, as memgraph.Process describes it.
type Process struct {
	Program                   string
	PID                       int
	Started                   time.Time
	Resident, GoHeap, GoTotal int64
}

// A Region is one mapping, as memgraph.Region describes it.
type Region struct {
	Start, End               uint64
	Resident, Dirty, Swapped int64
	Permissions, Name        string
}

var started = time.Now().UTC()

// CurrentProcess describes the calling process and its regions. If those cannot
// be read it returns the error along with everything else.
func CurrentProcess() (Process, []Region, error) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	p := Process{
		PID:     max(os.Getpid(), 0), // -1 in a browser
		Started: started,
		GoHeap:  int64(samples[0].Value.Uint64()),
		GoTotal: int64(samples[1].Value.Uint64() - samples[2].Value.Uint64()),
	}
	if len(os.Args) > 0 {
		p.Program = filepath.Base(os.Args[0])
	}
	regions, err := currentRegions()
	for _, r := range regions {
		p.Resident += r.Resident
	}
	return p, regions, err
}
