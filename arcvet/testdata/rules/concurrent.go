package rules

import (
	"context"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/refs"
)

func goroutines(wg *sync.WaitGroup) {
	h := fresh()
	defer h.Release()
	go consume(h.Retain())
	go func(mine handle) { mine.Release() }(h.Retain())
	mine := h.Retain()
	wg.Go(func() {
		defer mine.Release()
		look(mine)
	})
	wg.Go(func() { look(h) })
	wg.Wait()
}

func goroutineThatForgets(wg *sync.WaitGroup, h handle) {
	mine := h.Retain() // want `mine is never released`
	wg.Go(func() { look(mine) })
}

func goroutineWithoutRetain(wg *sync.WaitGroup) {
	h := fresh()
	mine := h
	wg.Go(func() { mine.Release() })
	h.Release() // want `already given up by the func literal`
}

func channels(ch chan handle) {
	h := fresh()
	ch <- h
	h.Release() // want `already sent`
	<-ch        // want `<-ch is owned, and is dropped`
	if got, ok := <-ch; ok {
		got.Release()
	}
	for got := range ch { // want `got is never released`
		look(got)
	}
}

func selects(ctx context.Context, ch chan handle) {
	h := fresh()
	select {
	case ch <- h:
	case <-ctx.Done():
		h.Release()
	}
	g := fresh()
	defer g.Release()
	select {
	case ch <- g.Take():
	case <-ctx.Done(): // want `g, acquired at line \d+, is not released if this case is chosen`
	}
}

func queued(ctx context.Context, q *refs.Queue[handle]) error {
	if err := q.Send(ctx, fresh()); err != nil {
		return err
	}
	h, err := q.Receive(ctx) // want `h is never released`
	if err != nil {
		return err
	}
	look(h)
	return nil
}

func isolated(ch chan refs.Isolated[handle]) {
	h := fresh()
	alone, err := refs.Isolate(&h)
	if err != nil {
		h.Release()
		return
	}
	ch <- alone.Take()
}

func fixture(t *testing.T) handle {
	h, err := open(false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Release)
	return h
}

func cleanups(t testing.TB, tt *testing.T) {
	look(fixture(tt))
	consume(fixture(tt)) // want `the result of fixture\(…\) is borrowed`
	h := fresh()
	t.Cleanup(func() { h.Release() })
	if look(h) > 0 {
		h.Set(fresh())
	}
	_, err := open(true)
	t.Log(err)
	g := fresh()
	if flip() {
		t.Fatal("ends the test")
	}
	g.Release()
}

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

func expectedFault(u refs.Unowned[node]) {
	panics(func() { u.Load() })
	panics(func() {
		h := fresh() // want `h is never released`
		look(h)
	})
}

func filledByALiteral(run func(func())) {
	var kept, lost handle
	defer kept.Release()
	run(func() { kept = fresh() })
	run(func() { lost.Set(fresh()) }) // want `lost is never released`
	old := kept
	run(func() { kept = fresh() })
	old.Release()
	look(kept)
}

var shared = sync.OnceValue(func() handle { return refs.NewImmortal(node{}) })

func memoized() int { return look(shared()) }
