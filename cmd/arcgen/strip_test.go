package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// removals take the ownership calls out of hand-written code.
var removals = []struct {
	call *regexp.Regexp
	with string
}{
	{regexp.MustCompile(`\.(Retain|Take)\(\)`), ""},
	{regexp.MustCompile(`(?m)^\t+(defer )?\w+\.Release\(\)\n`), ""},
	{regexp.MustCompile(`(?m)^(\t+)([\w.\[\]]+)\.Set\((.*)\)$`), "$1$2 = $3"},
	{regexp.MustCompile(`refs\.Destroy\(&([\w.]+)\)`), "$1 = nil"},
}

// readAll returns the files of this repository that match the patterns, by name.
func readAll(t *testing.T, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		paths, err := fs.Glob(os.DirFS(repository), pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			files[filepath.Base(path)] = read(t, path)
		}
	}
	return files
}

// writeAutomatic puts hand-written files in dir as sources for arcgen: without their
// ownership calls, and with the changes that a file in testdata lists. Tests stay as they are.
func writeAutomatic(t *testing.T, dir string, handWritten map[string]string, changes string) {
	files, removed := maps.Clone(handWritten), 0
	for name, text := range files {
		if !strings.HasSuffix(name, "_test.go") {
			for _, r := range removals {
				removed += len(r.call.FindAllString(text, -1))
				text = r.call.ReplaceAllString(text, r.with)
			}
			files[name] = "//go:build arcgen\n\n" + text
		}
	}
	t.Logf("removed %d ownership calls", removed)
	applyChanges(t, files, changes)
	for name, text := range files {
		require.NotRegexp(t, `\.(Retain|Release|Take)\(`, text)
		write(t, filepath.Join(dir, name), text)
	}
}

// applyChanges edits files as a file in testdata says. engine.txt describes the form.
func applyChanges(t *testing.T, files map[string]string, changes string) {
	for _, change := range strings.Split(read(t, "cmd/arcgen/testdata/"+changes), "\n@ ")[1:] {
		name, change, _ := strings.Cut(change, "\n")
		var before, after string
		for line := range strings.Lines(change + "\n") {
			switch line[0] {
			case '-':
				before += line[1:]
			case '+':
				after += line[1:]
			}
		}
		require.Contains(t, files[name], before, name)
		files[name] = strings.ReplaceAll(files[name], before, after)
	}
}
