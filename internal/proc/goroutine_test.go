package proc_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/proc"
)

func TestGoroutinesAndBubblesAreToldApart(t *testing.T) {
	another := func() proc.Goroutine {
		answer := make(chan proc.Goroutine)
		go func() { answer <- proc.CurrentGoroutine() }()
		return <-answer
	}
	me := proc.CurrentGoroutine()
	assert.NotZero(t, me.ID)
	assert.Zero(t, me.Bubble)
	assert.Zero(t, proc.Bubble())
	assert.Equal(t, me, proc.CurrentGoroutine())
	assert.NotEqual(t, me.ID, another().ID)

	last := me
	for range 2 {
		synctest.Test(t, func(t *testing.T) {
			inside := proc.CurrentGoroutine()
			assert.NotContains(t, []uint64{0, last.Bubble}, inside.Bubble)
			assert.Equal(t, inside.Bubble, another().Bubble)
			assert.Equal(t, inside.Bubble, proc.Bubble())
			last = inside
		})
	}
}
