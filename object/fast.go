package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
)

// This file has the shortcuts of Payload, Retain and Release. A reader can skip it: each
// does what its plain twin in strong.go does, for the usual case, and otherwise calls that.
//
// The first three must inline into refs and from there into users' code. They fit the
// compiler's budget only because a call of a parameter costs less than a direct call, a
// parameter or a result less than a local, and a plain load less than an atomic one. A test holds
// them to it.
//
//lint:file-ignore SA4009 those parameters stand in for locals

// payload is payloadAny for a handle that is the ID of a Live or Deiniting object.
func payload(h heap.Handle, c *heap.Header, slow func(heap.Handle) unsafe.Pointer) unsafe.Pointer {
	if step.Fine {
		step.At("load", nil)
	}
	if c = heap.Locate(h); atomic.LoadUint64(&c.ID)&^(heap.Slow|heap.Tracked) == uint64(h) {
		return unsafe.Add(unsafe.Pointer(c), heap.HeaderSize) // SAFETY: as heap.Header.Payload
	}
	return slow(h)
}

// retain is retainAny for an object without tags: one add, and a look at what it left.
func retain(s Strong, c *heap.Header, after uint64, slow func(Strong, *heap.Header, uint64) Strong) Strong {
	if proc.Race {
		noteSharedUse(s.strong)
	}
	if step.Fine {
		step.At("load", nil)
	}
	if c = heap.Locate(s.strong); atomic.LoadUint64(&c.ID) == uint64(s.strong) {
		if step.Fine {
			step.At("add", &c.Word)
		}
		if after = atomic.AddUint64(&c.Word, uint64(strongOne)); after < maxInlineStrong<<strongShift {
			return s
		}
	}
	return slow(s, c, after)
}

// release is releaseAny for an object without tags that has other owners. A sole owner
// makes no add, which leaves its claim as the only atomic operation of the object's life.
func release(s *Strong, h heap.Handle, slow func(heap.Handle, *heap.Header, uint64)) (c *heap.Header, after uint64) {
	s.strong = 0
	// Ordering: each owner's writes precede its add, and the last release's add or claim
	// follows all the others, so Deinit sees every one of those writes. The two loads
	// only choose which of those to try.
	if proc.Race || step.Fine {
		if proc.Race {
			noteSharedUse(h)
		}
		if c = heap.Locate(h); step.Load(&c.ID) == uint64(h) && step.Load(&c.Word) != uint64(freshWord) {
			if after = step.Add(&c.Word, uint64(^strongOne+1)); after < 1<<63 {
				return
			}
		}
	} else if c = heap.Locate(h); c.ID == uint64(h) && c.Word != uint64(freshWord) {
		if after = atomic.AddUint64(&c.Word, uint64(^strongOne+1)); after < 1<<63 {
			return
		}
	}
	slow(h, c, after)
	return
}

// retainSlow is retainAny for an object with a side table.
func retainSlow(s Strong, c *heap.Header, after uint64) Strong {
	if after == 0 && step.Load(&c.ID) == uint64(s.strong)|heap.Slow {
		if w := Word(step.Load(&c.Word)); w.HasSideTable() && observers.Load() == nil {
			if side := tableAt(w); side.isOf(s.strong) && side.Retain() == nil {
				return s
			}
		}
	}
	return retainAny(s, after)
}

// releaseSlow is releaseAny for an object with a side table, and for a sole owner. Its
// conditions are spelled out one by one, because the compiler makes a longer path of
// calls that are joined by &&.
func releaseSlow(h heap.Handle, c *heap.Header, after uint64) {
	o := instance{c, h, 0}
	if id := step.Load(&c.ID); after != 0 || id != uint64(h) {
		if after == 0 && id == uint64(h)|heap.Slow {
			if w := o.word(); w.HasSideTable() && observers.Load() == nil {
				if side := tableAt(w); side.isOf(h) {
					if last, err := side.Release(1); last || err != nil {
						instance{c, h, heap.Slow}.released(h, last, err)
					}
					return
				}
			}
		}
		if h != 0 {
			releaseAny(h, Word(after))
		}
		return
	}
	t := typeOf(h)
	if !o.claim(freshWord, 0) {
		releaseAny(h, 0)
		return
	}
	if !t.isLeaf || step.Load(&c.ID) != uint64(h) { // tracking may have just tagged it
		o.refreshed().tearDown(false)
		return
	}
	// The rest is tearDown and dieUnseen for a type that holds no references.
	if !t.isInert {
		o.deinitLeaf(t, false)
		if !o.isAlone() {
			if escaped := o.finishDeinit(t); escaped != nil {
				panic(escaped)
			}
			return
		}
	}
	heap.Publish(&c.ID, uint64(h)|heap.Gone)
	if !t.erasePlain(c.Payload()) || t.class.Detours()&heap.Annexed != 0 {
		o.vacate(t)
	}
	index := proc.Pin()
	if t.class.Keep(index, h) {
		proc.Unpin(index)
		return
	}
	proc.Unpin(index)
	t.class.Return(h)
}

// Go compiles New in its caller's package. It can inline there only what that package's
// own imports have inlined, so this package and refs each use it once.
var _ = func() { New(0) }
