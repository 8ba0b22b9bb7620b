package rules

import (
	"fmt"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
)

func useAfterRelease() {
	h := fresh()
	h.Release()
	h.Release() // does nothing
	fmt.Println(h, h.ID(), h.IsZero())
	h.Get() // want `h is used after it was released at line \d+`
	look(h) // want `h is used after it was released`
}

func useAfterTake() {
	h := fresh()
	consume(h.Take())
	h.Get() // want `h is used after it was moved by Take`
}

func useAfterMove() {
	h := fresh()
	consume(h)
	look(h) // want `h is used after it was consumed by consume`
}

func useAfterStore(n *node) {
	h := fresh()
	n.next.Set(h)
	look(h) // want `h is used after it was stored in n.next`
}

func useOnOnePath() {
	h := fresh()
	defer h.Release()
	if flip() {
		h.Release()
	}
	h.Get() // want `h is used after it was released`
}

func useOnTheOtherPath(n int) {
	h := fresh()
	defer h.Release()
	if n > 3 {
		h.Release()
	}
	if n < 2 {
		h.Get()
	}
}

func releaseThroughACopy() {
	h := fresh()
	alias := h
	alias.Release()
	h.Release() // want `is released, but the same reference was already released at line \d+`
}

func consumedInALoop(n *node, count int) {
	h := fresh()
	for range count {
		n.next.Set(h) // want `h is stored in n.next, but the same reference was already stored`
	}
}

func storedTwice() handle {
	h := fresh()
	return refs.New(node{next: h, children: []handle{h}}) // want `already consumed by New`
}

func fieldAfterRelease(n *node) {
	n.next.Release()
	n.next.Get() // want `n.next is used after it was released`
}

func fieldRefilled(n *node) {
	n.next.Release()
	n.refill()
	n.next.Get()
}

func (n *node) refill() { n.next.Set(fresh()) }

func pointerAfterRelease() int {
	h := fresh()
	p := h.Get()
	bytes, field := p.data[:], &p.value
	h.Release()
	bytes[0] = 1 // want `bytes, borrowed at line \d+, is used after h was released at line \d+`
	*field = 1   // want `field, borrowed at line \d+, is used after h was released`
	if p == nil {
		return 0
	}
	return p.value // want `p, borrowed at line \d+, is used after h was released`
}

func pointerWhileAnotherOwnerLives() int {
	h := fresh()
	other := h.Retain()
	defer other.Release()
	p := h.Get()
	h.Release()
	return p.value
}

func pointerReturned(u refs.Unowned[node]) *node {
	s := u.Load()
	defer s.Release()
	return s.Get() // want `s.Get\(\), borrowed at line \d+, is used after s was released by the deferred call`
}

func childAfterParent() {
	h := fresh()
	child := h.Get().next
	h.Release()
	child.Get() // want `child, borrowed at line \d+, is used after h was released`
}

func contents(b refs.Strong[buffer.Buffer]) []byte { return b.Get().Bytes()[1:] }

func mappedBytes() (string, byte) {
	b, err := buffer.New(8)
	if err != nil {
		return "", 0
	}
	bytes := contents(b)
	text := string(bytes)
	b.Release()
	return text, bytes[0] // want `bytes, borrowed at line \d+, is used after b was released`
}
