package osmem

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestZeroClearsExactlyItsRange(t *testing.T) {
	page := os.Getpagesize()
	for _, start := range []int{0, 1, page - 1, page} {
		for _, length := range []int{0, 1, page - 1, page, page + 1, 3*page + 7} {
			b := bytes.Repeat([]byte{0xff}, 8*page)
			want := bytes.Clone(b)
			clear(want[start : start+length])
			Zero(b[start : start+length])
			assert.True(t, bytes.Equal(want, b), "%d bytes from %d", length, start)
		}
	}
}
