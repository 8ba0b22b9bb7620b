package heapdump

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
)

func TestBuilderTakesAnyOrderAndDropsWhatNamesNoObject(t *testing.T) {
	const strong = lifecycle.Strong
	var b Builder
	node := b.Type(Type{Name: "main.Node"})
	site := b.Stack(Stack{{File: "a.go"}})
	assert.Equal(t, site, b.Stack(Stack{{File: "a.go"}}))
	b.AddEdge(9, "gone", strong, 5)
	fromAbsent, from9 := b.AddEdge(5, "x", strong, 2), b.AddEdge(9, "next", strong, 2)
	b.AddEdge(2, "next", strong, 9)
	b.AddTrack(2, Track{Retains: []Retain{{Kind: strong, Edge: from9}, {Kind: strong, Edge: fromAbsent}}})
	b.AddTrack(5, Track{})
	for _, id := range []lifecycle.ID{9, 2} {
		b.AddObject(Object{ID: id, Type: node, State: lifecycle.Live, Strong: 2})
	}
	s, err := b.Build()
	require.NoError(t, err)
	assert.Equal(t, []Edge{{From: 0, To: 1, Field: 2, Kind: strong}, {From: 1, To: 0, Field: 2, Kind: strong}}, s.Edges)
	assert.Equal(t, []Track{{Retains: []Retain{{Kind: strong, Edge: 1}, {Kind: strong, Edge: NoEdge}}}}, s.Tracks)

	b.AddObject(Object{ID: 1})
	_, err = b.Build()
	assert.ErrorContains(t, err, "has type 0 of 0", "Build emptied the builder")
}
