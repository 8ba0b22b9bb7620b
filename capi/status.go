package capi

// #include "swiftarc.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// Guard runs body as the whole of a function that is exported to C, and returns a
// swiftarc_status for it:
//
//	//export journal_flush
//	func journal_flush(token C.swiftarc_token) C.swiftarc_status {
//		return C.swiftarc_status(capi.Guard("journal_flush", func() error { ... }))
//	}
//
// No error is SWIFTARC_OK. An error that is or wraps a [*lifecycle.Fault] about a
// token, a type, an argument or a limit gets that status, and any other gets
// SWIFTARC_FAILED. A panic stops here, as SWIFTARC_PANICKED.
//
// A failure sets the thread's message for swiftarc_last_error, which starts with
// function. For a panic it includes the stack.
func Guard(function string, body func() error) (status int32) {
	return int32(guard(function, body))
}

func guard(function string, body func() error) (status C.swiftarc_status) {
	returned := false
	defer func() {
		if !returned {
			status = C.SWIFTARC_PANICKED
			setLastError(fmt.Sprintf("%s: panic: %s\n\n%s", function, describe(recover()), debug.Stack()))
		}
	}()
	if err := body(); err != nil {
		status = statusOf(err)
		setLastError(function + ": " + err.Error())
	}
	returned = true
	return status
}

// describe prints a panic's value, whose own methods may panic again.
func describe(value any) (text string) {
	defer func() {
		if recover() != nil {
			text = fmt.Sprintf("a %T that cannot be printed", value)
		}
	}()
	return fmt.Sprint(value)
}

// A statusError is a failure whose status is already known.
type statusError struct {
	status C.swiftarc_status
	error
}

func refusal(status C.swiftarc_status, format string, args ...any) error {
	return &statusError{status, fmt.Errorf(format, args...)}
}

// The header's numbers are fixed, so they are never computed from Go's constants.
var faultStatuses = map[lifecycle.FaultKind]C.swiftarc_status{
	lifecycle.ErrBadArgument: C.SWIFTARC_BAD_ARGUMENT,
	lifecycle.ErrBadToken:    C.SWIFTARC_BAD_TOKEN,
	lifecycle.ErrStale:       C.SWIFTARC_STALE,
	lifecycle.ErrNotLive:     C.SWIFTARC_NOT_LIVE,
	lifecycle.ErrOverRelease: C.SWIFTARC_OVER_RELEASE,
	lifecycle.ErrOverflow:    C.SWIFTARC_OVERFLOW,
	lifecycle.ErrWrongType:   C.SWIFTARC_WRONG_TYPE,
}

func statusOf(err error) C.swiftarc_status {
	if known, ok := err.(*statusError); ok {
		return known.status
	}
	kind, _ := errors.AsType[lifecycle.FaultKind](err)
	if status, ok := faultStatuses[kind]; ok {
		return status
	}
	return C.SWIFTARC_FAILED
}

var statusNames = map[C.swiftarc_status]string{
	C.SWIFTARC_OK:            "SWIFTARC_OK",
	C.SWIFTARC_FAILED:        "SWIFTARC_FAILED",
	C.SWIFTARC_BAD_ARGUMENT:  "SWIFTARC_BAD_ARGUMENT",
	C.SWIFTARC_BAD_TOKEN:     "SWIFTARC_BAD_TOKEN",
	C.SWIFTARC_STALE:         "SWIFTARC_STALE",
	C.SWIFTARC_NOT_LIVE:      "SWIFTARC_NOT_LIVE",
	C.SWIFTARC_OVER_RELEASE:  "SWIFTARC_OVER_RELEASE",
	C.SWIFTARC_OVERFLOW:      "SWIFTARC_OVERFLOW",
	C.SWIFTARC_WRONG_KIND:    "SWIFTARC_WRONG_KIND",
	C.SWIFTARC_WRONG_TYPE:    "SWIFTARC_WRONG_TYPE",
	C.SWIFTARC_DEINIT_FAILED: "SWIFTARC_DEINIT_FAILED",
	C.SWIFTARC_PANICKED:      "SWIFTARC_PANICKED",
}

func statusName(status C.swiftarc_status) string {
	if name, ok := statusNames[status]; ok {
		return name
	}
	return "unknown status"
}

// recoverFault is deferred where no Deinit runs, so that a fault that is raised is
// the call's own: the runtime has no other way to report a full heap.
func recoverFault(err *error) {
	switch value := recover().(type) {
	case nil:
	case *lifecycle.Fault:
		*err = value
	default:
		panic(value)
	}
}
