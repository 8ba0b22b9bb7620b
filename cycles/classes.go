package cycles

import (
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/slots"
	"github.com/swiftarc/swiftarc/object"
)

// known has the classes with slots that the collector has met. The Cyclic flag of each
// one's shape follows it.
var known struct {
	mu      sync.Mutex
	types   slots.Types
	classes []*heap.Class
	cyclic  atomic.Pointer[[]*heap.Class] // those that can be on a cycle; nil if none
	listed  int                           // how many of heap.Classes have been looked at
}

// canBeOnCycle reports whether the slots of the types made so far can lead from an
// object of a class back to it.
func canBeOnCycle(class *heap.Class) bool {
	shape := seam.Object.ShapeOf(class)
	if shape == nil {
		return false
	}
	if !shape.Known.Load() {
		known.mu.Lock()
		defer known.mu.Unlock()
		meet(class)
	}
	return shape.Cyclic.Load()
}

// cyclicClasses returns the classes that can be on a cycle.
func cyclicClasses() []*heap.Class {
	known.mu.Lock()
	defer known.mu.Unlock()
	all := heap.Classes()
	for ; known.listed < len(all); known.listed++ {
		meet(all[known.listed])
	}
	if cyclic := known.cyclic.Load(); cyclic != nil {
		return *cyclic
	}
	return nil
}

// meet adds a class to known, whose lock the caller holds.
func meet(class *heap.Class) {
	shape := seam.Object.ShapeOf(class)
	if shape == nil || shape.Known.Load() {
		return
	}
	known.types.Add(class.Owner.(*object.Type).GoType())
	known.classes = append(known.classes, class)
	var cyclic []*heap.Class
	for _, c := range known.classes {
		if known.types.CanBeOnCycle(c.Owner.(*object.Type).GoType()) {
			seam.Object.ShapeOf(c).Cyclic.Store(true)
			cyclic = append(cyclic, c)
		}
	}
	if cyclic != nil {
		known.cyclic.Store(&cyclic)
	}
	shape.Known.Store(true)
}
