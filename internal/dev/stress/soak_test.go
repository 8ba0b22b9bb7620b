package stress

import (
	"flag"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var soak = flag.Duration("soak", 0, "soak for at least this long")

const (
	workers   = 6
	minRounds = 8
	soakGOGC  = 10

	// How far the most memory in use after a round may rise from the first half of the
	// rounds to the second. The per-processor caches and Go's own take some time to fill.
	liveSlack     = 1 << 20
	residentSlack = 8 << 20
)

// steps returns how many each worker takes in a round.
func steps() int {
	if proc.Race {
		return 1500
	}
	return 10_000
}

var processors = []int{1, 2, 3, 4, 8, 16}

func TestSoak(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(soakGOGC))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	previous := object.SetErrorHandler(func(err error) { t.Errorf("%+v", err) })
	t.Cleanup(func() { object.SetErrorHandler(previous) })

	var b board
	var live, resident []int
	collected := 0
	for start := time.Now(); (len(live) < minRounds || time.Since(start) < *soak) && !t.Failed(); {
		b.round(uint64(len(live)))
		stats, err := cycles.Collect()
		require.NoError(t, err)
		collected += stats.Freed
		live, resident = append(live, liveBytes()), append(resident, residentBytes(t))
	}

	for i := range b.slots {
		b.slots[i].Release()
	}
	_, err := cycles.Collect()
	require.NoError(t, err)
	assert.Equal(t, b.made.Load(), b.deinited.Load(), "each item's Deinit runs once")
	assert.Positive(t, collected, "the work makes no cycles")
	assert.Empty(t, slices.Collect(object.All()))

	t.Logf("%d rounds, %d steps, %d items", len(live), len(live)*workers*steps(), b.made.Load())
	requireFlat(t, "Go's live heap", live, liveSlack)
	if *soak > 0 { // a short run ends before this has settled
		requireFlat(t, "resident memory", resident, residentSlack)
	}
}

// round runs the workers, one of which changes GOMAXPROCS under the others. Every
// second round has the automatic cycle collector on as well.
func (b *board) round(number uint64) {
	if number%2 == 1 {
		defer cycles.CollectAutomatically()()
	}
	var wg sync.WaitGroup
	for n := range uint64(workers) {
		wg.Go(func() {
			w := worker{board: b, random: rand.New(rand.NewPCG(number, n))}
			defer refs.Destroy(&w)
			for step := range steps() {
				if n == 0 && step%1000 == 0 {
					runtime.GOMAXPROCS(processors[w.random.IntN(len(processors))])
				}
				w.step()
			}
		})
	}
	wg.Wait()
}

func requireFlat(t *testing.T, what string, samples []int, slack int) {
	t.Helper()
	early, late := slices.Max(samples[:len(samples)/2]), slices.Max(samples[len(samples)/2:])
	t.Logf("%s: at most %.2f MB in the first half, and %.2f MB in the second", what, megabytes(early), megabytes(late))
	require.LessOrEqual(t, late, early+slack, "%s grows", what)
}
