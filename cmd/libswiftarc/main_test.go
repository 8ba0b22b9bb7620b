//go:build cgo && linux

package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/memgraph"
)

const (
	header = "../../capi"
	cases  = "../../capi/internal/ctest"
)

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skipf("%s is not on PATH", name)
	}
	cmd := exec.CommandContext(t.Context(), name, args...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", cmd, out)
	return string(out)
}

// compile builds a program against the header, with every warning an error.
func compile(t *testing.T, compiler string, args ...string) (exe string) {
	t.Helper()
	for _, arg := range args {
		os.Stat(arg) // so that go test's cache knows of the source files
	}
	exe = filepath.Join(t.TempDir(), "main")
	run(t, compiler, append([]string{"-Wall", "-Wextra", "-Werror", "-I", header, "-o", exe}, args...)...)
	return exe
}

func TestTheSharedLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("a shared library needs its own build of Go's standard library")
	}
	library := filepath.Join(t.TempDir(), "libswiftarc.so")
	run(t, "go", "build", "-buildmode=c-shared", "-o", library, ".")

	t.Run("exports what the header declares", func(t *testing.T) {
		text, err := os.ReadFile(filepath.Join(header, "swiftarc.h"))
		require.NoError(t, err)
		var declared, exported []string
		for _, m := range regexp.MustCompile(`(?m)^swiftarc_status (\w+)\(`).FindAllSubmatch(text, -1) {
			declared = append(declared, string(m[1]))
		}
		file, err := elf.Open(library)
		require.NoError(t, err)
		defer file.Close()
		symbols, err := file.DynamicSymbols()
		require.NoError(t, err)
		for _, symbol := range symbols {
			if strings.HasPrefix(symbol.Name, "swiftarc_") {
				exported = append(exported, symbol.Name)
			}
		}
		assert.NotEmpty(t, declared)
		assert.ElementsMatch(t, declared, exported)
	})

	t.Run("serves a C99 program, and reports its leak", func(t *testing.T) {
		host := compile(t, "cc", "-std=c99", "-pedantic", "-pthread", "-I", cases, "testdata/host.c", cases+"/cases.c", library)
		path := filepath.Join(t.TempDir(), "host.memgraph")
		run(t, host, path)

		snapshot, err := memgraph.ReadFile(path)
		require.NoError(t, err)
		assert.Len(t, slices.Collect(snapshot.Objects()), 1)
		report, err := snapshot.Leftovers(nil)
		require.NoError(t, err)
		assert.Contains(t, report.String(), "capi.Object[Forgotten]")
		assert.Contains(t, report.String(), "1 strong reference held by C")
	})

	t.Run("keeps version 1, in C++11", func(t *testing.T) {
		run(t, compile(t, "c++", "-std=c++11", "-pedantic", "testdata/v1.cpp", library))
	})

	t.Run("runs the manual's program", func(t *testing.T) {
		manual, err := os.ReadFile("../../docs/c-api.md")
		require.NoError(t, err)
		program := regexp.MustCompile("(?s)```c\n(.*?)```").FindSubmatch(manual)[1]
		source := filepath.Join(t.TempDir(), "main.c")
		require.NoError(t, os.WriteFile(source, program, 0o600))
		assert.Equal(t, "freeing hello\ngone\n", run(t, compile(t, "cc", source, library)))
	})

	t.Run("loads with dlopen", func(t *testing.T) {
		out := run(t, compile(t, "cc", "testdata/dlopen.c", "-ldl"), library)
		assert.Regexp(t, `^3 swiftarc_release: .*the token is zero`, out)
	})
}
