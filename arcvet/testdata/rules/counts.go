package rules

import "github.com/swiftarc/swiftarc/refs"

func sharesCount(subject refs.RetainReleaser) {
	subject.Retain()
	go func() { defer subject.Release() }()
}

func takesCount(subject refs.RetainReleaser) { go func() { defer subject.Release() }() }

func addsCount(subject refs.RetainReleaser) { subject.Retain() }

func mayTakeCount(subject refs.RetainReleaser) {
	if flip() {
		return
	}
	subject.Release()
}

func countsAddUp() {
	c := refs.NewCounted(fresh())
	defer c.Release()
	sharesCount(c)
	addsCount(c)
	takesCount(c)
	c.Get()
}

func countsAreConditional() {
	c := refs.NewCounted(fresh())
	for range 2 {
		c.Retain()
	}
	mayTakeCount(c)
	c.Release()
	c.Release()
}

func countLeft() {
	c := refs.NewCounted(fresh()) // want `c is left with a count of 1`
	_ = c
	sharesCount(c)
}

func countTaken() {
	c := refs.NewCounted(fresh()) // want `c is released more often than it is retained`
	defer c.Release()
	takesCount(c)
}

func countAdopted() {
	c := refs.NewCounted(fresh()) // want `c is released more often than it is retained`
	h := refs.AdoptCounted(c)
	h.Release()
	c.Release()
}

func countEnded() {
	c := refs.NewCounted(fresh())
	c.Release()
	sharesCount(c) // want `c is used after its last count was released`
}
