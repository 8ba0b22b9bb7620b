// Package flow follows ownership through function bodies.
//
// It is an interpreter of abstract values. A machine runs one path through one
// function, from its first statement, and asks the explorer at each branch that it
// cannot decide. The explorer runs the function again for each other answer, and stops
// a path that comes to a statement in a state that an earlier path had there.
//
// # Terms
//
//	ref      one count on an object: an obligation to release it, or a borrow
//	slot     where a ref is kept: one owning part of a variable, a field or an element
//	place    the slots of an expression; a struct has one for each of its parts
//	loan     a pointer or slice, with the refs that keep its memory good
//	truth    a bool, or whether an error is not nil
//	closure  a func literal with its variables, or a bound method
//	closer   a Go pointer or an interface whose value has a teardown method
//	duty     the ref that stands for having to call that method
//	linger   a borrow that goes on after its statement, as a goroutine's does
//
// Plain assignment puts one ref in two slots, so a release through either shows in
// both. An owned ref that no slot reaches any more has leaked.
//
// # Calls
//
// A function of the library acts as package model describes it. A func literal that is
// called or deferred where it is visible runs in line. Any other function acts by its
// [model.Summary], which is what its paths agree on.
//
// # Silence
//
// Whatever the machine cannot follow becomes untracked. A finding on a path that may be
// impossible is tentative, and stands only if no other path gets the same thing right.
// Both are otherwise reported only in strict mode, as [Unchecked].
package flow
