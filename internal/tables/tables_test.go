package tables

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBlocksKeepOrderAcrossBlocks(t *testing.T) {
	var b Blocks[int]
	for i := range 2*blockLen + 1 {
		b.Add(i)
		require.Equal(t, i+1, b.Len())
		require.Equal(t, [2]int{i / 2, i}, [2]int{*b.At(i / 2), *b.At(i)})
	}
}

func TestBucketIsStableAndSkipsNegativeKeys(t *testing.T) {
	keys := []int32{2, -1, 0, 2, 0}
	b := Bucket(3, len(keys), func(i int32) int32 { return keys[i] })
	assert.Equal(t, [][]int32{{2, 4}, {}, {0, 3}}, [][]int32{b.Of(0), b.Of(1), b.Of(2)})
}
