// Package refs has the typed handles that hold reference-counted objects.
//
//	c := refs.New(Conn{fd: fd}) // the object is released at a known moment,
//	defer c.Release()           // and its Deinit method runs then
//	use(c.Get())
//
// # Kinds of reference
//
//	Strong         keeps the object Live
//	Weak           does not; reads as empty once the object has gone
//	Unowned        does not; faults once the object has gone, and holds its storage
//	UnownedUnsafe  touches no count at all
//	Owned          a strong reference that is moved and never copied
//	Atomic         a strong reference in a slot that goroutines share
//	Backed         a strong reference behind a Go pointer, which Go's collector backs up
//	Unmanaged      an integer token, for C
//
// # Ownership
//
// Swift's compiler places retains and releases. Here you do, by one rule, which the
// arcvet command checks. Each handle that a function returns is owned, and must be
// released or moved once. Storing a handle, returning it, or passing it to a function
// that is documented to consume it, moves it: write h.Take() to give up yours, or
// h.Retain() to make another. Other parameters borrow, and so does the pointer that
// Get returns, which is good until its handle is released.
//
// A handle is one word. Release empties the variable, so releasing it again does
// nothing. On a zero handle, Retain, Weak and Unowned give zero and Get faults.
// Goroutines may share an object, each with a handle of its own or by reading one
// variable, but one variable is not safe for concurrent writes: that is what
// [Atomic] is for. Handles do not compile under ==; compare their IDs.
//
// An object alone owns the handles in its fields, nested structs, arrays, slices
// (up to their length) and maps, and releases them when it goes. Pointers,
// interfaces, channels and funcs are not followed, and neither is a field with the
// tag arc:"-".
//
// # Deinit
//
// A type may have a method Deinit() or Deinit() error. It runs once, on the
// goroutine of the last release, before that returns and under no lock of this
// library. Then the fields are released, depth first in declaration order, in
// bounded stack whatever the shape. A Deinit that releases a field itself nests as
// any call does, so leave long chains to the runtime. A type can have all this
// done elsewhere, such as on one OS thread: see [Executor].
//
// [Strong.Close] returns the errors of the Deinit methods that it causes to run;
// Release hands them to the handler of [object.SetErrorHandler], which logs them by
// default. After a panic or runtime.Goexit in Deinit the teardown still finishes, and
// the panic then reaches the caller.
//
// A subclass embeds its base first, and its Deinit calls the base's. A type whose
// Deinit would silently not run, or run twice, is refused when it is first used.
//
// # Patterns
//
// [Adopt] and [AdoptCloser] give an open file or a C pointer a last release. A
// [Closure] owns what it captures. A [Cache] finds objects by key while they are
// Live. A [Queue] is a channel that releases what is left in it. A [Scope] releases
// what it was given, last first. [Isolate] proves that a graph can be handed to
// another goroutine.
//
// [Wait] and [Group] wait until objects have gone, and say who holds them if they have
// not. [DeclareBytes] makes reports count what an object holds elsewhere. [AdoptCounted]
// and [Counted] connect objects to code that keeps counts of its own.
//
// # Safety
//
// Misuse panics with a [*lifecycle.Fault] that names the operation, the type, the
// object and its state. In every build, unless a type opts into [Recycle]:
//
//   - A handle to an object that has gone faults, and never reaches another object.
//   - A pointer kept past the last release never reaches another object's memory.
//   - Deinit never runs twice, even when misuse races with the last release.
//
// Releasing two copies of one handle takes another owner's reference, and shows
// only when that owner is next used. With tracking on (package memgraph) it faults
// at the guilty call.
package refs
