package track_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/refs"
)

type node struct{ left, right refs.Strong[node] }

func tree(depth int) refs.Strong[node] {
	if depth == 0 {
		return refs.New(node{})
	}
	return refs.New(node{tree(depth - 1), tree(depth - 1)})
}

// BenchmarkTree makes and releases binary trees, whose stacks are deep and all different.
func BenchmarkTree(b *testing.B) {
	const depth = 14
	for _, mode := range []string{"off", "sampled", "full"} {
		b.Run(mode, func(b *testing.B) {
			rate, _ := track.ParseRate(mode)
			defer track.SetRate(track.SetRate(rate))
			for b.Loop() {
				root := tree(depth)
				root.Release()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*(2<<depth-1)), "ns/node")
		})
	}
}

// BenchmarkLiveTree reports the memory that each object of a live tree takes, its own included.
func BenchmarkLiveTree(b *testing.B) {
	const depth = 18
	for _, mode := range []string{"off", "full"} {
		b.Run(mode, func(b *testing.B) {
			rate, _ := track.ParseRate(mode)
			defer track.SetRate(track.SetRate(rate))
			most := 0
			for b.Loop() {
				before := heapInUse()
				root := tree(depth)
				most = max(most, heapInUse()-before)
				root.Release()
			}
			b.ReportMetric(float64(most)/(2<<depth-1), "B/node")
		})
	}
}
