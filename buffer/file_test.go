package buffer_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOpenedFileIsReadOnly(t *testing.T) {
	arctest.Check(t)
	f, content := newFile(t, 10_000)
	b, err := buffer.Open(f.Name())
	require.NoError(t, err)
	defer b.Release()
	assert.Equal(t, content, b.Get().Bytes())
	assert.Equal(t, "read-only", b.Get().Access().String())
	assert.NoError(t, b.Get().Flush())

	_, err = b.Get().WriteAt([]byte{1}, 0)
	assert.ErrorContains(t, err, "read-only")
	if systemMaps {
		assert.True(t, pageFaults(func() { b.Get().Bytes()[0]++ }))
	}
}

func TestARangeNeedNotBeAligned(t *testing.T) {
	arctest.Check(t)
	f, content := newFile(t, 200_000)
	for _, offset := range []int{0, 1, 4095, 4096, 65535, 65536, 65537, 131_000} {
		for _, length := range []int{1, 4097, len(content) - offset} {
			b, err := buffer.MapRange(f, int64(offset), length, buffer.ReadOnly)
			require.NoError(t, err)
			require.Equal(t, content[offset:offset+length], b.Get().Bytes(), "%d at %d", length, offset)
			assert.Equal(t, length, cap(b.Get().Bytes()))
			require.NoError(t, b.Close())
		}
	}
}

func TestWritesReachTheFileAfterItIsClosed(t *testing.T) {
	arctest.Check(t)
	f, content := newFile(t, 10_000)
	b, err := buffer.MapRange(f, 5001, 100, buffer.ReadWrite)
	if !systemMaps {
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		return
	}
	require.NoError(t, err)
	require.NoError(t, f.Close())
	view, err := b.Get().View(10, 20)
	require.NoError(t, err)
	b.Release()

	copy(view.Get().Bytes(), "flushed")
	require.NoError(t, view.Get().Flush())
	copy(view.Get().Bytes()[7:], " or not")
	require.NoError(t, view.Close())

	copy(content[5011:], "flushed or not")
	written, err := os.ReadFile(f.Name())
	require.NoError(t, err)
	assert.Equal(t, content, written)
}

func TestWhatCannotBeMappedIsAnError(t *testing.T) {
	arctest.Check(t)
	empty, _ := newFile(t, 0)
	_, err := buffer.Open(empty.Name())
	assert.ErrorIs(t, err, buffer.ErrEmptyFile)
	assert.ErrorContains(t, err, empty.Name())

	_, err = buffer.Open(filepath.Join(t.TempDir(), "missing"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = buffer.Open(t.TempDir())
	assert.ErrorContains(t, err, "not a regular file")
	_, err = buffer.Map(nil, buffer.ReadOnly)
	assert.ErrorIs(t, err, lifecycle.ErrBadArgument)

	f, _ := newFile(t, 100)
	_, err = buffer.Map(f, 7)
	assert.ErrorContains(t, err, "Access(7) is neither")
	for _, r := range [][2]int{{0, 0}, {-1, 1}, {0, -1}, {0, 101}, {100, 1}, {1, math.MaxInt}, {math.MaxInt, 1}} {
		_, err = buffer.MapRange(f, int64(r[0]), r[1], buffer.ReadOnly)
		assert.ErrorIs(t, err, lifecycle.ErrOutOfRange, r)
	}

	require.NoError(t, f.Close())
	_, err = buffer.Map(f, buffer.ReadOnly)
	assert.ErrorAs(t, err, new(*fs.PathError))
}

func TestAMappingThatTheSystemRefusesIsAnError(t *testing.T) {
	needMappings(t)
	arctest.Check(t)
	f, _ := newFile(t, 100)
	readOnly, err := os.Open(f.Name())
	require.NoError(t, err)
	defer readOnly.Close()
	_, err = buffer.Map(readOnly, buffer.ReadWrite)
	assert.ErrorIs(t, err, fs.ErrPermission)
	assert.ErrorContains(t, err, "100 bytes, read-write")
}
