package capi

/*
#include "swiftarc.h"

static void call_destructor(uintptr_t destructor, uintptr_t context) {
	((swiftarc_destructor)destructor)((void *)context);
}

static void look_at(void *pointer) { (void)pointer; }
*/
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// An Object owns something of C's: a context, and the C function that destroys it.
// [Adopt] and swiftarc_new make one, and a refs.Unmanaged[Object] receives one from C.
type Object struct {
	id   lifecycle.ID
	name string
	// These are integers because C may put any value in a void *, and Go's
	// collector stops the program when a pointer variable holds a bad one.
	context, destructor uintptr
}

// checkName returns what is wrong with an object's name, or "".
func checkName(name string) (problem string) {
	switch {
	case name == "":
		return "is empty"
	case len(name) > C.SWIFTARC_MAX_NAME:
		return fmt.Sprintf("is longer than %d bytes", C.SWIFTARC_MAX_NAME)
	case !utf8.ValidString(name) || strings.Contains(name, "\x00"):
		return fmt.Sprintf("is %q: want UTF-8 with no NUL", name)
	}
	return ""
}

func newObject(value Object) refs.Strong[Object] {
	s := refs.New(value)
	s.Get().id = s.ID()
	annex.SetName(s.ID(), value.name)
	return s
}

// Adopt puts a pointer to C's memory under a strong reference. destructor is a C
// function of type void (*)(void *), such as C.free. The last release calls it once
// with the pointer, on its own thread and before it returns. name says what the
// pointer is, for swiftarc_context and leak reports, in 1 to 255 bytes of UTF-8.
//
// Adopt faults, and adopts nothing, if the name is not that, an argument is nil, or
// the pointer is to Go's heap and not pinned. Under GODEBUG=cgocheck=0 it cannot see
// a pin, and refuses all of Go's heap. For a release function of another shape, use
// [refs.Adopt].
func Adopt(name string, pointer, destructor unsafe.Pointer) refs.Strong[Object] {
	problem := checkName(name)
	switch {
	case problem != "":
		problem = "the name " + problem
	case pointer == nil:
		problem = "the pointer is nil"
	case destructor == nil:
		problem = "the destructor is nil"
	case isGoMemory(pointer):
		problem = "the pointer is to Go's memory, which C may not keep"
	case isGoMemory(destructor):
		problem = "the destructor is not a C function"
	default:
		return newObject(Object{name: name, context: uintptr(pointer), destructor: uintptr(destructor)})
	}
	panic(lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrBadArgument, Op: "capi.Adopt", Detail: problem}))
}

// isGoMemory reports whether C may not keep a pointer.
func isGoMemory(pointer unsafe.Pointer) bool {
	if cgoChecks() {
		return cgoRefuses(pointer)
	}
	return isInGosHeap(pointer)
}

// cgoChecks is false under GODEBUG=cgocheck=0, which cannot change once the program runs.
var cgoChecks = sync.OnceValue(func() bool {
	return cgoRefuses(unsafe.Pointer(new(int))) // SAFETY: only its address is looked at
})

// cgoRefuses asks cgo's own check, which panics when an argument leads to a pointer
// that C may not keep. It alone knows whether a pointer is pinned.
func cgoRefuses(pointer unsafe.Pointer) (refuses bool) {
	defer func() { refuses = recover() != nil }()
	C.look_at(unsafe.Pointer(&pointer)) // SAFETY: look_at does nothing
	return false
}

// isInGosHeap asks runtime.AddCleanup, which panics for an address that is not Go's, and
// returns the zero Cleanup for that of a global variable.
func isInGosHeap(pointer unsafe.Pointer) bool {
	defer func() { _ = recover() }()
	cleanup := runtime.AddCleanup((*byte)(pointer), func(int) {}, 0) // SAFETY: the byte is never read
	cleanup.Stop()
	return cleanup != runtime.Cleanup{}
}

// Name returns the name that the object was made with.
func (o *Object) Name() string { return o.name }

// Context returns the context as an integer, which is safe whatever C put there.
func (o *Object) Context() uintptr { return o.context }

// Pointer returns the context as a pointer, which is borrowed until the handle is
// released. Call it only if the context is a real address, as an adopted one is.
func (o *Object) Pointer() unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&o.context)) // SAFETY: it is C's address, which never moves
}

// Deinit calls the destructor. It is for the runtime to call.
func (o *Object) Deinit() {
	destructor := o.destructor
	if o.destructor = 0; destructor != 0 {
		C.call_destructor(C.uintptr_t(destructor), C.uintptr_t(o.context))
	}
}
