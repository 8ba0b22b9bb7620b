package rules

import (
	"context"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/refs"
)

func backed(ctx context.Context) (context.Context, error) {
	h := fresh()
	b := refs.NewBacked(h)
	h.Release() // want `already consumed by NewBacked`
	if err := step(); err != nil {
		return nil, err // want `b, acquired at line \d+, is not released before this return; call its Close`
	}
	b.Load() // want `is owned, and is dropped`
	return context.WithValue(ctx, node{}, b), nil
}

func backedAndClosed() bool {
	b := refs.NewBacked(fresh())
	defer b.Close()
	return b.With(func(n *node) { n.value++ })
}

func counted() {
	kept, lost := refs.NewCounted(fresh()), refs.NewCounted(fresh()) // want `lost is never released.*call its Release`
	kept.Retain()
	kept.Get().value = lost.Get().value
	kept.Release()
	kept.Release()
}

type session struct{ closed, open *refs.Backed[node] }

func newSession() *session {
	return &session{
		closed: refs.NewBacked(fresh()),
		open:   refs.NewBacked(fresh()), // want `is dropped without a release; call its Close`
	}
}

func (s *session) end() error { return s.closed.Close() }

func onAThread() {
	thread := refs.NewThread()
	early, late := fresh(), fresh()
	thread.Do(func() error { look(early); return nil })
	thread.Enqueue(func() { look(early) }) // want `a goroutine borrows early`
	thread.Enqueue(func() { look(late) })
	early.Release()
	thread.Close()
	late.Release()
}

func adoptedOnAThread(g *refs.Group) {
	thread := refs.NewThread()                                                    // want `thread is never released.*call its Close`
	r := refs.AdoptOn(thread, fresh(), func(h handle) error { return h.Close() }) // want `r is never released`
	g.Add(r.ID())
}

func explored(s *arctest.Schedule) {
	early, late := fresh(), fresh()
	s.Go(func() { look(early) }) // want `a goroutine borrows early`
	s.Go(func() { look(late) })
	early.Release()
	s.Wait()
	late.Release()
}
