// Package step marks the points at which arctest.Explore may switch goroutines.
//
// Every build has a point before each operation of the library: [Before] and [On].
// Outside an exploration one costs a load and a branch. The fast paths have none, because
// an exploration observes every object, which keeps it off them.
//
// The build tag arcsteps adds a point before each atomic step inside the operations. The
// code asks for those in three ways, and without the tag each compiles to what it stands for:
//
//	step.Uint64, step.Mutex, ...      in place of the types of sync and sync/atomic
//	step.Load, step.Add, step.Swap    in place of the functions of sync/atomic
//	if step.Fine { step.At(...) }     where even those would spend inlining budget
//
// A goroutine may sleep at a point, so none may lie between proc.Pin and proc.Unpin.
package step

import "sync/atomic"

// A Point is what a goroutine is about to do.
type Point struct {
	Kind   Kind
	Op     string
	Handle uint64      // the reference that a Counting operation goes through, if it is known
	Word   *uint64     // what an Atomic step reads or writes, if it is a plain word
	Ready  func() bool // if set, the goroutine cannot go on until it is true
}

// A Kind says which explorations stop at a point.
type Kind uint8

const (
	Operation Kind = iota // all do
	Counting              // those between operations; the others stop at its atomic steps
	Atomic                // those between atomic steps
)

// A Scheduler hears from every goroutine, whether it controls that or not.
type Scheduler interface {
	// Reach returns when the caller may go on.
	Reach(Point)
	// Born tells of a new object, under the build tag only.
	Born(id uint64)
	// Rank tells where the caller comes among goroutines that were started in no set order.
	Rank(uint32)
	// Fault tells of a fault that is about to be raised or returned.
	Fault(error)
	// Unhandled offers an error that would otherwise be logged.
	Unhandled(error) (taken bool)
}

var current atomic.Pointer[Scheduler]

// Install makes s the scheduler until remove is called.
func Install(s Scheduler) (remove func()) {
	current.Store(&s)
	return func() { current.Store(nil) }
}

// Exploring reports whether an exploration is in progress.
func Exploring() bool { return current.Load() != nil }

// Before is the point before an operation that is more than its counting.
func Before(op string) {
	if current.Load() != nil {
		reachOperation(Operation, op, 0)
	}
}

// On is the point before an operation on a reference. The handle may be 0.
func On[H ~uint64](op string, handle H) {
	if current.Load() != nil {
		reachOperation(Counting, op, uint64(handle))
	}
}

// Read is the point before a mere read, for a function that must still inline: a call of a
// parameter costs less of the compiler's budget. Pass [ReachRead].
func Read(op string, reach func(op string)) {
	if current.Load() != nil {
		reach(op)
	}
}

// ReachRead is the slow path of [Read].
//
//go:noinline
func ReachRead(op string) { reach(Point{Kind: Counting, Op: op}) }

//go:noinline
func reachOperation(kind Kind, op string, handle uint64) {
	reach(Point{Kind: kind, Op: op, Handle: handle})
}

func reach(p Point) {
	if s := current.Load(); s != nil {
		(*s).Reach(p)
	}
}

// At is the point before an atomic step. word may be nil. Call it only if [Fine].
func At(op string, word *uint64) { reach(Point{Kind: Atomic, Op: op, Word: word}) }

// Faulting is the op of the step that starts to describe a fault.
const Faulting = "fault"

// Until is the point in a loop that spins until ready is true. Call it only if [Fine].
func Until(op string, ready func() bool) { reach(Point{Kind: Atomic, Op: op, Ready: ready}) }

// Born is [Scheduler.Born]. Call it only if [Fine].
func Born(id uint64) {
	if s := current.Load(); s != nil {
		(*s).Born(id)
	}
}

var ranks atomic.Uint32

// NextRank returns a greater number each time in an exploration, and 0 outside one.
func NextRank() uint32 {
	if !Exploring() {
		return 0
	}
	return ranks.Add(1)
}

// Rank is [Scheduler.Rank].
func Rank(rank uint32) {
	if s := current.Load(); s != nil {
		(*s).Rank(rank)
	}
}

// Fault is [Scheduler.Fault].
func Fault(err error) {
	if s := current.Load(); s != nil {
		(*s).Fault(err)
	}
}

// Unhandled is [Scheduler.Unhandled].
func Unhandled(err error) (taken bool) {
	s := current.Load()
	return s != nil && (*s).Unhandled(err)
}

// Load is atomic.LoadUint64.
func Load(word *uint64) uint64 {
	if Fine {
		At("load", word)
	}
	return atomic.LoadUint64(word)
}

// Add is atomic.AddUint64.
func Add(word *uint64, delta uint64) uint64 {
	if Fine {
		At("add", word)
	}
	return atomic.AddUint64(word, delta)
}

// Swap is atomic.CompareAndSwapUint64.
func Swap(word *uint64, old, updated uint64) bool {
	if Fine {
		At("swap", word)
	}
	return atomic.CompareAndSwapUint64(word, old, updated)
}
