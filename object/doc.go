// Package object is the runtime under package refs: objects without their Go types.
// Most programs need only [Inspect], [Observe] and [SetErrorHandler] from it. The rest
// of this page is for readers who want to see how Swift's runtime works.
//
// # An object
//
// An object is a 16-byte header with a Go value, its payload, right behind it:
//
//	+0   ID       which object this is, plus three tag bits
//	+8   Word     the strong and unowned counts, bit for bit as in Swift
//	+16  payload
//
// Package lifecycle draws the five states that the counts lead through.
//
// # Glossary
//
//	handle      the one word in a reference: the object's ID, or a ticket
//	inline      counts that are in the header's Word
//	side table  where the counts move at the first weak reference, or when one fills up
//	migrate     to make that move, which is for good (package sidetable has the rest)
//	claim       to make an object Deiniting; one caller ever succeeds
//	teardown    running Deinit and releasing the fields, and so on for what they held
//	closed      Deinited or later: no handle leads to the payload any more
//	zombie      a Deinited object whose storage unowned references keep
//	free        to give storage or a side table back to the heap
//	escape      a strong reference that is left when the teardown ends
//	ticket      a handle that names one retain of a tracked object
//	token       a reference as an integer that C can hold
//	detour      a reason why new objects of a type need more than the plain birth
//
// Swift's names are swift_allocObject for [New], swift_retain and swift_release for the
// methods of [Strong], swift_tryRetain for a load, and swift_deallocObject for the end
// of a teardown.
//
// # The tags
//
// Each operation first compares its handle with the header's ID. They are equal only
// for an ordinary object, so one comparison finds every unusual case:
//
//	(none)   Live or Deiniting, with inline counts, and nothing listens
//	Slow     it has a side table, is immortal, or is observed
//	Tracked  its history is recorded, and its new handles are tickets
//	Closed   it is Deinited
//	Gone     it is Freed or Dead (the bits of Closed and Slow together)
//
// A header with another ID altogether belongs to a later object: the handle is stale.
//
// # A birth
//
//  1. [New] finds the [Type], which is made at the first use.
//  2. It takes a cell from this processor's share of the heap, and copies the value in.
//  3. It stores the Word for one strong reference, and then the ID. The object is Live.
//  4. If the type has a detour, it fills in refs.Self fields and tells whoever listens.
//
// # A death
//
//  1. The last strong release claims the object. It is Deiniting, and loads fail.
//  2. Deinit runs. Then the fields are released, which may start more deaths.
//     For a type with an [Executor], this step and the next are taken there.
//  3. The header is closed, and the object drops the unowned reference that it has held
//     on itself from birth. It is Deinited.
//  4. The last unowned release frees the storage. The object is Dead, unless it has a side
//     table: then it is Freed, and drops the weak reference that it has held on itself.
//  5. The last weak release frees the side table. The object is Dead.
//
// Most objects have no unowned or weak references, and take steps 3 and 4 as one.
//
// # Following them in the source
//
// A birth is all in New. A death passes through four files:
//
//	strong.go    releaseAny       Strong.Release, with no shortcut
//	counts.go    release, claim   step 1; a side table does the same in package sidetable
//	teardown.go  tearDown         step 2: enter runs Deinit, and drain releases the fields
//	states.go    finishDeinit     step 3
//	             freeStorage      step 4
//	             freeSideTable    step 5
//
// The source has some words of its own:
//
//	instance     an object as one operation found it: its header, ID and tags
//	cell         the memory of one header and payload, from internal/heap
//	class        the heap's allocator for one type's cells; not a class in Swift's sense
//	plan         the list of where a type's values hold references
//	leaf, inert  a type that holds no references; a leaf that has no Deinit either
//	noted        tracked or observed, so that its events must be told
//	issue, spend to make a reference's handle, and to end it: a ticket, if it is tracked
//	annex        a table beside the heap for what few objects have, such as waiters
//	condemn      to claim an object that still has references, as on a dead cycle
//	group        objects that are torn down together, as a cycle's members are
//	isolation    a type's choice of an Executor; nothing to do with refs.Isolate
//
// Read step.Load, step.Add and step.Swap as the functions of sync/atomic, and skip the
// other calls of package step: they mark where arctest.Explore may switch goroutines.
//
// # References and types
//
// [Strong], [Weak], [Unowned], [UnownedUnsafe] and [Atomic] are the untyped forms of
// the handles in package refs, and follow the ownership rule given there. [Strong]
// is Swift's AnyObject. [TypeOf] derives a [Type] from a Go type: its Deinit method,
// and its value witnesses, which copy, destroy and trace the references inside a value.
//
// # Ordering
//
// In the terms of Go's memory model, each release of a strong reference is
// synchronized before the start of Deinit, and before any call of
// [Strong.IsUnique] that returns true because of it.
//
// # The files, in reading order
//
//	word.go, header.go   the count word; the ID and its tags
//	new.go               a birth
//	counts.go            each change of an inline count, and the one claim
//	migrate.go           the move to a side table
//	states.go            each change of state after the claim
//	teardown.go          Deinit and the fields, with its stack in frames.go
//	executor.go          a teardown that moves to another goroutine
//	strong.go, weak.go, unowned.go, uncounted.go, atomic.go, token.go
//	                     one kind of reference each
//	type.go, copy.go, trace.go
//	                     type metadata, and the other two value witnesses
//	fault.go, escape.go  what misuse is told
//	inspect.go, observe.go, events.go
//	                     looking on from outside
//	collector.go, condemned.go, seam.go
//	                     what the cycle collector and the other packages need
//	fast.go, nonatomic.go
//	                     shortcuts, which change no outcome
package object
