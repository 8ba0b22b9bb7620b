package refs_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLastReleaseClosesAnAdoptedFile(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	first := refs.AdoptCloser(file)
	second := first.Retain()
	require.NoError(t, first.Close())
	_, err = second.Get().Value.WriteString("still open")
	assert.NoError(t, err)
	require.NoError(t, second.Close())

	again := refs.AdoptCloser(file)
	assert.ErrorIs(t, again.Close(), os.ErrClosed)
}

func TestAdoptingNothingFaults(t *testing.T) {
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.Adopt(3, nil) })
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.AdoptCloser[io.Closer](nil) })
}
