// Package object is the runtime under package refs: objects without their Go types.
// Most programs need only [Inspect], [Observe] and [SetErrorHandler] from it.
//
// # An object
//
// An object is a 16-byte header with a Go value, its payload, right behind it:
//
//	+0   ID       which object this is; a handle is valid while it equals this word
//	+8   Word     the strong and unowned counts, bit for bit as in Swift
//	+16  payload
//
// At the first weak reference, or when a count fills up, the counts move to a side
// table (package sidetable) and the [Word] points there from then on. Package
// lifecycle draws the states that the counts lead through.
//
// # References
//
// [Strong], [Weak], [Unowned], [UnownedUnsafe] and [Atomic] are the untyped forms of
// the handles in package refs, and follow the ownership rule given there. [Strong]
// is Swift's AnyObject. A [Token] is a reference as an integer that C can hold.
//
// # Types
//
// [TypeOf] derives a [Type] from a Go type: its Deinit method, and its value
// witnesses, which copy, destroy and trace the references inside a value.
//
// # Ordering
//
// In the terms of Go's memory model, each release of a strong reference is
// synchronized before the start of Deinit, and before any call of
// [Strong.IsUnique] that returns true because of it.
package object
