package main

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// assertUse checks the files in dir and, where the kernel tells, the descriptors and
// mappings that the process has of them.
func assertUse(t *testing.T, dir string, files, open int) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, files, "files")
	if runtime.GOOS != "linux" {
		return
	}
	maps, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	assert.Equal(t, open, strings.Count(string(maps), dir), "mappings")

	links, err := filepath.Glob("/proc/self/fd/*")
	require.NoError(t, err)
	descriptors := 0
	for _, link := range links {
		target, _ := os.Readlink(link)
		descriptors += strings.Count(target, dir)
	}
	assert.Equal(t, open, descriptors, "descriptors")
}

func TestTheRunEndsWithNoDescriptorOrMapping(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or a finalizer could close a leaked file
	if buffer.SetGuard(1000) == nil {
		defer buffer.SetGuard(0)
	}
	dir := t.TempDir()
	var out strings.Builder
	require.NoError(t, run(&out, dir))
	assert.Regexp(t, `^audited \d{3,} scans during 300 transfers: the total was always 8000
wrote 608 files, of which 8 are on disk
left: 0 open tables, 0 mapped bytes, 0 objects
$`, out.String())
	assertUse(t, dir, accounts, 0)
}

func TestAReplacedFileGoesWithItsLastReader(t *testing.T) {
	arctest.Check(t)
	s := newStore(t.TempDir(), 2)
	require.NoError(t, s.commit(map[int][]byte{0: []byte("old"), 1: []byte("other")}))
	assertUse(t, s.dir, 2, 0)
	first, err := s.scan(t.Context(), 0, 3)
	require.NoError(t, err)
	second, err := s.scan(t.Context(), 1, 2)
	require.NoError(t, err)
	assertUse(t, s.dir, 2, 2)

	require.NoError(t, s.commit(map[int][]byte{0: []byte("new")}))
	require.NoError(t, s.close())
	refs.Destroy(&first)
	assert.Equal(t, "ld", string(second.pages[0].bytes.Get().Bytes()))
	assertUse(t, s.dir, 3, 2)
	refs.Destroy(&second)
	assertUse(t, s.dir, 2, 0)

	_, err = s.scan(t.Context(), 0, 1) //arcvet:ignore shows that a closed store refuses
	assert.ErrorIs(t, err, errClosed)
}

func TestFailuresLeaveNothingBehind(t *testing.T) {
	arctest.Check(t)
	s := newStore(t.TempDir(), 2)
	defer s.close()
	require.NoError(t, s.commit(map[int][]byte{0: []byte("longer"), 1: []byte("short")}))
	_, err := s.scan(t.Context(), 0, 6)
	assert.ErrorIs(t, err, lifecycle.ErrOutOfRange)

	for range 10 { // the shards are written in any order
		assert.Error(t, s.commit(map[int][]byte{0: {1}, 1: {1}, 2: {1}}))
	}
	require.NoError(t, s.commit(map[int][]byte{1: nil}))
	_, err = s.scan(t.Context(), 0, 1)
	assert.ErrorIs(t, err, buffer.ErrEmptyFile)
	assertUse(t, s.dir, 2, 0)
}
