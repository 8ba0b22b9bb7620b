// Package spintest lets tests check a Promela model with spin.
//
// It looks for spin and gcc on PATH. Where either is missing, the calling test is
// skipped, so the suite still passes on a machine with only Go.
//
// A model reads its sizes from the environment, so that it is compiled only once.
// One of them is bug, which is 0 or a number that the model defines by name:
//
//	model := spintest.Build(t, "counts.pml")
//	model.Holds(t, "goroutines=2 moves=1")
//	model.Finds(t, "goroutines=2 moves=1", "UndoComesLast", "storagesFreed==0")
package spintest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var deep = flag.Bool("deep", false, "search the large sizes of each model too, which takes minutes and up to 8 GB")

// Sizes returns the quick sizes, and the large ones after them under the flag -deep.
func Sizes(quick, large []string) []string {
	if *deep {
		return append(quick, large...)
	}
	return quick
}

// A Model is a compiled verifier.
type Model struct {
	dir    string
	source []byte
}

// Build compiles the model in file, which may include others in the current directory.
func Build(t *testing.T, file string) *Model {
	t.Helper()
	for _, tool := range []string{"spin", "gcc"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not on PATH", tool)
		}
	}
	source, err := os.ReadFile(file)
	require.NoError(t, err)
	m := &Model{dir: t.TempDir(), source: source}
	require.NoError(t, os.CopyFS(m.dir, os.DirFS(".")))

	optimise := "-O0" // optimising takes longer than the quick searches do
	if *deep {
		optimise = "-O1"
	}
	m.run(t, nil, "spin", "-a", file)
	m.run(t, nil, "gcc", optimise, "-w", "-DSAFETY", "-DMEMLIM=8192", "-o", "pan", "pan.c")
	return m
}

var (
	violation = regexp.MustCompile(`(?m)^pan:1: (.*) \(at depth \d+\)$`)
	stored    = regexp.MustCompile(`(\S+) states, stored`)
)

// Holds fails t unless a complete search at that size finds nothing wrong.
func (m *Model) Holds(t *testing.T, size string) {
	t.Helper()
	out := m.search(t, size, "0")
	if violation.MatchString(out) {
		t.Fatalf("%s\nThe steps that lead there:\n%s", out, m.run(t, settings(size, "0"), m.verifier(), "-r", "-v"))
	}
	require.Contains(t, out, "errors: 0")
	// The verifier reports no errors after it has given up, too.
	require.NotContains(t, out, "Search not completed")
	require.NotContains(t, out, "max search depth too small")
	t.Logf("%s states", stored.FindStringSubmatch(out)[1])
}

// Finds plants a bug, and fails t unless the search breaks an assertion that has the
// text broken in it, as spin prints it.
func (m *Model) Finds(t *testing.T, size, bug, broken string) {
	t.Helper()
	number := regexp.MustCompile(`(?m)^#define ` + regexp.QuoteMeta(bug) + ` +(\d+)$`).FindSubmatch(m.source)
	require.NotNil(t, number, "the model defines no bug %s", bug)
	out := m.search(t, size, string(number[1]))
	found := violation.FindStringSubmatch(out)
	require.NotNil(t, found, "the search missed the bug:\n%s", out)
	require.Contains(t, found[1], broken)
	t.Log(found[1])
}

func (m *Model) search(t *testing.T, size, bug string) string {
	t.Helper()
	table := "-w20" // it grows as needed, but that takes time
	if *deep {
		table = "-w25"
	}
	return m.run(t, settings(size, bug), m.verifier(), "-n", table)
}

func (m *Model) verifier() string { return filepath.Join(m.dir, "pan") }

func settings(size, bug string) []string { return append(strings.Fields(size), "bug="+bug) }

func (m *Model) run(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}
