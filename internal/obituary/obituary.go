// Package obituary tells the module's weak containers when an object has gone, so
// that they can drop its entry without wrapping the user's type.
package obituary

import (
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/lifecycle"
)

type notice struct {
	tell    func()
	earlier *notice
}

var (
	notices sync.Map     // lifecycle.ID to its latest *notice
	pending atomic.Int64 // objects in notices
)

// Subscribe arranges one call of tell, on the goroutine of the last release, after
// the object's Deinit has run and its fields are released. tell must not panic.
// The caller holds a strong reference, and the object has a side table.
func Subscribe(id lifecycle.ID, tell func()) {
	for {
		earlier, loaded := notices.LoadOrStore(id, &notice{tell: tell})
		if !loaded {
			pending.Add(1)
			return
		}
		if notices.CompareAndSwap(id, earlier, &notice{tell, earlier.(*notice)}) {
			return
		}
	}
}

// Publish makes the calls for an object that has become Deinited.
func Publish(id lifecycle.ID) {
	if pending.Load() == 0 {
		return
	}
	if latest, ok := notices.LoadAndDelete(id); ok {
		pending.Add(-1)
		for n := latest.(*notice); n != nil; n = n.earlier {
			n.tell()
		}
	}
}
