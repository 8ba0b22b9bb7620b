// Package capi lets C hold this runtime's objects, and Go hold C's.
//
// Importing it links the functions of swiftarc.h, the header in this directory,
// into the program. They work on tokens: references as plain integers, which
// [refs.PassRetained] makes and [refs.Unmanaged] turns back into handles. C code in
// any cgo package can call them, and so can the host of a library that is built
// with -buildmode=c-shared.
//
// The Go side is small:
//
//   - [Adopt] puts a C pointer and its release function under a strong reference.
//   - [Object] is the type of what Adopt and swiftarc_new make.
//   - [Guard] gives your own exported functions the manners of the header's: a
//     status, a message for swiftarc_last_error, and no panic into C.
//
// The package needs cgo. Without it, it builds and is empty.
//
// # What cannot be stopped
//
// A panic becomes a status, but Go's fatal errors still end the process: running out
// of memory or stack, and a call of [runtime.Goexit] on a thread that C made.
// [testing.T.Fatal] makes that call, so keep it out of a Deinit that C may cause.
package capi
