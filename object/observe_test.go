package object_test

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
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

func TestAnObserverAndANewObjectCannotMissEachOther(t *testing.T) {
	for range 100 {
		var made []object.Strong
		var started, done atomic.Bool
		var maker sync.WaitGroup
		maker.Go(func() {
			for started.Store(true); !done.Load() && len(made) < 2000; {
				made = append(made, object.New(1))
			}
		})
		for !started.Load() {
			runtime.Gosched()
		}
		var releases atomic.Int64
		stop := object.Observe(func(e lifecycle.Event) {
			if e.Kind == lifecycle.Released {
				releases.Add(1)
			}
		})
		done.Store(true)
		maker.Wait()
		for i := range made {
			made[i].Release()
		}
		stop()
		require.EqualValues(t, len(made), releases.Load())
	}
}
