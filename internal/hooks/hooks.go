// Package hooks joins package object to the cycle collector, without either one
// exporting what only the other needs.
package hooks

import (
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
)

// Watch is set while the collector checks that some objects are unreachable.
//
// An operation that comes by a strong reference other than by copying one, or moves
// one into or out of an atomic slot, makes its change first and then calls this
// function with the object's ID. If it returns false, the object is condemned.
var Watch atomic.Pointer[func(id heap.Handle) (spared bool)]
