package buffer_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/require"
)

const systemMaps = runtime.GOOS == "linux" || runtime.GOOS == "darwin" || runtime.GOOS == "windows"

func needMappings(t *testing.T) {
	if !systemMaps {
		t.Skip("buffers are Go memory on " + runtime.GOOS)
	}
}

// newFile writes a file of seeded noise, and returns it open for reading and writing.
func newFile(t *testing.T, size int) (*os.File, []byte) {
	t.Helper()
	content := make([]byte, size)
	rand.NewChaCha8([32]byte{}).Read(content)
	path := filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	require.NoError(t, err)
	t.Cleanup(func() { f.Close() })
	return f, content
}

func newBuffer(t testing.TB, size int) refs.Strong[buffer.Buffer] {
	t.Helper()
	b, err := buffer.New(size)
	require.NoError(t, err)
	return b
}

func setGuard(t *testing.T, limit int) {
	t.Helper()
	needMappings(t)
	require.NoError(t, buffer.SetGuard(limit))
	t.Cleanup(func() { require.NoError(t, buffer.SetGuard(0)) })
}

// pageFaults reports whether touch uses memory that it has no access to.
func pageFaults(touch func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		value := recover()
		if _, faulted = value.(interface{ Addr() uintptr }); value != nil && !faulted {
			panic(value)
		}
	}()
	touch()
	return false
}

var sink byte

func readFaults(bytes []byte, i int) bool { return pageFaults(func() { sink = bytes[i] }) }
