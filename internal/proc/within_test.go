package proc_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/proc"
)

func marker(f func()) { f() } // small enough to be inlined

func descend(depth int, f func()) {
	if depth == 0 {
		f()
	} else {
		descend(depth-1, f)
	}
}

func TestIsWithinSeesOnlyThisGoroutinesCallsAtAnyDepth(t *testing.T) {
	for depth := range 300 {
		descend(depth, func() { assert.False(t, proc.IsWithin(marker), depth) })
		marker(func() {
			descend(depth, func() { assert.True(t, proc.IsWithin(marker), depth) })
		})
	}
	marker(func() {
		var wg sync.WaitGroup
		wg.Go(func() { assert.False(t, proc.IsWithin(marker)) })
		wg.Wait()
	})
}
