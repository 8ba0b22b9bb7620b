package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/swiftarc/swiftarc/arcvet"
	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/generate"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/internal/model"
)

var repository, _ = filepath.Abs("../..")

// read returns a file of this repository.
func read(t testing.TB, path string) string {
	return swifttest.ReadFile(t, filepath.Join(repository, path))
}

// enterModule makes a user's module, which requires this one, the current directory.
func enterModule(t *testing.T) {
	requirements := strings.Replace(read(t, "go.mod"), "module "+model.Module, "module example.com/user", 1)
	t.Chdir(t.TempDir())
	t.Setenv("GOGC", "800") // for the compiler and the linker
	write(t, "go.mod", requirements+"\nrequire "+model.Module+" v0.0.0\n\nreplace "+model.Module+" => \""+filepath.ToSlash(repository)+"\"\n")
	write(t, "go.sum", read(t, "go.sum"))
}

func write(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

// arcgen runs the command, and returns its status and all that it printed.
func arcgen(args ...string) (status int, output string) {
	var out strings.Builder
	status = run(args, &out, &out)
	return status, filepath.ToSlash(out.String())
}

func mustGenerate(t *testing.T, patterns ...string) {
	status, output := arcgen(patterns...)
	require.Zero(t, status, output)
}

// goCommand runs go, which must succeed, and returns what it printed.
func goCommand(t *testing.T, args ...string) string {
	out, err := exec.Command("go", args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// arcvetFindings returns what arcvet says of the generated code.
func arcvetFindings(t *testing.T, patterns ...string) (findings []string) {
	loaded, err := generate.Load(patterns...)
	require.NoError(t, err)
	graph, err := checker.Analyze([]*analysis.Analyzer{arcvet.Analyzer}, loaded, nil)
	require.NoError(t, err)
	for _, action := range graph.Roots {
		require.NoError(t, action.Err)
		for _, d := range action.Diagnostics {
			findings = append(findings, action.Package.Fset.Position(d.Pos).String()+": "+d.Message)
		}
	}
	return findings
}
