package capi

// The compiler checks each function here against its prototype in the header.
// cgo drops const from the prototypes that it writes, unless a typedef hides it.

/*
#include "swiftarc.h"
typedef const char swiftarc_const_char;
typedef const swiftarc_spec swiftarc_const_spec;
*/
import "C"

import (
	"errors"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

//export swiftarc_new
func swiftarc_new(spec *C.swiftarc_const_spec, strong *C.swiftarc_token) C.swiftarc_status {
	return yieldToken("swiftarc_new", strong, func() (object.Token, error) {
		value, err := readSpec(spec)
		if err != nil {
			return 0, err
		}
		made := newObject(value)
		defer made.Release()
		return object.Token(refs.PassRetained(made)), nil
	})
}

//export swiftarc_context
func swiftarc_context(strong C.swiftarc_token, name *C.swiftarc_const_char, context *unsafe.Pointer) C.swiftarc_status {
	return guard("swiftarc_context", func() error {
		if context == nil {
			return errNullResult
		}
		storeAddress(context, 0)
		if kind := object.Token(strong).Kind(); kind == lifecycle.Weak || kind == lifecycle.Unowned {
			return refusal(C.SWIFTARC_WRONG_KIND, "the token is %s, and would not keep the context alive; call swiftarc_load first", kind)
		}
		s, err := refs.Unmanaged[Object](strong).TakeUnretained()
		if err != nil {
			return err
		}
		defer s.Release()
		if want := C.GoString(name); name != nil && want != s.Get().name {
			return refusal(C.SWIFTARC_WRONG_TYPE, "object %s has the name %q, not %q", s.ID(), s.Get().name, want)
		}
		storeAddress(context, s.Get().context)
		return nil
	})
}

//export swiftarc_retain
func swiftarc_retain(token C.swiftarc_token) C.swiftarc_status {
	return guard("swiftarc_retain", func() error { return object.Token(token).Retain(1) })
}

//export swiftarc_release
func swiftarc_release(token C.swiftarc_token) C.swiftarc_status {
	return guard("swiftarc_release", func() error {
		err := object.Token(token).Release(1)
		// Only a bare fault is about this token. One that is wrapped came from a
		// Deinit, and its status would tell C that nothing was released.
		if fault, bare := err.(*lifecycle.Fault); err == nil || bare && fault.Kind != lifecycle.ErrEscaped {
			return err
		}
		return &statusError{C.SWIFTARC_DEINIT_FAILED, err}
	})
}

//export swiftarc_weak
func swiftarc_weak(token C.swiftarc_token, weak *C.swiftarc_token) C.swiftarc_status {
	return yieldToken("swiftarc_weak", weak, object.Token(token).Weak)
}

//export swiftarc_unowned
func swiftarc_unowned(token C.swiftarc_token, unowned *C.swiftarc_token) C.swiftarc_status {
	return yieldToken("swiftarc_unowned", unowned, func() (object.Token, error) {
		from := object.Token(token)
		made, err := from.Unowned()
		if errors.Is(err, lifecycle.ErrStale) && from.Kind() == lifecycle.Weak {
			// SWIFTARC_STALE would tell C not to release a token that outlived the storage.
			if id, _ := from.ID(); (annex.Account{ID: id, Kind: lifecycle.Weak}).Held() > 0 {
				return 0, refusal(C.SWIFTARC_NOT_LIVE, "%s has no storage to keep", object.Inspect(id))
			}
		}
		return made, err
	})
}

//export swiftarc_load
func swiftarc_load(token C.swiftarc_token, strong *C.swiftarc_token) C.swiftarc_status {
	return yieldToken("swiftarc_load", strong, func() (object.Token, error) {
		from := object.Token(token)
		if from.Kind() == lifecycle.Strong {
			if err := from.Retain(1); err != nil { // unlike TakeUnretained, it fails in a destructor
				return 0, err
			}
			return from, nil
		}
		s, err := from.TakeUnretained()
		if err != nil {
			return 0, err
		}
		defer s.Release()
		return s.PassRetained(), nil
	})
}

//export swiftarc_declare_bytes
func swiftarc_declare_bytes(strong C.swiftarc_token, bytes C.uint64_t) C.swiftarc_status {
	return guard("swiftarc_declare_bytes", func() (err error) {
		if kind := object.Token(strong).Kind(); kind == lifecycle.Weak || kind == lifecycle.Unowned {
			return refusal(C.SWIFTARC_WRONG_KIND, "the token is %s; call swiftarc_load first", kind)
		}
		s, err := object.Token(strong).TakeUnretained()
		if err != nil {
			return err
		}
		defer s.Release()
		defer recoverFault(&err)
		refs.DeclareBytes(s.ID(), int(bytes))
		return nil
	})
}

//export swiftarc_inspect
func swiftarc_inspect(token C.swiftarc_token, info *C.swiftarc_info) C.swiftarc_status {
	return guard("swiftarc_inspect", func() error { return writeInfo(object.Token(token), info) })
}

//export swiftarc_snapshot
func swiftarc_snapshot(path *C.swiftarc_const_char, options C.uint64_t) C.swiftarc_status {
	return guard("swiftarc_snapshot", func() error {
		if unknown := options &^ C.SWIFTARC_SNAPSHOT_REFERENCES; unknown != 0 {
			return refusal(C.SWIFTARC_BAD_ARGUMENT, "version %d of the library does not have the options %#x", C.SWIFTARC_ABI_VERSION, unknown)
		}
		name := C.GoString(path)
		if name == "" {
			return refusal(C.SWIFTARC_BAD_ARGUMENT, "path is NULL or empty")
		}
		var chosen []memgraph.Option
		if options&C.SWIFTARC_SNAPSHOT_REFERENCES == 0 {
			chosen = append(chosen, memgraph.HeadersOnly())
		}
		snapshot, err := memgraph.Capture(chosen...)
		if err != nil {
			return err
		}
		return snapshot.WriteFile(name)
	})
}

//export swiftarc_last_error
func swiftarc_last_error(message **C.swiftarc_const_char) C.swiftarc_status {
	return yieldText("swiftarc_last_error", message, lastError())
}

//export swiftarc_status_name
func swiftarc_status_name(status C.swiftarc_status, name **C.swiftarc_const_char) C.swiftarc_status {
	return yieldText("swiftarc_status_name", name, intern(statusName(status)))
}

//export swiftarc_abi_version
func swiftarc_abi_version(version *C.uint32_t) C.swiftarc_status {
	return guard("swiftarc_abi_version", func() error {
		if version == nil {
			return errNullResult
		}
		*version = C.SWIFTARC_ABI_VERSION
		return nil
	})
}

var errNullResult = refusal(C.SWIFTARC_BAD_ARGUMENT, "the pointer for the result is NULL")

// yieldToken is guard for a function whose result is a token. It looks at the
// pointer first, so that no reference is made that C could not receive.
func yieldToken(function string, result *C.swiftarc_token, produce func() (object.Token, error)) C.swiftarc_status {
	return guard(function, func() (err error) {
		if result == nil {
			return errNullResult
		}
		*result = 0
		defer recoverFault(&err)
		token, err := produce()
		*result = C.swiftarc_token(token)
		return err
	})
}

// yieldText is guard for a function whose result is a string in C's memory.
func yieldText(function string, result **C.swiftarc_const_char, text *C.char) C.swiftarc_status {
	return guard(function, func() error {
		if result == nil {
			return errNullResult
		}
		storeAddress(result, uintptr(unsafe.Pointer(text))) // SAFETY: C's memory does not move
		return nil
	})
}
