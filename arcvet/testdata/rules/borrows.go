package rules

import "github.com/swiftarc/swiftarc/refs"

var current handle

func returnsAField(n *node) handle {
	return n.next // want `n.next is borrowed, but is returned without Retain or Take`
}

func storesAField(from, to *node) {
	to.next.Set(from.next)                              // want `from.next is borrowed, but is stored in to.next`
	to.children = append(to.children, from.children[0]) // want `from.children\[0\] is borrowed`
	consume(current)                                    // want `current is borrowed, but is consumed by consume`
}

func releasesACopyOfAField(h handle) {
	next := h.Get().next
	next.Release() // want `next, borrowed at line \d+, is released without Retain or Take`
}

func advancesWithoutRetain(first handle) {
	h := first.Retain()
	h.Set(h.Get().next) // want `h.Get\(\).next is borrowed, but is consumed by Set`
	h.Release()
}

func (n *node) pop() handle {
	last := n.children[len(n.children)-1]
	n.children = n.children[:len(n.children)-1]
	return last
}

func (n *node) remove(name string) handle {
	h := n.byName[name]
	delete(n.byName, name)
	return h
}

func (n *node) replace(h handle) {
	old := n.next
	n.next = h
	old.Release()
}

func (n *node) dropChildren() {
	for _, child := range n.children {
		child.Release()
	}
	n.children = nil
}

func (n *node) lazy() handle {
	if n.next.IsZero() {
		n.next = fresh()
	}
	return n.next // want `n.next is borrowed, but is returned`
}

func inferredConsumption(n *node) {
	h := fresh()
	n.replace(h)
	h.Release() // want `already consumed by replace`
}

func consumesOnOnePath(h handle) error {
	if err := step(); err != nil {
		return err // want `h is released at line \d+, so the function consumes it, but it is not released before this return`
	}
	h.Release()
	return nil
}

func (n *node) offer(h handle) bool {
	if flip() {
		return false
	}
	n.next.Set(h)
	return true
}

func toldByTheResult(n *node) {
	if h := fresh(); !n.offer(h) {
		h.Release()
	}
}

func (p *pair) release() { refs.Destroy(p) }
func (p *pair) sum() int { return look(p.a) + look(p.b) }
func (p *pair) fill()    { p.a.Set(fresh()) }

func throughMethods() {
	p := pair{fresh(), fresh()}
	defer p.release()
	q := pair{a: fresh()} // want `q.a is never released`
	q.sum()
	var r pair
	r.fill() // want `r.a is never released`
}

func build(depth int) handle {
	if depth == 0 {
		return handle{}
	}
	return refs.New(node{next: build(depth - 1)})
}

func dismantle(h handle) {
	if !h.IsZero() {
		dismantle(h.Get().next.Take())
		h.Release()
	}
}

func recursive() {
	dismantle(build(3))
	look(build(3)) // want `the result of build\(…\) is owned`
}

type sink interface{ put(handle) }

func unknownCallee(s sink, f func(handle), make func() handle) {
	s.put(fresh()) // want `the result of fresh\(\) is owned`
	h := fresh()   // want `h is never released`
	f(h)
	make() // want `the result of make\(\) is owned`
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func boxed[T any](v T) refs.Strong[T] { return refs.New(v) }

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v T) { s.items = append(s.items, v) }

func generics(s *stack[handle]) {
	h := must(open(false)) // want `h is never released`
	look(h)
	inner := fresh()
	outer := boxed(inner)
	outer.Release()
	inner.Release() // want `already consumed by boxed`
	s.push(fresh())
}

func leakInGeneric[T any](w refs.Weak[T]) *T {
	s, _ := w.Load() // want `s is never released`
	return s.Get()
}

func copyOf[T any](p *T) T { return refs.Copy(p) }

func moveOf[T any](p *T) T { return *p }

func genericPointers() {
	a := fresh() // want `a is never released`
	b := copyOf(&a)
	c := moveOf(&b)
	c.Release()
}

func constructorWithoutRetain(n *node) *wrapper {
	return &wrapper{h: n.next} // want `n.next is borrowed, but is stored in a new wrapper`
}

func constructorConsumes() {
	h := fresh()
	newWrapper(h).shut()
	h.Release() // want `already consumed by newWrapper`
}
