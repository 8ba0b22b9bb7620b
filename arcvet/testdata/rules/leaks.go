package rules

import (
	"errors"
	"fmt"
	"log"

	"github.com/swiftarc/swiftarc/refs"
)

func neverReleased() {
	h := fresh() // want `h is never released: it is lost at line \d+`
	look(h)
	fmt.Println(h, h.ID())
}

func earlyReturn() error {
	h := fresh()
	if err := step(); err != nil {
		return err // want `h, acquired at line \d+, is not released before this return`
	}
	h.Release()
	return nil
}

func skippedByContinue(n int) {
	for range n {
		h := fresh()
		if look(h) > 0 {
			continue // want `h, acquired at line \d+, is not released before this continue`
		}
		h.Release()
	}
}

func skippedByLabelledBreak(n int) {
outer:
	for range n {
		h := fresh()
		switch look(h) {
		case 0:
			break
		case 1:
			break outer // want `not released before this break`
		}
		h.Release()
	}
}

func skippedByGoto() {
	h := fresh()
	if flip() {
		goto done
	}
	h.Release()
done:
	return // want `not released before this return`
}

func overwritten() {
	h := fresh()
	h = fresh() // want `h, acquired at line \d+, is not released before it is overwritten`
	h.Release()
}

func overwrittenField(n *node) {
	n.next.Set(refs.New(node{}))
	n.next = handle{} // want `n.next, stored at line \d+, is overwritten without a release`
}

func dropped(h handle, w refs.Weak[node], u refs.Unowned[node]) {
	h.Retain()                 // want `the result of h.Retain\(\) is owned, and is dropped`
	_ = h.Weak()               // want `the result of h.Weak\(\) is owned`
	u.Load().Get().value++     // want `the result of u.Load\(\) is owned`
	look(fresh())              // want `the result of fresh\(\) is owned`
	w.Load()                   // want `the result of w.Load\(\) is owned`
	if _, ok := w.Load(); ok { // want `the result of w.Load\(\) is owned`
		fmt.Println("alive")
	}
	h.Get().next.Take() // want `h.Get\(\).next is owned, and is dropped`
}

func droppedButPerhapsZero(w refs.Weak[node]) {
	_, ok := w.Load()
	fmt.Println(ok)
	if _, ok := w.Load(); ok {
		log.Fatal("should have gone")
	}
}

func zeroOnFailure(w refs.Weak[node]) error {
	h, err := open(flip())
	if errors.Is(err, errFailed) {
		return nil
	} else if err != nil {
		return err
	}
	defer h.Release()
	s, ok := w.Load()
	if !ok || h.IsZero() {
		s.Release()
		return nil
	}
	next := s.Get().next.Retain()
	s.Release()
	if next.IsZero() {
		return nil
	}
	return next.Close()
}

func notZeroOnSuccess(w refs.Weak[node]) {
	if s, ok := w.Load(); ok { // want `s is never released`
		look(s)
	}
}

func secondStepFails() (pair, error) {
	a, err := open(flip())
	if err != nil {
		return pair{}, err
	}
	b, err := open(flip())
	if err != nil {
		return pair{}, err // want `a, acquired at line \d+, is not released before this return`
	}
	return pair{a, b}, nil
}

func deferWithTake() (pair, error) {
	a, err := open(flip())
	if err != nil {
		return pair{}, err
	}
	defer a.Release()
	b, err := open(flip())
	if err != nil {
		return pair{}, err
	}
	return pair{a.Take(), b}, nil
}

func releasedOnlyOnError() (_ handle, err error) {
	h := fresh()
	defer func() {
		if err != nil {
			h.Release()
		}
	}()
	if flip() {
		return handle{}, fmt.Errorf("no")
	}
	return h, nil
}

func releasedUnlessDone() handle {
	h, done := fresh(), false
	defer func() {
		if !done {
			h.Release()
		}
	}()
	if flip() {
		return handle{}
	}
	done = true
	return h
}

func correlated(n int, verbose bool) {
	var h, g handle
	if n > 0 {
		h = fresh()
	}
	if verbose {
		g = fresh()
	}
	if verbose {
		g.Release()
	}
	if n >= 1 {
		h.Release()
	}
}

func exhaustiveSwitch(kind int) {
	h := fresh()
	switch kind {
	case 0:
		consume(h)
	case 1:
		h.Release()
	}
}

func panicking() {
	h := fresh()
	if flip() {
		panic("the process ends")
	}
	h.Release()
}

func halfOfAStruct() {
	p := pair{fresh(), fresh()} // want `p.b is never released`
	p.a.Release()
}

func wholeStruct() {
	p := pair{a: fresh()}
	p.b = p.a.Retain()
	q := refs.Copy(&p)
	refs.Assign(&p, refs.Move(&q))
	refs.Destroy(&p)
}

func behindALocalPointer() {
	p := &pair{a: fresh()} // want `p.a is never released`
	look(p.a)
}

func immortal() int { return look(refs.NewImmortal(node{})) }

func walk(first handle) (sum int) {
	for h := first.Retain(); !h.IsZero(); h.Set(h.Get().next.Retain()) {
		sum += look(h)
	}
	for h := first; !h.IsZero(); h = h.Get().next {
		sum += look(h)
	}
	return sum
}

func closureVariable() {
	h := fresh()
	finish := func() { h.Release() }
	if flip() {
		finish()
		return
	}
	look(h)
} // want `h, acquired at line \d+, is not released before the function ends`
