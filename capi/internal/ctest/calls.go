package ctest

/*
#include <stdlib.h>
#include "cases.h"
#include "swiftarc.h"

static const char *run_case(test_case c) { return c.run(); }

static void *kept;
static void keep(void *context) { kept = context; }
static void *give_back(void) { return kept; }
static swiftarc_status release_kept(void) { return swiftarc_release((uintptr_t)kept); }

static void retain_and_release(swiftarc_token token, int n) {
	while (n-- > 0) swiftarc_retain(token), swiftarc_release(token);
}

static void load_and_release(swiftarc_token weak, int n) {
	for (swiftarc_token strong; n > 0; n--) swiftarc_load(weak, &strong), swiftarc_release(strong);
}

static void new_and_release(int n) {
	swiftarc_spec spec = {sizeof spec, "Probe", NULL, free};
	for (swiftarc_token strong; n > 0; n--) swiftarc_new(&spec, &strong), swiftarc_release(strong);
}
*/
import "C"

import (
	"iter"
	"unsafe"

	_ "github.com/swiftarc/swiftarc/capi" // defines the header's functions
)

// Cases yields the cases of cases.c by name. Each returns the check that failed, or "".
func Cases() iter.Seq2[string, func() string] {
	return func(yield func(string, func() string) bool) {
		for i := C.int(0); C.case_at(i).name != nil; i++ {
			c := C.case_at(i)
			if !yield(C.GoString(c.name), func() string { return C.GoString(C.run_case(c)) }) {
				return
			}
		}
	}
}

// A Result is the name of a status and, for a failure, the thread's message.
type Result struct{ Status, Message string }

// OK is the Result of a call that succeeds.
var OK = Result{Status: "SWIFTARC_OK"}

// Call calls f, which returns a status, on a new C thread.
func Call(f func() int32) (r Result) {
	OnThread(func() {
		var name, message *C.char
		status := C.swiftarc_status(f())
		C.swiftarc_status_name(status, &name)
		if status != C.SWIFTARC_OK {
			C.swiftarc_last_error(&message)
		}
		r = Result{C.GoString(name), C.GoString(message)}
	})
	return r
}

func call(f func() C.swiftarc_status) Result { return Call(func() int32 { return int32(f()) }) }

// Retain calls swiftarc_retain.
func Retain[T ~uint64](token T) Result {
	return call(func() C.swiftarc_status { return C.swiftarc_retain(C.swiftarc_token(token)) })
}

// Release calls swiftarc_release.
func Release[T ~uint64](token T) Result {
	return call(func() C.swiftarc_status { return C.swiftarc_release(C.swiftarc_token(token)) })
}

// Weak calls swiftarc_weak.
func Weak[T ~uint64](token T) (uint64, Result) {
	var weak C.swiftarc_token
	r := call(func() C.swiftarc_status { return C.swiftarc_weak(C.swiftarc_token(token), &weak) })
	return uint64(weak), r
}

// Unowned calls swiftarc_unowned.
func Unowned[T ~uint64](token T) (uint64, Result) {
	var unowned C.swiftarc_token
	r := call(func() C.swiftarc_status { return C.swiftarc_unowned(C.swiftarc_token(token), &unowned) })
	return uint64(unowned), r
}

// New calls swiftarc_new with no destructor.
func New(name string, context unsafe.Pointer) (uint64, Result) {
	spec := C.swiftarc_spec{size: C.sizeof_swiftarc_spec, name: C.CString(name), context: context}
	defer C.free(unsafe.Pointer(spec.name)) // SAFETY: CString allocated it
	var strong C.swiftarc_token
	r := call(func() C.swiftarc_status { return C.swiftarc_new(&spec, &strong) })
	return uint64(strong), r
}

// Context calls swiftarc_context.
func Context[T ~uint64](token T, name string) (context unsafe.Pointer, r Result) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text)) // SAFETY: CString allocated it
	r = call(func() C.swiftarc_status { return C.swiftarc_context(C.swiftarc_token(token), text, &context) })
	return context, r
}

// DeclareBytes calls swiftarc_declare_bytes.
func DeclareBytes(token, bytes uint64) Result {
	return call(func() C.swiftarc_status { return C.swiftarc_declare_bytes(C.swiftarc_token(token), C.uint64_t(bytes)) })
}

// Keep stores a context in a variable of C's, as a library does for its callback.
func Keep(context unsafe.Pointer) { C.keep(context) }

// Kept returns what [Keep] stored.
func Kept() unsafe.Pointer { return C.give_back() }

// ReleaseKept has C cast that to a token, and release it.
func ReleaseKept() Result { return call(func() C.swiftarc_status { return C.release_kept() }) }

// Info is the part of a swiftarc_info that depends on what Go did.
type Info struct {
	Type              string
	Held, Strong      int
	Immortal, Tracked bool
}

// Inspect calls swiftarc_inspect.
func Inspect[T ~uint64](token T) (Info, Result) {
	info := C.swiftarc_info{size: C.sizeof_swiftarc_info}
	r := call(func() C.swiftarc_status { return C.swiftarc_inspect(C.swiftarc_token(token), &info) })
	return Info{
		Type: C.GoString(info._type), Held: int(info.held), Strong: int(info.strong),
		Immortal: info.flags&C.SWIFTARC_FLAG_IMMORTAL != 0, Tracked: info.flags&C.SWIFTARC_FLAG_TRACKED != 0,
	}, r
}

// References is the option of that name for [Snapshot].
const References = C.SWIFTARC_SNAPSHOT_REFERENCES

// Snapshot calls swiftarc_snapshot.
func Snapshot(path string, options uint64) Result {
	text := C.CString(path)
	defer C.free(unsafe.Pointer(text)) // SAFETY: CString allocated it
	return call(func() C.swiftarc_status { return C.swiftarc_snapshot(text, C.uint64_t(options)) })
}

// RetainAndRelease does that n times, in a loop in C.
func RetainAndRelease(token uint64, n int) { C.retain_and_release(C.swiftarc_token(token), C.int(n)) }

// LoadAndRelease does that n times, in a loop in C.
func LoadAndRelease(weak uint64, n int) { C.load_and_release(C.swiftarc_token(weak), C.int(n)) }

// NewAndRelease does that n times, in a loop in C, for an object with a destructor.
func NewAndRelease(n int) { C.new_and_release(C.int(n)) }
