package object

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/witness"
)

// internals is this package's side of package seam. The collector's methods are in
// condemned.go.
type internals struct{}

func init() { seam.Object = internals{} }

func (internals) Report(err error) { report(err) }

func (internals) HasHandler() bool {
	handler := errorHandler.Load()
	return handler != nil && *handler != nil
}

func (internals) Close(plan *witness.Plan, value unsafe.Pointer) error {
	work := teardown{collect: true}
	work.pushValues(value, plan, 1)
	return work.run(instance{})
}
