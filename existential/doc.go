// Package existential has Swift's existential containers: values whose type is
// known only at run time, with Swift's sizes and Swift's value semantics.
//
//	c := existential.New[Shape](&Circle{R: 1}) // let c: any Shape = Circle(r: 1)
//	defer c.Release()
//	c.With(func(s Shape) { fmt.Println(s.Area()) }) // read
//	c.Mutate(func(s Shape) { s.Scale(2) })          // write; no copy of c sees it
//
// A protocol is a Go interface. A type T conforms if *T implements it, and a method
// with a pointer receiver that writes is Swift's mutating func.
//
// # The containers
//
//	Any              | buffer 0 | buffer 1 | buffer 2 | type |
//	Container[P]     | buffer 0 | buffer 1 | buffer 2 | type | P's table |
//	Container2[P, Q] | buffer 0 | buffer 1 | buffer 2 | type | P's table | Q's table |
//	Class[P]         | reference | P's table |     also Weak[P] and Unowned[P]
//
// The type word leads to the value witnesses ([object.Type]), which copy and destroy
// the value. A table is a protocol witness table: the type's methods, in the
// protocol's order. [Inspect] shows all of it, and [As] casts.
//
// # Inline or boxed
//
// A value of up to three words lies in the buffer, with any handles that it has. One
// that is larger, or holds a weak reference or a Go pointer (a string, a slice, a
// map, a func or an interface has one), lies in a counted box that copies share
// until one of them is mutated. A [refs.Strong] is a class instance: the buffer
// holds the reference, calls go to the object, and all copies see its changes.
//
// # Ownership
//
// Containers follow the rule of package refs. Copy (Retain, for the class-bound
// forms) makes another owner, Take moves, Set assigns and Release ends one. An
// object, a collection of package cow or another container releases the containers
// in it. The zero container is empty, as nil is for Swift's (any P)?. One variable
// is not safe for concurrent writes, but goroutines may each use a copy.
//
// # Access
//
// With and Mutate lend the value to a function, and follow Swift's rules in every
// build. With lends a copy, so a method may assign to the container that it was called
// through. Mutate has exclusive access: any other use of the container meanwhile faults
// with [lifecycle.ErrOverlappingAccess].
//
// Get and Mutable are faster and have no scope. They return a projection: a Go
// interface that points at the value where it lies. It is borrowed until the container
// is next copied, mutated, moved, assigned or released, so use them for methods that
// cannot reach the container. What Get returns is for reading. With tracking on
// (package memgraph), a write through it into a shared box is reported as
// [lifecycle.ErrSharedWrite], and a write to a value that Set has replaced as
// [lifecycle.ErrOverlappingAccess].
//
// A projection that is kept too long never reaches another value's handles or Go
// pointers. To that end an inline value that has handles is kept in a cell, a Go
// allocation of its own that is no object and changes no count. Once the value is
// released, a projection finds those handles zero, and using one faults.
package existential
