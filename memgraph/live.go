package memgraph

import (
	"reflect"
	"slices"
	"time"

	"github.com/swiftarc/swiftarc/internal/glance"
	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// This file captures objects that other goroutines are using. It has three steps:
//
//  1. Read each header, and the handles in the object's own bytes. Note the fields
//     that cannot be read, and what they could hold.
//  2. Read each header again. An object that changed has Moved, which makes it a root.
//  3. Read what still looks leaked many times more. What changes has Moved too.
//
// A reference that step 1 misses only makes its target look held from outside. The
// danger is one that it counts although it was released or moved meanwhile, since
// that can hide the reference which keeps a cycle in use. Step 3 is there for that.

// An unreadField is a field of a type, in the objects where it was not read.
type unreadField struct {
	heapdump.Unread
	goType reflect.Type
	last   lifecycle.ID // the latest object that is counted
}

type fieldKey struct {
	typ  int32
	path string
}

// glanceAt reads an object, and returns its references until the next call.
func (c *capture) glanceAt(info object.Info) []glance.Ref {
	c.reader.Read(info)
	for _, u := range c.reader.Unread {
		t := c.typeIndex(info)
		if f := c.unread.at(fieldKey{t, u.Path}); f.last != info.ID {
			f.Type, f.Field, f.goType, f.last = t, u.Path, u.Type, info.ID
			f.Objects++
		}
	}
	return c.reader.Refs
}

func (c *capture) addLiveEdges(info object.Info) {
	for _, ref := range c.glanceAt(info) {
		c.addGlanced(info.ID, ref)
		if c.partial {
			c.targets = append(c.targets, object.Inspect(ref.Target))
		}
	}
}

func (c *capture) addGlanced(from lifecycle.ID, ref glance.Ref) {
	edge := c.AddEdge(from, ref.Path, ref.Kind, ref.Target)
	if ref.Ticket != 0 {
		c.stored = tables.Push(c.stored, storedTicket{ref.Ticket, edge})
	}
}

// addHolders adds the other objects that refer to the chosen ones. Where one is a
// closure or a box, it adds that one's holders too, so that a report can name a field.
func (c *capture) addHolders() {
	wanted := c.only
	for pass := 0; pass < 2 && len(wanted) > 0; pass++ {
		var wrappers []lifecycle.ID
		c.unread = tally[fieldKey, unreadField]{}
		for info := range object.All() {
			if _, chosen := slices.BinarySearch(c.only, info.ID); chosen || info.State > lifecycle.Deiniting {
				continue
			}
			for _, ref := range c.glanceAt(info) {
				if _, ok := slices.BinarySearch(wanted, ref.Target); ok {
					c.addHeader(info)
					c.addGlanced(info.ID, ref)
					if describeType(info.Type).Role != heapdump.Plain {
						wrappers = append(wrappers, info.ID)
					}
				}
			}
		}
		slices.Sort(wrappers)
		wanted = wrappers
	}
}

// unreadFields says of each field which of the captured types it could refer to.
func (c *capture) unreadFields() (fields []heapdump.Unread) {
	for _, f := range c.unread.values {
		for _, reach := range glance.Reaches(f.goType) {
			if reach.To == nil {
				f.Reaches = append(f.Reaches, heapdump.Reach{Type: heapdump.AnyType, Kind: reach.Kind})
				continue
			}
			for key, t := range c.types {
				if key.goType != nil && reach.To(key.goType.GoType()) {
					f.Reaches = append(f.Reaches, heapdump.Reach{Type: t, Kind: reach.Kind})
				}
			}
		}
		slices.SortFunc(f.Reaches, heapdump.Reach.Compare)
		f.Reaches = slices.Compact(f.Reaches)
		fields = append(fields, f.Unread)
	}
	return fields
}

// A suspect is an object that a report would call a leak.
type suspect struct {
	index int32
	holds uint64 // the sum of the fingerprints of what it holds strongly
}

func fingerprint(id lifecycle.ID) uint64 {
	x := uint64(id) * 0x9e3779b97f4a7c15
	return (x ^ x>>32) * 0xd6e8feb86659fd93
}

// markMoved is steps 2 and 3.
func (d *dump) markMoved() {
	var suspects []suspect
	for i := range d.Objects {
		o := &d.Objects[i]
		if o.Moved = hasChanged(o, object.Inspect(o.ID)); !o.Moved && o.State >= lifecycle.Deinited {
			suspects = append(suspects, suspect{index: int32(i)})
		}
	}
	if len(d.Edges) > 0 {
		suspects = append(suspects, newGraph(d).suspectCycles()...)
	}
	d.confirm(suspects)
}

func hasChanged(o *heapdump.Object, now object.Info) bool {
	return o.State != now.State || o.Strong != now.Strong || o.Unowned != now.Unowned || o.Weak != now.Weak
}

// suspectCycles returns the members of leaked cycles. What hangs off a cycle stays
// for as long as that does, so it needs no confirming. On the way it marks objects
// with more references than counts: one was seen both before and after a move.
func (g *graph) suspectCycles() (suspects []suspect) {
	for i := range int32(len(g.Objects)) {
		if b := g.balance(i); min(b.Strong, b.Unowned, b.Weak) < 0 {
			g.Objects[i].Moved = true
		} else if g.leaked[i] && g.cycle[i] != none {
			s := suspect{index: i}
			for _, e := range g.Edges[g.outStarts[i]:g.outStarts[i+1]] {
				if e.Kind == lifecycle.Strong {
					s.holds += fingerprint(g.Objects[e.To].ID)
				}
			}
			suspects = tables.Push(suspects, s)
		}
	}
	return suspects
}

// confirm marks the suspects that do not hold still. A leak reads the same for ever.
// A goroutine that keeps making and breaking a cycle can fool one reading, at best
// about one time in three, and so all but never fools thirty in a row. The pauses
// let a goroutine that was preempted halfway through a change finish it.
func (d *dump) confirm(suspects []suspect) {
	const pauses, readingsPerPause = 5, 6
	reader := glance.Reader{OmitPaths: true}
	hasMoved := func(s suspect) bool {
		o := &d.Objects[s.index]
		now := object.Inspect(o.ID)
		if o.Moved = o.Moved || hasChanged(o, now); !o.Moved && o.State == lifecycle.Live {
			reader.Read(now)
			for _, ref := range reader.Refs {
				if ref.Kind == lifecycle.Strong {
					s.holds -= fingerprint(ref.Target)
				}
			}
			o.Moved = s.holds != 0
		}
		return o.Moved
	}
	for pause := 0; pause < pauses && len(suspects) > 0; pause++ {
		time.Sleep(time.Millisecond << pause)
		for range readingsPerPause {
			suspects = slices.DeleteFunc(suspects, hasMoved)
		}
	}
}
