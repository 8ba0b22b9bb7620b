// Package examples_test holds each memory lesson to its Swift twin.
//
// testdata/LESSON.swift.txt is what the twin printed, and testdata/LESSON.go.txt is
// what the lesson prints after that. To record both again, with swiftc on PATH:
//
//	go test ./examples -update
package examples_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/examples/internal/probe"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var update = flag.Bool("update", false, "record the output of the twins, and the lines that only Go prints")

// lessons returns the directories that have a twin.
func lessons(t *testing.T) (names []string) {
	twins, err := filepath.Glob("*/main.swift")
	require.NoError(t, err)
	require.NotEmpty(t, twins)
	for _, twin := range twins {
		names = append(names, filepath.Dir(twin))
	}
	return names
}

func matchRecording(t *testing.T, name, got string) {
	path := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	assert.Equal(t, swifttest.ReadFile(t, path), got)
}

// readSources reads a lesson's files, so that go test knows when its cached result is old.
func readSources(t *testing.T, lesson string) {
	for _, dir := range []string{lesson, "internal/probe"} {
		files, err := filepath.Glob(filepath.Join(dir, "*.*"))
		require.NoError(t, err)
		for _, file := range files {
			swifttest.ReadFile(t, file)
		}
	}
}

func TestSwiftPrintsWhatIsRecorded(t *testing.T) {
	if !swifttest.Available() {
		t.Skip("swiftc is not on PATH")
	}
	if runtime.GOOS != "linux" {
		t.Skip("the twins read Swift's runtime as it is on Linux")
	}
	for _, lesson := range lessons(t) {
		t.Run(lesson, func(t *testing.T) {
			t.Parallel()
			readSources(t, lesson)
			matchRecording(t, lesson+".swift.txt", swifttest.Run(t, "sh", "twin.sh", lesson))
		})
	}
}

// address matches what differs from run to run in a container's description.
var address = regexp.MustCompile(`[0-9a-f]{16}(  type|  witness)`)

func TestGoPrintsWhatSwiftPrints(t *testing.T) {
	bin := t.TempDir() + string(filepath.Separator)
	args := []string{"build", "-o", bin}
	for _, lesson := range lessons(t) {
		args = append(args, "./"+lesson)
	}
	out, err := exec.Command("go", args...).CombinedOutput()
	require.NoError(t, err, "%s", out)

	for _, lesson := range lessons(t) {
		t.Run(lesson, func(t *testing.T) {
			readSources(t, lesson)
			shared, onlyGo, _ := strings.Cut(swifttest.Run(t, bin+lesson), probe.Divider)
			assert.Equal(t, swifttest.ReadFile(t, "testdata/"+lesson+".swift.txt"), shared)
			matchRecording(t, lesson+".go.txt", address.ReplaceAllString(onlyGo, "(an address)$1"))
		})
	}
}

func TestTheCourseListsEveryLesson(t *testing.T) {
	course := swifttest.ReadFile(t, "README.md")
	for _, lesson := range lessons(t) {
		assert.Contains(t, course, "`go run ./examples/"+lesson+"`")
	}
}
