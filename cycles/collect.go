package cycles

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/seam"
	_ "github.com/swiftarc/swiftarc/object" // fills in hooks
)

// Stats says what one collection did.
type Stats struct {
	// Visited is the number of objects whose types can be in a cycle.
	Visited int
	// Freed is the number of them that were unreachable. It leaves out the objects
	// that went because these released them.
	Freed int
}

// searching is held from the start of a pass until its objects are condemned. No
// user's code runs under it.
var searching sync.Mutex

// Collect frees the unreachable cycles, and whatever only they hold. It never frees
// a reachable object. If no other goroutine is at work, it frees every such cycle.
//
// All the members of a cycle become Deiniting together, so weak loads of them fail
// before the first Deinit runs. Each Deinit runs once, on the calling goroutine and
// in no set order, and can still load its fields, though their Deinit may have run.
// A strong reference to a member must not outlast the collection.
//
// Collect returns the joined errors of the Deinit methods, and a fault of kind
// lifecycle.ErrEscaped for each member that escapes. After a panic in a Deinit the
// teardown still finishes, and the panic reaches the caller.
//
// Any goroutine may call Collect. Concurrent calls take turns to search, and each
// tears down what it found. A call from a Deinit that Collect runs returns at once.
func Collect() (Stats, error) {
	if isNested() {
		return Stats{}, nil
	}
	g := listAll()
	defer wholeGraphs.put(g)
	return g.collect()
}

// collect takes passes until one can have left nothing unreachable.
func (g *graph) collect() (Stats, error) {
	stats := Stats{Visited: len(g.ids)}
	var errs []error
	for {
		condemned, mayFreeMore := g.search()
		stats.Freed += len(condemned)
		errs = append(errs, tearDown(condemned))
		if !mayFreeMore {
			return stats, errors.Join(errs...)
		}
		// A cycle that the dead held by some other reference is unreachable only
		// now. Looking again at the survivors alone makes sure that this ends.
		g.keepSpared()
	}
}

// search takes one pass over the graph, up to condemning what is unreachable.
func (g *graph) search() (condemned []heap.Handle, mayFreeMore bool) {
	searching.Lock()
	defer searching.Unlock()
	w := startWatch(g)
	defer w.stop()
	g.readEdges()
	g.spareUnexplained()
	w.spareTouchedAndSeal()
	return g.condemn()
}

// tearingDown counts the calls of tearDown in progress.
var tearingDown atomic.Int32

func tearDown(condemned []heap.Handle) error {
	if len(condemned) == 0 {
		return nil
	}
	tearingDown.Add(1)
	defer tearingDown.Add(-1)
	return seam.Object.TearDown(condemned)
}

// isNested reports whether the caller runs under tearDown.
func isNested() bool { return tearingDown.Load() > 0 && proc.IsWithin(tearDown) }
