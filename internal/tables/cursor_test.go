package tables

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCursorFindsWhatIsThereWhereverItLastWas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 33, 500} {
		evens := make([]int, n)
		for i := range evens {
			evens[i] = 2 * i
		}
		cursor := NewCursor(evens)
		for range 2000 {
			v := random.IntN(2*n+6) - 3
			i, ok := cursor.Find(v)
			require.Equal(t, v >= 0 && v < 2*n && v%2 == 0, ok, v)
			if ok {
				require.Equal(t, v, evens[i])
			}
		}
	}
}
