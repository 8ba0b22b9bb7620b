package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
)

// invoke runs the command, and returns its exit status and what it wrote.
func invoke(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = execute(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

func programFile(t *testing.T, name, source string) string {
	name = filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(name, []byte(source), 0o644))
	return name
}

func TestMisuseFailsWithItsCause(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	page := programFile(t, "page.html", "print(1)")

	for want, args := range map[string][]string{
		`unknown help topic "nope"`:       {"help", "nope"},
		"did you mean save?":              {"svae"},
		"missing.swift":                   {"missing.swift"},
		"choose another port with --port": {"--port", port},
		"out of range":                    {"--port", "70000"},
		"over the limit of 256 KiB":       {"save", programFile(t, "huge.swift", strings.Repeat(" ", interp.MaxSource+1))},
		"bad.swift:2:":                    {"save", programFile(t, "bad.swift", "\nlet = 1")},
		"would replace the program":       {"save", page},
	} {
		status, stdout, stderr := invoke(t, "", args...)
		assert.Equal(t, 1, status, args)
		assert.Empty(t, stdout, args)
		assert.Contains(t, stderr, want)
	}
}

func TestServesTheGivenFileOnLoopback(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	args := []string{"--port", "0", programFile(t, "mine.swift", "let onlyInMyFile = 1")}
	stdout, printed := io.Pipe()
	status := make(chan int)
	go func() {
		code := execute(ctx, args, nil, printed, printed)
		printed.Close()
		status <- code
	}()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	response, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line))
	require.NoError(t, err, line)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.True(t, strings.Contains(string(body), "onlyInMyFile"))
	stop()
	assert.Zero(t, <-status)
}

func TestSaveWritesTheRunBesideTheProgram(t *testing.T) {
	const source = `print("sum", 40 + 2)`
	name := programFile(t, "sum.swift", source)
	status, _, stderr := invoke(t, "", "save", name)
	require.Zero(t, status, stderr)
	page, err := os.ReadFile(strings.TrimSuffix(name, "swift") + "html")
	require.NoError(t, err)
	assert.True(t, strings.Contains(string(page), `"output":"sum 42\n"`))

	status, stdout, stderr := invoke(t, source, "save", "-", "-o", "-")
	require.Zero(t, status, stderr)
	assert.True(t, strings.Contains(stdout, `"output":"sum 42\n"`))
}
