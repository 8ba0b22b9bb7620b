package memgraph

import (
	"fmt"
	"iter"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Object is one object's header. A Freed object is only a side table. A
// Dead one is only the target of a stale handle, and is in no total.
//
// The counts are as Swift reports them: Strong never reads 0, Unowned has an
// extra 1 until Deinited, and Weak has an extra 1 until Freed.
type Object struct {
	ID           lifecycle.ID    `json:"id"`
	Type         string          `json:"type"`
	State        lifecycle.State `json:"state"`
	Size         int64           `json:"size"`    // bytes of storage, header included
	OffHeap      int64           `json:"offHeap"` // as in Total
	Strong       int             `json:"strong"`
	Unowned      int             `json:"unowned"`
	Weak         int             `json:"weak"`
	Word         uint64          `json:"word,string"` // the raw count word
	HasSideTable bool            `json:"hasSideTable"`
	Immortal     bool            `json:"immortal"`
	Tracked      bool            `json:"tracked"`
	Moved        bool            `json:"moved,omitzero"` // it changed while a live or headers-only snapshot was taken
}

func (d *dump) summary(i int32) Object {
	o := &d.Objects[i]
	return Object{
		ID: o.ID, Type: d.Types[o.Type].Name, State: o.State, Size: storage(o), OffHeap: o.OffHeap,
		Strong: o.Strong, Unowned: o.Unowned, Weak: o.Weak, Word: o.Word,
		HasSideTable: o.HasSideTable, Immortal: o.Immortal, Tracked: d.track(i) != nil, Moved: o.Moved,
	}
}

// String describes the object in one line.
func (o Object) String() string {
	notes := ""
	if o.OffHeap != 0 {
		notes += " and " + size(o.OffHeap) + " off the heap"
	}
	if o.HasSideTable {
		notes += ", side table"
	}
	return fmt.Sprintf("%s %v: %v, %s%s; counts: strong %d, unowned %d, weak %d", printable.String(o.Type), o.ID, o.State, size(o.Size), notes, o.Strong, o.Unowned, o.Weak)
}

// Objects yields every object, in order of ID.
func (s *Snapshot) Objects() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for i := range int32(s.Len()) {
			if !yield(s.dump.summary(i)) {
				return
			}
		}
	}
}
