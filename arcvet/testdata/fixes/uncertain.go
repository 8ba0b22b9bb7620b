package fixes

import (
	"fmt"
	"io"

	"github.com/swiftarc/swiftarc/refs"
)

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

func (f *file) Error() string { return "" }

func wrappedInAnError() error {
	h := refs.New(file{}) // want `never released`
	return fmt.Errorf("%w", h.Get())
}

func recovered(fail bool) {
	h := refs.New(node{}) // want `never released`
	if fail {
		panic(h.Get())
	}
}

func keptThroughAnAdapter() {
	h := refs.New(node{}) // want `never released`
	c := refs.NewCounted(h.Retain())
	kept = c.Get()
	c.Release()
}

func keptByItsBuilder() {
	h, _ := refs.Init(func(n *node) error { kept = n; return nil }) // want `never released`
	h.Get()
}

func descriptorGiven(fd int) int {
	h := refs.New(file{fd}) // want `never released`
	h.Get()
	return fd
}

func adopted(c io.Closer) {
	h := refs.AdoptCloser(c) // want `never released`
	h.Get()
}

func (n *node) peek() refs.Strong[node] { return n.next } // want `state //arcvet:borrowed`

func peeker(n *node) int { return n.peek().Get().value }

type shelf struct{ top refs.Strong[node] }

func (s *shelf) close() { s.top.Release() }

func alreadyInAStruct(err error) error {
	h := refs.New(node{})
	s := &shelf{h}
	if err != nil {
		return err // want `before this return`
	}
	s.close()
	return nil
}
