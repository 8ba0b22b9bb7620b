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

var kept *node

func underAGoroutine() {
	h := refs.New(node{}) // want `never released`
	go func() { h.Get() }()
}

func remember(n *node) { kept = n }

func pointerKept() {
	h := refs.New(node{}) // want `never released`
	remember(h.Get())
}

func unownedKept(u *refs.Unowned[node]) {
	h := refs.New(node{}) // want `never released`
	u.Set(h.Unowned())
}

func childKept() {
	child := refs.New(node{})
	kept = child.Get()
	parent := refs.New(node{next: child.Take()}) // want `never released`
	parent.Get()
}

func deferredUse(err error) error {
	h := refs.New(node{})
	if err != nil {
		defer func() { h.Get() }()
		return err // want `before this return`
	}
	return h.Close()
}

type file struct{ fd int }

func (f *file) Deinit() {}

func descriptor() int {
	h := refs.New(file{}) // want `never released`
	return h.Get().fd
}
