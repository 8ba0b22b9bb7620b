package buffer_test

import (
	"bytes"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSlotsStartAsZerosAndNeverOverlap(t *testing.T) {
	for _, guard := range []int{0, 5} {
		setGuard(t, guard)
		var group sync.WaitGroup
		for seed := range uint64(3) {
			group.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				held := make([]refs.Strong[buffer.Buffer], 20)
				defer refs.Destroy(&held)
				for range 150 {
					i := random.IntN(len(held))
					mark := []byte{byte(1 + i + len(held)*int(seed))}
					if !held[i].IsZero() {
						assert.Equal(t, held[i].Get().Len(), bytes.Count(held[i].Get().Bytes(), mark))
					}
					held[i].Set(newBuffer(t, 1+random.IntN(20_000)))
					fresh := held[i].Get().Bytes()
					assert.Equal(t, len(fresh), bytes.Count(fresh, []byte{0}))
					copy(fresh, bytes.Repeat(mark, len(fresh)))
				}
			})
		}
		group.Wait()
	}
	require.NoError(t, buffer.SetGuard(0))
	assert.Zero(t, buffer.MappingsUsed())
}

func TestTheLimitOnMappingsIsACleanError(t *testing.T) {
	arctest.Check(t)
	needMappings(t)
	buffer.LimitMappings(t, 2)
	f, _ := newFile(t, 10)
	small, large := newBuffer(t, 1), newBuffer(t, 2<<20)
	defer small.Release()

	for _, size := range []int{1 << 19, 2 << 20} {
		_, err := buffer.New(size)
		assert.ErrorIs(t, err, lifecycle.ErrOverflow)
	}
	_, err := buffer.Open(f.Name())
	assert.ErrorIs(t, err, lifecycle.ErrOverflow)
	assert.ErrorContains(t, err, "vm.max_map_count")
	assert.ErrorIs(t, buffer.SetGuard(1), lifecycle.ErrOverflow)
	neighbour := newBuffer(t, 1)
	require.NoError(t, neighbour.Close(), "a free slot needs no mapping")

	require.NoError(t, large.Close())
	_, err = buffer.New(1 << 60)
	assert.NotErrorIs(t, err, lifecycle.ErrOverflow)
	file, err := buffer.Open(f.Name())
	require.NoError(t, err, "neither a release nor a failure keeps its mapping")
	file.Release()
}
