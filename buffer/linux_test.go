//go:build linux

package buffer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// These tests ask the kernel what the process holds.

func mappings(t *testing.T) string {
	maps, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	return string(maps)
}

// isGuarded reports whether an address lies in a mapping with no access.
func isGuarded(t *testing.T, address uintptr) bool {
	for line := range strings.Lines(mappings(t)) {
		var start, end uintptr
		var access string
		_, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &access)
		require.NoError(t, err)
		if start <= address && address < end {
			return access == "---p"
		}
	}
	return false
}

func TestTheLastViewsReleaseUnmapsTheFile(t *testing.T) {
	for _, guard := range []int{0, 1} {
		t.Run(fmt.Sprint("guard ", guard), func(t *testing.T) {
			arctest.Check(t)
			setGuard(t, guard)
			f, content := newFile(t, 10_000)
			file, err := buffer.Open(f.Name())
			require.NoError(t, err)
			view, err := file.Get().View(5000, 100)
			require.NoError(t, err)
			file.Release()
			require.NoError(t, os.Remove(f.Name()))

			assert.Equal(t, content[5000:5100], view.Get().Bytes())
			assert.Contains(t, mappings(t), f.Name())
			view.Release()
			assert.NotContains(t, mappings(t), f.Name())
		})
	}
}

func TestOpenKeepsNoDescriptor(t *testing.T) {
	f, _ := newFile(t, 1)
	require.NoError(t, f.Close())
	b, err := buffer.Open(f.Name())
	require.NoError(t, err)
	defer b.Release()
	links, err := filepath.Glob("/proc/self/fd/*")
	require.NoError(t, err)
	require.NotEmpty(t, links)
	for _, link := range links {
		target, _ := os.Readlink(link)
		assert.NotEqual(t, f.Name(), target)
	}
}

func TestGoroutinesShareViewsOfOneMapping(t *testing.T) {
	f, content := newFile(t, 1000)
	file, err := buffer.Open(f.Name())
	require.NoError(t, err)
	var wg sync.WaitGroup
	for range 4 {
		view := file.Retain()
		wg.Go(func() {
			defer view.Release()
			for i := 1; i < len(content); i++ {
				rest, err := view.Get().View(1, len(content)-i)
				view.Set(rest.Take())
				if !assert.NoError(t, err) || !assert.Equal(t, content[i], view.Get().Bytes()[0]) {
					return
				}
			}
		})
	}
	file.Release()
	wg.Wait()
	assert.NotContains(t, mappings(t), f.Name())
}

func TestTheGuardKeepsOnlyTheLatestAddresses(t *testing.T) {
	release := func(size int) uintptr {
		b := newBuffer(t, size)
		defer b.Release()
		return uintptr(b.Get().Pointer())
	}
	setGuard(t, 2)
	first, second := release(1<<20), release(1<<20)
	assert.True(t, isGuarded(t, first))
	third := release(1 << 20)
	assert.Equal(t, []bool{false, true, true}, []bool{isGuarded(t, first), isGuarded(t, second), isGuarded(t, third)})
	require.NoError(t, buffer.SetGuard(1))
	assert.Equal(t, []bool{false, true}, []bool{isGuarded(t, second), isGuarded(t, third)})
	require.NoError(t, buffer.SetGuard(0))
	assert.False(t, isGuarded(t, third))
}

func TestTheGuardCapsItsAddressSpace(t *testing.T) {
	setGuard(t, 10)
	f, _ := newFile(t, 0)
	if err := f.Truncate(600 << 30); err != nil {
		t.Skip("no sparse file of 600 GiB:", err)
	}
	var addresses []uintptr
	for range 2 {
		b, err := buffer.Map(f, buffer.ReadOnly)
		if err != nil {
			t.Skip("too little address space:", err)
		}
		addresses = append(addresses, uintptr(b.Get().Pointer())+300<<30)
		require.NoError(t, b.Close())
	}
	assert.Equal(t, []bool{false, true}, []bool{isGuarded(t, addresses[0]), isGuarded(t, addresses[1])})
}

func TestOpeningANamedPipeDoesNotWait(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, unix.Mkfifo(path, 0o600))
	_, err := buffer.Open(path)
	assert.ErrorContains(t, err, "not a regular file")
}

func TestSmallBuffersDoNotCostAMappingEach(t *testing.T) {
	before := strings.Count(mappings(t), "\n")
	held := make([]refs.Strong[buffer.Buffer], 4000)
	defer refs.Destroy(&held)
	for i := range held {
		held[i] = newBuffer(t, 100)
	}
	for i := 0; i < len(held); i += 2 { // the kernel can merge neighbours, but not across holes
		require.NoError(t, held[i].Close())
	}
	assert.Less(t, strings.Count(mappings(t), "\n")-before, 200)
}

func TestANewBufferInheritsNothingThatWasSetOnItsPages(t *testing.T) {
	arctest.Check(t)
	neighbour, secret := newBuffer(t, 100), newBuffer(t, 100)
	defer neighbour.Release()
	address := uintptr(secret.Get().Pointer())
	require.NoError(t, unix.Mprotect(secret.Get().Bytes(), unix.PROT_NONE))
	require.NoError(t, secret.Close())

	next := newBuffer(t, 100)
	defer next.Release()
	require.Equal(t, address, uintptr(next.Get().Pointer()))
	assert.False(t, isGuarded(t, address))
}
