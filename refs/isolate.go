package refs

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Isolated is a value whose objects nothing else refers to, so the goroutine that
// extracts it can use them without locks. Only [Isolate] makes one, and it gives no
// access to the value: a channel or a parameter of this type demands the proof.
//
// It is moved and never copied. The zero Isolated holds nothing.
type Isolated[T any] struct {
	_     mark.MoveOnly
	value T `arc:"."`
	full  bool
}

// Isolate proves that every strong, weak and unowned reference to the objects that
// value holds strongly, at any depth, lies in value or in those objects. T is a handle,
// or a value that holds handles. On success it moves the value out of the variable.
//
// Otherwise it changes nothing, and returns a [lifecycle.ErrNotIsolated] fault that
// gives the path to a shared object. An immortal object counts as shared.
//
// It sees only counted references: not Go pointers, an [UnownedUnsafe] or a token from
// [PassUnretained]. It does not follow handles that their holder does not own, such as
// those in a [Resource]. The graph may refer weakly or unowned to objects outside it.
//
// It reads an object's handles once it has found all references to that object, so it
// is safe to call while another goroutine writes a shared one. The exception is an
// object that could be on a cycle, of any kinds of reference, going by its type. That
// one and what it holds are read to find out, and must be at rest.
func Isolate[T any](value *T) (Isolated[T], error) {
	if value == nil {
		return Isolated[T]{}, typeFault[T](isolateOp, lifecycle.ErrBadArgument, "the pointer is nil")
	}
	t := object.TypeOf[T]()
	if t.IsTrivial() {
		return Isolated[T]{}, noHandles[T](isolateOp)
	}
	// Move first: the variable may be a field of the graph, whose edges would count twice.
	moved := Move(value)
	if err := proveIsolated(t.Trace(unsafe.Pointer(&moved))); err != nil { // SAFETY: t describes T
		*value = moved
		return Isolated[T]{}, err
	}
	return Isolated[T]{value: moved, full: true}, nil
}

// Extract moves the value out, and leaves the variable zero. It faults if that is zero already.
func (i *Isolated[T]) Extract() T {
	if !i.full {
		panic(typeFault[T]("Isolated.Extract", lifecycle.ErrZeroHandle, "it was never set, or was extracted, released or taken"))
	}
	return Move(i).value
}

// Release releases the handles in the value and empties the variable.
func (i *Isolated[T]) Release() { Destroy(i) }

// Take moves the Isolated out of the variable, which it leaves zero.
func (i *Isolated[T]) Take() Isolated[T] { return Move(i) }

// Set consumes other and stores it, then releases what the variable held.
func (i *Isolated[T]) Set(other Isolated[T]) { Assign(i, other) }

// IsZero reports whether i holds nothing.
func (i Isolated[T]) IsZero() bool { return !i.full }
