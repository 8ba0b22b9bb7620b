package heap

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEntriesLeftByAPeakAreKeptSmallAndUsedAgain(t *testing.T) {
	c := NewClass[[chunkBytes]byte]() // a chunk to each cell
	seen := map[Handle]bool{}
	peak := func() {
		handles := make([]Handle, 3*maxListed)
		for i := range handles {
			_, handles[i] = c.Alloc()
			require.False(t, seen[handles[i]], "a handle was repeated")
			seen[handles[i]] = true
		}
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(handles), func(i, j int) { handles[i], handles[j] = handles[j], handles[i] })
		for _, h := range handles {
			c.Free(h)
		}
	}
	peak()
	assert.LessOrEqual(t, len(c.vacant.items), maxListed)
	pages := len(c.pages)
	peak()
	// Other processors' stocks may hold a few entries back.
	assert.InDelta(t, pages, len(c.pages), float64(1+len(c.caches)/8))
}
