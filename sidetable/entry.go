package sidetable

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// MaxCount is the largest value of each count, as [Counts] reports it.
const MaxCount = 1 << 48

// An Entry is one object's side table. It is unusable until [Entry.Init].
type Entry struct {
	owner   uint64 // the ID, plus immortal; constant once the entry is shared
	strong  count
	unowned count
	weak    count
}

// immortal is a bit that no ID has.
const immortal = 1

// Counts is the content of an entry, with Swift's extra 1s.
type Counts struct {
	Strong, Unowned, Weak int
	// State is as far as the counts have got. Strong is 0 for the moment between
	// the last release and Deiniting.
	State lifecycle.State
}

// Init moves counts into an entry that no other goroutine can see yet.
func (e *Entry) Init(owner lifecycle.ID, c Counts) {
	e.owner = uint64(owner)
	e.strong = makeCount(c.Strong-1, c.State >= lifecycle.Deiniting)
	e.unowned = makeCount(c.Unowned, c.State >= lifecycle.Deinited)
	e.weak = makeCount(c.Weak, c.State >= lifecycle.Freed)
}

// InitImmortal is [Entry.Init] for an object that never goes.
func (e *Entry) InitImmortal(owner lifecycle.ID, c Counts) { e.Init(owner|immortal, c) }

// Owner returns the ID of the object, which may have been freed.
func (e *Entry) Owner() lifecycle.ID { return lifecycle.ID(e.owner &^ immortal) }

// IsImmortal reports whether the entry counts only weak references.
func (e *Entry) IsImmortal() bool { return e.owner&immortal != 0 }

// IsDeiniting reports whether Deinit has started. It stays true afterwards.
func (e *Entry) IsDeiniting() bool { return e.strong.load().flagged() }

// Strong returns the Strong of [Entry.Counts].
func (e *Entry) Strong() int { return e.strong.load().n() + 1 }

// Counts returns the counts. Each is read atomically, one after the other.
func (e *Entry) Counts() Counts {
	weak, unowned, strong := e.weak.load(), e.unowned.load(), e.strong.load()
	c := Counts{Strong: strong.n() + 1, Unowned: unowned.n(), Weak: weak.n()}
	switch {
	case c.Weak == 0:
		c.State = lifecycle.Dead
	case weak.flagged():
		c.State = lifecycle.Freed
	case unowned.flagged():
		c.State = lifecycle.Deinited
	case strong.flagged():
		c.State = lifecycle.Deiniting
	default:
		c.State = lifecycle.Live
	}
	return c
}

// A count is a signed number above one flag bit. It is a plain integer so that
// Init can set it without the cost of an atomic store.
type count int64

const (
	flag count = 1
	one  count = 2
)

func makeCount(n int, flagged bool) count {
	if flagged {
		return count(n)*one | flag
	}
	return count(n) * one
}

func (c count) n() int        { return int(c >> 1) }
func (c count) flagged() bool { return c&flag != 0 }

func (c *count) load() count {
	if step.Fine {
		step.At("load", c.word())
	}
	return count(atomic.LoadInt64((*int64)(c)))
}

func (c *count) add(d count) count {
	if step.Fine {
		step.At("add", c.word())
	}
	return count(atomic.AddInt64((*int64)(c), int64(d)))
}

func (c *count) word() *uint64 { return (*uint64)(unsafe.Pointer(c)) } // SAFETY: the same size

func (c *count) swap(old, updated count) bool {
	if step.Fine {
		step.At("swap", c.word())
	}
	return atomic.CompareAndSwapInt64((*int64)(c), int64(old), int64(updated))
}
