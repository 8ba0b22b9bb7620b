//go:build cgo

package capi_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/capi/internal/ctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

func TestATokenTravelsAsAVoidPointerAndAllocatesNothing(t *testing.T) {
	s := refs.New(42)
	allocations := testing.AllocsPerRun(100, func() {
		ctest.Keep(refs.PassRetained(s).ToOpaque())
		back, err := refs.FromOpaque[int](ctest.Kept()).TakeRetained()
		if err != nil || *back.Get() != 42 {
			t.Error("the token did not come back:", err)
		}
		back.Release()
	})
	if !object.Inspect(s.ID()).Tracked {
		assert.Zero(t, allocations)
	}

	ctest.Keep(refs.PassRetained(s).ToOpaque())
	s.Release()
	runtime.GC()
	require.Equal(t, ctest.OK, ctest.ReleaseKept(), "C sees the same token")
	_, err := refs.FromOpaque[int](ctest.Kept()).TakeUnretained()
	assert.ErrorIs(t, err, lifecycle.ErrStale, "a callback that comes too late")
}

func TestCDeclaresTheBytesBehindItsContext(t *testing.T) {
	before := memgraph.Stats().Total.OffHeap
	token, _ := ctest.New("Image", nil)
	require.Equal(t, ctest.OK, ctest.DeclareBytes(token, 4096))
	assert.Equal(t, before+4096, memgraph.Stats().Total.OffHeap)
	require.Equal(t, ctest.OK, ctest.Release(token))
	assert.Equal(t, before, memgraph.Stats().Total.OffHeap)
}
