package memgraph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/graphtest"
	"github.com/swiftarc/swiftarc/lifecycle"
)

func TestSubgraphExplainsEachNodeAsWhyDoes(t *testing.T) {
	s := graphtest.Open(graphtest.Sample())
	sub, err := s.Subgraph(100)
	require.NoError(t, err)
	var bytes int64
	require.Len(t, sub.Details, len(sub.Nodes))
	for i, n := range sub.Details {
		why, err := s.Why(sub.Nodes[i].Object.ID)
		require.NoError(t, err)
		assert.Equal(t, why.Path, n.Path)
		assert.Equal(t, why.Cycle, n.Cycle)
		if why.Root != nil {
			assert.Equal(t, why.Root.ID, n.Root)
		}
		bytes += n.Total.Bytes
	}
	assert.Equal(t, s.Heap().Total.Bytes, bytes)
}

func TestSubgraphDoesNotGoRoundALongRingForEachMember(t *testing.T) {
	const members = 2000
	h := new(graphtest.Heap)
	head := h.New("main.Link")
	last := head
	for range members - 1 {
		last = last.Own("next", h.New("main.Link"))
	}
	last.Store("next", lifecycle.Strong, head)
	head.Release()
	sub, err := h.Snapshot().Subgraph(members)
	require.NoError(t, err)
	for _, n := range sub.Details {
		require.Equal(t, members, n.Cycle.Length)
	}
	assert.Same(t, sub.Details[0].Cycle, sub.Details[members-1].Cycle)
}
