package cow_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A probe is an object that tells of its Deinit.
type probe struct {
	n      int
	deinit func()
}

func (p *probe) Deinit() {
	if p.deinit != nil {
		p.deinit()
	}
}

type handle = refs.Strong[probe]

func newProbe(n int) handle { return refs.New(probe{n: n}) }

// A journal lists the probes that have gone, in order.
type journal []int

func (j *journal) probe(n int) handle {
	return refs.New(probe{n, func() { *j = append(*j, n) }})
}

func numberOf(h handle) int {
	if h.IsZero() {
		return 0
	}
	return h.Get().n
}

func numbersOf(handles []handle) []int {
	numbers := []int{}
	for _, h := range handles {
		numbers = append(numbers, numberOf(h))
	}
	return numbers
}

func strongCount(id lifecycle.ID) int { return object.Inspect(id).Strong }

func setTracking(t testing.TB, rate int) {
	before := track.Rate()
	track.SetRate(rate)
	t.Cleanup(func() { track.SetRate(before) })
}

// noLeaks fails the test if it ends with an object that it made.
func noLeaks(t *testing.T) {
	before := map[lifecycle.ID]bool{}
	for info := range object.All() {
		before[info.ID] = true
	}
	t.Cleanup(func() {
		for info := range object.All() {
			assert.True(t, before[info.ID], "leaked %v", info)
		}
	})
}

// onBothPaths runs a test untracked, where the fast paths apply, and tracked, where
// they do not and each reference must be released exactly once.
func onBothPaths(t *testing.T, test func(*testing.T)) {
	for rate, name := range []string{"untracked", "tracked"} {
		t.Run(name, func(t *testing.T) {
			setTracking(t, rate)
			noLeaks(t)
			test(t)
		})
	}
}

// eachSeed runs a property test, and stops at the first seed that fails.
func eachSeed(t *testing.T, test func(*testing.T, *rand.Rand)) {
	onBothPaths(t, func(t *testing.T) {
		var seed uint64
		defer func() {
			if seed < seeds {
				t.Logf("at seed %d", seed)
			}
		}()
		for ; seed < seeds; seed++ {
			test(t, rand.New(rand.NewPCG(seed, 0)))
		}
	})
}

const seeds, steps = 8, 400

// span returns a random range within [start:end].
func span(r *rand.Rand, start, end int) (lo, hi int) {
	lo = start + r.IntN(end-start+1)
	return lo, lo + r.IntN(end-lo+1)
}
