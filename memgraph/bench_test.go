package memgraph_test

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

type link struct{ left, right refs.Strong[link] }

type shelf struct {
	self  refs.Strong[shelf]
	items []refs.Strong[link]
}

// leaky makes heaps of n objects that can never be released.
var leaky = []struct {
	name string
	leak func(n int)
}{
	{"tree", func(n int) { closeOver(tree(n - 1)) }},
	{"ring", func(n int) {
		last := refs.New(link{})
		head := last.Retain()
		for range n - 1 {
			head = refs.New(link{left: head.Take()})
		}
		last.Get().left = head.Take()
		last.Release()
	}},
	{"pairs", func(n int) {
		for range n / 2 {
			a := refs.New(link{})
			a.Get().left = refs.New(link{left: a.Retain()})
			a.Release()
		}
	}},
	{"slice", func(n int) {
		s := refs.New(shelf{items: make([]refs.Strong[link], n-1)})
		for i := range s.Get().items {
			s.Get().items[i] = refs.New(link{})
		}
		s.Get().self = s.Retain()
		s.Release()
	}},
	{"tracked", func(n int) {
		defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
		for range n {
			closeOver(refs.Strong[link]{})
		}
	}},
}

func tree(n int) refs.Strong[link] {
	if n == 0 {
		return refs.Strong[link]{}
	}
	return refs.New(link{tree(n / 2), tree(n - n/2 - 1)})
}

// closeOver hangs held off an object that holds itself.
func closeOver(held refs.Strong[link]) {
	top := refs.New(link{right: held})
	top.Get().left = top.Retain()
	top.Release()
}

// BenchmarkSnapshotAndLeaks does all the work between a real heap and its leak report:
// capture, write, read back, and find the leaks. It leaves its heap behind, so run one
// case to a process, with -benchtime 1x.
func BenchmarkSnapshotAndLeaks(b *testing.B) {
	for _, millions := range []int{1, 10} {
		for _, heap := range leaky {
			if millions > 1 && heap.name == "tracked" {
				continue // it would need more memory than most machines have to spare
			}
			b.Run(fmt.Sprintf("%dM/%s", millions, heap.name), func(b *testing.B) {
				if memgraph.Stats().Total.Objects > 100_000 {
					b.Skip("an earlier case has left its heap: name one case in -bench")
				}
				n, file := millions*1_000_000, filepath.Join(b.TempDir(), "heap")
				heap.leak(n)
				var before runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&before)
				var capturing time.Duration
				for b.Loop() {
					start := time.Now()
					s, err := memgraph.Capture()
					require.NoError(b, err)
					capturing += time.Since(start)
					require.NoError(b, s.WriteFile(file))
					s, err = memgraph.ReadFile(file)
					require.NoError(b, err)
					report, err := s.Leaks()
					require.NoError(b, err)
					require.GreaterOrEqual(b, report.Total.Objects, n)
				}
				b.ReportMetric(float64(before.HeapAlloc)/1e6, "heap-MB")
				b.ReportMetric(capturing.Seconds()/float64(b.N), "capture-s")
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/object")
			})
		}
	}
}

// BenchmarkRunning is what the debug pages cost a program that has a million objects.
func BenchmarkRunning(b *testing.B) {
	root := tree(1_000_000)
	defer root.Release()
	b.Run("totals", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			memgraph.Stats()
		}
	})
	b.Run("snapshot", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			s, err := memgraph.Capture(memgraph.Live())
			require.NoError(b, err)
			_, err = s.WriteTo(io.Discard)
			require.NoError(b, err)
		}
	})
}
