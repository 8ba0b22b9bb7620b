// Package swifttest lets tests put a question to real Swift.
//
// It looks for swiftc on PATH and nowhere else. Where there is none, the
// calling test is skipped, so the suite still passes on a machine with only Go.
//
//	src := swifttest.Source(t, "main.swift", `print(MemoryLayout<Int?>.size)`)
//	out := swifttest.Run(t, swifttest.Build(t, "-O", src)) // "9\n"
package swifttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Available reports whether swiftc is on PATH.
func Available() bool {
	_, err := exec.LookPath("swiftc")
	return err == nil
}

// Source writes text to a file called name in a new temporary directory and
// returns its path.
func Source(t testing.TB, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// ReadFile returns the text of a file, such as a recording, whatever line ends the
// checkout gave it.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// Build compiles an executable into a temporary directory and returns its
// path. The arguments are source files and flags, as for [Swiftc].
func Build(t testing.TB, args ...string) (exe string) {
	t.Helper()
	exe = filepath.Join(t.TempDir(), "main")
	if runtime.GOOS == "windows" {
		exe += ".exe"
	}
	Swiftc(t, append([]string{"-o", exe}, args...)...)
	return exe
}

// Swiftc runs the compiler in the current directory and returns its standard
// output. It skips t when swiftc is absent, and fails t with the compiler's
// diagnostics when it reports an error.
func Swiftc(t testing.TB, args ...string) string {
	t.Helper()
	if !Available() {
		t.Skip("swiftc is not on PATH")
	}
	return Run(t, "swiftc", args...)
}

// Run runs a program and returns its standard output. It fails t, showing both
// output streams, unless the program exits with status 0.
func Run(t testing.TB, exe string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), exe, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, &stdout, &stderr)
	}
	return stdout.String()
}
