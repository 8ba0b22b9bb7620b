package refs_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reports collects what reaches the error handler from any goroutine.
func reports(t *testing.T) <-chan error {
	errs := make(chan error, 16)
	previous := object.SetErrorHandler(func(err error) { errs <- err })
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	return errs
}

func TestClosingABackedReleasesAtOnceAndOnlyOnce(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		failed := errors.New("failed")
		b := refs.NewBacked(j.hooked("A", func(*probe) error { return failed }))
		type key struct{}
		same := context.WithValue(t.Context(), key{}, b).Value(key{}).(*refs.Backed[probe])
		assert.True(t, same.With(func(p *probe) { assert.Equal(t, "A", p.name) }))
		assert.Contains(t, b.String(), "probe "+b.ID().String()+" Live")

		assert.ErrorIs(t, same.Close(), failed)
		assert.Equal(t, []string{"A"}, j.names)
		for _, closed := range []*refs.Backed[probe]{b, nil, {}} {
			assert.NoError(t, closed.Close())
			assert.False(t, closed.With(func(*probe) { t.Error("called") }))
			assert.Zero(t, closed.ID())
		}
	})
	requireFault(t, lifecycle.ErrZeroHandle, func() { refs.NewBacked(refs.Strong[int]{}) })
}

func TestALostBackedIsReportedWithItsLineAndReleased(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		errs := reports(t)
		var j journal
		refs.NewBacked(j.probe("closed")).Close()
		line := nextLine()
		id := refs.NewBacked(j.hooked("lost", func(*probe) error { panic("boom") })).ID() //arcvet:ignore loses it on purpose
		runtime.GC()

		loss := <-errs
		assert.ErrorIs(t, loss, refs.ErrLost)
		assert.ErrorContains(t, loss, "refs_test.probe "+id.String()+" that was made at "+line)
		assert.ErrorContains(t, <-errs, "boom", "and the process lives on")
		require.NoError(t, refs.Wait(t.Context(), id))
		assert.Equal(t, []string{"closed", "lost"}, j.names)
		assert.Empty(t, errs)
	})
}

func TestABackedIsNeverReleasedUnderAUse(t *testing.T) {
	errs := reports(t)
	var j journal
	b := refs.NewBacked(j.probe("closed"))
	b.With(func(*probe) {
		assert.NoError(t, b.Close())
		assert.Empty(t, j.names)
	})
	assert.Equal(t, []string{"closed"}, j.names)

	s, _ := refs.NewBacked(j.probe("lost")).Load() //arcvet:ignore loses it on purpose
	runtime.GC()
	require.ErrorIs(t, <-errs, refs.ErrLost)
	require.Eventually(t, s.IsUnique, time.Minute, time.Millisecond)
	assert.Equal(t, "lost", s.Get().name)
	s.Release()
	assert.Equal(t, []string{"closed", "lost"}, j.names)
}

func TestGoroutinesUseAndCloseOneBacked(t *testing.T) {
	arctest.Check(t)
	for range 200 {
		var j journal
		b := refs.NewBacked(j.probe("A"))
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() { b.With(func(*probe) { runtime.Gosched(); assert.Empty(t, j.names) }) })
			wg.Go(func() { assert.NoError(t, b.Close()) })
		}
		wg.Wait()
		require.Equal(t, []string{"A"}, j.names)
	}
}

func TestABackedThatIsLostInABubbleIsReleasedInIt(t *testing.T) {
	errs := reports(t)
	synctest.Test(t, func(t *testing.T) {
		done := make(chan struct{})                                                                       // closing it from outside would end the process
		id := refs.NewBacked(refs.Adopt(done, func(c chan struct{}) error { close(c); return nil })).ID() //arcvet:ignore loses it on purpose
		runtime.GC()
		assert.ErrorIs(t, <-errs, refs.ErrLost)
		require.NoError(t, refs.Wait(t.Context(), id))
		<-done
	})
}

func TestAdaptersAreSharedByCopiesAndSeenAsHolders(t *testing.T) {
	setTracking(t, 1)
	type job struct {
		s       refs.Strong[int]
		backed  *refs.Backed[int]
		counted *refs.Counted[int]
	}
	s := refs.New(1)
	line := nextLine()
	value := job{s, refs.NewBacked(s.Retain()), refs.NewCounted(s.Retain())}
	holders, err := memgraph.Holders(s.ID())
	require.NoError(t, err)
	assert.Contains(t, holders.String(), "2 strong references from "+line)

	twin := refs.Copy(&value)
	assert.Same(t, value.backed, twin.backed)
	refs.Destroy(&twin)
	assert.Equal(t, "Live 3/1/1", standing(s.ID()), "a value does not own what its pointers lead to")
	_, err = refs.Isolate(&value)
	assert.ErrorContains(t, err, "2 strong references from outside")
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(value.backed) })
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(value.counted) })
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(new(refs.Group)) })

	value.backed.Close()
	value.counted.Release()
	assert.True(t, s.IsUnique())
	s.Release()
}

// A legacy keeps its own count.
type legacy struct{ count int }

func (l *legacy) Retain()  { l.count++ }
func (l *legacy) Release() { l.count-- }

func TestAdoptCountedTakesOverOneCount(t *testing.T) {
	l := &legacy{count: 2}
	s := refs.AdoptCounted(l)
	other := s.Retain()
	s.Release()
	assert.Equal(t, 2, other.Get().Value.count)
	other.Release()
	assert.Equal(t, 1, l.count)
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.AdoptCounted[refs.RetainReleaser](nil) })
}

func TestACountedHoldsOneReferenceUntilItsCountIsZero(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		c := refs.NewCounted(j.probe("A"))
		var old refs.RetainReleaser = struct{ *refs.Counted[probe] }{c}
		var wg sync.WaitGroup
		for range 4 {
			old.Retain()
			wg.Go(func() { defer old.Release(); assert.Equal(t, "A", c.Get().name) })
		}
		kept := c.Strong()
		old.Release()
		wg.Wait()

		requireFault(t, lifecycle.ErrOverRelease, c.Release)
		requireFault(t, lifecycle.ErrStale, c.Retain)
		requireFault(t, lifecycle.ErrStale, func() { c.Get() })
		requireFault(t, lifecycle.ErrStale, func() { c.Strong() })
		assert.Equal(t, "Live 1/1/1", standing(c.ID()), "the other owner's reference is safe")
		kept.Release()
		assert.Equal(t, []string{"A"}, j.names)
	})
	requireFault(t, lifecycle.ErrZeroHandle, new(refs.Counted[int]).Retain)
}

func TestNoTokenLooksLikeAnAddress(t *testing.T) {
	all := make([]refs.Strong[int], 5000) // about one in 128 needs moving
	defer refs.Destroy(&all)
	contexts := make([]unsafe.Pointer, len(all))
	for i := range all {
		all[i] = refs.New(i)
		contexts[i] = refs.PassUnretained(all[i]).ToOpaque()
		require.NotContains(t, []uintptr{0, 0xff}, uintptr(contexts[i])>>56)
	}
	runtime.GC()
	for i, context := range contexts {
		s, err := refs.FromOpaque[int](context).TakeUnretained()
		require.NoError(t, err)
		require.Equal(t, i, *s.Get())
		s.Release()
	}
	for _, other := range []unsafe.Pointer{nil, unsafe.Pointer(t)} {
		assert.ErrorIs(t, refs.FromOpaque[int](other).Retain(), lifecycle.ErrBadToken)
	}
}
