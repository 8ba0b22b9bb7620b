package main

import (
	"runtime"

	"github.com/swiftarc/swiftarc/refs"
)

type pair struct{ a, b int }

// A closer is a pair whose Deinit does a little work, which no side can leave out.
type closer struct{ a, b int }

//lint:ignore U1000 it is written so that Deinit has work to do
var closed int

func (c *closer) Deinit() { closed += c.a }

type node struct{ left, right refs.Strong[node] }

var ourTasks = map[string]task{
	"retain": func(t trial) (float64, error) {
		s := refs.New(pair{})
		defer s.Release()
		return t.time(func(n int) { retainRelease(s, n) })
	},
	"retain-nonatomic": func(t trial) (float64, error) {
		s := refs.New(pair{})
		defer s.Release()
		return t.time(func(n int) { retainReleaseNonatomic(s, n) })
	},
	"new-deinit": func(t trial) (float64, error) { return t.time(newDeinit) },
	"retain-side": func(t trial) (float64, error) {
		s := refs.New(pair{})
		defer s.Release()
		w := s.Weak()
		defer w.Release()
		return t.time(func(n int) { retainRelease(s, n) })
	},
	"weak-load": func(t trial) (float64, error) {
		s := refs.New(pair{})
		defer s.Release()
		w := s.Weak()
		defer w.Release()
		return t.time(func(n int) { loadRelease(w, n) })
	},
	"weak-life": func(t trial) (float64, error) { return t.time(newWeakDie) },
	"new":       func(t trial) (float64, error) { return t.time(newRelease) },
	"trees": func(t trial) (float64, error) {
		kept := newTree(t.size)
		defer kept.Release()
		return t.timeTrees(func(nodes int) int {
			tree := newTree(nodes)
			defer tree.Release()
			return tree.Get().count()
		})
	},
	"two-share": func(t trial) (float64, error) {
		s := refs.New(pair{})
		defer s.Release()
		return t.timeTwo(func(n int) { retainRelease(s, n) })
	},
	"two-apart":   func(t trial) (float64, error) { return t.timeTwo(newRelease) },
	"two-handoff": func(t trial) (float64, error) { return timeHandoff(t, newAll, releaseAll) },
	"live":        func(t trial) (float64, error) { return timeLive(t, newAll, releaseAll) },
	"resident":    func(t trial) (float64, error) { return residentPerObject(t, newAll, releaseAll) },
	"survivor":    pinnedBySurvivor,
	"rings":       func(t trial) (float64, error) { return timeGarbage(t, ringNodes, newRing) },
	"loop-trees": func(t trial) (float64, error) {
		return timeGarbage(t, loopTreeNodes, func() refs.Strong[loopNode] { return newLoopTree(loopTreeNodes) })
	},
}

func retainRelease(s refs.Strong[pair], n int) {
	for range n {
		other := s.Retain()
		other.Release()
	}
}

func retainReleaseNonatomic(s refs.Strong[pair], n int) {
	for range n {
		other := s.RetainNonatomic()
		other.ReleaseNonatomic()
	}
}

func loadRelease(w refs.Weak[pair], n int) {
	for range n {
		s, ok := w.Load()
		if !ok {
			panic("a weak reference to a Live object is empty")
		}
		s.Release()
	}
}

func newWeakDie(n int) {
	for i := range n {
		s := refs.New(pair{i, i})
		w := s.Weak()
		s.Release()
		w.Release()
	}
}

func newRelease(n int) {
	for i := range n {
		s := refs.New(pair{i, i})
		s.Release()
	}
}

func newDeinit(n int) {
	for i := range n {
		s := refs.New(closer{i, i})
		s.Release()
	}
}

func newAll(held []refs.Strong[pair]) {
	for i := range held {
		held[i] = refs.New(pair{i, i})
	}
}

func releaseAll(held []refs.Strong[pair]) {
	for i := range held {
		held[i].Release()
	}
}

func newTree(nodes int) refs.Strong[node] {
	if nodes == 1 {
		return refs.New(node{})
	}
	return refs.New(node{newTree(nodes / 2), newTree(nodes / 2)})
}

func (n *node) count() int {
	if n.left.IsZero() {
		return 1
	}
	return 1 + n.left.Get().count() + n.right.Get().count()
}

// pinnedBySurvivor keeps one object in a hundred, and sees how much of Go's heap
// comes free when those go too, less their own headers and payloads.
func pinnedBySurvivor(t trial) (float64, error) {
	const spacing, ownSize = 100, 32
	held := make([]refs.Strong[pair], t.size)
	newAll(held)
	for i := 0; i < t.size; i += spacing {
		releaseAll(held[i+1 : i+spacing])
	}
	with := liveHeap()
	releaseAll(held)
	without := liveHeap()
	runtime.KeepAlive(held)
	return (with-without)/float64(t.size/spacing) - ownSize, nil
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
