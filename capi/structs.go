package capi

// #include <string.h>
// #include "swiftarc.h"
import "C"

import (
	"slices"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// The sizes of the structs in version 1, which every later library must accept. A
// field that is added must leave no padding, and zero must mean what its absence
// did. Read it only if the caller's size includes it.
const (
	firstSpecSize = 32
	firstInfoSize = 88

	// No struct will grow this far, so a larger size was never set.
	maxStructSize = 4096
)

// Go's collector inspects every value that passes through a variable of pointer
// type, and a pointer store shows it the value that is overwritten too. What C
// keeps in a pointer may be a small integer or not yet set, so these two functions
// and bytesAt move such words as integers.
//
// SAFETY: P is always a pointer type, which has the size of a uintptr.
func loadAddress[P any](from *P) uintptr         { return *(*uintptr)(unsafe.Pointer(from)) }
func storeAddress[P any](to *P, address uintptr) { *(*uintptr)(unsafe.Pointer(to)) = address }

// SAFETY: size is the struct's own, or what the C caller declares that it has.
func bytesAt[S any](s *S, size C.uint64_t) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(s)), size)
}

func checkSize(name string, size, first C.uint64_t) error {
	if size < first || size > maxStructSize {
		return refusal(C.SWIFTARC_BAD_ARGUMENT, "%s->size is %d: set it to sizeof(swiftarc_%[1]s)", name, size)
	}
	return nil
}

func readSpec(spec *C.swiftarc_spec) (Object, error) {
	if spec == nil {
		return Object{}, refusal(C.SWIFTARC_BAD_ARGUMENT, "spec is NULL")
	}
	if err := checkSize("spec", spec.size, firstSpecSize); err != nil {
		return Object{}, err
	}
	// To ignore a later version's field would be to ignore what the caller asked for.
	later := bytesAt(spec, spec.size)[min(spec.size, C.sizeof_swiftarc_spec):]
	if slices.ContainsFunc(later, func(b byte) bool { return b != 0 }) {
		return Object{}, refusal(C.SWIFTARC_BAD_ARGUMENT, "spec sets a field that version %d of the library does not have", C.SWIFTARC_ABI_VERSION)
	}
	if spec.name == nil {
		return Object{}, refusal(C.SWIFTARC_BAD_ARGUMENT, "spec->name is NULL")
	}
	name := C.GoStringN(spec.name, C.int(C.strnlen(spec.name, C.SWIFTARC_MAX_NAME+1)))
	if problem := checkName(name); problem != "" {
		return Object{}, refusal(C.SWIFTARC_BAD_ARGUMENT, "spec->name %s", problem)
	}
	return Object{name: name, context: loadAddress(&spec.context), destructor: loadAddress(&spec.destructor)}, nil
}

var kinds = [...]C.int32_t{
	lifecycle.Strong:  C.SWIFTARC_KIND_STRONG,
	lifecycle.Weak:    C.SWIFTARC_KIND_WEAK,
	lifecycle.Unowned: C.SWIFTARC_KIND_UNOWNED,
}

var states = [...]C.int32_t{
	lifecycle.Live:      C.SWIFTARC_STATE_LIVE,
	lifecycle.Deiniting: C.SWIFTARC_STATE_DEINITING,
	lifecycle.Deinited:  C.SWIFTARC_STATE_DEINITED,
	lifecycle.Freed:     C.SWIFTARC_STATE_FREED,
	lifecycle.Dead:      C.SWIFTARC_STATE_DEAD,
}

func writeInfo(token object.Token, out *C.swiftarc_info) error {
	if out == nil {
		return errNullResult
	}
	if err := checkSize("info", out.size, firstInfoSize); err != nil {
		return err
	}
	id, err := token.ID()
	if err != nil {
		return err
	}
	info, kind := object.Inspect(id), token.Kind()
	held := annex.Account{ID: id, Kind: kind}.Held()
	filled := C.swiftarc_info{
		size:            min(out.size, C.sizeof_swiftarc_info),
		id:              C.uint64_t(id),
		_type:           intern(info.Type.String()),
		kind:            kinds[kind],
		state:           states[info.State],
		flags:           flagsOf(info),
		held:            C.uint64_t(held),
		strong:          C.uint64_t(info.Strong),
		unowned:         C.uint64_t(info.Unowned),
		weak:            C.uint64_t(info.Weak),
		word:            C.uint64_t(info.Word),
		side_table_word: C.uint64_t(info.SideTableWord),
	}
	copy(bytesAt(out, filled.size), bytesAt(&filled, filled.size))

	// A strong token that holds nothing may have been passed unretained.
	if held == 0 && (kind != lifecycle.Strong || info.State >= lifecycle.Deinited) {
		return refusal(C.SWIFTARC_STALE, "this %s token for %s was already released", kind, info)
	}
	return nil
}

func flagsOf(info object.Info) (flags C.uint64_t) {
	if info.HasSideTable {
		flags |= C.SWIFTARC_FLAG_SIDE_TABLE
	}
	if info.Immortal {
		flags |= C.SWIFTARC_FLAG_IMMORTAL
	}
	if info.Tracked {
		flags |= C.SWIFTARC_FLAG_TRACKED
	}
	return flags
}
