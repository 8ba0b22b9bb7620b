package fixes

import "github.com/swiftarc/swiftarc/refs"

// These get no fix: a release would leave the result dangling, or come too late.

func pointerResult() *node {
	h := refs.New(node{}) // want `never released`
	return h.Get()
}

func resultNeedsIt(early bool) int {
	h := refs.New(node{})
	if early {
		return h.Get().value // want `before this return`
	}
	h.Release()
	return 0
}

func inALoop() {
	for range 3 {
		h := refs.New(node{}) // want `never released`
		h.Get()
	}
}
