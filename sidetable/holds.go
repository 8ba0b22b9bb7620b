package sidetable

import "github.com/swiftarc/swiftarc/lifecycle"

// RetainUnowned adds n unowned references.
func (e *Entry) RetainUnowned(n int) error {
	if e.IsImmortal() {
		return nil
	}
	return e.unowned.raise(n)
}

// ReleaseUnowned takes away n unowned references. If they were the last of a
// Deinited object, the caller must free its storage.
func (e *Entry) ReleaseUnowned(n int) (last bool, err error) {
	if e.IsImmortal() {
		return false, nil
	}
	return e.unowned.lower(n)
}

// FinishDeinit makes the object Deinited, and gives up the unowned reference that
// it held on itself. If that was the last, the caller must free its storage.
func (e *Entry) FinishDeinit() (last bool) { return e.unowned.dropOwn() }

// RetainWeak adds n weak references.
func (e *Entry) RetainWeak(n int) error { return e.weak.raise(n) }

// ReleaseWeak takes away n weak references. If they were the last of a Freed
// object, the caller must free the entry.
func (e *Entry) ReleaseWeak(n int) (last bool, err error) { return e.weak.lower(n) }

// FinishFree makes the object Freed, and gives up the weak reference that it held
// on itself. If that was the last, the caller must free the entry.
func (e *Entry) FinishFree() (last bool) { return e.weak.dropOwn() }

func (c *count) raise(n int) error {
	for {
		switch old := c.load(); {
		case n < 1:
			return lifecycle.ErrBadArgument
		case old.n() == 0:
			return lifecycle.ErrStale
		case n > MaxCount-old.n():
			return lifecycle.ErrOverflow
		case c.swap(old, old+count(n)*one):
			return nil
		}
	}
}

// lower never takes the object's own 1: only dropOwn may.
func (c *count) lower(n int) (last bool, err error) {
	for {
		switch old := c.load(); {
		case n < 1:
			return false, lifecycle.ErrBadArgument
		case n > old.n() || n == old.n() && !old.flagged():
			return false, lifecycle.ErrOverRelease
		case c.swap(old, old-count(n)*one):
			return n == old.n(), nil
		}
	}
}

func (c *count) dropOwn() (last bool) {
	for {
		old := c.load()
		if old.n() == 0 {
			return false // an over-release got there first
		}
		if c.swap(old, (old-one)|flag) {
			return old.n() == 1
		}
	}
}
