package sidetable

import (
	"math"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// Retain adds a strong reference for a caller that has one already, or that is
// running the object's Deinit.
func (e *Entry) Retain() error {
	if !e.IsImmortal() && e.strong.add(one) >= MaxCount*one {
		e.strong.add(-one)
		return lifecycle.ErrOverflow
	}
	return nil
}

// TryRetain adds n strong references if the object is Live. This is what loading a
// weak or an unowned reference does.
func (e *Entry) TryRetain(n int) error {
	if n < 1 {
		return lifecycle.ErrBadArgument
	}
	for e.owner&immortal == 0 {
		old := e.strong.load()
		if old&(flag|math.MinInt64) != 0 {
			return lifecycle.ErrNotLive
		}
		if n >= MaxCount-int(old>>1) {
			return lifecycle.ErrOverflow
		}
		if e.strong.swap(old, old+count(n)*one) {
			break
		}
	}
	return nil
}

// Release takes away n strong references. If they were the last, the object is
// now Deiniting, and the caller must run its Deinit.
func (e *Entry) Release(n int) (last bool, err error) { return release(e, n, 0, releaseSlow) }

// release inlines, as the fast paths of package object do and by the same means.
func release(e *Entry, n int, after int64, slow func(*Entry, int, int64) (bool, error)) (last bool, err error) {
	if n == 1 && e.owner&immortal == 0 {
		if step.Fine {
			step.At("add", e.strong.word())
		}
		// Ordering: each owner's writes precede its add, and the add that goes below
		// zero follows all the others, so Deinit sees every one of those writes.
		if after = atomic.AddInt64((*int64)(&e.strong), int64(-one)); after >= 0 {
			return
		}
	}
	return slow(e, n, after)
}

// releaseSlow gets the count that the add left, or 0 if there was none.
func releaseSlow(e *Entry, n int, added int64) (last bool, err error) {
	switch after := count(added); {
	case e.IsImmortal():
	case added == 0:
		return e.releaseMany(n)
	case after.flagged():
		e.strong.add(one)
		return false, lifecycle.ErrOverRelease
	case e.Claim():
		return true, nil
	case after < -one:
		return false, lifecycle.ErrOverRelease
	}
	return false, nil
}

func (e *Entry) releaseMany(n int) (last bool, err error) {
	for {
		switch old := e.strong.load(); {
		case n < 1:
			return false, lifecycle.ErrBadArgument
		case old.n() >= n:
			if e.strong.swap(old, old-count(n)*one) {
				return false, nil
			}
		case old.n() < n-1 || old.flagged():
			return false, lifecycle.ErrOverRelease
		case e.claim(old, 0):
			return true, nil
		}
	}
}

// Claim makes an object with no strong references Deiniting. It succeeds once in
// the object's life, however many callers believe that their release was the last.
func (e *Entry) Claim() bool {
	for {
		old := e.strong.load()
		if old >= 0 || old.flagged() {
			return false
		}
		if e.claim(old, 0) {
			return true
		}
	}
}

// claim is the one place that sets the deiniting flag. It does so if the count is still
// old, which lacks the flag, and leaves that many references counted.
func (e *Entry) claim(old count, left int) bool { return e.strong.swap(old, count(left)*one|flag) }

// Condemn makes a Live object Deiniting although it still has references, provided
// that they number exactly strong. They stay counted, beside the 1 that a Deiniting
// object reports, and must be released before its Deinit is over.
func (e *Entry) Condemn(strong int) bool {
	return strong > 0 && !e.IsImmortal() && e.claim(makeCount(strong-1, false), strong)
}
