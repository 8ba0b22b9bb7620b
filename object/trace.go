package object

import (
	"iter"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Edge is a reference inside a value.
type Edge struct {
	Kind   lifecycle.RefKind
	Target lifecycle.ID
	// Path leads from the value to the reference: "peer", "bufs[2]", "byName[…].page".
	// A map's keys are the user's data, and are left out. So is the middle of a path
	// that nesting has made longer than about 250 bytes: "kids[0].….kids[0].leaf".
	Path string

	ticket uint64 // tells the references to a tracked object apart; 0 for other objects
}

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
	witness.Strong: lifecycle.Strong, witness.Atomic: lifecycle.Strong, witness.Weak: lifecycle.Weak,
	witness.Unowned: lifecycle.Unowned, witness.Uncounted: lifecycle.UnownedUnsafe,
}

// SAFETY: throughout, at is the address of a value of the plan's or the step's type.
func (yield tracer) value(at unsafe.Pointer, p *witness.Plan, path string, depth int) bool {
	for i := range p.Steps {
		if s := &p.Steps[i]; !yield.step(s, unsafe.Add(at, s.Offset), witness.JoinPath(path, s.Path), depth) {
			return false
		}
	}
	return true
}

func (yield tracer) step(s *witness.Step, at unsafe.Pointer, path string, depth int) bool {
	if depth == maxNesting && (s.Kind == witness.Slice || s.Kind == witness.Map) {
		panic(tooDeep("Trace", s))
	}
	switch s.Kind {
	case witness.Self:
		return true
	case witness.Atomic:
		return yield.edge(s.Kind, (*Atomic)(at).peek(), path)
	case witness.Variant:
		held, at := heldBy(s, at)
		return held == nil || yield.value(at, held.plan, path, depth)
	case witness.Array:
		return yield.elements(at, s.Elem, s.Length, path, depth, strconv.Itoa)
	case witness.Slice:
		elems := *(*witness.SliceHeader)(at)
		return yield.elements(elems.Data, s.Elem, elems.Len, path, depth+1, strconv.Itoa)
	case witness.Map:
		values := witness.MapValues(reflect.NewAt(s.GoType, at).Elem())
		return yield.elements(values.UnsafePointer(), s.Elem, values.Len(), path, depth+1, func(int) string { return "…" })
	}
	return yield.edge(s.Kind, *(*heap.Handle)(at), path)
}

func (yield tracer) elements(first unsafe.Pointer, p *witness.Plan, n int, path string, depth int, index func(int) string) bool {
	path = shorten(path)
	for i := range n {
		if !yield.value(unsafe.Add(first, uintptr(i)*p.Size), p, path+"["+index(i)+"]", depth) {
			return false
		}
	}
	return true
}

// shorten leaves out the middle of a long path. Otherwise the paths in a value would
// take memory in the square of its depth.
func shorten(path string) string {
	const kept = 100 // bytes at each end, at most
	if len(path) <= 2*kept+kept/2 {
		return path
	}
	head, tail := path[:kept], path[len(path)-kept:]
	head, _, shortened := strings.Cut(head, ".…")
	if !shortened {
		head = head[:max(strings.LastIndexAny(head, ".["), 0)]
	}
	if at := strings.IndexAny(tail, ".["); at >= 0 {
		return head + ".…" + tail[at:]
	}
	return head + ".…"
}

func (yield tracer) edge(kind witness.Kind, h heap.Handle, path string) bool {
	if h == 0 {
		return true
	}
	e := Edge{Kind: edgeKinds[kind], Target: idOf(h), Path: path}
	if e.Target != lifecycle.ID(h) {
		e.ticket = uint64(h)
	}
	return yield(e)
}
