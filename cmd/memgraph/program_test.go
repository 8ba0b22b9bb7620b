package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestARealProgramsSnapshots builds one program and runs it with each kind of tracking.
func TestARealProgramsSnapshots(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("go is not on PATH")
	}
	program := filepath.Join(t.TempDir(), "leaky.exe")
	out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "./testdata/leaky").CombinedOutput()
	require.NoError(t, err, "%s", out)
	inSnapshots(t)
	runWith := func(t *testing.T, tracking string) (printed string) {
		cmd := exec.Command(program)
		cmd.Env = append(os.Environ(), "SWIFTARC_TRACK="+tracking)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	idOf := func(t *testing.T, typeName string) string {
		return regexp.MustCompile(`#\w+`).FindString(answer(t, 0, "heap after "+typeName))
	}

	for _, tracking := range []string{"off", "sampled", "full"} {
		t.Run(tracking, func(t *testing.T) {
			assert.Empty(t, runWith(t, tracking))
			assert.Equal(t, "No leaks.\n", answer(t, 0, "leaks --all before"))
			for line, wants := range map[string][]string{
				"leaks after": {
					"ROOT CYCLE (×3): Parent.child -> Child.onTap -> captured Parent", "3.0 MiB off the heap",
					"ZOMBIE (×2): main.Socket", "2 unowned references in Server.pending[…]",
					"SIDE TABLE (×2): main.Session", "2 weak references in Server.byName[…]",
				},
				"leaks --all after":              {"HELD FROM OUTSIDE: main.Timer", "1 strong reference held by C"},
				"why after " + idOf(t, "Buffer"): {"path: Parent.images[0] -> Buffer"},
				"heap headers":                   {"Deinited  main.Socket"},
				"diff before after":              {"+20"},
				"footprint after":                {"3.0 MiB"},
				"dot after":                      {`[label="onTap", style=solid, color=red]`},
			} {
				status := 0
				if strings.HasPrefix(line, "leaks") {
					status = exitLeaks
				}
				got := answer(t, status, line)
				for _, want := range wants {
					assert.Contains(t, got, want, line)
				}
			}
			answer(t, 0, "view after -o page.html")
			assert.Contains(t, contents(t, "page.html"), "main.Socket")
			if runtime.GOOS == "linux" {
				assert.Contains(t, answer(t, 0, "vmmap after"), "leaky.exe")
			}
		})
	}

	t.Run("tracking names the calls", func(t *testing.T) {
		runWith(t, "full")
		leaks := answer(t, exitLeaks, "leaks --all after")
		assert.Regexp(t, `3 unreleased strong retains, in a capture of Child.onTap, at .*main.go:\d+ \(main.showScreen\)`, leaks)
		assert.Regexp(t, `1 unreleased strong retain for C at .*main.go:\d+ \(main.startTimer\)`, leaks)
		assert.Regexp(t, `became Deinited .*\(main.\(\*Server\).accept\)`, answer(t, 0, "history after "+idOf(t, "Socket")))
	})

	t.Run("a bad setting is named and ignored", func(t *testing.T) {
		assert.Contains(t, runWith(t, "yes"), `tracking stays off: SWIFTARC_TRACK: "yes" is not off, sampled, full`)
		assert.Contains(t, complaint(t, "history after "+idOf(t, "Socket")), "not tracked")
	})
}
