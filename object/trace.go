package object

import (
	"iter"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/hooks"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Edge is a reference inside a value.
type Edge struct {
	Kind   lifecycle.RefKind
	Target lifecycle.ID
	// Path leads from the value to the reference: "peer", "bufs[2]", "byName[…].page".
	// A map's keys are the user's data, and are left out.
	Path string

	ticket uint64 // tells the references to a tracked object apart; 0 for other objects
}

func init() { hooks.TicketOf = func(edge any) uint64 { return edge.(Edge).ticket } }

// Trace yields the references that are not zero in the value of type t at p, in
// the order in which Destroy would release them. It reads the value, so nothing may
// write it meanwhile, except through an [Atomic]. It faults if slices and maps nest
// more than 10,000 deep in the value.
func (t *Type) Trace(p unsafe.Pointer) iter.Seq[Edge] {
	return func(yield func(Edge) bool) { tracer(yield).value(p, t.plan, "", 0) }
}

// Edges is [Type.Trace] for the payload of an object. It changes no count, and
// yields nothing once the object is Deinited. The object must be at rest: nothing
// may write its fields or release it for the last time meanwhile.
func Edges(id lifecycle.ID) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		h := heap.Handle(id)
		if h&heap.Tags != 0 || heap.Find(h) == nil {
			return
		}
		if o, t := find(h), typeAt(h); t != nil && !o.isClosed() {
			tracer(yield).value(o.header.Payload(), t.plan, "", 0)
		}
	}
}

// A tracer's methods return false once it has.
type tracer func(Edge) bool

var edgeKinds = [...]lifecycle.RefKind{
	stepStrong: lifecycle.Strong, stepAtomic: lifecycle.Strong, stepWeak: lifecycle.Weak,
	stepUnowned: lifecycle.Unowned, stepUncounted: lifecycle.UnownedUnsafe,
}

// SAFETY: throughout, at is the address of a value of the plan's or the step's type.
func (yield tracer) value(at unsafe.Pointer, p *plan, path string, depth int) bool {
	for i := range p.steps {
		if s := &p.steps[i]; !yield.step(s, unsafe.Add(at, s.offset), joinPath(path, s.path), depth) {
			return false
		}
	}
	return true
}

func (yield tracer) step(s *step, at unsafe.Pointer, path string, depth int) bool {
	if depth == maxNesting && (s.kind == stepSlice || s.kind == stepMap) {
		panic(tooDeep("Trace", s))
	}
	switch s.kind {
	case stepSelf:
		return true
	case stepAtomic:
		return yield.edge(s.kind, (*Atomic)(at).peek(), path)
	case stepVariant:
		held := s.holds(at)
		return held == nil || yield.value(at, held.plan, path, depth)
	case stepArray:
		return yield.elements(at, s.elem, s.length, path, depth, strconv.Itoa)
	case stepSlice:
		elems := *(*sliceHeader)(at)
		return yield.elements(elems.data, s.elem, elems.len, path, depth+1, strconv.Itoa)
	case stepMap:
		values := mapValues(reflect.NewAt(s.goType, at).Elem())
		return yield.elements(values.UnsafePointer(), s.elem, values.Len(), path, depth+1, func(int) string { return "…" })
	}
	return yield.edge(s.kind, *(*heap.Handle)(at), path)
}

func (yield tracer) elements(first unsafe.Pointer, p *plan, n int, path string, depth int, index func(int) string) bool {
	for i := range n {
		if !yield.value(unsafe.Add(first, uintptr(i)*p.size), p, path+"["+index(i)+"]", depth) {
			return false
		}
	}
	return true
}

func (yield tracer) edge(kind stepKind, h heap.Handle, path string) bool {
	if h == 0 {
		return true
	}
	e := Edge{Kind: edgeKinds[kind], Target: idOf(h), Path: path}
	if e.Target != lifecycle.ID(h) {
		e.ticket = uint64(h)
	}
	return yield(e)
}
