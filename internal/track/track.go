// Package track records where objects and their references come from.
//
// An object is tracked from its birth if it is sampled or its type is picked, or from
// any later moment by [Attach]. A tracked object has a [Record], and each counted
// reference that is made to it is a [Ticket]: the handle holds the ticket in place of
// the object's ID, so it fails the fast paths' comparison. A ticket is spent when its
// reference is released. The tickets left over are the retains that were never
// released, and spending one twice is a double release.
//
// Memory is bounded: a record keeps a fixed number of events, and only the most
// recent dead records and spent tickets are kept to explain faults.
package track

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
)

var (
	settings struct {
		sync.Mutex
		rate  int // from the environment or SetRate
		holds int // calls of HoldFull that have not ended
	}
	// inEffect is the rate that the settings come to.
	inEffect atomic.Int64
	// threshold is the largest hash that is sampled, or 0 when tracking is off.
	threshold atomic.Uint64
)

// SetRate tracks one in n of the objects made from now on, or none if n is 0, and
// returns the rate that was set before. [HoldFull] overrides it.
func SetRate(n int) (previous int) {
	change(func() { previous, settings.rate = settings.rate, n })
	return previous
}

// Rate returns what [SetRate] last set.
func Rate() int {
	settings.Lock()
	defer settings.Unlock()
	return settings.rate
}

// HoldFull tracks every object, whatever the rate, until end is called. Holds may
// overlap and end in any order.
func HoldFull() (end func()) {
	change(func() { settings.holds++ })
	return sync.OnceFunc(func() { change(func() { settings.holds-- }) })
}

// IsHeldFull reports whether a [HoldFull] has not ended.
func IsHeldFull() bool {
	settings.Lock()
	defer settings.Unlock()
	return settings.holds > 0
}

// RateInEffect returns 1 during a [HoldFull], and otherwise [Rate].
func RateInEffect() int { return int(inEffect.Load()) }

func change(edit func()) {
	settings.Lock()
	defer settings.Unlock()
	edit()
	n := settings.rate
	if settings.holds > 0 {
		n = 1
	}
	inEffect.Store(int64(n))
	if n == 0 {
		threshold.Store(0)
	} else {
		threshold.Store(math.MaxUint64 / uint64(n))
	}
	heap.SetDetourOfAll(heap.Sampled, n != 0)
}

// On reports whether any new objects are sampled.
func On() bool { return threshold.Load() != 0 }

// Samples reports whether a new object is in the sample. Hashing the ID needs no
// shared counter, and does not fall into step with a program's loops.
func Samples(id heap.Handle) bool {
	limit := threshold.Load()
	x := uint64(id) * golden
	return limit != 0 && (x^x>>32)*0xd6e8feb86659fd93 <= limit
}
