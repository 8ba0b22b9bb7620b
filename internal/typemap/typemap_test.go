package typemap

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachTypeHasItsOwnKey(t *testing.T) {
	type number int
	assert.Equal(t, KeyOf[[]int](), KeyOf[[]int]())
	assert.NotEqual(t, KeyOf[int](), KeyOf[number]())
	assert.NotEqual(t, KeyOf[*int](), KeyOf[*number]())
	assert.NotEqual(t, KeyOf[any](), KeyOf[error]())
}

func TestRacingStoresAgreeWhileTheTableGrows(t *testing.T) {
	const keys = 1000
	var m Map[int]
	var seen [4][keys]*int
	var wg sync.WaitGroup
	for g := range seen {
		wg.Go(func() {
			for i := range keys {
				if seen[g][i] = m.Load(Key(8 + 64*i)); seen[g][i] == nil {
					seen[g][i] = m.LoadOrStore(Key(8+64*i), new(i))
				}
			}
		})
	}
	wg.Wait()
	for i := range keys {
		assert.Equal(t, i, *seen[0][i])
		if peeked := m.Peek(Key(8 + 64*i)); peeked != nil {
			assert.Same(t, seen[0][i], peeked)
		}
		for g := range seen {
			assert.Same(t, m.Load(Key(8+64*i)), seen[g][i])
		}
	}
	assert.Nil(t, m.Load(16))
}
