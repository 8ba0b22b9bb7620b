// Package ctest is the C side of package capi's tests, because a test file cannot
// use cgo. Each call into the C ABI is made on a new thread that Go has never seen.
//
// The cases in cases.c need no Go at all, so the test of cmd/libswiftarc runs them
// against the shared library too.
package ctest
