package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An instance is an object as one operation found it. The header is a Go pointer,
// so whatever races with the operation, it goes on meaning the same object unless
// the type is recycled.
type instance struct {
	header *heap.Header
	id     heap.Handle
	tags   uint64 // when it was found
}

// missing stands for the tags of an object whose header has left the heap, and
// which may have been tracked. Such an instance's header must not be used.
const missing = heap.Tags + 1 | heap.Gone | heap.Tracked

func find(id heap.Handle) instance {
	header := heap.Locate(id)
	tags, ok := header.TagsFor(id)
	if !ok {
		tags = missing
	}
	return instance{header, id, tags}
}

// open finds the object that a handle refers to, by its ID or by a ticket. A spent
// ticket leads to a missing object.
func open(h heap.Handle) instance {
	o := find(h)
	if o.isClosed() {
		if ticket := track.Lookup(h); ticket != nil && ticket.SpentAt() == nil {
			return find(heap.Handle(ticket.Object))
		} else if ticket != nil {
			o.tags = missing
		}
	}
	return o
}

// expect is open for a caller that expects certain tags, and asks [instance.isAsExpected]
// before it does anything else.
func expect(h heap.Handle, tags uint64) instance { return instance{heap.Locate(h), h, tags} }

// isAsExpected reports whether the header holds exactly o's ID and tags, which do not
// include Tracked, and no observer listens. An observed object is never without tags.
func (o instance) isAsExpected() bool {
	if step.Fine {
		step.At("load", &o.header.ID)
	}
	return atomic.LoadUint64(&o.header.ID) == uint64(o.id)|o.tags && (o.tags == 0 || observers.Load() == nil)
}

// idOf returns the ID of the object that a handle refers to, or referred to.
func idOf(h heap.Handle) lifecycle.ID {
	if ticket := track.Lookup(h); ticket != nil {
		return ticket.Object
	}
	return lifecycle.ID(h)
}

// typeAt returns the type that an object has or had, or nil if id is no object's.
func typeAt(id heap.Handle) *Type {
	if class := heap.ClassOf(id); class != nil && class.Owner != nil {
		return typeOf(id)
	}
	return nil
}

// typeOf is typeAt for an ID that is known to be an object's.
func typeOf(id heap.Handle) *Type {
	// SAFETY: an object's class is the first field of its Type. Following Owner would
	// put one more load in the way of every last release.
	return (*Type)(unsafe.Pointer(heap.ClassOf(id)))
}

// isClosed reports whether the object is Deinited or later.
func (o instance) isClosed() bool { return o.tags&heap.Closed != 0 }

// isGone reports whether the object is Freed or Dead.
func (o instance) isGone() bool { return o.tags&heap.Gone == heap.Gone }

func (o instance) isTracked() bool { return o.tags&heap.Tracked != 0 }

func (o instance) word() Word {
	if step.Fine {
		step.At("load", &o.header.Word)
	}
	return Word(atomic.LoadUint64(&o.header.Word))
}

func (o instance) add(delta Word) { step.Add(&o.header.Word, uint64(delta)) }

func (o instance) swap(old, updated Word) bool {
	if step.Fine {
		step.At("swap", &o.header.Word)
	}
	return atomic.CompareAndSwapUint64(&o.header.Word, uint64(old), uint64(updated))
}

// refreshed returns o with its tags as they are now.
func (o instance) refreshed() instance {
	tags, ok := o.header.TagsFor(o.id)
	if !ok {
		tags = missing
	}
	return instance{o.header, o.id, tags}
}

// retag changes the tags of an object that is Live or Deiniting.
func (o instance) retag(set, unset uint64) {
	for o = o.refreshed(); !o.isClosed(); o = o.refreshed() {
		old := uint64(o.id) | o.tags
		if step.Swap(&o.header.ID, old, old&^unset|set) {
			return
		}
	}
}
