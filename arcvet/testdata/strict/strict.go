// Package strict has what only -strict reports.
package strict

import (
	"container/list"
	"context"

	"github.com/swiftarc/swiftarc/refs"
)

type (
	handle = refs.Strong[node]
	node   struct{ next handle }
)

func fresh() handle { return refs.New(node{}) }

func followed(fail bool) {
	h := fresh()
	defer h.Release()
	if !fail {
		h.Get().next.Set(fresh())
	}
}

func throughAnInterface(l *list.List) {
	l.PushBack(fresh())              // want `is not followed from here, because it goes to PushBack, whose body is not followed; keep it in`
	h := l.Remove(l.Back()).(handle) // want `is not followed, because it comes out of an interface`
	h.Release()
}

func mayBeFull(h handle) {
	h.Get().next = fresh() // want `may be full when it is assigned; use Set`
}

func offer(n *node, h handle, room bool) bool {
	if room {
		n.next.Set(h)
	}
	return room
}

func onSomePaths(n *node) {
	offer(n, fresh(), true) // want `offer consumes it on some paths only`
}

func correlated(n int) {
	var h handle
	if n > 0 {
		h = fresh()
	}
	if n >= 1 {
		h.Release()
	}
} // want `on a path that may be impossible`

func token(h handle) refs.Unmanaged[node] {
	return refs.PassRetained(h) // want `it is a plain number`
}

func unsureWait(wait func()) {
	h := fresh()
	go func() { h.Get() }() // want `cannot tell that the goroutine has finished with h`
	wait()
	h.Release()
}

func sharedPointers(l *list.List) {
	l.PushBack(refs.NewBacked(fresh()))  // want `is not followed from here`
	l.PushBack(refs.NewCounted(fresh())) // want `is not followed from here`
	released := refs.NewCounted(fresh())
	defer released.Release()
	l.PushBack(released)
	released.Retain() // want `it is a plain number`
}

func endedTooSoon(l *list.List) {
	b, c := refs.NewBacked(fresh()), refs.NewCounted(fresh())
	b.Close()
	b.Close()
	l.PushBack(b) // want `b is used after it was torn down by Close`
	c.Release()
	c.Release() // want `c is used after it was torn down by Release`
}

func releasedOnceMore(l *list.List) {
	c := refs.NewCounted(fresh())
	defer c.Release() // want `c is used after it was torn down by Release`
	defer c.Release()
	l.PushBack(c)
}

func foreignCount(subject refs.RetainReleaser) {
	subject.Retain() // want `it is a plain number`
}

func copiedOver(s *struct{ all []handle }) {
	copy(s.all, s.all[1:]) // want `s.all is not followed from here, because it goes to copy`
}

func copyOutlives(n *node) {
	old := n.next
	n.next.Set(fresh())
	old.Get() // want `old is a copy of n.next, which was released`
}

func pointerCaptured(h handle) refs.Action {
	return refs.NewAction(h.Get(), func(**node) {}) // want `holds no count on what it points into`
}

func callbackAssigns(subscribe func(func(handle))) {
	var last handle
	var all []handle
	subscribe(func(h handle) { last = h.Retain() })    // want `last may be full`
	subscribe(func(h handle) { all = append(all, h) }) // want `all is given a parameter`
	last.Release()
}

func pointerOutlivesCount() *node {
	c := refs.NewCounted(fresh())
	p := c.Get()
	c.Release()
	return p // want `p is used after the last count of c`
}

type entry struct{ h handle }

func (e *entry) close() { e.h.Release() }

type table struct{ entries map[int]*entry }

func (t *table) close() {
	for _, e := range t.entries {
		e.close()
	}
}

func (t *table) put(key int) {
	e := &entry{fresh()}
	t.entries[key] = e // want `may be full when it is assigned`
	e.close()          // want `may still be needed there`
}

func createMayNotRun(ctx context.Context, c *refs.Cache[int, node]) {
	h := fresh()
	cached, _ := c.LoadOrCreate(ctx, 1, func() (handle, error) { return h.Take(), nil })
	cached.Release()
} // want `h, acquired at line \d+, is not released`
