package refs_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// A branch has no Deinit and only Strong fields, so a teardown takes its shortcut until
// it meets a probe, a shared branch or the end of its room.
type branch struct {
	left  refs.Strong[branch]
	fruit refs.Strong[probe]
	right refs.Strong[branch]
}

func TestATreeGoesInOrderWhereverTheShortcutStops(t *testing.T) {
	setTracking(t, 0)
	handledErrors(t)
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var j journal
		var want []string
		var ids []lifecycle.ID
		var zombies []refs.Unowned[branch]
		panicked := false
		var grow func(size int) refs.Strong[branch]
		grow = func(size int) refs.Strong[branch] {
			if size == 0 {
				return refs.Strong[branch]{}
			}
			var b branch
			share := []int{0, size - 1, random.IntN(size)}[random.IntN(3)] // often lopsided, and so deep
			b.left = grow(share)
			if random.IntN(12) == 0 {
				want = append(want, strconv.Itoa(len(want)))
				b.fruit = j.probe(want[len(want)-1])
				if random.IntN(10) == 0 {
					b.fruit.Get().hook, panicked = func(*probe) error { panic("rotten") }, true
				}
			}
			b.right = grow(size - 1 - share)
			if b.right.IsZero() && b.fruit.IsZero() {
				b.right.Set(b.left.Retain())
			}
			s := refs.New(b)
			if ids = append(ids, s.ID()); random.IntN(30) == 0 {
				zombies = append(zombies, s.Unowned())
			}
			return s
		}
		root := grow(150)
		if panicked {
			assert.Panics(t, root.Release)
		} else {
			root.Release()
		}
		refs.Destroy(&zombies)
		require.Equal(t, want, j.names, "seed %d", seed)
		for _, id := range ids {
			require.Equal(t, gone, standing(id), "seed %d", seed)
		}
	}
}
