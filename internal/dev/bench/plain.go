package main

import (
	"runtime"
	"sync/atomic"
	"weak"
)

type plainNode struct{ left, right *plainNode }

// Plain Go has no counts, so two atomic adds stand for a retain and a release: the
// least that any thread-safe count can cost.
var plainTasks = map[string]task{
	"retain": func(t trial) (float64, error) { return t.time(addTwice) },
	"weak-load": func(t trial) (float64, error) {
		p := newPair(0)
		defer runtime.KeepAlive(p)
		w := weak.Make(p)
		return t.time(func(n int) {
			for range n {
				if w.Value() == nil {
					panic("a weak pointer to a reachable object is nil")
				}
			}
		})
	},
	"weak-life": func(t trial) (float64, error) {
		return t.time(func(n int) {
			for i := range n {
				weak.Make(newPair(i))
			}
		})
	},
	"new": func(t trial) (float64, error) { return t.time(newPairs) },
	"trees": func(t trial) (float64, error) {
		defer runtime.KeepAlive(newPlainTree(t.size))
		return t.timeTrees(func(nodes int) int { return newPlainTree(nodes).count() })
	},
	"two-share":   func(t trial) (float64, error) { return t.timeTwo(addTwice) },
	"two-apart":   func(t trial) (float64, error) { return t.timeTwo(newPairs) },
	"two-handoff": func(t trial) (float64, error) { return timeHandoff(t, fillPairs, dropPairs) },
	"live":        func(t trial) (float64, error) { return timeLive(t, fillPairs, dropPairs) },
	"resident":    func(t trial) (float64, error) { return residentPerObject(t, fillPairs, dropPairs) },
}

var counter atomic.Int64

func addTwice(n int) {
	for range n {
		counter.Add(1)
		counter.Add(-1)
	}
}

// newPair is not inlined, so that its result is on the heap.
//
//go:noinline
func newPair(i int) *pair { return &pair{i, i} }

func newPairs(n int) {
	for i := range n {
		newPair(i)
	}
}

func fillPairs(held []*pair) {
	for i := range held {
		held[i] = &pair{i, i}
	}
}

func dropPairs(held []*pair) { clear(held) }

func newPlainTree(nodes int) *plainNode {
	if nodes == 1 {
		return &plainNode{}
	}
	return &plainNode{newPlainTree(nodes / 2), newPlainTree(nodes / 2)}
}

func (n *plainNode) count() int {
	if n.left == nil {
		return 1
	}
	return 1 + n.left.count() + n.right.count()
}
