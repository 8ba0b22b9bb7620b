// Package fixes has the reports that come with a fix.
package fixes

import "github.com/swiftarc/swiftarc/refs"

type node struct {
	value int
	next  refs.Strong[node]
}

func neverReleased() int {
	h := refs.New(node{}) // want `never released`
	return h.Get().value
}

func earlyReturn(err error) error {
	h := refs.New(node{})
	if err != nil {
		return err // want `before this return`
	}
	return h.Close()
}

func overwritten() {
	h := refs.New(node{})
	h = refs.New(node{value: 1}) // want `overwritten`
	h.Release()
}

func borrowed(n *node) refs.Strong[node] {
	return n.next // want `borrowed`
}

func returnedAndDeferred() refs.Strong[node] {
	h := refs.New(node{})
	defer h.Release()
	return h // want `returned, and then released by the deferred call`
}

func storedAndDeferred(n *node) {
	h := refs.New(node{})
	defer h.Release()
	n.next.Set(refs.New(node{next: h})) // want `consumed by New, and then released by the deferred call`
}

func returnedUnderAPointer() (refs.Strong[node], int) {
	h := refs.New(node{})
	defer h.Release()
	p := &h
	return h, p.Get().value // want `returned, and then released by the deferred call`
}
