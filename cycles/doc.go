// Package cycles frees unreachable cycles of refs.Atomic fields, while other
// goroutines keep retaining, releasing, loading and storing. Swift has no such
// collector. A program that never calls this package pays only for reading one word
// in weak, unowned and Atomic operations.
//
// # What it frees
//
// The collector follows only Atomic fields at fixed offsets in an object: in its
// struct, nested structs and arrays, but not in slices or maps. A type whose slots
// cannot lead back to it is never visited. Every other strong reference counts as
// coming from outside, which can keep garbage but never frees a reachable object. So a
// cycle with a plain Strong field in it leaks, as in Swift, and package memgraph says why.
//
// # How it works
//
// One search takes steps 1 to 6. With the ring a <-> b, and c <-> d with a variable
// holding c:
//
//  1. List the objects whose types can be on a cycle, and start to watch them. From now on,
//     a load that gains a reference to one, or a store that takes one out of a slot,
//     makes its change and then tells the collector: it touches the object.
//  2. Read every slot, and count the edges into each object: 1 each.
//  3. Read every strong count: 1, 1, 2 and 1. Only c's is not explained by its edges.
//  4. Spare the unexplained and the touched, and all that they reach: c and d.
//  5. When no touch is left to handle, seal the watch. That dooms a and b: a weak or
//     unowned load that touches one of them from now on fails.
//  6. Condemn a and b: make each Deiniting, and set its count to its edges.
//  7. Run both Deinit methods, then release the fields of both, then finish both.
//  8. If that has left other cycles with no reference from outside, search just those.
//
// # Why that is safe
//
// Retain can only copy a reference that its caller has. So if an object's count is
// explained at any moment of the watch, no outside reference to it exists from then
// on, unless a load makes one or a store takes one out of a slot, and both of those
// touch. A goroutine that is between such a change and its touch still holds the
// slot's owner, whose count is therefore unexplained, or was read before that
// goroutine came by the owner, which touched it.
//
// A weak load holds no owner, so it may count a reference to a doomed object. It takes
// four steps: it touches, counts, touches again, and reads the object's state. If the
// watch is still there, the second touch fails. If not, the object has been condemned,
// and the state shows that. Either way the load fails, and leaves its count for step 6
// to drop. So the collector waits for no load, and no load waits for a teardown. The first
// touch keeps later loads off the count, so each goroutine can make step 6 try again only once.
//
// The subdirectory named model has this protocol for the spin model checker.
//
// The argument holds for any list in step 1, since an edge from an object that is left
// out is a reference from outside. So the automatic mode mostly lists only young objects,
// and step 8 may guess which objects to list.
package cycles
