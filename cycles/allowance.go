package cycles

import (
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/annex"
)

const (
	// The smallest allowances.
	minObjects = 4096
	minBytes   = 8 << 20

	// Asking Go how much has been allocated takes a microsecond, so it is done only once
	// for this many objects, or for fewer when each comes with many bytes.
	maxSampleGap = 256
)

// An allowance is how much the program may make before the next automatic pass. It counts
// the objects that can be on a cycle, and all bytes, in Go's heap or declared outside it,
// because a small cycle can hold any of those.
type allowance struct {
	objects atomic.Int64 // left
	// It is used up when goBytes + annex.DeclaredBytes reaches byteLimit.
	goBytes, byteLimit atomic.Int64
	untilSample        atomic.Int64 // objects

	mu      sync.Mutex
	gap     int64 // what untilSample started from
	bytes   int64 // the whole allowance
	samples [2]metrics.Sample
}

func (a *allowance) isUsedUp() bool {
	return a.objects.Load() <= 0 || a.goBytes.Load()+annex.DeclaredBytes() >= a.byteLimit.Load()
}

// spend counts new objects, which take some bytes themselves.
func (a *allowance) spend(objects, bytes int) {
	a.objects.Add(-int64(objects))
	if a.untilSample.Add(-int64(max(objects, bytes*maxSampleGap/minBytes))) > 0 {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	left := a.untilSample.Load()
	if left > 0 {
		return
	}
	before := a.goBytes.Load()
	a.sample()
	each := (a.goBytes.Load()-before)/max(a.gap-left, 1) + 1
	a.gap = min(a.bytes/4/each, 2*a.gap+1, maxSampleGap)
	a.untilSample.Store(a.gap)
}

// sample updates goBytes, and returns the size of Go's live heap at its last collection.
func (a *allowance) sample() (live int64) {
	a.samples[0].Name, a.samples[1].Name = "/gc/heap/allocs:bytes", "/gc/heap/live:bytes"
	metrics.Read(a.samples[:])
	a.goBytes.Store(int64(a.samples[0].Value.Uint64()))
	return int64(a.samples[1].Value.Uint64())
}

// renew starts a new allowance. It returns the objects that it allows, and the bytes
// that the program holds. Both allowances grow with the heap, as the cost of a pass does:
// even a young one reads the whole directory.
func (a *allowance) renew() (allowed int, held int64) {
	entries := 0
	for _, class := range cyclicClasses() {
		entries += class.Entries()
	}
	objects := int64(max(minObjects, entries/4))
	a.mu.Lock()
	defer a.mu.Unlock()
	held = a.sample() + annex.TotalBytes()
	a.bytes = max(minBytes, held/4)
	a.byteLimit.Store(a.goBytes.Load() + annex.DeclaredBytes() + a.bytes)
	a.objects.Store(objects)
	return int(objects), held
}

// sampleSoon forgets what earlier objects said of the bytes that come with each.
func (a *allowance) sampleSoon() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.gap = 0
	a.untilSample.Store(0)
}
