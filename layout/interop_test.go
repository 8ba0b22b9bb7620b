package layout_test

import (
	"structs"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/layout"
)

type (
	ragged struct {
		A int64
		B int8
	}
	everyScalar struct {
		_ structs.HostLayout
		_ [0]func()
		A bool
		B complex64
		C *int
		D uint16
		E unsafe.Pointer
		F [3]float32
		G uintptr
	}
	arrayOfRagged struct {
		A [3]ragged
		B int64
	}
	afterArray struct {
		A [2]ragged
		B int8
	}
	reusesTail struct {
		A ragged
		B int8
	}
	nested struct {
		A int64
		B [2]reusesTail
	}
	endsEmpty struct {
		A int64
		B struct{}
	}
	overAligned struct {
		_ [0]int64
		A int8
	}
	withAtomic struct {
		A int8
		B atomic.Int64
	}
)

func TestCompareGo(t *testing.T) {
	for _, tc := range []struct {
		compare func() (layout.Comparison, error)
		want    string
	}{
		{layout.CompareGo[ragged], "ragged: identical in Go and Swift"},
		{layout.CompareGo[everyScalar], "everyScalar: identical in Go and Swift"},
		{layout.CompareGo[arrayOfRagged], "arrayOfRagged: identical in Go and Swift"},
		{layout.CompareGo[withAtomic], "withAtomic: identical in Go and Swift"},
		{layout.CompareGo[afterArray], "afterArray.B: offset is 32 in Go and 25 in Swift\nafterArray: stride is 40 in Go and 32 in Swift"},
		{layout.CompareGo[nested], "nested.B[]: stride is 24 in Go and 16 in Swift\n" +
			"nested.B[].B: offset is 16 in Go and 9 in Swift\nnested: stride is 56 in Go and 40 in Swift"},
		{layout.CompareGo[endsEmpty], "endsEmpty: stride is 16 in Go and 8 in Swift"},
		{layout.CompareGo[overAligned], "overAligned: stride is 8 in Go and 1 in Swift\noverAligned: alignment is 8 in Go and 1 in Swift"},
		{layout.CompareGo[struct{}], "struct: stride is 0 in Go and 1 in Swift"},
	} {
		c, err := tc.compare()
		require.NoError(t, err)
		assert.Equal(t, tc.want, c.String())
	}
}

func TestCompareGoRefusesTypesWithoutATwin(t *testing.T) {
	type user struct{ Tags [2]struct{ Name string } }
	_, err := layout.CompareGo[user]()
	assert.ErrorIs(t, err, layout.ErrInvalid)
	assert.EqualError(t, err, "layout: user.Tags[].Name: invalid type: no Swift type has the representation of Go's string")
}
