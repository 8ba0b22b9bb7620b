package object

import (
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file has the operations on counts that must agree with the cycle collector.

// acquire is tryRetain for a caller that holds no strong reference, which the cycle
// collector must therefore hear of. It asks before it counts, so that a stream of loads
// leaves a doomed object's count alone, and again afterwards, in case a pass began between.
func (o instance) acquire(n int) error {
	if !o.touch() {
		return lifecycle.ErrNotLive
	}
	err := o.tryRetain(n)
	if err == nil && !o.keeps() {
		return lifecycle.ErrNotLive
	}
	return err
}

// keeps reports whether the references that a load has just counted are good. If not,
// there is nothing to undo: the collector drops them when it condemns the object.
//
// Ordering: a pass condemns before it clears the watch, and the state is read after the
// watch, so a load that has slept through the rest of a pass sees what that did.
func (o instance) keeps() bool {
	if !o.touch() {
		return false
	}
	w := o.word()
	if w.HasSideTable() {
		return !o.table(w).IsDeiniting() && !o.refreshed().isClosed()
	}
	return !w.IsDeiniting() && !o.refreshed().isClosed()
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
		return strong > 0 && w.extra() == strong-1 && !w.IsDeiniting() && o.claim(w, strong-forget)
	}
	condemned := o.table(w).Condemn(strong)
	if condemned && forget > 0 {
		o.release(forget)
	}
	return condemned
}
