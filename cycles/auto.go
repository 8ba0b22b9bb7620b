package cycles

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
)

const (
	// minAllowance is the fewest new objects that start an automatic collection.
	minAllowance = 4096
	// A program that has used up its allowance during a collection waits for that to
	// end. After maxWait it gets credit for grace more objects instead, because a Deinit
	// may be waiting for one of its locks.
	maxWait, grace = time.Millisecond, 256
)

var auto struct {
	// credit is how many more objects may be made before the next collection starts.
	credit atomic.Int64

	mu      sync.Mutex
	users   int
	ages    *ages         // for the collection in progress to use
	running bool          // a collection is in progress
	done    chan struct{} // closed when the latest collection has ended
}

// CollectAutomatically collects on a goroutine of its own as the program makes objects
// that can be in a cycle: after every 4,096 of them, or more in a large heap. Most of
// those collections look only at young objects, and the work is in proportion to the
// objects made. A program that stops making them keeps its garbage until [Collect].
//
// Nothing is collected inside refs.New, which would run strangers' Deinit methods
// under its caller's locks. But a goroutine that makes such objects faster than they are
// collected is slowed down: refs.New waits for the collector, for at most a millisecond
// at a time. Errors and panics of Deinit methods go to the handler of
// object.SetErrorHandler.
//
// The mode lasts until each caller has called its stop, which waits for a
// collection in progress.
func CollectAutomatically() (stop func()) {
	auto.mu.Lock()
	defer auto.mu.Unlock()
	if auto.users++; auto.users == 1 {
		auto.ages = new(ages)
		auto.credit.Store(minAllowance)
		onGrow := grown
		heap.OnGrow.Store(&onGrow)
	}
	return sync.OnceFunc(stopAuto)
}

func stopAuto() {
	auto.mu.Lock()
	if auto.users--; auto.users == 0 {
		heap.OnGrow.Store(nil)
		auto.ages = nil
	}
	done := auto.done
	auto.mu.Unlock()
	if done != nil && !isNested() {
		<-done
	}
}

// grown is heap.OnGrow.
func grown(class *heap.Class, cells int) {
	if seam.Object.ShapeOf(class) == nil || auto.credit.Add(-int64(cells)) > 0 {
		return
	}
	if inProgress := startIfDue(); inProgress != nil && (isNested() || !endsSoon(inProgress)) {
		auto.credit.Add(grace)
	}
}

func endsSoon(done <-chan struct{}) bool {
	timer := time.NewTimer(maxWait)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-timer.C:
		return false
	}
}

// startIfDue starts a collection if the credit is used up. If it cannot, because one is
// in progress, it returns the channel that is closed when that ends.
func startIfDue() (inProgress <-chan struct{}) {
	auto.mu.Lock()
	defer auto.mu.Unlock()
	switch {
	case auto.users == 0 || auto.credit.Load() > 0:
		return nil
	case auto.running:
		return auto.done
	}
	allowance := allowance()
	auto.credit.Store(int64(allowance))
	auto.ages.made += allowance
	auto.running, auto.done = true, make(chan struct{})
	go collectInBackground(auto.ages, auto.done)
	return nil
}

// allowance grows with the directory, all of which even a young pass reads.
func allowance() int {
	entries := 0
	for class := range cyclicClasses() {
		entries += class.Entries()
	}
	return max(minAllowance, entries/4)
}

func collectInBackground(a *ages, done chan<- struct{}) {
	var err error
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("swiftarc: panic in Deinit during an automatic collection: %v", value)
		}
		auto.mu.Lock()
		auto.running = false
		auto.mu.Unlock()
		close(done)
		if err != nil {
			seam.Object.Report(err) // after done, so that the handler may call stop
		}
		startIfDue()
	}()
	err = a.collect()
}

// collect takes a whole pass or a young one.
func (a *ages) collect() error {
	if a.wholePassIsDue() {
		g := listAll()
		defer wholeGraphs.put(g)
		_, err := g.collect()
		a.afterWholePass(g)
		return err
	}
	g := a.listYoung()
	defer youngGraphs.put(g)
	condemned, _ := g.search()
	a.afterYoungPass(g)
	return tearDown(condemned)
}
