package object

import "github.com/swiftarc/swiftarc/lifecycle"

// The operations in this file change one count wherever it is kept, and nothing
// else. Their errors are values of lifecycle.FaultKind.

// claim makes the object Deiniting if its word is still w, which is inline and not
// Deiniting. No other code sets the deiniting bit and none clears it, so one caller
// wins in the object's whole life, and Deinit cannot run twice.
//
// left is how many strong references stay counted, beside the 1 that a Deiniting object
// reports. It is 0 after a last release.
func (o instance) claim(w Word, left int) bool {
	return o.swap(w, w%strongOne|deinitingBit|Word(left)*strongOne)
}

// retain adds a strong reference for a caller that has one, or is in Deinit.
func (o instance) retain() error {
	o.noteSharedUse()
	for !o.isClosed() {
		switch w := o.word(); {
		case w.HasSideTable():
			return o.table(w).Retain()
		case w.IsImmortal():
			return nil
		case w.Strong() >= maxInlineStrong:
			o.migrate()
		case o.swap(w, w+strongOne):
			return nil
		}
	}
	return lifecycle.ErrStale
}

// tryRetain adds n strong references if the object is Live.
func (o instance) tryRetain(n int) error {
	o.noteSharedUse()
	for !o.isClosed() {
		switch w := o.word(); {
		case w.HasSideTable():
			return o.table(w).TryRetain(n)
		case w.IsImmortal():
			return nil
		case !w.isLive():
			return lifecycle.ErrNotLive
		case n > maxInlineStrong-w.Strong():
			o.migrate()
		case o.swap(w, w+Word(n)*strongOne):
			return nil
		}
	}
	return lifecycle.ErrNotLive
}

// release takes away n strong references. If they were the last, the object is
// Deiniting and the caller must tear it down.
func (o instance) release(n int) (last bool, err error) {
	o.noteSharedUse()
	for !o.isClosed() {
		switch w := o.word(); {
		case w.HasSideTable():
			return o.table(w).Release(n)
		case w.IsImmortal():
			return false, nil
		case w.extra() >= n:
			if o.swap(w, w-Word(n)*strongOne) {
				return false, nil
			}
		case w.extra() < n-1 || w.IsDeiniting():
			return false, lifecycle.ErrOverRelease
		case o.claim(w, 0):
			return true, nil
		}
	}
	return false, lifecycle.ErrStale
}

// settleRetain completes a retain whose add left the word outside the inline range.
func (o instance) settleRetain(after Word) error {
	switch {
	case o.isClosed() || after.extra() < 0 && !after.HasSideTable():
		return lifecycle.ErrStale
	case after.HasSideTable():
		o.add(^strongOne + 1)
		return o.table(after).Retain()
	}
	o.migrate()
	return nil
}

// settleRelease completes a release whose add left the word negative.
func (o instance) settleRelease(after Word) (last bool, err error) {
	switch {
	case o.isClosed():
		return false, lifecycle.ErrStale
	case after.HasSideTable():
		// Undo first: once the table has the release, the header may be freed.
		o.add(strongOne)
		return o.table(after).Release(1)
	case after.IsDeiniting():
		o.retain()
		return false, lifecycle.ErrOverRelease
	case o.claimAbandoned(after):
		return true, nil
	case after.extra() < -1:
		return false, lifecycle.ErrOverRelease
	}
	return false, nil // a stale copy was retained in time, and now owns the object
}

// claimAbandoned claims an object whose count an add has taken below zero. It starts
// from the word that the add left.
func (o instance) claimAbandoned(w Word) bool {
	for ; ; w = o.word() {
		switch {
		case w.HasSideTable():
			return o.table(w).Claim()
		case w.extra() >= 0 || w.IsDeiniting():
			return false
		case o.claim(w, 0):
			return true
		}
	}
}

// strongCount returns the number of strong references to a Live, mortal object, or else 0.
func (o instance) strongCount() int {
	if o.isClosed() {
		return 0
	}
	w := o.word()
	if w.HasSideTable() {
		side := o.table(w)
		if c := side.Counts(); c.State == lifecycle.Live && !side.IsImmortal() {
			return max(c.Strong, 0)
		}
	} else if w.isLive() {
		return w.Strong()
	}
	return 0
}

// retainUnowned adds n unowned references to an object that has its storage.
func (o instance) retainUnowned(n int) error {
	o.noteSharedUse()
	for !o.isGone() {
		switch w := o.word(); {
		case w.HasSideTable():
			return o.table(w).RetainUnowned(n)
		case w.IsImmortal():
			return nil
		case w.Unowned() == 0:
			return lifecycle.ErrStale
		case n > maxInlineUnowned-w.Unowned():
			o.migrate()
		case o.swap(w, w+Word(n)*unownedOne):
			return nil
		}
	}
	return lifecycle.ErrStale
}

// releaseUnowned takes away n unowned references. If they were the last, the
// caller must free the object.
func (o instance) releaseUnowned(n int) (last bool, err error) {
	o.noteSharedUse()
	for !o.isGone() {
		switch w := o.word(); {
		case w.HasSideTable():
			return o.table(w).ReleaseUnowned(n)
		case w.IsImmortal():
			return false, nil
		case n > w.Unowned() || n == w.Unowned() && !o.refreshed().isClosed():
			// The tags are read after the word, because finish closes the object
			// before it drops the object's own 1.
			return false, lifecycle.ErrOverRelease
		case o.swap(w, w-Word(n)*unownedOne):
			return n == w.Unowned(), nil
		}
	}
	return false, lifecycle.ErrStale
}

// dropOwnUnowned gives up the unowned reference that an object holds on itself.
func (o instance) dropOwnUnowned() (last bool) {
	for {
		switch w := o.word(); {
		case w.HasSideTable():
			return o.table(w).FinishDeinit()
		case w.Unowned() == 0:
			return false // an over-release got there first
		case o.swap(w, w-unownedOne):
			return w.Unowned() == 1
		}
	}
}
