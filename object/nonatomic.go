package object

import (
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
)

// The two shortcuts here inline by the means of fast.go. An object with any tag takes
// the atomic path, which is always right.
//
//lint:file-ignore SA4009 parameters stand in for locals

// RetainNonatomic is [Strong.Retain] for an object whose counts no other goroutine
// changes meanwhile. refs.Strong.RetainNonatomic has the rules.
func (s Strong) RetainNonatomic() Strong { return retainNonatomic(s, nil, Strong.Retain) }

func retainNonatomic(s Strong, c *heap.Header, atomically func(Strong) Strong) Strong {
	if proc.Race {
		noteExclusiveUse(s.strong)
	} else if c = heap.Locate(s.strong); c.ID == uint64(s.strong) && c.Word < (maxInlineStrong-1)<<strongShift {
		c.Word += uint64(strongOne)
		return s
	}
	return atomically(s)
}

// ReleaseNonatomic is to [Strong.Release] as [Strong.RetainNonatomic] is to [Strong.Retain].
func (s *Strong) ReleaseNonatomic() { releaseNonatomic(s, s.strong, nil, releaseSlow) }

func releaseNonatomic(s *Strong, h heap.Handle, c *heap.Header, atomically func(heap.Handle, *heap.Header, uint64)) {
	s.strong = 0
	if proc.Race {
		noteExclusiveUse(h)
		c = heap.Locate(h)
	} else if c = heap.Locate(h); c.ID == uint64(h) && int64(c.Word) >= int64(strongOne) {
		c.Word -= uint64(strongOne)
		return
	}
	atomically(h, c, 0)
}

// noteExclusiveUse has the race detector report any retain or release of the object that
// is not ordered with this one. The counting itself stays atomic in such a build, so that
// Inspect and the cycle collector, which only read, are not reported.
func noteExclusiveUse(h heap.Handle) {
	o := find(heap.Handle(idOf(h)))
	var w Word
	proc.Unordered(func() { w = o.word() }) // an ordinary load would order this after every add
	if !o.isClosed() && !w.IsImmortal() && !(w.HasSideTable() && o.table(o.word()).IsImmortal()) {
		heap.NoteExclusiveUse(o.id)
	}
}

func noteSharedUse(h heap.Handle) { heap.NoteSharedUse(heap.Handle(idOf(h))) }

// noteSharedUse precedes each other change of the count word. It leaves out a closed object,
// whose place in the heap may be a newer one's by now.
func (o instance) noteSharedUse() {
	if proc.Race && !o.isClosed() {
		heap.NoteSharedUse(o.id)
	}
}
