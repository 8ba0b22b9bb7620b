//go:build cgo && linux

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "github.com/swiftarc/swiftarc/capi" // so that a change to it spoils go test's cached result
)

var (
	// A transcript is a command in README.md, and what it prints.
	transcript = regexp.MustCompile("(?s)```console\n\\$ examples/interop/([^\n]+)\n(.*?)```")
	objectID   = regexp.MustCompile(`#[0-9a-f]{6,}`)
)

func TestEachLessonPrintsWhatTheReadmeShows(t *testing.T) {
	if testing.Short() {
		t.Skip("the lessons compile programs")
	}
	readme, err := os.ReadFile("README.md")
	require.NoError(t, err)
	out := t.TempDir() // shared, so that the Go library is built once

	var shown []string
	for _, m := range transcript.FindAllStringSubmatch(string(readme), -1) {
		command, want := strings.Fields(m[1]), m[2]
		shown = append(shown, command[0])
		t.Run(strings.Replace(m[1], "/run.sh", "", 1), func(t *testing.T) {
			got := runLesson(t, out, command)
			assert.Equal(t, objectID.ReplaceAllString(want, "#ID"), objectID.ReplaceAllString(got, "#ID"))
		})
	}
	scripts, err := filepath.Glob("*/run.sh")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	assert.Subset(t, shown, scripts, "README.md must show every lesson")
}

// runLesson returns what a script prints. It skips t if the script lacks a compiler.
func runLesson(t *testing.T, out string, command []string) string {
	sources, _ := filepath.Glob("*/*")
	for _, source := range append(sources, "setup.sh") {
		os.Stat(source) // so that go test's cache knows of them
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", command...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "OUT="+out, "SWIFTARC_TRACK=off"), &stderr
	stdout, err := cmd.Output()
	if err != nil && strings.HasPrefix(stderr.String(), "this lesson needs ") {
		t.Skip(strings.TrimSpace(stderr.String()))
	}
	require.NoError(t, err, "%s%s", stdout, &stderr)
	return string(stdout)
}
