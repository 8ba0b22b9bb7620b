package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// The number of nodes in one ring, and in one tree whose nodes point to themselves.
const ringNodes, loopTreeNodes = 100, 1<<10 - 1

type ringNode struct{ next, prev refs.Atomic[ringNode] }

type loopNode struct{ left, right, self refs.Atomic[loopNode] }

func newRing() refs.Strong[ringNode] {
	first := refs.New(ringNode{})
	last := first.Retain()
	for range ringNodes - 1 {
		n := refs.New(ringNode{})
		last.Get().next.Store(n.Retain())
		n.Get().prev.Store(last.Take())
		last = n.Take()
	}
	last.Get().next.Store(first.Retain())
	first.Get().prev.Store(last.Take())
	return first.Take()
}

func newLoopTree(nodes int) refs.Strong[loopNode] {
	s := refs.New(loopNode{})
	n := s.Get()
	n.self.Store(s.Retain())
	if nodes > 1 {
		n.left.Store(newLoopTree(nodes / 2))
		n.right.Store(newLoopTree(nodes / 2))
	}
	return s.Take()
}

// timeGarbage keeps t.size nodes reachable, while it builds and drops one structure
// of so many nodes after another. The collector decides when to run, as Nim's does,
// and the time includes a last collection that leaves no garbage.
func timeGarbage[T any](t trial, nodes int, build func() refs.Strong[T]) (float64, error) {
	kept := make([]refs.Strong[T], t.size/nodes)
	defer refs.Destroy(&kept)
	for i := range kept {
		kept[i] = build()
	}
	figure, err := t.time(func(n int) {
		stop := cycles.CollectAutomatically()
		for done := 0; done < n; done += nodes {
			s := build()
			s.Release()
		}
		stop()
		if _, err := cycles.Collect(); err != nil {
			panic(err)
		}
	})
	if left, want := countObjects(), len(kept)*nodes; left != want {
		return 0, fmt.Errorf("%d objects are left, not %d", left, want)
	}
	return figure, err
}

func countObjects() (n int) {
	for range object.All() {
		n++
	}
	return n
}
