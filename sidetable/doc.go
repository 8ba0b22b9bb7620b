// Package sidetable holds the counts of an object that has outgrown its header.
//
// An object gets an [Entry] at its first weak reference, or when an inline count
// fills up, and keeps it for good. The entry outlives the object's storage for as
// long as weak references remain, which is how they learn that the object is gone
// without holding its memory. Like Swift's, an entry is 32 bytes:
//
//	owner    the object's ID, and whether it is immortal
//	strong   strong references - 1        flag: deiniting
//	unowned  unowned references (+ 1)     flag: the 1 is gone, so it is deinited
//	weak     weak references (+ 1)        flag: the 1 is gone, so it is freed
//
// Each count keeps the next stage away with its extra 1: the object holds an
// unowned reference on itself until its Deinit is over, and a weak one until its
// storage is freed. So whoever takes a count to its end is alone in doing so, and
// the methods tell that caller by returning last.
//
// This package only counts. Package object allocates entries and acts on last.
// Every method is safe for concurrent use, and one that fails changes nothing.
// Errors are values of [lifecycle.FaultKind].
package sidetable
