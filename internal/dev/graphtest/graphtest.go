// Package graphtest writes snapshots by hand, for the tests of the code that
// reads them. It keeps counts in step with references, and tears nothing down.
package graphtest

import (
	"bytes"
	"slices"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// A Heap is a snapshot in the making. The zero Heap is empty and untracked.
type Heap struct {
	builder heapdump.Builder
	objects []*Object
	site    int32
}

// An Object is a header in a Heap. A test may change its fields directly.
type Object struct {
	heapdump.Object
	heap  *Heap
	track *heapdump.Track
}

// At turns tracking on, and sets the call site of what follows.
func (h *Heap) At(function, file string, line int) *Heap {
	h.site = h.builder.Stack(heapdump.Stack{
		{Function: function, File: file, Line: line},
		{Function: "main.main", File: "app/main.go", Line: 12},
	})
	return h
}

// New adds a plain object of 48 bytes, with one strong reference from outside.
func (h *Heap) New(typeName string) *Object { return h.NewAs(typeName, heapdump.Plain) }

// NewAs is New for a type with the given role.
func (h *Heap) NewAs(typeName string, role heapdump.Role) *Object {
	o := &Object{heap: h, Object: heapdump.Object{
		// The top bit catches any ID that passes through a float64.
		ID:   1<<63 | lifecycle.ID(len(h.objects)+1),
		Type: h.builder.Type(heapdump.Type{Name: typeName, Role: role}),
		Size: 48, State: lifecycle.Live, Strong: 1, Unowned: 1, Weak: 1,
	}}
	if h.site != 0 {
		o.track = &heapdump.Track{Allocated: h.site}
	}
	h.objects = append(h.objects, o)
	o.record(lifecycle.Created, 0)
	o.ticket(lifecycle.Strong, heapdump.NoEdge, false)
	return o
}

// Own moves child's first reference from outside into a field, and returns child.
func (o *Object) Own(field string, child *Object) *Object {
	edge := o.heap.builder.AddEdge(o.ID, field, lifecycle.Strong, child.ID)
	if child.track != nil {
		child.track.Retains[0].Edge = edge
	}
	return child
}

// Store retains target into a field.
func (o *Object) Store(field string, kind lifecycle.RefKind, target *Object) {
	target.retain(kind, o.heap.builder.AddEdge(o.ID, field, kind, target.ID), false)
}

// Retain adds a reference from outside.
func (o *Object) Retain(kind lifecycle.RefKind) { o.retain(kind, heapdump.NoEdge, false) }

// Export adds a reference held by C.
func (o *Object) Export(kind lifecycle.RefKind) {
	o.heap.builder.AddTokens(o.ID, kind, 1)
	o.retain(kind, heapdump.NoEdge, true)
}

// Release drops the object's first reference. If that was the last, the object
// goes as far towards Dead as its other references allow.
func (o *Object) Release() {
	if o.track != nil {
		o.track.Retains = slices.Delete(o.track.Retains, 0, 1)
	}
	if o.Strong > 1 {
		o.Strong--
		o.record(lifecycle.Released, lifecycle.Strong)
		return
	}
	o.record(lifecycle.Released, lifecycle.Strong)
	o.advance(lifecycle.LastStrongReleased)
	o.Unowned--
	o.advance(lifecycle.DeinitFinished)
	if o.Unowned == 0 {
		o.Weak--
		o.advance(lifecycle.LastUnownedReleased)
		if o.Weak == 0 && o.HasSideTable {
			o.advance(lifecycle.LastWeakReleased)
		}
	}
}

func (o *Object) advance(cause lifecycle.Cause) {
	o.State, _ = lifecycle.Next(o.State, cause, o.HasSideTable)
	o.record(lifecycle.StateChanged, 0)
	if o.track != nil {
		o.track.Events[len(o.track.Events)-1].Cause = cause
	}
}

func (o *Object) retain(kind lifecycle.RefKind, edge int32, token bool) {
	switch kind {
	case lifecycle.Strong:
		o.Strong++
	case lifecycle.Unowned:
		o.Unowned++
	case lifecycle.Weak:
		if !o.HasSideTable {
			o.HasSideTable = true
			o.record(lifecycle.SideTableMade, 0)
		}
		o.Weak++
	default:
		return
	}
	o.record(lifecycle.Retained, kind)
	o.ticket(kind, edge, token)
}

func (o *Object) ticket(kind lifecycle.RefKind, edge int32, token bool) {
	if o.track != nil {
		o.track.Retains = append(o.track.Retains, heapdump.Retain{Stack: o.heap.site, Edge: edge, Kind: kind, Token: token})
	}
}

func (o *Object) record(kind lifecycle.EventKind, ref lifecycle.RefKind) {
	if o.track != nil {
		o.track.Events = append(o.track.Events, heapdump.Event{
			Kind: kind, Ref: ref, State: o.State, Stack: o.heap.site,
			Strong: o.Strong, Unowned: o.Unowned, Weak: o.Weak, HasSideTable: o.HasSideTable,
		})
	}
}

// Dump ends the heap's use. It panics if the heap is inconsistent.
func (h *Heap) Dump() *heapdump.Dump {
	for _, o := range h.objects {
		o.Word = uint64(o.Strong-1)<<33 | uint64(o.Unowned)<<1
		if o.HasSideTable {
			o.Word = 1 << 63
		}
		h.builder.AddObject(o.Object)
		if o.track != nil {
			h.builder.AddTrack(o.ID, *o.track)
		}
	}
	s, err := h.builder.Build()
	if err != nil {
		panic(err)
	}
	s.SideTableSize = 32
	return s
}

// Snapshot is Open of Dump.
func (h *Heap) Snapshot() *memgraph.Snapshot { return Open(h.Dump()) }

// Open returns d as a user would get it from a file. It panics if d is inconsistent.
func Open(d *heapdump.Dump) *memgraph.Snapshot {
	var file bytes.Buffer
	if _, err := d.WriteTo(&file); err != nil {
		panic(err)
	}
	s, err := memgraph.Read(&file)
	if err != nil {
		panic(err)
	}
	return s
}
