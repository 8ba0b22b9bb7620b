package object

import (
	"slices"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file is the runtime's side of the cycle collector.

func (internals) ShapeOf(class *heap.Class) *seam.Shape {
	if t, ok := class.Owner.(*Type); ok && len(t.shape.Slots) > 0 {
		return &t.shape
	}
	return nil
}

func (internals) StrongCount(id heap.Handle) int {
	o := find(id)
	if o.tags == 0 {
		if w := o.word(); w.extra() >= 0 && !w.IsDeiniting() && o.refreshed().tags == 0 {
			return w.extra() + 1 // the usual case, without a call
		}
	}
	strong := o.strongCount()
	if o.refreshed().isClosed() {
		return 0 // the count may be that of a newer object in recycled storage
	}
	return strong
}

// Condemn tries again only for a load that began before the watch was sealed, and each
// goroutine has at most one of those.
func (internals) Condemn(id heap.Handle, keep int) bool {
	for {
		strong := internals{}.StrongCount(id)
		if strong == 0 {
			return false
		}
		if find(id).condemn(strong, max(strong-keep, 0)) {
			return true
		}
	}
}

func (internals) TearDown(members []heap.Handle, survivors *[]heap.Handle) error {
	t := teardown{collect: true, group: &group{members: members, survivors: survivors}}
	return t.run(instance{})
}

// addToShape adds the steps of a value at some offset in a payload to its shape.
func addToShape(p *witness.Plan, shape *seam.Shape, offset uintptr) {
	for _, s := range p.Steps {
		switch s.Kind {
		case witness.Atomic:
			shape.Slots = append(shape.Slots, offset+s.Offset)
		case witness.Strong, witness.Variant, witness.Slice, witness.Map:
			shape.HoldsMore = true
		case witness.Array:
			for i := range s.Length {
				before := len(shape.Slots)
				if addToShape(s.Elem, shape, offset+s.Offset+uintptr(i)*s.Elem.Size); len(shape.Slots) == before {
					break // no element has a slot
				}
			}
		}
	}
}

func (internals) Discard(members []heap.Handle) (rest []heap.Handle) {
	var freed [512]heap.Handle
	rest = members[:0]
	for len(members) > 0 {
		t, n := typeAt(members[0]), 0
		onlySlots := t.deinit == nil && !slices.ContainsFunc(t.plan.Steps, func(s witness.Step) bool { return s.Kind != witness.Atomic })
		for ; n < len(freed) && len(members) > 0 && typeAt(members[0]) == t; members = members[1:] {
			if o := (instance{header: heap.Locate(members[0]), id: members[0]}); onlySlots && o.isAlone() && o.slotsAreEmpty(t) {
				heap.Publish(&o.header.ID, uint64(o.id)|heap.Gone) // as in dieUnseen
				if !t.erasePlain(o.header.Payload()) || t.class.Detours()&heap.Annexed != 0 {
					o.vacate(t)
				}
				freed[n] = o.id
				n++
			} else {
				rest = append(rest, o.id)
			}
		}
		if n > 0 {
			t.class.RecycleAll(freed[:n])
		}
	}
	return rest
}

func (o instance) slotsAreEmpty(t *Type) bool {
	for _, offset := range t.shape.Slots {
		if (*Atomic)(unsafe.Add(o.header.Payload(), offset)).peek() != 0 { // SAFETY: the object is a t
			return false
		}
	}
	return true
}

// A group is a set of condemned objects. They refer to each other, so each phase of
// their teardown covers them all before the next starts.
type group struct {
	survivors *[]heap.Handle // see seam.Runtime.TearDown
	members   []heap.Handle
	phase     phase
	next      int      // in members
	journey   *journey // once a member has had an executor
}

type phase uint8

const (
	announcing phase = iota
	deiniting
	releasingFields
	finishing
	over
)

// advance works until it has pushed a frame for t, or reports that the group is
// done. It moves on before each call out, so that it can resume after a panic.
func (g *group) advance(t *teardown) (more bool) {
	for ; g.phase < over; g.phase, g.next = g.phase+1, 0 {
		for g.next < len(g.members) {
			o := find(g.members[g.next])
			g.next++
			switch typ := typeAt(o.id); g.phase {
			case announcing:
				if o.isNoted() {
					o.startDeinit(lifecycle.CycleCollected, o.here())
				}
			case deiniting:
				if typ.isolation != nil {
					if g.movesToDeinit(t, o, typ.isolation) {
						return false
					}
					g.noteFields(o, typ)
					t.deinitReturned(o, typ.isolation.deinit(o.header.Payload()))
				} else if typ.deinit != nil {
					g.noteFields(o, typ)
					t.deinit(o, typ)
				}
			case releasingFields:
				if typ.isolation != nil && g.moves(t, o) {
					return false
				}
				if t.pushValues(o.header.Payload(), typ.plan, 1); t.depth > 0 { // it may hold no references
					return true
				}
			case finishing:
				t.failed(o.finishDeinit(typ))
			}
		}
	}
	return false
}

// noteSurvivor lists an object that loses a reference in the teardown, if that could
// leave it on an unreachable cycle.
func (g *group) noteSurvivor(id heap.Handle) {
	if t := typeAt(id); t != nil && len(t.shape.Slots) > 0 && (internals{}).StrongCount(id) > 0 {
		if list := *g.survivors; len(list) == 0 || list[len(list)-1] != id {
			*g.survivors = append(list, id)
		}
	}
}

// noteFields notes what a member's own fields hold, since its Deinit may release them
// where the teardown does not see it.
func (g *group) noteFields(o instance, t *Type) {
	for i := range t.plan.Steps {
		if s := &t.plan.Steps[i]; s.Kind == witness.Strong || s.Kind == witness.Atomic {
			// SAFETY: the object is a t, and both kinds of field are one word with a handle.
			if h := (*Atomic)(unsafe.Add(o.header.Payload(), s.Offset)).peek(); h != 0 {
				g.noteSurvivor(open(h).id)
			}
		}
	}
}
