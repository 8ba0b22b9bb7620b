package cycles

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/hooks"
)

// minGrowth is the fewest new objects that start an automatic collection.
const minGrowth = 4096

var auto struct {
	// credit is how many more objects may be made before the next collection.
	credit  atomic.Int64
	running atomic.Bool

	mu    sync.Mutex
	users int
	done  chan struct{} // closed when the latest collection has ended
}

// CollectAutomatically collects on a goroutine of its own whenever the program has
// made as many objects that can be in a cycle as the last collection spared, and at
// least 4,096. The work is thus in proportion to the objects made.
//
// Nothing is collected inside refs.New, which would run strangers' Deinit methods
// under its caller's locks. For the same reason allocation never waits, so a
// program that makes garbage on many goroutines at once can outrun the collector,
// and should call [Collect] as well. Errors and panics of Deinit methods go to the
// handler of object.SetErrorHandler.
//
// The mode lasts until each caller has called its stop, which waits for a
// collection in progress.
func CollectAutomatically() (stop func()) {
	auto.mu.Lock()
	defer auto.mu.Unlock()
	if auto.users++; auto.users == 1 {
		auto.credit.Store(minGrowth)
		onGrow := grown
		heap.OnGrow.Store(&onGrow)
	}
	return sync.OnceFunc(stopAuto)
}

func stopAuto() {
	auto.mu.Lock()
	if auto.users--; auto.users == 0 {
		heap.OnGrow.Store(nil)
	}
	done := auto.done
	auto.mu.Unlock()
	if done != nil && !isNested() {
		<-done
	}
}

func grown(class *heap.Class, cells int) {
	if hooks.ShapeOf(class) != nil && auto.credit.Add(-int64(cells)) <= 0 && !auto.running.Load() {
		startCollection()
	}
}

func startCollection() {
	auto.mu.Lock()
	defer auto.mu.Unlock()
	if auto.users > 0 && auto.running.CompareAndSwap(false, true) {
		auto.credit.Store(0)
		auto.done = make(chan struct{})
		go collectInBackground(auto.done)
	}
}

func collectInBackground(done chan<- struct{}) {
	var stats Stats
	var err error
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("swiftarc: panic in Deinit during an automatic collection: %v", value)
		}
		auto.credit.Add(int64(max(minGrowth, stats.Visited-stats.Freed)))
		auto.running.Store(false)
		close(done)
		if err != nil {
			hooks.Report(err) // after done, so that the handler may call stop
		}
		if auto.credit.Load() <= 0 {
			startCollection() // the program made that many meanwhile
		}
	}()
	stats, err = Collect()
}
