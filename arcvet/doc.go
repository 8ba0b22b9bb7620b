// Package arcvet is a static analyzer that checks the ownership rule of package refs.
//
// It follows each handle, closure, container and copy-on-write value along the paths of
// a function, and reports one that leaks, is released twice, is used after its release,
// or is kept although it was only borrowed. It also reports a Deinit that would not run,
// and a closure that keeps its own owner alive.
//
// What a function does with its parameters is inferred and carried across packages, so
// code needs no annotations, except where an interface's method or a func type departs
// from the default. Where the analyzer cannot tell, it says nothing, unless its flag
// strict is set. A comment silences a deliberate case:
//
//	h.Get() //arcvet:ignore shows the fault that a released handle gives
//
// The command cmd/arcvet runs [Analyzer] alone or under go vet. The manual is
// docs/arcvet.md.
package arcvet
