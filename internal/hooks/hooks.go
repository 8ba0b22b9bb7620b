// Package hooks joins package object to packages cycles, refs and existential,
// without any of them exporting what only another needs.
package hooks

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/typemap"
)

// Watch is set while the collector checks that some objects are unreachable.
//
// An operation that comes by a strong reference other than by copying one, or moves
// one into or out of an atomic slot, makes its change first and then calls this
// function with the object's ID. If it returns false, the object is condemned.
var Watch atomic.Pointer[func(id heap.Handle) (spared bool)]

// TrackedDeinit, if package existential has set it when it was initialised, is called
// when a tracked object starts Deiniting, while its payload is still whole.
var TrackedDeinit func(id heap.Handle)

// A Shape is what the collector needs to know of a type.
type Shape struct {
	Slots     []uintptr // the offsets in a payload of its atomic slots
	HasDeinit bool
	// HoldsMore is set if it may hold strong references outside its slots.
	HoldsMore bool
}

// Package object sets these when it is initialised.
var (
	// ShapeOf returns the shape of a class's objects, or nil if they have no slots.
	ShapeOf func(*heap.Class) *Shape

	// StrongCount returns the number of strong references to a Live, mortal object, or else 0.
	StrongCount func(id heap.Handle) int

	// Condemn makes a Live object Deiniting if it has exactly that many strong
	// references. It stops counting forget of them, whose slots the caller must zero.
	Condemn func(id heap.Handle, strong, forget int) bool

	// TearDown runs the Deinit of each condemned object, then releases the fields of
	// each, then finishes each. It returns errors and faults as Close does, and
	// overwrites the slice.
	TearDown func(condemned []heap.Handle) error

	// Close destroys one value for the containers of package refs, and returns errors
	// and faults as Strong.Close does. object.TypeOf must have seen its type.
	Close func(typ typemap.Key, value unsafe.Pointer) error

	// LostDeinit says which Deinit would not run if a plain value of a type were
	// destroyed, or returns "". object.TypeOf must have seen the type.
	LostDeinit func(typ typemap.Key) string

	// Report gives an error to the handler of object.SetErrorHandler.
	Report func(error)
)
