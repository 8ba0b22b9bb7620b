//go:build cgo

// Libswiftarc is the C ABI of package capi as a shared library:
//
//	go build -buildmode=c-shared -o libswiftarc.so github.com/swiftarc/swiftarc/cmd/libswiftarc
//
// Its header is capi/swiftarc.h. A process can hold only one Go library, so if you
// have Go code of your own to export, import capi there and build that instead.
package main

import _ "github.com/swiftarc/swiftarc/capi"

func main() {} // a library's main is never run
