package shrinkmap

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestItKeepsItsEntriesAndLosesItsRoom(t *testing.T) {
	var m Map[int, int]
	for i := range 10_000 {
		m.Set(i, -i)
	}
	for i := 3; i < 10_000; i++ {
		m.Delete(i)
		assert.LessOrEqual(t, m.peak, max(small, 4*m.Len()))
	}
	assert.Equal(t, map[int]int{0: 0, 1: -1, 2: -2}, maps.Collect(m.All()))
}
