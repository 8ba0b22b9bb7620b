// Package examples_test holds each lesson to its Swift twin, and checks that a student can
// copy it to another module.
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
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var (
	update  = flag.Bool("update", false, "record the output of the twins, and the lines that only Go prints")
	compile = flag.Bool("compile", false, "also compile the lessons that are copied to another module")
)

// twinned returns the lessons that have a twin.
func twinned(t *testing.T) (names []string) {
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
	for _, dir := range []string{lesson, "probe"} {
		files, err := filepath.Glob(filepath.Join(dir, "*.*"))
		require.NoError(t, err)
		for _, file := range files {
			swifttest.ReadFile(t, file)
		}
	}
}

// A module is the directory of a student's own module, which has a copy of the lessons.
type module string

func newModule(t *testing.T) module {
	const library = "github.com/swiftarc/swiftarc"
	m := module(t.TempDir())
	require.NoError(t, os.CopyFS(string(m), os.DirFS(".")))
	require.NoError(t, os.RemoveAll(m.path("probe")))
	clone, err := filepath.Abs("..")
	require.NoError(t, err)
	// The library's own requirements stand in for "go mod tidy", which may need a network.
	m.write(t, "go.mod", strings.Replace(swifttest.ReadFile(t, "../go.mod"), library, "student", 1)+
		"require "+library+" v0.0.0\nreplace "+library+" => "+strconv.Quote(clone)+"\n")
	m.write(t, "go.sum", swifttest.ReadFile(t, "../go.sum"))
	return m
}

func (m module) path(name string) string { return filepath.Join(string(m), name) }

func (m module) write(t *testing.T, name, text string) {
	require.NoError(t, os.WriteFile(m.path(name), []byte(text), 0o644))
}

// try runs a command in the module, and returns all that it printed.
func (m module) try(t *testing.T, command ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = string(m)
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m module) run(t *testing.T, command ...string) string {
	out, err := m.try(t, command...)
	require.NoError(t, err, "%s\n%s", command, out)
	return out
}

func TestSwiftPrintsWhatIsRecorded(t *testing.T) {
	if !swifttest.Available() {
		t.Skip("swiftc is not on PATH")
	}
	if runtime.GOOS != "linux" {
		t.Skip("the twins read Swift's runtime as it is on Linux")
	}
	for _, lesson := range twinned(t) {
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
	if testing.Short() {
		t.Skip("links every lesson")
	}
	for _, lesson := range twinned(t) {
		t.Run(lesson, func(t *testing.T) {
			t.Parallel()
			readSources(t, lesson)
			shared, onlyGo, _ := strings.Cut(swifttest.Run(t, "go", "run", "./"+lesson), "\n--- Only in Go ---\n")
			assert.Equal(t, swifttest.ReadFile(t, "testdata/"+lesson+".swift.txt"), shared)
			matchRecording(t, lesson+".go.txt", address.ReplaceAllString(onlyGo, "(an address)$1"))
		})
	}
}

// A move to another module can break a lesson's imports, embedded files and C headers.
// Loading it checks those, in a fraction of the time that compiling it again takes.
func TestLessonsCanBeCopiedToAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("runs cgo")
	}
	m := newModule(t)
	m.run(t, "go", "list", "-compiled", "./...")
	if *compile {
		m.run(t, "go", "build", "./...")
	}
}

func TestLessonsAreAllListedAndNumberedOneWay(t *testing.T) {
	course := swifttest.ReadFile(t, "README.md")
	programs, err := filepath.Glob("*/main.go")
	require.NoError(t, err)
	for _, program := range programs {
		assert.Contains(t, course, "]("+filepath.Dir(program)+"/")
	}
	rows := regexp.MustCompile(`(?m)^\| (\d+) \| \[(.*?)\]\(([^)#]*)#?(.*?)\)`).FindAllStringSubmatch(course, -1)
	require.GreaterOrEqual(t, len(rows), len(programs))
	for i, row := range rows {
		number, title, file, anchor := row[1], row[2], row[3], row[4]
		assert.Equal(t, strconv.Itoa(i+1), number, title)
		if text := swifttest.ReadFile(t, file); anchor != "" {
			assert.Contains(t, text, "\n## "+number+". "+title+"\n")
			assert.True(t, strings.HasPrefix(anchor, number+"-"), anchor)
		}
	}
}
