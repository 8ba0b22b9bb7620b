package interp

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/gallery"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var update = flag.Bool("update", false, "record Swift's answers again")

// unbuffered starts a program, so that a trap loses none of its output.
const unbuffered = `#if canImport(Glibc)
import Glibc
#else
import Darwin
#endif
setvbuf(stdout, nil, _IONBF, 0)
`

const trapped = "--- it traps\n"

func buildSwift(t *testing.T, source string) (exe, diagnostics string, err error) {
	file := swifttest.Source(t, "main.swift", unbuffered+source)
	exe = strings.TrimSuffix(file, ".swift")
	out, err := exec.CommandContext(t.Context(), "swiftc", "-Onone", "-suppress-warnings", "-module-name", "main", "-o", exe, file).CombinedOutput()
	return exe, string(out), err
}

// runSwift returns what a program prints, and whether it traps.
func runSwift(t *testing.T, exe string, args ...string) string {
	out, err := exec.CommandContext(t.Context(), exe, args...).Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return string(out) + trapped
	}
	require.NoError(t, err)
	return string(out)
}

// outcome is runSwift for a run of the interpreter.
func outcome(run *trace.Trace) string {
	if run.Problem == nil {
		return run.Output
	} else if run.Problem.Kind == trace.Fatal {
		return run.Output + trapped
	}
	return run.Output + "--- " + describeProblem(run.Problem)
}

// writtenPrograms returns the gallery and the programs in testdata, by the files of their recordings.
func writtenPrograms(t testing.TB) map[string]string {
	all := map[string]string{}
	for _, p := range gallery.All() {
		all["testdata/gallery/"+p.Name+".txt"] = p.Source
	}
	all["testdata/orders.txt"] = swifttest.ReadFile(t, "testdata/prelude.swift") + swifttest.ReadFile(t, "testdata/orders.swift")
	files, err := filepath.Glob("testdata/programs/*.swift")
	require.NoError(t, err)
	for _, file := range files {
		all[strings.TrimSuffix(file, ".swift")+".txt"] = swifttest.ReadFile(t, file)
	}
	return all
}

func TestProgramsPrintWhatSwiftPrinted(t *testing.T) {
	for recording, source := range writtenPrograms(t) {
		t.Run(filepath.Base(recording), func(t *testing.T) {
			assert.Equal(t, swifttest.ReadFile(t, recording), outcome(run(t, source, strings.Contains(recording, "gallery") || strings.Contains(recording, "switch"))))
		})
	}
}

func TestLivePrograms(t *testing.T) {
	if testing.Short() || !swifttest.Available() {
		t.Skip("needs swiftc, and time")
	}
	for recording, source := range writtenPrograms(t) {
		t.Run(filepath.Base(recording), func(t *testing.T) {
			exe, diagnostics, err := buildSwift(t, source)
			require.NoError(t, err, diagnostics)
			printed := runSwift(t, exe)
			if *update {
				require.NoError(t, os.WriteFile(recording, []byte(printed), 0o644))
			}
			assert.Equal(t, swifttest.ReadFile(t, recording), printed)
		})
	}
}
