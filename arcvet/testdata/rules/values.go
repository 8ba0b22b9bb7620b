package rules

import (
	"fmt"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/refs"
)

type document struct{ lines cow.Array[int] }

func secondName() {
	a := cow.NewArray(1, 2)
	b := a
	b.Append(3) // want `b is changed, but plain assignment made it the same value as a, which is used at line \d+`
	fmt.Println(a.Len())
	b.Release()
}

func movedByAssignment() {
	a := cow.NewArray(1, 2)
	b := a
	b.Append(3)
	c := b.Copy()
	c.Append(4)
	b.Release()
	c.Release()
}

func changesAFieldsCopy(d *document) {
	lines := d.lines
	lines.Append(1) // want `lines is changed, but it is only a second name for d.lines`
}

func changesAndStoresBack(d *document) {
	lines := d.lines
	lines.Append(1)
	d.lines = lines
}

func changesAParameter(a cow.Array[int]) {
	a.Append(1) // want `a is changed, but it is borrowed from the caller`
}

func changesAndReturns(a cow.Array[int]) cow.Array[int] {
	a.Append(1)
	return a
}

func zeroValueGrows() {
	var a cow.Array[int]
	a.Append(1)
	a.Release()
	a.Append(2) // want `a is never released`
}

func elements(a *cow.Array[handle]) handle {
	h := fresh()
	a.Append(h.Take())
	a.Append(a.Get(0)) // want `a.Get\(…\) is borrowed, but is consumed by Append`
	a.RemoveLast()     // want `the result of a.RemoveLast\(\) is owned`
	for e := range a.Values() {
		if flip() {
			return e // want `e, borrowed at line \d+, is returned`
		}
	}
	return a.Load(0)
}

func viewAfterRelease() int {
	a := cow.NewArray(1)
	view := a.View()
	a.Release()
	return view[0] // want `view, borrowed at line \d+, is used after a was released`
}

func pointerElement() int {
	a := cow.NewArray(new(int))
	p := a.Get(0)
	a.Release()
	return *p
}

type counter interface{ add() }

func (p *pair) add() {}

func containers() {
	p := pair{a: fresh()}
	c := existential.New[counter](&p)
	d := c
	d.Mutable().add() // want `d is changed, but plain assignment made it the same value as c`
	projection := c.Get()
	c.Release()
	projection.add()                  // want `projection, borrowed at line \d+, is used after`
	existential.New[counter](&pair{}) // want `is owned, and is dropped`
}

func copiedOwned() {
	o := refs.NewOwned(node{})
	p := o // want `o is copied, but can have only one owner; move it with Take`
	q := p.Take()
	p, q = q, p
	p.Release()
}

func closureCycle() {
	owner := fresh()
	defer owner.Release()
	owner.Get().onTap = refs.NewAction(owner.Retain(), func(*handle) {}) // want `the closure made at line \d+ captures its owner strongly and is stored in owner.Get\(\).onTap`
}

func (n *node) closureCycleInMethod() {
	type captures struct{ self handle }
	action := refs.NewAction(captures{n.StrongSelf()}, func(*captures) {})
	n.onTap.Set(action.Take()) // want `captures its owner strongly`
}

func (n *node) closureCures(other handle) {
	n.onTap.Set(refs.NewAction(n.WeakSelf(), func(*refs.Weak[node]) {}))
	n.onTap.Set(refs.NewAction(n.UnownedSelf(), func(*refs.Unowned[node]) {}))
	n.onTap.Set(refs.NewAction(other.Retain(), func(*handle) {}))
}

func behindTheListsBack(h handle, n *node, total *int) refs.Action {
	return refs.NewAction(0, func(*int) {
		*total += look(h) + look(h) // want `h is captured by the func literal, which holds no count on it; put it in the capture list of NewAction`
		*total += n.value
	})
}

func removeOne(a *cow.Array[int]) { a.RemoveLast() }

func changedThroughAPointer() {
	a := cow.NewArray(1) // want `a is never released`
	removeOne(&a)
}

func closureCycleThroughASetter() {
	h := fresh()
	h.Get().setAction(refs.NewAction(h.Retain(), func(*handle) {})) // want `captures its owner strongly and is stored in h.Get\(\)`
	h.Release()
}
