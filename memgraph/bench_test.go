package memgraph_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// A shape names the holder of object i of n, and the field. A holder below 0
// is outside the heap.
type shape func(i, n int) (holder int, field string)

var shapes = map[string]shape{
	"chain": func(i, _ int) (int, string) { return i - 1, "next" },
	"cycle": func(i, n int) (int, string) { return (i + n - 1) % n, "next" },
	"pairs": func(i, _ int) (int, string) { return i ^ 1, "peer" },
	// Each object is tracked, and its only handle was forgotten.
	"tracked": func(int, int) (int, string) { return -1, "" },
	// The root of the tree, and the owner of the slice, hold themselves.
	"tree":  func(i, _ int) (int, string) { return (i - 1) / 2, [2]string{"left", "right"}[i%2] },
	"slice": func(i, _ int) (int, string) { return 0, "items[" + strconv.Itoa(i) + "]" },
}

// idOf scatters IDs, so that no walk of the graph is a walk through memory.
func idOf(i int) lifecycle.ID { return lifecycle.ID(i+1) * 0x9e3779b97f4a7c15 }

func build(t testing.TB, name string, n int) *heapdump.Dump {
	var b heapdump.Builder
	node := b.Type(heapdump.Type{Name: "main.Node"})
	site := b.Stack(heapdump.Stack{{Function: "main.read", File: "read.go", Line: 9}})
	for i := range n {
		b.AddObject(heapdump.Object{ID: idOf(i), Type: node, Size: 32, Word: 2, State: lifecycle.Live, Strong: 1, Unowned: 1, Weak: 1})
		if holder, field := shapes[name](i, n); holder >= 0 {
			b.AddEdge(idOf(holder), field, lifecycle.Strong, idOf(i))
		}
		if name == "tracked" {
			b.AddTrack(idOf(i), heapdump.Track{
				Allocated: site,
				Retains:   []heapdump.Retain{{Stack: site, Edge: heapdump.NoEdge, Kind: lifecycle.Strong}},
				Events:    []heapdump.Event{{Stack: site, Kind: lifecycle.Created, State: lifecycle.Live, Strong: 1, Unowned: 1, Weak: 1}},
			})
		}
	}
	s, err := b.Build()
	require.NoError(t, err)
	return s
}

// BenchmarkBuildWriteReadLeaks is all the work between a heap's objects and its
// leak report, but for walking the heap. -short leaves out 10 million objects.
func BenchmarkBuildWriteReadLeaks(b *testing.B) {
	for _, millions := range []int{1, 10} {
		for _, name := range []string{"chain", "cycle", "pairs", "tree", "slice", "tracked"} {
			b.Run(fmt.Sprintf("%dM/%s", millions, name), func(b *testing.B) {
				if testing.Short() && millions > 1 {
					b.Skip("too large for -short")
				}
				n, file := millions*1_000_000, filepath.Join(b.TempDir(), "heap")
				b.ReportAllocs()
				for b.Loop() {
					require.NoError(b, build(b, name, n).WriteFile(file))
					s, err := memgraph.ReadFile(file)
					require.NoError(b, err)
					report, err := s.Leftovers(nil)
					require.NoError(b, err)
					require.Equal(b, n, report.Total.Objects)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/object")
			})
		}
	}
}
