// Package cycles frees unreachable cycles of refs.Atomic fields, while other
// goroutines keep retaining, releasing, loading and storing. Swift has no such
// collector. A program that never calls this package pays only for reading one word
// in weak, unowned and Atomic operations.
//
// # What it frees
//
// The collector follows only Atomic fields at fixed offsets in an object: in its
// struct, nested structs and arrays, but not in slices or maps. Types without one
// are never visited. Every other strong reference counts as coming from outside,
// which can keep garbage but never frees a reachable object. So a cycle with a plain
// Strong field in it leaks, as in Swift, and package memgraph reports it.
//
// # How it works
//
// One pass takes these steps. With the ring a <-> b, and c <-> d with a variable
// holding c:
//
//  1. List the objects whose types have slots, and start to watch them. From now on,
//     a load that gains a reference to one, or a store that takes one out of a slot,
//     makes its change and then tells the collector: it touches the object.
//  2. Read every slot, and count the edges into each object: 1 each.
//  3. Read every strong count: 1, 1, 2 and 1. Only c's is not explained by its edges.
//  4. Spare the unexplained and the touched, and all that they reach: c and d.
//  5. When no touch is left to handle, seal the watch. A weak or unowned load that
//     touches a or b from now on undoes its count and fails.
//  6. Condemn a and b: make each Deiniting, once any such undoing is over.
//  7. Run both Deinit methods, then release the fields of both, then finish both.
//
// # Why that is safe
//
// Retain can only copy a reference that its caller has. So if an object's count is
// explained at any moment of the watch, no outside reference to it exists from then
// on, unless a load makes one or a store takes one out of a slot, and both of those
// touch. A goroutine that is between such a change and its touch still holds the
// slot's owner, whose count is therefore unexplained, or was read before that
// goroutine came by the owner, which touched it. A weak load holds no owner, which
// is why step 5 can turn it back. The subdirectory named model has this protocol for
// the spin model checker.
//
// The argument holds for any list in step 1, since an edge from an object that is left
// out is a reference from outside. So the automatic mode mostly lists only young objects.
package cycles
