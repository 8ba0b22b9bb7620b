// Package glance reads the references in an object that other goroutines may be
// using, writing or tearing down.
//
// It reads only the object's own bytes, one aligned word at a time, and follows no
// Go pointer. Each word is some value that the field has held, and is believed only
// if it names an object or an unspent ticket. The words need not be of one moment:
// a caller that concludes anything from several must read them again.
package glance

import (
	"reflect"
	"strconv"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Ref is a reference that a field held.
type Ref struct {
	Kind   lifecycle.RefKind
	Target lifecycle.ID
	Ticket uint64 // 0 unless the handle was one
	Path   string // as in object.Edge
}

// An Unread is a field that may hold references and cannot be read safely.
type Unread struct {
	Type reflect.Type
	Path string // with "[…]" for each index
}

// A Reader reads one object at a time, for one goroutine. The zero Reader is ready.
type Reader struct {
	OmitPaths bool

	Refs   []Ref
	Unread []Unread // empty slices and nil maps are not listed

	trail []crumb
	typ   *object.Type
	plan  *witness.Plan // of typ
}

// A crumb is one step on the way to a field. Paths are spelt only for what is found.
type crumb struct {
	path  string
	index int // of an array's element, or -1
}

// Read replaces r.Refs and r.Unread with an object's. It leaves them empty if the
// object was Deinited before the reading was over.
func (r *Reader) Read(info object.Info) {
	r.Refs, r.Unread = r.Refs[:0], r.Unread[:0]
	if info.Type.IsTrivial() {
		return
	}
	if r.typ != info.Type {
		r.typ, r.plan = info.Type, witness.PlanFor(info.Type.GoType())
	}
	id := heap.Handle(info.ID)
	// The header is a Go pointer, so its cell stays a cell of this type. If that is
	// recycled meanwhile, it has another ID by the second check.
	if cell := heap.Locate(id); isOpen(cell, id) {
		if r.value(cell.Payload(), r.plan); !isOpen(cell, id) {
			r.Refs, r.Unread = r.Refs[:0], r.Unread[:0]
		}
	}
}

func isOpen(cell *heap.Header, id heap.Handle) bool {
	tags, ok := cell.TagsFor(id)
	return ok && tags&heap.Closed == 0
}

// word reads a word that another goroutine may be writing. Go's memory model gives
// such a read some value that was written there. The race detector must not see it,
// and would report an atomic load too, since the writer's stores are plain.
//
//go:norace
//go:noinline
func word(at unsafe.Pointer) uint64 {
	return *(*uint64)(at) // SAFETY: callers pass an aligned word within a payload
}

// SAFETY: throughout, at is the address of a value of the plan's or the step's type.
func (r *Reader) value(at unsafe.Pointer, p *witness.Plan) {
	for i := range p.Steps {
		s := &p.Steps[i]
		r.trail = append(r.trail, crumb{s.Path, -1})
		r.step(s, unsafe.Add(at, s.Offset))
		r.trail = r.trail[:len(r.trail)-1]
	}
}

func (r *Reader) step(s *witness.Step, at unsafe.Pointer) {
	switch s.Kind {
	case witness.Strong, witness.Atomic:
		r.handle(lifecycle.Strong, at)
	case witness.Weak:
		r.handle(lifecycle.Weak, at)
	case witness.Unowned:
		r.handle(lifecycle.Unowned, at)
	case witness.Uncounted:
		r.handle(lifecycle.UnownedUnsafe, at)
	case witness.Array:
		for i := range s.Length {
			r.trail[len(r.trail)-1].index = i
			r.value(unsafe.Add(at, uintptr(i)*s.Elem.Size), s.Elem)
		}
	case witness.Slice:
		if word(unsafe.Add(at, unsafe.Offsetof(witness.SliceHeader{}.Len))) != 0 {
			r.skip(s, "[…]")
		}
	case witness.Map:
		if word(at) != 0 {
			r.skip(s, "[…]")
		}
	case witness.Variant:
		r.variant(s, at)
	}
}

// variant asks a copy of a variant what it holds. The copy may mix two values, so its
// handles may be any bits, but the one word that says what it holds is whole.
func (r *Reader) variant(s *witness.Step, at unsafe.Pointer) {
	const wordSize = 8
	words := make([]uint64, s.GoType.Size()/wordSize)
	for i := range words {
		words[i] = word(unsafe.Add(at, i*wordSize))
	}
	copied := unsafe.Pointer(unsafe.SliceData(words)) // SAFETY: only taken for the variant if that has no Go pointer
	sight := mark.OutOfSight
	if m, ok := s.Mark.(mark.Glanceable); ok {
		sight = m.Glance(words)
	} else if !witness.HoldsGoPointers(s.GoType) {
		if held := s.Mark.(interface {
			Holds(mark.Memory) *object.Type
		}).Holds(mark.Memory{At: copied}); held != nil {
			r.value(copied, witness.PlanFor(held.GoType()))
		}
		return
	}
	switch sight {
	case mark.StartsWithStrong:
		r.handle(lifecycle.Strong, copied)
	case mark.OutOfSight:
		r.skip(s, "")
	}
}

func (r *Reader) handle(kind lifecycle.RefKind, at unsafe.Pointer) {
	h := heap.Handle(word(at)) &^ heap.Tags // an Atomic keeps a flag there
	if h == 0 || heap.Find(h) == nil {
		return
	}
	ref := Ref{Kind: kind, Target: lifecycle.ID(h)}
	if ticket := track.Lookup(h); ticket != nil {
		if ticket.SpentAt() != nil || ticket.Kind != kind {
			return
		}
		ref.Target, ref.Ticket = ticket.Object, uint64(h)
	}
	if object.Inspect(ref.Target).State != lifecycle.Dead {
		ref.Path = r.path(strconv.Itoa)
		r.Refs = append(r.Refs, ref)
	}
}

func (r *Reader) skip(s *witness.Step, suffix string) {
	if !r.OmitPaths {
		r.Unread = append(r.Unread, Unread{s.GoType, r.path(func(int) string { return "…" }) + suffix})
	}
}

func (r *Reader) path(index func(int) string) (path string) {
	if r.OmitPaths {
		return ""
	}
	for _, c := range r.trail {
		if path = witness.JoinPath(path, c.path); c.index >= 0 {
			path += "[" + index(c.index) + "]"
		}
	}
	return path
}
