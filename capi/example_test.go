//go:build cgo

package capi_test

import (
	"fmt"

	"github.com/swiftarc/swiftarc/capi"
	"github.com/swiftarc/swiftarc/capi/internal/ctest"
	"github.com/swiftarc/swiftarc/refs"
)

// An example cannot use cgo. In your code, ctest's names are C.CString, C.free and
// C.GoString.
func ExampleAdopt() {
	greeting := capi.Adopt("Greeting", ctest.CString("hello"), ctest.Free)
	kept := greeting.Retain()
	greeting.Release()

	fmt.Println(kept.Get().Name(), ctest.GoString(kept.Get().Pointer()))
	kept.Release() // calls free
	// Output: Greeting hello
}

func ExampleGuard() {
	type Journal struct{ lines []string }

	// In a file that uses cgo, this is a function marked //export.
	journalAppend := func(token uint64, line string) int32 {
		return capi.Guard("journal_append", func() error {
			journal, err := refs.Unmanaged[Journal](token).TakeUnretained()
			if err != nil {
				return err
			}
			defer journal.Release()
			journal.Get().lines = append(journal.Get().lines, line)
			return nil
		})
	}

	journal := refs.New(Journal{})
	token := uint64(refs.PassUnretained(journal))
	fmt.Println(journalAppend(token, "first"), "is SWIFTARC_OK")
	journal.Release()
	fmt.Println(journalAppend(token, "second"), "is SWIFTARC_STALE")
	// Output:
	// 0 is SWIFTARC_OK
	// 4 is SWIFTARC_STALE
}
