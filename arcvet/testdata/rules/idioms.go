package rules

import (
	"container/list"
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

// All of this file is correct too. Each function is one short idiom.

func childrenOf(n *node) iter.Seq[handle] {
	return func(yield func(handle) bool) {
		for _, k := range n.children {
			if !yield(k) {
				return
			}
		}
	}
}

func usesIterator(n *node) {
	for k := range childrenOf(n) {
		k.Get()
	}
}

func lendingIterator() iter.Seq[handle] {
	return func(yield func(handle) bool) {
		for {
			h := fresh()
			ok := yield(h)
			h.Release()
			if !ok {
				return
			}
		}
	}
}

type wrapper struct {
	h  handle
	mu sync.Mutex
}

func newWrapper(h handle) *wrapper { return &wrapper{h: h} }

func (w *wrapper) shut() { w.h.Release() }

func usesWrapper() {
	w := newWrapper(fresh())
	defer w.shut()
	w.h.Get()
}

func localWrapper() {
	w := &wrapper{h: fresh()}
	defer w.shut()
	w.mu.Lock()
	w.h.Get()
}

func wrapperByNew() *wrapper {
	w := new(wrapper)
	w.h = fresh()
	return w
}

func inAList(l *list.List) {
	l.PushFront(fresh())
	h := l.Remove(l.Back()).(handle)
	h.Release()
}

func inAContext(ctx context.Context) context.Context { return context.WithValue(ctx, 1, fresh()) }

func releasedLater(ctx context.Context) {
	h := fresh()
	context.AfterFunc(ctx, h.Release)
}

func releasedOnce() func() {
	h := fresh()
	return sync.OnceFunc(h.Release)
}

func loopDefer(n int) {
	for range n {
		h := fresh()
		defer h.Release()
	}
}

func fanout(n int) {
	var wg sync.WaitGroup
	hs := make([]handle, n)
	for i := range n {
		wg.Go(func() { hs[i] = fresh() })
	}
	wg.Wait()
	refs.Destroy(&hs)
}

func namedResults() (h handle, ok bool) {
	h = fresh()
	if flip() {
		h.Release()
		return
	}
	return h, true
}

func swapOut(n *node) handle {
	var out handle
	out, n.next = n.next, handle{}
	return out
}

func movedThroughAPointer(n *node) handle {
	p := &n.next
	out := *p
	*p = handle{}
	return out
}

func clearedThroughAPointer(n *node) handle {
	p := &n.next
	out := n.next
	*p = handle{}
	return out
}

func clearedByAHelper(n *node) handle {
	out := n.next
	n.reset()
	return out
}

func (n *node) reset() { n.next = handle{} }

func clearedUnderAnotherName(h handle) handle {
	n := h.Get()
	out := n.next
	h.Get().next = handle{}
	return out
}

func clearedWhole(p *wrapper) handle {
	out := p.h
	*p = wrapper{}
	return out
}

func either(a bool) handle {
	x, y := fresh(), fresh()
	if a {
		x, y = y, x
	}
	y.Release()
	return x
}

func ownedOnlyIfFlagged(a bool, n *node) {
	h := n.next
	own := false
	if a {
		h = fresh()
		own = true
	}
	h.Get()
	if own {
		h.Release()
	}
}

func ownedOnlyIfMissing(n *node) {
	h := n.next
	if h.IsZero() {
		h = fresh()
		defer h.Release()
	}
	h.Get()
}

func paramDefault(h handle) {
	if h.IsZero() {
		h = fresh()
		defer h.Release()
	}
	h.Get()
}

func paramRetain(h handle, n *node) {
	h = h.Retain()
	n.next.Set(h)
}

func partlyHandledError() {
	h, err := open(flip())
	if err != nil && flip() {
		return
	}
	h.Release()
}

func firstOf(ch chan handle) handle {
	var out handle
	for h := range ch {
		if out.IsZero() {
			out = h
		} else {
			h.Release()
		}
	}
	return out
}

func alternating(n int) {
	var h handle
	for i := 0; i < n; i++ {
		if i%2 == 0 {
			h = fresh()
		} else {
			h.Release()
		}
	}
	h.Release()
}

func stateMachine() {
	var h handle
	st := 0
	for flip() {
		switch st {
		case 0:
			h = fresh()
			st = 1
		case 1:
			h.Release()
			st = 0
		}
	}
	h.Release()
}

func arrayByLoop() {
	var a [3]handle
	for i := range a {
		a[i] = fresh()
	}
	for i := range a {
		a[i].Release()
	}
}

func arrayByHand() {
	a := [2]handle{fresh(), fresh()}
	a[0].Release()
	a[1].Release()
}

func mapOfSlices() {
	m := map[int][]handle{}
	m[1] = append(m[1], fresh())
	for _, l := range m {
		for _, h := range l {
			h.Release()
		}
	}
}

func dictionary() {
	var d cow.Dictionary[int, handle]
	defer d.Release()
	d.Store(1, fresh())
	if h, ok := d.Get(1); ok {
		h.Get()
	}
	if h, ok := d.Remove(1); ok {
		h.Release()
	}
	*d.Mutable(2) = fresh()
}

func doubled(a cow.Array[string]) cow.Array[string] {
	b := a.Copy()
	for s := range a.Values() {
		b.Append(s)
	}
	return b
}

type option func(*node)

func sharingOption(h handle) option { return func(n *node) { n.next.Set(h.Retain()) } }

func movingOption(h handle) option { return func(n *node) { n.next.Set(h.Take()) } }

func usesOption(n *node) { movingOption(fresh())(n) }

func recoverer() (err error) {
	h := fresh()
	defer func() {
		if recover() != nil {
			err = errors.New("")
		}
		h.Release()
	}()
	panic(1)
}

func releaseAny[T any, P interface {
	*T
	Release()
}](p P) {
	p.Release()
}

func usesReleaseAny() {
	h := fresh()
	releaseAny(&h)
}

func closers() {
	h := fresh()
	fs := []func(){h.Release}
	for _, f := range fs {
		f()
	}
}

func methodExpr() {
	h := fresh()
	(*handle).Release(&h)
}

func savedLength(n int) {
	var hs []handle
	for range n {
		hs = append(hs, fresh())
	}
	k := len(hs)
	if k == 0 {
		return
	}
	refs.Destroy(&hs)
}

func goWait(done chan int) {
	h := fresh()
	go func() { h.Get(); done <- 1 }()
	<-done
	h.Release()
}

type embedder struct{ handle }

func embedded() {
	e := embedder{fresh()}
	e.Get()
	e.Release()
}

func variadic(hs ...handle) {
	for i := range hs {
		hs[i].Release()
	}
}

func usesVariadic() { variadic(fresh(), fresh()) }

func deferArg() {
	h := fresh()
	defer func(x handle) { x.Release() }(h)
	h.Get()
}

func deferConsume() {
	h := fresh()
	defer consume(h)
	h.Get()
}

func moveThenDefer() handle {
	h := fresh()
	ok := false
	defer func() {
		if !ok {
			h.Release()
		}
	}()
	if flip() {
		return handle{}
	}
	ok = true
	return h
}

func zeroAfterMove(n *node) {
	h := fresh()
	defer h.Release()
	n.next.Set(h)
	h = handle{}
}

func errorFromALiteral() error {
	var h handle
	err := func() (err error) { h, err = open(flip()); return }()
	if err != nil {
		return err
	}
	return h.Close()
}

func errorFromACallback(run func(func() error) error) error {
	var h handle
	err := run(func() (err error) { h, err = open(flip()); return })
	if err != nil {
		return err
	}
	return h.Close()
}

func (n *node) setAction(a refs.Action) { n.onTap.Set(a) }
