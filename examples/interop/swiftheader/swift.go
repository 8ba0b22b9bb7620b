//go:build cgo && swift

package main

/*
#include <stdlib.h>

void *thing_new(void (*on_deinit)(void)); // thing.swift
void thingWillGo(void);                   // this file

// Swift's runtime, as compiled Swift calls it.
void *swift_retain(void *object);
void swift_release(void *object);
void *swift_unownedRetain(void *object);
void swift_unownedRelease(void *object);
void *swift_weakInit(void *variable, void *object);
void swift_weakDestroy(void *variable);
*/
import "C"

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/capi"
	"github.com/swiftarc/swiftarc/object"
)

// The start of every Swift object, and a Swift side table, on 64-bit Linux.
type (
	swiftHeader struct {
		_    uintptr // type metadata
		word object.Word
	}
	swiftSideTable struct {
		_    [2]uintptr // the object, and padding
		word object.Word
		weak uint32
	}
)

// These two point into Swift's memory, and are nil while there is none to read.
var (
	header *swiftHeader
	table  *swiftSideTable
)

func lookAtSwift(step string) {
	var r reading
	if header != nil {
		r.header = header.word
	}
	if r.header.HasSideTable() {
		address := r.header.SideTable()
		table = *(**swiftSideTable)(unsafe.Pointer(&address)) // SAFETY: Swift made the table there, with malloc
	}
	if table != nil {
		r.table, r.weak = table.word, int(table.weak)
	}
	r.show(step)
}

//export thingWillGo
func thingWillGo() { lookAtSwift("in deinit") }

func swiftSteps() {
	thing := C.thing_new((*[0]byte)(C.thingWillGo))
	header = (*swiftHeader)(thing) // SAFETY: it is a Swift object
	first := capi.Adopt("Thing", thing, C.swift_release)
	lookAtSwift("new")

	second := capi.Adopt("Thing", C.swift_retain(thing), C.swift_release)
	lookAtSwift("retain")

	C.swift_unownedRetain(thing)
	lookAtSwift("unowned reference")

	weak := C.malloc(C.sizeof_size_t) // Swift's weak variable is one word
	defer C.free(weak)
	C.swift_weakInit(weak, thing)
	lookAtSwift("weak reference")

	second.Release()
	lookAtSwift("release")

	first.Release()
	lookAtSwift("zombie")

	C.swift_unownedRelease(thing)
	header = nil
	lookAtSwift("release unowned")

	C.swift_weakDestroy(weak)
	table = nil
}
