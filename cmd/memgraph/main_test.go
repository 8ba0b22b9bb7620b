package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/graphtest"
	"github.com/swiftarc/swiftarc/internal/heapdump"
)

// IDs in graphtest.Sample.
const (
	parentID = "8000000000000003"
	imageID  = "8000000000000008"
)

// inSnapshots moves the test into a directory of snapshots, good and bad.
func inSnapshots(t *testing.T) {
	t.Chdir(t.TempDir())
	clean := new(graphtest.Heap)
	clean.New("main.Server")
	headers := new(graphtest.Heap)
	headers.New("main.Server")
	dumps := map[string]*heapdump.Dump{"app.memgraph": graphtest.Sample(), "clean": clean.Dump(), "headers": headers.Dump()}
	dumps["headers"].HeadersOnly = true
	for name, d := range dumps {
		require.NoError(t, d.WriteFile(name))
	}
	good := contents(t, "app.memgraph")
	for name, text := range map[string]string{
		"truncated": good[:len(good)/2],
		"foreign":   "bplist00",
		"newer":     good[:12] + "\x03" + good[13:],
		"damaged":   good[:100] + "?" + good[101:],
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func contents(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}

// answer runs a command line that must end with status and no complaint.
func answer(t *testing.T, status int, line string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	require.Equal(t, status, run(strings.Fields(line), strings.NewReader(contents(t, "app.memgraph")), &stdout, &stderr), "%s: %s", line, &stderr)
	if !strings.HasPrefix(line, "__complete") { // which explains itself there
		assert.Empty(t, stderr.String(), line)
	}
	return stdout.String()
}

// complaint runs a command line that must fail with one line and nothing else.
func complaint(t *testing.T, line string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	assert.Equal(t, exitError, run(strings.Fields(line), strings.NewReader(""), &stdout, &stderr), line)
	assert.Empty(t, stdout.String(), line)
	assert.Regexp(t, `^memgraph: .+\n$`, stderr.String(), line)
	return stderr.String()
}

func TestEachCommandAnswersInTextAndJSON(t *testing.T) {
	inSnapshots(t)
	for _, tc := range []struct {
		line       string
		status     int
		text, json string
	}{
		{"leaks app.memgraph", exitLeaks, "ROOT CYCLE (×3): Parent.child -> Child.onTap -> captured Parent", `"examples":["#` + parentID},
		{"leaks -", exitLeaks, "ZOMBIE (×2): main.Socket", `"state":"Deinited"`},
		{"leaks clean", 0, "No leaks.", `"leaks":[]`},
		{"leaks --all clean", exitLeaks, "HELD FROM OUTSIDE: main.Server", `"kind":"held from outside"`},
		{"leaks headers", 0, "Unknown: what holds 1 live object.", `"unknown":1,"unseen":["The snapshot holds headers only`},
		{"leaks --all headers", exitLeaks, "HOLDER UNKNOWN: main.Server", `"kind":"holder unknown"`},
		{"why headers 8000000000000001", 0, "so what keeps it is unknown", `"unknown":true`},
		{"leaks --stacks app.memgraph", exitLeaks, "from app/main.go:12 (main.main)", `"line":12`},
		{"save - copy", 0, "Wrote copy, with 24 objects", `"file":"copy"`},
		{"heap app.memgraph", 0, "Deinited  main.Socket", `"total":{"objects":24,`},
		{"heap headers", 0, "Live  main.Server", `"total":{"objects":1,`},
		{"heap app.memgraph Image --limit 2", 0, "and 4 more", `"omitted":4`},
		{"heap app.memgraph main.Parent", 0, "main.Parent #" + parentID + ": Live", `"word":"9223372036854775808"`},
		{"why app.memgraph " + imageID, 0, "path: Parent.images[1] -> Image", `"leaked":true`},
		{"history app.memgraph #" + parentID, 0, "side table made", `"kind":"retained","ref":"weak"`},
		{"history app.memgraph 8000000000000017", 0, "became Freed", `"cause":"deinit finished"`},
		{"footprint app.memgraph", 0, "11.0 MiB resident", `"zombies":{"objects":2,"bytes":8192,`},
		{"vmmap app.memgraph", 0, "[vsyscall]", `"start":"ffffffffff600000"`},
		{"vmmap clean", 0, "no memory regions", `[]`},
		{"diff clean app.memgraph", 0, "+23", `"change":{"objects":23,`},
		{"dot app.memgraph", 0, `[label="onTap", style=solid, color=red]`, `"omitted":0`},
		{"dot app.memgraph --limit 3", 0, `label="Socket\n`, `"omitted":21`},
		{"dot app.memgraph --limit 1 " + imageID, 0, `label="Image\n`, `"omitted":23`},
		{"view app.memgraph", 0, "Wrote app.html, with 24 of 24 objects", `"file":"app.html"`},
		{"view - --limit 5", 0, "Wrote memgraph.html, with 5 of 24 objects", `"omitted":19`},
		{"view headers", 0, "Wrote headers.html", `"objects":1`},
	} {
		assert.Contains(t, answer(t, tc.status, tc.line), tc.text, tc.line)
		var compact bytes.Buffer
		require.NoError(t, json.Compact(&compact, []byte(answer(t, tc.status, tc.line+" --json"))), tc.line)
		assert.Contains(t, compact.String(), tc.json, tc.line)
	}
}

func TestEveryCommandRefusesBadFiles(t *testing.T) {
	inSnapshots(t)
	for file, want := range map[string]string{
		"truncated": "truncated: truncated snapshot",
		"foreign":   "foreign: not a memgraph snapshot",
		"newer":     "format 3 is newer",
		"damaged":   "checksum does not match",
		"missing":   "open missing",
		"-":         "standard input: not a memgraph snapshot: it is empty",
	} {
		for _, line := range []string{"leaks @", "leaks --json @", "heap @", "why @ 1", "history @ 1", "footprint @", "vmmap @", "diff @ clean", "diff clean @", "dot @", "view @"} {
			assert.Contains(t, complaint(t, strings.Replace(line, "@", file, 1)), want, line)
		}
	}
	pages, err := filepath.Glob("*.html")
	require.NoError(t, err)
	assert.Empty(t, pages)
}

func TestMistakesAreNamed(t *testing.T) {
	inSnapshots(t)
	for line, want := range map[string]string{
		"leak clean":                 "Did you mean this? leaks",
		"help nope":                  `unknown help topic "nope"`,
		"help leaks nope":            `unknown help topic "nope"`,
		"completion nope":            `unknown command "nope"`,
		"leaks":                      "usage: memgraph leaks FILE",
		"leaks clean --nope":         "unknown flag",
		"why clean":                  "a shell may take an ID's # for a comment",
		"why clean Server":           "is not an object ID",
		"why clean 7":                "#7: no such object",
		"view clean 7":               "#7: no such object",
		"heap clean Client":          `no object of type "Client"`,
		"dot clean --limit 0":        "--limit must be at least 1",
		"diff - -":                   "only one of the snapshots",
		"dot headers":                "headers only",
		"view clean -o -":            "name one with --output",
		"view clean -o ./clean":      "would replace the snapshot",
		"view clean -o no/page.html": "writing no/page.html",
	} {
		assert.Contains(t, complaint(t, line), want, line)
	}
	assert.Contains(t, complaint(t, "history clean 8000000000000001"), "not tracked")
}

func TestViewAllListsWhatIsHeldFromOutside(t *testing.T) {
	inSnapshots(t)
	const leak = `"kind":"held from outside"`
	answer(t, 0, "view clean -o page.html")
	assert.NotContains(t, contents(t, "page.html"), leak)
	answer(t, 0, "view clean -o page.html --all")
	assert.Contains(t, contents(t, "page.html"), leak)
}

func TestPageOnStandardOutputIsAppendedAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("descriptors have no names")
	}
	inSnapshots(t)
	require.NoError(t, os.WriteFile("log", []byte("earlier\n"), 0o600))
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer log.Close()
	var stderr strings.Builder
	require.Zero(t, run([]string{"view", "clean", "-o", fmt.Sprint("/dev/fd/", log.Fd())}, nil, log, &stderr))
	assert.Regexp(t, `(?is)^earlier\n<!doctype html`, contents(t, "log"))
	assert.NotContains(t, contents(t, "log"), "Wrote /dev")
	assert.Contains(t, stderr.String(), "Wrote /dev")
}

func TestHelpAndCompletion(t *testing.T) {
	inSnapshots(t)
	assert.Contains(t, answer(t, 0, "--help"), "1 if leaks finds any")
	assert.Contains(t, answer(t, 0, "help view"), "--output")
	assert.Contains(t, answer(t, 0, "completion bash"), "__start_memgraph")
	assert.Equal(t, "main.Server\nmain.Session\n:4\n", answer(t, 0, "__complete heap app.memgraph main.Se"))
	assert.Equal(t, imageID+"\tmain.Image\n:4\n", answer(t, 0, "__complete why app.memgraph "+imageID))
	assert.Equal(t, ":0\n", answer(t, 0, "__complete why ap"), "the shell completes file names")
}

func TestProgressShowsOnlySlowStagesAndClearsItsLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := &progress{terminal: &terminal}
		p.show("quick")
		p.show("slow")
		<-time.After(10 * progressTick) // of the bubble's fake time
		p.stop()
		assert.NotContains(t, terminal.String(), "quick")
		assert.Contains(t, terminal.String(), "slow")
		assert.Regexp(t, `\r +\r$`, terminal.String())
	})
}
