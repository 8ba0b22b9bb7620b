package main

import "github.com/swiftarc/swiftarc/refs"

type node struct{ left, right refs.Strong[node] }

func newTree(depth int) refs.Strong[node] {
	if depth == 0 {
		return refs.New(node{})
	}
	return refs.New(node{newTree(depth - 1), newTree(depth - 1)})
}

func (n *node) count() int {
	if n.left.IsZero() {
		return 1
	}
	return 1 + n.left.Get().count() + n.right.Get().count()
}

// trees builds, walks and releases some binary trees.
func trees(n, depth int) (nodes int) {
	for range n {
		tree := newTree(depth)
		nodes += tree.Get().count()
		tree.Release()
	}
	return nodes
}
