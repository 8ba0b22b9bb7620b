package object_test

import (
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/internal/direct"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func record() (events *[]string, stop func()) {
	events = new([]string)
	return events, object.Observe(func(e lifecycle.Event) {
		*events = append(*events, strings.SplitN(e.String(), " ", 3)[2])
	})
}

func TestAnObserverHearsOfObjectsThatExistAlready(t *testing.T) {
	s := object.New(1)
	events, stop := record()
	again := s.Retain()
	again.Release()
	stop()
	stop()
	s.Release()
	assert.Equal(t, []string{"strong retained (2/1/1), 2 held", "strong released (1/1/1), 1 held"}, *events)
}

func TestStoppingAnObserverPutsObjectsBackOnTheFastPath(t *testing.T) {
	_, stopFirst := record()
	second, stopSecond := record()
	s := object.New(1)
	defer s.Release()
	if object.Inspect(s.ID()).Tracked {
		stopFirst()
		stopSecond()
		t.Skip("tracking keeps objects off the fast path")
	}
	stopFirst()
	again := s.Retain()
	again.Release()
	assert.Len(t, *second, 3)
	_, fast := direct.Payload(direct.Handle(s))
	assert.False(t, fast)
	stopSecond()
	_, fast = direct.Payload(direct.Handle(s))
	assert.True(t, fast)
}

func TestEveryChangeOfStateIsARowOfTheTable(t *testing.T) {
	states, taken := map[lifecycle.ID]lifecycle.State{}, map[lifecycle.Cause]bool{}
	defer object.Observe(func(e lifecycle.Event) {
		if e.Kind == lifecycle.StateChanged {
			inline, _ := lifecycle.Next(states[e.ID], e.Cause, false)
			tabled, _ := lifecycle.Next(states[e.ID], e.Cause, true)
			assert.Contains(t, []lifecycle.State{inline, tabled}, e.State)
			taken[e.Cause] = true
		}
		if e.Kind == lifecycle.Created || e.Kind == lifecycle.StateChanged {
			states[e.ID] = e.State
		}
	})()
	plain, tabled := object.New(1), object.New(2)
	w := tabled.Weak()
	plain.Release()
	tabled.Release()
	w.Release()
	_, err := object.Init(func(*int) error { return assert.AnError })
	require.Error(t, err)

	assert.Len(t, states, 3)
	for _, state := range states {
		assert.Equal(t, lifecycle.Dead, state)
	}
	assert.Len(t, taken, len(lifecycle.Transitions())-1, "all but the cycle collector's")
}

func TestAPanicInAnObserverDisturbsNoCount(t *testing.T) {
	var handled []error
	previous := object.SetErrorHandler(func(err error) { handled = append(handled, err) })
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	defer object.Observe(func(lifecycle.Event) { panic(assert.AnError) })()
	s := object.New(1)
	id := s.ID()
	s.Release()
	assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
	require.NotEmpty(t, handled)
	assert.ErrorIs(t, handled[0], assert.AnError)
}
