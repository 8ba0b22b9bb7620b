package object

import (
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/sidetable"
)

// Info is an object's header and side table at one moment.
type Info struct {
	ID    lifecycle.ID
	Type  *Type // nil if no object ever had the ID
	State lifecycle.State

	// The counts as Swift reports them. Strong never reads 0 before Dead. Unowned
	// has an extra 1 until Deinited, and Weak has one until Freed.
	Strong, Unowned, Weak int

	HasSideTable bool
	// Word is the count word in the header, or 0 once the storage is freed.
	Word Word
	// SideTableWord is the side table's strong and unowned counts in the inline
	// format, as Swift stores them. It is 0 if there is no table or they do not fit.
	SideTableWord Word

	Immortal bool
	Tracked  bool
}

// Inspect reports on an object in any state. It changes no count, never faults, and
// is safe while other goroutines use the object. An ID that no object has reads as Dead.
func Inspect(id lifecycle.ID) Info {
	h := heap.Handle(id)
	if h&heap.Tags != 0 || heap.Find(h) == nil || typeAt(h) == nil {
		return Info{ID: id, State: lifecycle.Dead}
	}
	for {
		// The word is this object's, in this state, only if the tags held still.
		o := find(h)
		if info := o.info(); o.tags == missing || o.refreshed().tags == o.tags {
			return info
		}
	}
}

func (o instance) info() Info {
	info := Info{ID: lifecycle.ID(o.id), Type: typeAt(o.id), State: lifecycle.Dead}
	info.Tracked = o.isTracked() && track.Find(info.ID) != nil
	var c sidetable.Counts
	if o.isGone() {
		side := o.findTable()
		if c = side.Counts(); side.isFree() || c.State == lifecycle.Dead {
			return info
		}
		if c.State != lifecycle.Freed {
			c.Weak-- // the object is about to give up its own
		}
		c.State, info.HasSideTable = lifecycle.Freed, true
	} else if info.Word = o.word(); info.Word.HasSideTable() {
		info.Word = tableBits | info.Word%(1<<heap.AddressBits) // without stray adds
		side := o.table(info.Word)
		c, info.HasSideTable, info.Immortal = side.Counts(), true, side.IsImmortal()
	} else {
		c, info.Immortal = o.inlineCounts(info.Word), info.Word.IsImmortal()
	}
	if o.isClosed() {
		c.State = max(c.State, lifecycle.Deinited)
		o.discountOwnUnowned(&c, &info.Word)
	} else if c.Strong < 1 {
		c.State = lifecycle.Deiniting // the last releaser is about to say so
	}
	c.Strong = max(c.Strong, 1)
	info.State, info.Strong, info.Unowned, info.Weak = c.State, c.Strong, c.Unowned, c.Weak
	if info.HasSideTable && info.Immortal {
		info.SideTableWord = immortalWord
	} else if info.HasSideTable {
		info.SideTableWord = inlineWord(c)
	}
	return info
}

// inlineWord packs counts as Swift would, or returns 0 if Swift could not.
func inlineWord(c sidetable.Counts) Word {
	if c.Strong > 2*maxInlineStrong || c.Unowned > maxInlineUnowned {
		return 0
	}
	w := nativeBit | Word(c.Unowned)*unownedOne | Word(c.Strong-1)*strongOne
	if c.State != lifecycle.Live {
		w |= deinitingBit
	}
	return w
}

// String returns a line such as "main.Conn #400000000000 Live (2/1/1)". The counts
// are strong, unowned and weak.
func (i Info) String() string {
	switch {
	case i.Type == nil:
		return fmt.Sprintf("%s %s", i.ID, i.State)
	case i.State == lifecycle.Dead:
		return fmt.Sprintf("%s %s %s", i.Type, i.ID, i.State)
	case i.Immortal:
		return fmt.Sprintf("%s %s immortal", i.Type, i.ID)
	}
	return fmt.Sprintf("%s %s %s (%d/%d/%d)", i.Type, i.ID, i.State, i.Strong, i.Unowned, i.Weak)
}

// describe is the String method of every handle.
func describe(kind string, h heap.Handle) string {
	if h == 0 {
		return kind + "(nil)"
	}
	return kind + "(" + Inspect(idOf(h)).String() + ")"
}

// All yields every object that is not Dead, in no order. It is safe in a running
// program: an object that changes state meanwhile may be missed, or seen twice if it
// becomes Freed.
func All() iter.Seq[Info] {
	return func(yield func(Info) bool) {
		for o := range instances {
			if info := Inspect(lifecycle.ID(o.id)); info.State < lifecycle.Freed && !yield(info) {
				return
			}
		}
		for _, cell := range tables.Cells() {
			if owner := tableIn(cell).Owner(); find(heap.Handle(owner)).isGone() {
				if info := Inspect(owner); info.State == lifecycle.Freed && !yield(info) {
					return
				}
			}
		}
	}
}

// instances yields the objects that have their storage.
func instances(yield func(instance) bool) {
	for _, class := range heap.Classes() {
		if _, ok := class.Owner.(*Type); !ok {
			continue
		}
		for id, header := range class.Cells() {
			if !yield(instance{header, id, atomic.LoadUint64(&header.ID) & heap.Tags}) {
				return
			}
		}
	}
}
