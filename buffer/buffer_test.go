package buffer_test

import (
	"io"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestANewBufferIsZeroAndWritable(t *testing.T) {
	arctest.Check(t)
	for _, size := range []int{1, 4095, 4096, 1<<20 + 1} {
		b := newBuffer(t, size)
		bytes := b.Get().Bytes()
		assert.Equal(t, make([]byte, size), bytes)
		assert.Equal(t, size, b.Get().Len())
		assert.Equal(t, size, cap(bytes))
		assert.Equal(t, buffer.ReadWrite, b.Get().Access())
		assert.Same(t, &bytes[0], (*byte)(b.Get().Pointer()))
		if bytes[size-1] = 1; systemMaps {
			assert.Zero(t, uintptr(b.Get().Pointer())%uintptr(os.Getpagesize()))
		}
		assert.NoError(t, b.Get().Flush())
		assert.NoError(t, b.Close())
	}
}

func TestASizeThatCannotBeMappedIsAnError(t *testing.T) {
	arctest.Check(t)
	for _, size := range []int{0, -1} {
		_, err := buffer.New(size)
		assert.ErrorIs(t, err, lifecycle.ErrBadArgument)
	}
	for _, size := range []int{1 << 60, math.MaxInt} {
		_, err := buffer.New(size)
		assert.ErrorContains(t, err, "buffer.New: mapping")
	}
}

func TestViewsShareBytesAndAllHoldTheOwner(t *testing.T) {
	arctest.Check(t)
	whole := newBuffer(t, 10)
	owner := whole.ID()
	copy(whole.Get().Bytes(), "0123456789")
	middle, err := whole.Get().View(2, 6)
	require.NoError(t, err)
	inner, err := middle.Get().View(1, 2)
	require.NoError(t, err)

	inner.Get().Bytes()[0] = 'x'
	assert.Equal(t, "2x4567", string(middle.Get().Bytes()))
	assert.Equal(t, 2, cap(inner.Get().Bytes()), "append cannot reach a neighbour's bytes")

	between := middle.ID()
	whole.Release()
	middle.Release()
	arctest.State(t, between, lifecycle.Dead, "views form no chain")
	arctest.State(t, owner, lifecycle.Live)
	assert.Equal(t, "x4", string(inner.Get().Bytes()))
	inner.Release()
	arctest.State(t, owner, lifecycle.Dead)
}

func TestAViewMustLieInsideItsBuffer(t *testing.T) {
	arctest.Check(t)
	whole := newBuffer(t, 100)
	defer whole.Release()
	b, err := whole.Get().View(50, 10)
	require.NoError(t, err)
	defer b.Release()

	for _, r := range [][2]int{{0, 10}, {0, 0}, {10, 0}, {9, 1}} {
		view, err := b.Get().View(r[0], r[1])
		require.NoError(t, err, r)
		assert.Equal(t, r[1], view.Get().Len())
		view.Release()
	}
	for _, r := range [][2]int{{-1, 1}, {0, -1}, {0, 11}, {10, 1}, {11, 0}, {1, math.MaxInt}, {math.MaxInt, math.MaxInt}, {math.MinInt, 1}} {
		_, err := b.Get().View(r[0], r[1])
		assert.ErrorIs(t, err, lifecycle.ErrOutOfRange, r)
	}
}

func TestAPointerKeptPastTheLastReleaseFaults(t *testing.T) {
	b := newBuffer(t, 8)
	kept := b.Get()
	b.Release()
	for _, stale := range []*buffer.Buffer{kept, new(buffer.Buffer)} { //arcvet:ignore the misuse under test
		for _, use := range []func(){func() { stale.Len() }, func() { stale.Bytes() }, func() { stale.Pointer() }, func() { stale.Access() }} {
			arctest.Faults(t, lifecycle.ErrStale, use)
		}
		_, viewErr := stale.View(0, 1)
		_, readErr := stale.ReadAt(make([]byte, 1), 0)
		_, writeErr := stale.WriteAt([]byte{1}, 0)
		_, writeToErr := stale.WriteTo(io.Discard)
		for _, err := range []error{viewErr, readErr, writeErr, writeToErr, stale.Flush()} {
			assert.ErrorIs(t, err, lifecycle.ErrStale)
		}
	}
}

func TestStatisticsAndSnapshotsCountEachMappingOnce(t *testing.T) {
	offHeap := func() int64 {
		snapshot, err := memgraph.Capture()
		require.NoError(t, err)
		total := memgraph.Stats().Total.OffHeap
		assert.Equal(t, total, snapshot.Heap().Total.OffHeap)
		return total
	}
	before := offHeap()
	f, _ := newFile(t, 5000)
	file, err := buffer.Map(f, buffer.ReadOnly)
	require.NoError(t, err)
	anonymous := newBuffer(t, 1<<20)
	zombie := anonymous.Unowned()
	defer zombie.Release()
	view, err := anonymous.Get().View(0, 100)
	require.NoError(t, err)
	anonymous.Release()
	assert.EqualValues(t, 1<<20+5000, offHeap()-before)

	view.Release()
	assert.EqualValues(t, 5000, offHeap()-before, "a zombie holds no mapping")
	file.Release()
	assert.Equal(t, before, offHeap())
}

func TestCMayKeepTheBytes(t *testing.T) {
	if enabled, err := exec.Command("go", "env", "CGO_ENABLED").Output(); err != nil || strings.TrimSpace(string(enabled)) != "1" {
		t.Skip("needs the go command, cgo and a C compiler")
	}
	out, err := exec.Command("go", "run", "./testdata/keep").CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, "written by C: Live, then Dead\n", string(out))
}
