package object

import (
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file has the operations on counts that must agree with the cycle collector.

// acquire is tryRetain for a caller that holds no strong reference, which the
// cycle collector must therefore hear of.
func (o instance) acquire(n int) error {
	err := o.tryRetain(n)
	if err == nil && seam.Watch.Load() != nil && !o.keeps(n) {
		return lifecycle.ErrNotLive
	}
	return err
}

// keeps completes an acquire of n references, or undoes it if the object is condemned.
func (o instance) keeps(n int) bool {
	if o.touch() {
		return true
	}
	o.release(n) // not the last: the collector waits for this before it breaks the cycle
	return false
}

// touch tells a running collection that the object is in use. See seam.Watch.
func (o instance) touch() (spared bool) {
	watch := seam.Watch.Load()
	return watch == nil || (*watch)(o.id)
}

// condemn makes a Live object Deiniting if it has exactly that many strong
// references. It stops counting forget of them. The rest must be released before
// its teardown ends.
func (o instance) condemn(strong, forget int) bool {
	w := o.word()
	if !w.HasSideTable() {
		return strong > 0 && w.extra() == strong-1 && !w.IsDeiniting() && o.swap(w, (w+Word(1-forget)*strongOne)|deinitingBit)
	}
	condemned := o.table(w).Condemn(strong)
	if condemned && forget > 0 {
		o.release(forget)
	}
	return condemned
}
