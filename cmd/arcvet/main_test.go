//go:build !race

// The race detector makes these runs several times slower, and the command adds no
// concurrency of its own.

package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test binary stands in for the command, so that nothing more has to be linked.
const asCommand = "ARCVET_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func run(t *testing.T, name string, args ...string) (output string, status int) {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = "../../arcvet/testdata", append(os.Environ(), asCommand+"=1")
	out, err := cmd.CombinedOutput()
	require.NotNil(t, cmd.ProcessState, "%v", err)
	return string(out), cmd.ProcessState.ExitCode()
}

// Package clients is wrong only in the light of facts about package store, which go vet
// has to carry from one process to another.
func TestFindingsAloneAndUnderVet(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	const finding = `clients.go:\d+:\d+: p is released, but the same reference was already consumed by Put`

	out, status := run(t, self, "./clients")
	assert.Regexp(t, finding, out)
	assert.Equal(t, 3, status)

	out, status = run(t, "go", "vet", "-vettool", self, "./clients")
	assert.Regexp(t, finding, out)
	assert.Equal(t, 1, status)

	out, status = run(t, "go", "vet", "-vettool", self, "./store")
	assert.Empty(t, out)
	assert.Zero(t, status)

	out, status = run(t, self, "./absent")
	assert.Contains(t, out, "absent")
	assert.Equal(t, 1, status)
}
