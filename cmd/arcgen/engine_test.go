package main

import (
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
	{regexp.MustCompile(`(?m)^(\t+)([\w.]+)\.Set\((.*)\)$`), "$1$2 = $3"},
	{regexp.MustCompile(`refs\.Destroy\(&([\w.]+)\)`), "$1 = nil"},
}

// writeEngine puts in dir the storage engine that measures arcvet, without its ownership
// calls, and with the changes in testdata/engine.txt. Its tests stay as they are.
func writeEngine(t *testing.T, dir string) {
	const original = "arcvet/testdata/engine"
	entries, err := os.ReadDir(filepath.Join(repository, original))
	require.NoError(t, err)
	files, removed := map[string]string{}, 0
	for _, entry := range entries {
		text := read(t, filepath.Join(original, entry.Name()))
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			for _, r := range removals {
				removed += len(r.call.FindAllString(text, -1))
				text = r.call.ReplaceAllString(text, r.with)
			}
			text = "//go:build arcgen\n\n" + text
		}
		files[entry.Name()] = text
	}
	t.Logf("removed %d ownership calls", removed)
	for _, change := range strings.Split(read(t, "cmd/arcgen/testdata/engine.txt"), "\n@ ")[1:] {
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
	for name, text := range files {
		require.NotRegexp(t, `\.(Retain|Release|Take)\(`, text)
		write(t, filepath.Join(dir, name), text)
	}
}
