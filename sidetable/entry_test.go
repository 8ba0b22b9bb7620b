package sidetable_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/sidetable"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func counts(state lifecycle.State, strong, unowned, weak int) sidetable.Counts {
	return sidetable.Counts{State: state, Strong: strong, Unowned: unowned, Weak: weak}
}

func entry(c sidetable.Counts) *sidetable.Entry {
	e := new(sidetable.Entry)
	e.Init(0x40, c)
	return e
}

func TestAnEntryIsAsLargeAsSwifts(t *testing.T) {
	assert.EqualValues(t, 32, unsafe.Sizeof(sidetable.Entry{}))
}

func TestInitKeepsCountsStateAndOwner(t *testing.T) {
	for _, c := range []sidetable.Counts{
		counts(lifecycle.Live, sidetable.MaxCount, sidetable.MaxCount, sidetable.MaxCount),
		counts(lifecycle.Deiniting, 2, 3, 1),
		counts(lifecycle.Deinited, 1, 1, 1),
		counts(lifecycle.Freed, 1, 0, 4),
	} {
		e := entry(c)
		assert.Equal(t, c, e.Counts())
		assert.EqualValues(t, 0x40, e.Owner())
	}
}

func TestARefusedOperationChangesNothing(t *testing.T) {
	full := counts(lifecycle.Live, sidetable.MaxCount, sidetable.MaxCount, sidetable.MaxCount)
	fresh, deiniting := counts(lifecycle.Live, 1, 1, 1), counts(lifecycle.Deiniting, 1, 1, 1)
	type operation = func(*sidetable.Entry, int) error
	retain := func(e *sidetable.Entry, _ int) error { return e.Retain() }
	lower := func(f func(*sidetable.Entry, int) (bool, error)) operation {
		return func(e *sidetable.Entry, n int) error { _, err := f(e, n); return err }
	}
	for name, tc := range map[string]struct {
		from sidetable.Counts
		do   operation
		n    int
		want lifecycle.FaultKind
	}{
		"strong overflow":         {full, retain, 1, lifecycle.ErrOverflow},
		"load overflow":           {full, (*sidetable.Entry).TryRetain, 1, lifecycle.ErrOverflow},
		"huge bulk retain":        {fresh, (*sidetable.Entry).TryRetain, 1<<63 - 1, lifecycle.ErrOverflow},
		"unowned overflow":        {full, (*sidetable.Entry).RetainUnowned, 1, lifecycle.ErrOverflow},
		"weak overflow":           {full, (*sidetable.Entry).RetainWeak, 1, lifecycle.ErrOverflow},
		"load in Deinit":          {deiniting, (*sidetable.Entry).TryRetain, 1, lifecycle.ErrNotLive},
		"release in Deinit":       {deiniting, lower((*sidetable.Entry).Release), 1, lifecycle.ErrOverRelease},
		"bulk over-release":       {fresh, lower((*sidetable.Entry).Release), 2, lifecycle.ErrOverRelease},
		"the object's own 1":      {fresh, lower((*sidetable.Entry).ReleaseUnowned), 1, lifecycle.ErrOverRelease},
		"the object's own weak 1": {fresh, lower((*sidetable.Entry).ReleaseWeak), 1, lifecycle.ErrOverRelease},
		"unowned after the free":  {counts(lifecycle.Freed, 1, 0, 1), (*sidetable.Entry).RetainUnowned, 1, lifecycle.ErrStale},
		"negative retain":         {fresh, (*sidetable.Entry).TryRetain, -1, lifecycle.ErrBadArgument},
		"release of none":         {fresh, lower((*sidetable.Entry).Release), 0, lifecycle.ErrBadArgument},
	} {
		t.Run(name, func(t *testing.T) {
			e := entry(tc.from)
			assert.ErrorIs(t, tc.do(e, tc.n), tc.want)
			assert.Equal(t, tc.from, e.Counts())
		})
	}
}

func TestAnImmortalEntryCountsOnlyWeakReferences(t *testing.T) {
	want, e := counts(lifecycle.Live, 3, 7, 1), new(sidetable.Entry)
	e.InitImmortal(0x40, want)
	assert.EqualValues(t, 0x40, e.Owner())
	require.NoError(t, e.Retain())
	require.NoError(t, e.TryRetain(5))
	require.NoError(t, e.RetainUnowned(5))
	require.NoError(t, e.RetainWeak(5))
	last, err := e.Release(3)
	require.NoError(t, err)
	assert.False(t, last)
	assert.False(t, e.Condemn(3))
	want.Weak += 5
	assert.Equal(t, want, e.Counts())
}

func TestCondemnNeedsTheExactCount(t *testing.T) {
	e := entry(counts(lifecycle.Live, 2, 1, 1))
	assert.False(t, e.Condemn(1))
	assert.True(t, e.Condemn(2))
	assert.Equal(t, counts(lifecycle.Deiniting, 3, 1, 1), e.Counts())
	assert.False(t, e.Condemn(3))
}

func TestOneCallerIsLastHoweverLoadsRace(t *testing.T) {
	for range 2000 {
		e := entry(counts(lifecycle.Live, 1, 1, 1))
		var lasts atomic.Int32
		release := func() {
			if last, err := e.Release(1); assert.NoError(t, err) && last {
				lasts.Add(1)
			}
		}
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() {
				for i := 0; i < 50 && e.TryRetain(1) == nil; i++ {
					release()
				}
			})
		}
		wg.Go(release)
		wg.Wait()
		require.EqualValues(t, 1, lasts.Load())
		require.Equal(t, counts(lifecycle.Deiniting, 1, 1, 1), e.Counts())
	}
}
