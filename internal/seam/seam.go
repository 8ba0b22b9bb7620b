// Package seam is where package object meets the module's other packages, for what
// they need of each other and no user does.
package seam

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/witness"
)

// Runtime is the part of package object that is not exported.
type Runtime interface {
	// ShapeOf returns the shape of a class's objects, or nil if they have no slots.
	ShapeOf(*heap.Class) *Shape

	// StrongCount returns the number of strong references to a Live, mortal object, or else 0.
	StrongCount(id heap.Handle) int

	// Condemn makes a Live object Deiniting, and stops counting all but keep of its strong
	// references. The caller must zero the slots that hold the others.
	Condemn(id heap.Handle, keep int) bool

	// Discard frees the condemned objects whose teardown would do nothing and be seen by
	// nobody, and returns the others in the same array. It runs no user's code.
	Discard(condemned []heap.Handle) (rest []heap.Handle)

	// TearDown runs the Deinit of each condemned object, then releases the fields of
	// each, then finishes each. It returns errors and faults as Close does, and appends
	// to survivors the Live objects with slots that it may have taken a reference from.
	TearDown(condemned []heap.Handle, survivors *[]heap.Handle) error

	// Close destroys one plain value, and returns errors and faults as Strong.Close does.
	Close(plan *witness.Plan, value unsafe.Pointer) error

	// Track starts tracking a Live object, and Untrack ends the tracking of any.
	Track(id heap.Handle) error
	Untrack(id heap.Handle)

	// Report gives an error to the handler of object.SetErrorHandler.
	Report(error)
	// HasHandler reports whether the program has set one.
	HasHandler() bool
}

// Object is package object's [Runtime]. It is there before any importer of that package runs.
var Object Runtime

// Watch is set while the collector checks that some objects are unreachable.
//
// An operation that comes by a strong reference other than by copying one, or moves
// one into or out of an atomic slot, makes its change first and then calls this
// function with the object's ID. If it returns false, the object is doomed.
var Watch step.Pointer[func(id heap.Handle) (spared bool)]

// Watches counts the times that Watch has been set. It rises after the store, and before
// the collector reads anything. So if an operation reads it, finds Watch nil, makes its
// change and reads the same number again, every pass was over before it or sees the change.
var Watches step.Int64

// OnLost hears of each refs.Backed that was lost while no error handler was set, with the
// label of the goroutine that made it. Package arctest sets it as it is initialized.
var OnLost func(maker proc.Label, loss error)

// A Shape is what the collector needs to know of a type.
type Shape struct {
	Slots     []uintptr // the offsets in a payload of its atomic slots
	HasDeinit bool
	// HasExecutor is set if its teardown, and that of its whole group, may move to an executor.
	HasExecutor bool
	// HoldsMore is set if it may hold strong references outside its slots.
	HoldsMore bool

	// Package cycles sets Known once it has met the type, and Cyclic if it can be on a cycle.
	Known, Cyclic atomic.Bool
}
