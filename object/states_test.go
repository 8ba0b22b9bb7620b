package object_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type loop struct{ next object.Atomic }

// The runtime does not read the table. This test makes the table again from what objects
// do, so a wrong, missing or extra entry on either side fails it.
func TestTheTransitionTableIsWhatTheRuntimeDoes(t *testing.T) {
	rows := make([]lifecycle.Transition, lifecycle.LastWeakReleased)
	states, hasTable := map[lifecycle.ID]lifecycle.State{}, map[lifecycle.ID]bool{}
	defer object.Observe(func(e lifecycle.Event) {
		switch e.Kind {
		case lifecycle.Created:
			states[e.ID] = object.Inspect(e.ID).State
		case lifecycle.SideTableMade:
			hasTable[e.ID] = true
		case lifecycle.StateChanged:
			now := object.Inspect(e.ID).State // from the header and the side table
			assert.Equal(t, now, e.State)
			row := &rows[e.Cause-1]
			row.From, row.Cause, states[e.ID] = states[e.ID], e.Cause, now
			if hasTable[e.ID] {
				row.ToWithSideTable = now
			} else {
				row.To = now
			}
		}
	})()

	for _, withSideTable := range []bool{false, true} {
		var weaks []object.Weak
		watch := func(u object.UnownedUnsafe) {
			if withSideTable {
				weaks = append(weaks, u.Weak())
			}
		}
		released := object.New(1)
		watch(released.UnownedUnsafe())
		released.Release()

		_, err := refs.Init(func(b *building) error {
			if withSideTable {
				b.self = b.WeakSelf()
			}
			return assert.AnError
		})
		require.ErrorIs(t, err, assert.AnError)

		collected := object.New(loop{})
		watch(collected.UnownedUnsafe())
		(*loop)(collected.Payload()).next.Store(collected.Retain()) // SAFETY: it was made of a loop
		collected.Release()
		_, err = cycles.Collect()
		require.NoError(t, err)

		for i := range weaks {
			weaks[i].Release()
		}
	}
	assert.Equal(t, lifecycle.Transitions(), rows)
}

type building struct {
	refs.Self[building]
	self refs.Weak[building]
}
