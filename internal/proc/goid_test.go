//go:build (amd64 || arm64) && !purego

package proc

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCheapGoroutineNumberIsThatOfTracebacks(t *testing.T) {
	assert.True(t, idIsWhereExpected, "this release of Go has moved g.goid, which makes tracking slow")
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { assert.Equal(t, CurrentGoroutine().ID, GoroutineID()) })
	}
	wg.Wait()
}
