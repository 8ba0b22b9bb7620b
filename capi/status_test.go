//go:build cgo

package capi_test

import (
	"errors"
	"fmt"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/capi"
	"github.com/swiftarc/swiftarc/capi/internal/ctest"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An unprintable panics with itself when it is printed, which package fmt does not stop.
type unprintable struct{}

func (u unprintable) Error() string { panic(u) }

func TestGuard(t *testing.T) {
	returns := func(err error) func() error { return func() error { return err } }
	stale := lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrStale, Op: "Flush"})
	for name, tc := range map[string]struct {
		body            func() error
		status, message string
	}{
		"success":              {returns(nil), "SWIFTARC_OK", "^$"},
		"error":                {returns(errors.New("disk full")), "SWIFTARC_FAILED", "^f: disk full$"},
		"wrapped fault":        {returns(fmt.Errorf("saving: %w", stale)), "SWIFTARC_STALE", "^f: saving: .*Flush"},
		"fault with no status": {returns(lifecycle.ErrOutOfRange), "SWIFTARC_FAILED", "^f: "},
		"text that is not C's": {returns(errors.New("a\x00b\xffc")), "SWIFTARC_FAILED", `^f: a\\x00b\x{FFFD}c$`},
		"panic":                {func() error { panic("oh no") }, "SWIFTARC_PANICKED", `(?s)^f: panic: oh no\n.*status_test\.go`},
		"panic with a fault":   {func() error { panic(stale) }, "SWIFTARC_PANICKED", "^f: panic: .*Flush"},
		"nil body":             {nil, "SWIFTARC_PANICKED", "nil pointer dereference"},
		"unprintable error":    {returns(unprintable{}), "SWIFTARC_PANICKED", "unprintable that cannot be printed"},
	} {
		t.Run(name, func(t *testing.T) {
			result := ctest.Call(func() int32 { return capi.Guard("f", tc.body) })
			assert.Equal(t, tc.status, result.Status)
			assert.Regexp(t, tc.message, result.Message)
			assert.True(t, utf8.ValidString(result.Message))
		})
	}
}
