package memgraph_test

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

func allocatedBy(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// Each file is version 1, and nearly all one list of the smallest items that it can have.
func TestReadingTakesMemoryInProportionToTheFile(t *testing.T) {
	const n = 50_000
	many := func(item ...byte) []byte { return append(binary.AppendUvarint(nil, n), bytes.Repeat(item, n)...) }
	none, oneFrame, noStacks := []byte{0}, []byte{1, 0, 0, 0}, []byte{1, 0}
	for name, tables := range map[string][][]byte{ // regions, types, fields, frames, stacks
		"regions":        {many(0, 0, 0, 0, 0, 0, 0), none, none, none, noStacks},
		"types":          {none, many(0, 0), none, none, noStacks},
		"fields":         {none, none, many(0), none, noStacks},
		"frames":         {none, none, none, many(0, 0, 0), noStacks},
		"empty stacks":   {none, none, none, none, many(0)},
		"one long stack": {none, none, none, oneFrame, {2, 0}, many(0)},
	} {
		header := append([]byte("\x89memgraph\r\n\x00\x01"), make([]byte, 15+9)...)
		file := resealed(slices.Concat(header, slices.Concat(tables...), make([]byte, 4)))
		allocated := allocatedBy(func() {
			_, err := memgraph.Read(bytes.NewReader(file))
			require.NoError(t, err, name)
		})
		assert.Less(t, allocated, 36*len(file), name) // 24 for the tables, and the rest for a buffer that doubles
	}
}

type nested struct {
	leaf refs.Strong[int]
	kids []nested
}

func TestASnapshotIsLinearInTheDepthOfAValue(t *testing.T) {
	const depth = 2000
	var v nested
	for range depth {
		v = nested{refs.New(0), []nested{v}}
	}
	root := refs.New(v)
	defer root.Release()
	var file bytes.Buffer
	allocated := allocatedBy(func() {
		s, err := memgraph.Capture(memgraph.Only(root.ID()))
		require.NoError(t, err)
		_, err = s.WriteTo(&file)
		require.NoError(t, err)
	})
	assert.Less(t, file.Len(), 300*depth)
	assert.Less(t, allocated, 5000*depth)
	edges := slices.Collect(object.Edges(root.ID()))
	assert.Equal(t, "kids[0].leaf", edges[1].Path)
	assert.Regexp(t, `^kids\[0\][^…]+\.…[^…]+\.kids\[0\]\.leaf$`, edges[depth-1].Path)
}
