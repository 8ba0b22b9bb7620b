package refs_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newThread(t *testing.T) *refs.Thread {
	forbidReports(t)
	thread := refs.NewThread()
	t.Cleanup(thread.Close)
	return thread
}

func nothing() error { return nil }

func TestAThreadRunsItsWorkInOrderAndCloseWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		thread := newThread(t)
		var j journal
		assert.False(t, thread.IsCurrent())
		require.NoError(t, thread.Enqueue(func() { time.Sleep(time.Second); j.write("first") }))
		failed := errors.New("failed")
		assert.Equal(t, failed, thread.Do(func() error {
			assert.True(t, thread.IsCurrent())
			return thread.Do(func() error { j.write("nested"); return failed })
		}))
		require.NoError(t, thread.Enqueue(func() {
			time.Sleep(time.Second)
			assert.NoError(t, thread.Enqueue(func() { j.write("added while closing") }))
			thread.Close() // does not wait for itself
		}))
		time.AfterFunc(time.Millisecond, func() { assert.ErrorIs(t, thread.Do(nothing), refs.ErrExecutorClosed) })
		thread.Close()
		assert.Equal(t, []string{"first", "nested", "added while closing"}, j.names)
		assert.ErrorIs(t, thread.Enqueue(func() {}), refs.ErrExecutorClosed)
	})
}

func TestAPanicOrGoexitInDoGoesToItsCaller(t *testing.T) {
	thread, errs := newThread(t), handledErrors(t)
	assert.PanicsWithValue(t, "boom", func() { thread.Do(func() error { panic("boom") }) })
	var wg sync.WaitGroup
	wg.Go(func() {
		thread.Do(func() error { runtime.Goexit(); return nil })
		t.Error("Do returned")
	})
	wg.Wait()
	require.NoError(t, thread.Enqueue(func() { panic("unheard") }))
	require.NoError(t, thread.Do(nothing))
	require.Len(t, *errs, 1)
	assert.ErrorContains(t, (*errs)[0], "unheard")
}

func TestThreadsThatCallEachOtherAreRefused(t *testing.T) {
	a, b := newThread(t), newThread(t)
	assert.ErrorIs(t, a.Do(func() error {
		return b.Do(func() error { return a.Do(func() error { panic("not to be called") }) })
	}), refs.ErrDeadlock)
	assert.NoError(t, a.Do(func() error { return b.Do(func() error { a.Close(); return nil }) }))
}

func TestAThreadAndTheEdgeOfABubble(t *testing.T) {
	outer := newThread(t)
	inner, refusal := make(chan *refs.Thread), make(chan error)
	go func() { refusal <- (<-inner).Do(nothing) }()
	synctest.Test(t, func(t *testing.T) {
		assert.NoError(t, outer.Do(nothing), "a bubble may use a thread from outside")
		s := refs.AdoptOn(outer, 0, func(int) error { return nil })
		id := s.ID()
		s.Release()
		assert.NoError(t, refs.Wait(t.Context(), id))
		outer.Close()

		inner <- newThread(t)
		assert.ErrorContains(t, <-refusal, "synctest bubble")
	})
}

func TestMisuseOfAThreadFaults(t *testing.T) {
	thread := newThread(t)
	assert.ErrorIs(t, thread.Do(nil), lifecycle.ErrBadArgument)
	assert.ErrorIs(t, thread.Enqueue(nil), lifecycle.ErrBadArgument)
	requireFault(t, lifecycle.ErrBadArgument, new(refs.Thread).Close)
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.AdoptOn(nil, 0, func(int) error { return nil }) })
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.AdoptOn(thread, 0, nil) })
}
