package stress

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var peak = flag.Int("peak", 0, "check that resident memory returns after a peak of this many objects, such as 10000000")

// shortPeak is the number of objects without the flag.
const shortPeak = 200_000

// Each link holds the one made before it, so little else needs memory for the peak.
// The chains are short, because tearing one down takes memory for each link.
const chainLength = 1000

type (
	plainLink struct {
		next  refs.Strong[plainLink]
		value int
	}
	recycledLink struct {
		next  refs.Strong[recycledLink]
		value int
	}
	weakLink struct {
		next refs.Strong[weakLink]
		same refs.Weak[weakLink]
	}
)

func init() { refs.Recycle[recycledLink]() }

func TestMemoryReturnsAfterAPeak(t *testing.T) {
	t.Run("plain", func(t *testing.T) {
		checkPeak(t, func(next refs.Strong[plainLink]) plainLink { return plainLink{next, 1} })
	})
	t.Run("recycled", func(t *testing.T) {
		checkPeak(t, func(next refs.Strong[recycledLink]) recycledLink { return recycledLink{next, 1} })
	})
	t.Run("with side tables", func(t *testing.T) {
		checkPeak(t, func(next refs.Strong[weakLink]) weakLink {
			same := next.Weak()
			return weakLink{next, same}
		})
	})
}

//arcvet:consumes next
type linker[T any] func(next refs.Strong[T]) T

// checkPeak makes chains with link, and releases them.
func checkPeak[T any](t *testing.T, link linker[T]) {
	// A small peak is lost in the noise of the resident set, so the short form asks Go's collector.
	objects, measure := shortPeak, liveBytes
	if *peak != 0 {
		if !inOwnProcess(t) {
			return
		}
		objects, measure = *peak, func() int { debug.FreeOSMemory(); return residentBytes(t) }
	}
	start := measure()
	heads := make([]refs.Strong[T], objects/chainLength+1)
	for i := range objects {
		head := &heads[i/chainLength]
		head.Set(refs.New(link(head.Take())))
	}
	top := measure()
	refs.Destroy(&heads)

	allowed := (top - start) / 10
	if proc.Race {
		allowed += (top - start) / int(heap.HeaderSize) // the directory then has a byte for each possible cell
	}

	// Recycled cells go once they have been idle for a whole cycle of Go's collector,
	// on a goroutine of the runtime's. So this gives that many cycles to get there.
	const patience = 100
	end, cycles := top, 0
	for ; cycles < patience && end-start > allowed; cycles++ {
		end = measure()
	}
	t.Logf("start %.1f MB, peak %.1f MB, end %.1f MB after %d collections: %.1f%% of the rise is left",
		megabytes(start), megabytes(top), megabytes(end), cycles, 100*float64(end-start)/float64(top-start))
	assert.LessOrEqual(t, end-start, allowed)
}

// inOwnProcess reports whether t has a process to itself, and else runs it in one. What
// Go keeps after one peak would otherwise serve the next for free.
func inOwnProcess(t *testing.T) bool {
	const child = "SWIFTARC_PEAK_CHILD"
	if os.Getenv(child) != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", t.Name(), "-peak", strconv.Itoa(*peak))
	cmd.Env = append(os.Environ(), child+"=1")
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	t.Logf("%s", regexp.MustCompile(`start .*`).Find(out))
	return false
}

// liveBytes returns what Go's collector finds reachable.
func liveBytes() int {
	runtime.GC()
	return int(memStats().HeapAlloc)
}

// residentBytes returns the process's resident set on Linux, and elsewhere what Go
// has from the system and has not given back.
func residentBytes(t *testing.T) int {
	if runtime.GOOS != "linux" {
		stats := memStats()
		return int(stats.Sys - stats.HeapReleased)
	}
	statm, err := os.ReadFile("/proc/self/statm")
	require.NoError(t, err)
	var size, pages int
	_, err = fmt.Sscan(string(statm), &size, &pages)
	require.NoError(t, err)
	return pages * os.Getpagesize()
}

func memStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

func megabytes(bytes int) float64 { return float64(bytes) / 1e6 }
