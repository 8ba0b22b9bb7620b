package rules

import (
	"context"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

func onAnyExecutor(e refs.Executor) {
	h := fresh()
	_ = e.Enqueue(func() { look(h) }) // want `a goroutine borrows h`
	h.Release()
}

func createMayNotRunButIsCovered(ctx context.Context, c *refs.Cache[int, node]) {
	h := fresh()
	defer h.Release()
	cached, _ := c.LoadOrCreate(ctx, 1, func() (handle, error) { return h.Take(), nil })
	cached.Release()
}

func updateReplaces(a *cow.Array[handle]) { a.Update(func(all []handle) { all[0].Set(fresh()) }) }

func updateKeeps(a *cow.Array[int]) (kept []int) {
	a.Update(func(all []int) { kept = all }) // want `keeps all`
	return kept
}

func callbackSetsWhatItIsLent(subscribe func(func(handle))) {
	var last handle
	defer last.Release()
	subscribe(func(h handle) { last.Set(h) }) // want `keeps or releases h`
	subscribe(func(h handle) { last.Set(h.Retain()) })
}

func (n *node) total() int { return n.value }

func methodValueOutlives() func() int {
	h := fresh()
	defer h.Release()
	return h.Get().total // want `is used after h was released`
}

func workerSkips(jobs chan pair) {
	for j := range jobs {
		j.b.Release()
		if j.a.Get().value == 0 {
			continue // want `j.a, acquired at line \d+, is not released before this continue`
		}
		j.a.Release()
	}
}

func (n *node) visit(f func(handle)) { f(n.next) }

func callbackOfAMethodExpression(n *node) {
	(*node).visit(n, func(h handle) { h.Release() }) // want `keeps or releases h`
}

func shadowedBuiltin() {
	make := fresh
	h := make()
	h.Release()
}

func keepsWhatItFills(s *cow.String) (kept []byte) {
	s.StoreBytes(8, func(text []byte) { kept = text }) // want `keeps text`
	return kept
}
