package buffer_test

import (
	"errors"
	"os"
	"os/exec"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInGuardModeASliceKeptPastTheLastReleaseFailsEveryTime(t *testing.T) {
	arctest.Check(t)
	setGuard(t, 200)
	const size = 100_000
	f, content := newFile(t, size)
	var kept [][]byte
	for range 50 {
		file, err := buffer.Map(f, buffer.ReadOnly)
		require.NoError(t, err)
		view, err := file.Get().View(10, size-10)
		require.NoError(t, err)
		file.Release()
		anonymous := newBuffer(t, size)
		kept = append(kept, view.Get().Bytes(), anonymous.Get().Bytes()) //arcvet:ignore the bytes outlive their buffers on purpose
		require.Equal(t, content[10], view.Get().Bytes()[0], "the view keeps the mapping")
		require.NoError(t, errors.Join(view.Close(), anonymous.Close()))
	}

	newcomer := newBuffer(t, size) // which would otherwise take one of those addresses
	defer newcomer.Release()
	for _, bytes := range kept { //arcvet:ignore reads them to see the guard fault
		require.True(t, readFaults(bytes, 0))
		require.True(t, readFaults(bytes, len(bytes)-1))
		require.True(t, pageFaults(func() { bytes[size/2] = 1 }))
	}
}

func TestAGuardFaultEndsTheProgramWithTheGuiltyStack(t *testing.T) {
	setGuard(t, 1)
	if os.Getenv("BUFFER_TEST_CRASH") != "" {
		b := newBuffer(t, 1)
		kept := b.Get().Bytes()
		b.Release()
		sink = kept[0] //arcvet:ignore the misuse under test
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "BUFFER_TEST_CRASH=1")
	out, err := child.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), "unexpected fault address")
	assert.Contains(t, string(out), "buffer_test."+t.Name())
}

func TestSetGuardRefusesWhatItCannotDo(t *testing.T) {
	assert.ErrorIs(t, buffer.SetGuard(-1), lifecycle.ErrBadArgument)
	assert.ErrorIs(t, buffer.SetGuard(buffer.MaxGuard+1), lifecycle.ErrBadArgument)
	if !systemMaps {
		assert.ErrorIs(t, buffer.SetGuard(1), errors.ErrUnsupported)
	}
	assert.NoError(t, buffer.SetGuard(0))
}
