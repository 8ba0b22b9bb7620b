package refs_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// within returns a context that ends after d, which in a bubble takes no real time.
func within(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	t.Cleanup(cancel)
	return ctx
}

// nextLine returns the place of the line after its call, as reports spell it.
func nextLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file[strings.LastIndex(file, "/")+1:], line+1)
}

func slowly(*probe) error { time.Sleep(time.Minute); return nil }

func TestWaitReturnsWhenDeinitAndTheFieldsAreDone(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			var j journal
			s := j.hooked("parent", slowly, j.hooked("kid", slowly))
			id, zombie, weak := s.ID(), s.Unowned(), s.Weak()
			start := time.Now()
			time.AfterFunc(time.Millisecond, s.Release)

			require.NoError(t, refs.Wait(t.Context(), id))
			assert.Equal(t, 2*time.Minute+time.Millisecond, time.Since(start))
			assert.Equal(t, []string{"parent", "kid"}, j.names)

			assert.NoError(t, refs.Wait(within(t, 0), id), "a zombie is torn down, whatever the context")
			zombie.Release()
			weak.Release()
			assert.NoError(t, refs.Wait(within(t, 0), id))
		})
	})
}

func TestAWaitThatEndsFirstNamesTheCauseAndTheHolders(t *testing.T) {
	setTracking(t, 1)
	synctest.Test(t, func(t *testing.T) {
		var j journal
		s := j.hooked("A", slowly)
		line := nextLine()
		leaked := s.Retain()
		s.Release()

		tired := errors.New("tired of waiting")
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Second, tired)
		defer cancel()
		id := leaked.ID()
		err := refs.Wait(ctx, id)
		assert.ErrorIs(t, err, tired)
		assert.ErrorContains(t, err, "is Live, and held by:\n  1 strong reference from "+line)

		go leaked.Release()
		err = refs.Wait(within(t, time.Second), id)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorContains(t, err, "is Deiniting: its Deinit, or that of something that it held, has not returned")
		assert.NoError(t, refs.Wait(t.Context(), id))
	})
}

func TestAWaitBlamesNoWeakOrUnownedReference(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		s := refs.New(1)
		defer s.Release()
		weak, unowned := s.Weak(), s.Unowned()
		defer weak.Release()
		defer unowned.Release()
		err := refs.Wait(within(t, 0), s.ID())
		assert.ErrorContains(t, err, "1 strong reference from ")
		assert.NotRegexp(t, "(weak|unowned) reference", err.Error())
	})
}

func TestWaitRefusesWhatCouldNeverEnd(t *testing.T) {
	assert.ErrorIs(t, refs.Wait(t.Context(), 0), lifecycle.ErrZeroHandle)
	assert.ErrorIs(t, refs.Wait(t.Context(), 12345), lifecycle.ErrBadArgument)
	assert.ErrorContains(t, refs.Wait(t.Context(), refs.NewImmortal(1).ID()), "immortal")
	requireFault(t, lifecycle.ErrZeroHandle, func() { new(refs.Group).Add(0) })
}

func TestAWaitInABubbleSeesAReleaseFromOutside(t *testing.T) {
	s := refs.New(1)
	id, waiting := s.ID(), make(chan struct{})
	go func() { <-waiting; s.Release() }()
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(time.Millisecond, func() { close(waiting) })
		assert.NoError(t, refs.Wait(t.Context(), id))
	})
}

func TestWaitNeverMissesAReleaseThatRacesWithIt(t *testing.T) {
	type recycled struct{ n int }
	refs.Recycle[recycled]()
	ctx := within(t, time.Minute)
	var first lifecycle.ID
	for i := range 2000 {
		s := refs.New(recycled{i})
		id := s.ID()
		if i == 0 {
			first = id
		}
		if i%2 == 0 {
			w := s.Weak()
			w.Release()
		}
		go s.Release()
		require.NoError(t, refs.Wait(ctx, id))
	}
	later := refs.New(recycled{})
	defer later.Release()
	assert.NoError(t, refs.Wait(ctx, first), "a newer object in its storage is another object")
	assert.NoError(t, ctx.Err())
}

func TestWaitSeesACycleCollected(t *testing.T) {
	type ring struct{ next refs.Atomic[ring] }
	synctest.Test(t, func(t *testing.T) {
		s, _ := refs.Init(func(*ring) error { return nil })
		id := s.ID()
		s.Get().next.Store(s.Retain())
		s.Release()
		time.AfterFunc(time.Second, func() { cycles.Collect() })
		assert.NoError(t, refs.Wait(within(t, time.Minute), id))
	})
}

func TestAGroupWaitsForEveryMemberAndThoseAddedMeanwhile(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			var g refs.Group
			var j journal
			require.NoError(t, g.Wait(within(t, 0)), "an empty group")
			a, b := j.probe("A"), j.probe("B")
			g.Add(a.ID())
			g.Add(a.ID())
			assert.Equal(t, 1, g.Len())
			time.AfterFunc(time.Second, func() { g.Add(b.ID()); a.Release() })
			time.AfterFunc(time.Minute, func() { b.Release() })

			var wg sync.WaitGroup
			id := b.ID()
			for range 3 {
				wg.Go(func() {
					assert.NoError(t, g.Wait(t.Context()))
					assert.Equal(t, []string{"A", "B"}, j.names)
				})
			}
			wg.Wait()
			g.Add(id)
			assert.Zero(t, g.Len(), "one that has gone does not join")
		})
	})
}

func TestAGroupsErrorListsTrackedMembersAndThenTheOldest(t *testing.T) {
	setTracking(t, 0)
	var g refs.Group
	all := make([]refs.Strong[int], 13)
	for i := range all {
		all[i] = refs.New(i)
		g.Add(all[i].ID())
	}
	all[0].Release()
	assert.Equal(t, 12, g.Len())

	err := g.Wait(within(t, 0))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ErrorContains(t, err, fmt.Sprintf("12 objects are left\nint %v is Live, and held by:", all[1].ID()))
	assert.NotContains(t, err.Error(), all[11].ID().String())
	assert.ErrorContains(t, err, "\nand 2 more")
	assert.Equal(t, 1, strings.Count(err.Error(), "SWIFTARC_TRACK"), "advice is given once")
	assert.ErrorContains(t, err, "and 2 more\nTo see ", "and last")

	require.NoError(t, memgraph.Track(all[12].ID()))
	assert.ErrorContains(t, g.Wait(within(t, 0)), fmt.Sprintf("left\nint %v is Live", all[12].ID()))
	refs.Destroy(&all)
	assert.Zero(t, g.Len())
}

func TestDeclaredBytesCountUntilTheTeardownEnds(t *testing.T) {
	type image struct{ pixels []byte }
	before, total := memgraph.Stats().Total.OffHeap, annex.TotalBytes()
	s := refs.New(image{make([]byte, 700)})
	id, zombie := s.ID(), s.Unowned()
	defer zombie.Release()
	refs.DeclareBytes(id, 1000)
	refs.DeclareBytes(id, len(s.Get().pixels))
	assert.Equal(t, before+700, memgraph.Stats().Total.OffHeap)
	assert.Equal(t, total+700, annex.TotalBytes(), "which paces the collector")

	requireFault(t, lifecycle.ErrBadArgument, func() { refs.DeclareBytes(id, -1) })
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.DeclareBytes(id, 1<<48+1) })
	requireFault(t, lifecycle.ErrZeroHandle, func() { refs.DeclareBytes(0, 1) })
	s.Release()
	refs.DeclareBytes(id, 5)
	assert.Equal(t, before, memgraph.Stats().Total.OffHeap)
	assert.Equal(t, total, annex.TotalBytes())
}
