package object

import (
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests replay interleavings from the directory model, by stopping an
// operation between two of its steps.

type paused struct{ deinit func() }

func (p *paused) Deinit() { p.deinit() }

func TestAMigrationThatSleepsThroughTheEndOfDeinit(t *testing.T) {
	var resume func() *table
	var first Unowned
	s := New(paused{})
	o := find(s.strong)
	self := s.UnownedUnsafe()
	(*paused)(s.Payload()).deinit = func() {
		first = self.Unowned()
		w := o.word()
		counts := o.inlineCounts(w)
		resume = func() *table { return o.tryMigrate(w, counts) }
	}
	s.Release()
	second := first.Retain() // stands in for the object's own, so the word is as it was
	require.NotNil(t, resume())

	assert.Equal(t, 2, Inspect(self.ID()).Unowned)
	first.Release()
	require.NotPanics(t, second.Release)
	assert.Equal(t, lifecycle.Dead, Inspect(self.ID()).State)
}

func TestAStaleUnownedReleaseThatSleepsThroughTheLastRelease(t *testing.T) {
	s := New(paused{func() {}})
	o := open(s.strong)
	s.Release()
	// A second free would count against the chunk's other objects.
	assert.Error(t, o.dropUnowned(1, nil))
}
