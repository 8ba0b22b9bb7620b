// These benchmarks are built twice, with trees.go and the store of examples/segmentcache:
// with calls placed by hand (see tight.txt), and with arcgen placing them.
package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/refs"
)

func BenchmarkTrees(b *testing.B) {
	for b.Loop() {
		trees(1, 10)
	}
}

func filled(b *testing.B) *store {
	s := newStore(b.TempDir(), 8)
	b.Cleanup(func() { s.close() })
	for shard := range s.shards {
		require.NoError(b, s.commit(map[int][]byte{shard: make([]byte, 8)}))
	}
	return s
}

// A scan of tables that are open makes no system call, so counting is most of its work.
func BenchmarkSegmentScan(b *testing.B) {
	s := filled(b)
	open, err := s.scan(b.Context(), 0, 8)
	require.NoError(b, err)
	defer refs.Destroy(&open)
	for b.Loop() {
		result, _ := s.scan(b.Context(), 0, 8)
		refs.Destroy(&result)
	}
}

func BenchmarkSegmentCommit(b *testing.B) {
	s, changes := filled(b), map[int][]byte{0: make([]byte, 8), 1: make([]byte, 8)}
	for b.Loop() {
		require.NoError(b, s.commit(changes))
	}
}
