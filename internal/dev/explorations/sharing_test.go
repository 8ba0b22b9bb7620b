//go:build arcsteps

//arcvet:ignore references move between goroutines through captured variables

package explorations

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/refs"
)

type smallRef = refs.Strong[small]

func newSmall(s *arctest.Schedule) smallRef { return refs.New(small{life: newLife(s)}) }

func TestAtomic(t *testing.T) {
	load := func(slot *refs.Atomic[small]) func() {
		return func() {
			if h, ok := slot.Load(); ok {
				use(h.Get().life, h)
			}
		}
	}
	explore(t, "load and store", 3, func(s *arctest.Schedule) {
		slot, next := new(refs.Atomic[small]), newSmall(s)
		s.Cleanup(slot.Release)
		slot.Store(newSmall(s))
		s.Go(load(slot))
		s.Go(func() { slot.Store(next) })
	})
	explore(t, "two loads and a release", 2, func(s *arctest.Schedule) {
		slot := new(refs.Atomic[small])
		slot.Store(newSmall(s))
		s.Go(load(slot))
		s.Go(load(slot))
		s.Go(slot.Release)
	})
	explore(t, "compare and swap", 2, func(s *arctest.Schedule) {
		slot, old, wins := new(refs.Atomic[small]), newSmall(s), 0
		defer slot.Release()
		defer old.Release()
		slot.Store(old.Retain())
		for _, next := range []smallRef{newSmall(s), newSmall(s)} {
			s.Go(func() {
				if slot.CompareAndSwap(old, next) {
					wins++
				}
			})
		}
		s.Wait()
		holds(s, wins == 1, "not exactly one swap succeeded")
	})
}

func TestCache(t *testing.T) {
	get := func(s *arctest.Schedule, cache *refs.Cache[int, small]) smallRef {
		h, err := cache.LoadOrCreate(context.Background(), 1, func() (smallRef, error) { return newSmall(s), nil })
		require.NoError(s, err)
		return h
	}
	explore(t, "one construction", 2, func(s *arctest.Schedule) {
		var cache refs.Cache[int, small]
		var got [2]smallRef
		defer refs.Destroy(&got)
		for i := range got {
			s.Go(func() { got[i] = get(s, &cache) })
		}
		s.Wait()
		arctest.Same(s, got[0], got[1])
	})
	explore(t, "last release", 2, func(s *arctest.Schedule) {
		var cache refs.Cache[int, small]
		old := get(s, &cache)
		var h smallRef
		s.Go(old.Release)
		s.Go(func() { h = get(s, &cache) })
		s.Wait()
		holds(s, cache.Len() == 1, "the old value's end removed the new entry")
		use(h.Get().life, h)
		holds(s, cache.Len() == 0, "an entry outlived its value")
	})
	explore(t, "delete", 1, func(s *arctest.Schedule) {
		var cache refs.Cache[int, small]
		old := get(s, &cache)
		s.Go(old.Release)
		s.Go(func() { cache.Delete(1) })
		s.Go(func() {
			if h, ok := cache.Load(1); ok {
				use(h.Get().life, h)
			}
		})
	})
}

func TestWait(t *testing.T) {
	explore(t, "last release", 2, func(s *arctest.Schedule) {
		owner := newSmall(s)
		id, l := owner.ID(), owner.Get().life
		s.Go(owner.Release)
		require.NoError(s, refs.Wait(context.Background(), id))
		holds(s, l.deinits == 1, "Wait returned before Deinit")
	})
}

func TestQueue(t *testing.T) {
	ctx := context.Background()
	filled := func(s *arctest.Schedule, ctx context.Context, item smallRef) *refs.Queue[smallRef] {
		q := refs.NewQueue[smallRef](ctx, 1)
		require.NoError(s, q.Send(ctx, item))
		return q
	}
	explore(t, "send, receive and close", 1, func(s *arctest.Schedule) {
		q, second := filled(s, ctx, newSmall(s)), newSmall(s)
		s.Go(func() { q.Send(ctx, second) })
		s.Go(func() { h, _ := q.Receive(ctx); h.Release() })
		require.NoError(s, q.Close())
	})
	explore(t, "close send", 2, func(s *arctest.Schedule) {
		q, item, sent := refs.NewQueue[smallRef](ctx, 0), newSmall(s), false
		s.Go(func() { sent = q.Send(ctx, item) == nil })
		s.Go(q.CloseSend)
		h, err := q.Receive(ctx)
		h.Release()
		s.Wait()
		holds(s, sent == (err == nil) && sent != (err == io.EOF), "Send and Receive disagree")
	})
	explore(t, "close and cancel", 2, func(s *arctest.Schedule) {
		life, cancel := context.WithCancel(ctx)
		item := newSmall(s)
		l, q := item.Get().life, filled(s, life, item)
		s.Go(cancel)
		require.NoError(s, q.Close())
		holds(s, l.deinits == 1, "Close returned early")
	})
	explore(t, "Deinit closes", 2, func(s *arctest.Schedule) {
		item := newSmall(s)
		l, q := item.Get().life, filled(s, ctx, item)
		l.inDeinit = func() { require.NoError(s, q.Close()) }
		s.Go(func() { require.NoError(s, q.Close()) })
		require.NoError(s, q.Close())
	})
}
