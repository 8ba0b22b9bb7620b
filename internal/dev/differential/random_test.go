package differential

import (
	"flag"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

var (
	update    = flag.Bool("update", false, "record Swift's answers again")
	liveCount = flag.Int("programs", 100, "how many programs to run on live Swift, beyond those recorded")
	liveSeed  = flag.Uint64("seed", 1, "which programs to run on live Swift")
)

const (
	recording     = "testdata/programs/answers.txt"
	recordedCount = 40
)

type program struct {
	title      string
	steps      []string
	transcript []string // Swift's
}

func parse(transcripts string) []program {
	var programs []program
	for line := range strings.Lines(transcripts) {
		if line = strings.TrimRight(line, "\r\n"); strings.HasPrefix(line, "program") {
			programs = append(programs, program{title: line})
			continue
		}
		p := &programs[len(programs)-1]
		p.transcript = append(p.transcript, line)
		if step, ok := strings.CutPrefix(line, "> "); ok {
			p.steps = append(p.steps, step)
		}
	}
	return programs
}

func generateMany(firstSeed uint64, n int) []program {
	programs := make([]program, n)
	for i := range programs {
		programs[i] = generate(firstSeed + uint64(i))
	}
	return programs
}

func askSwift(t *testing.T, driver string, programs []program) (transcripts string) {
	var text strings.Builder
	for _, p := range programs {
		text.WriteString(p.title + "\n" + strings.Join(p.steps, "\n") + "\n")
	}
	return swifttest.Run(t, driver, swifttest.Source(t, "programs.txt", text.String()))
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func buildWithSwift(t *testing.T, source string) (exe string) {
	if runtime.GOOS != "linux" {
		t.Skip("the Swift programs rely on glibc")
	}
	return swifttest.Build(t, "-Onone", "testdata/watch.swift", source)
}

// requireSame shows the first line that differs, after the lines that lead up to it.
func requireSame(t *testing.T, title string, swift, got []string) {
	t.Helper()
	same := 0
	for same < min(len(swift), len(got)) && swift[same] == got[same] {
		same++
	}
	around := func(lines []string) string {
		return strings.Join(lines[max(0, same-12):min(len(lines), same+4)], "\n")
	}
	if same < max(len(swift), len(got)) {
		t.Fatalf("%s differs at line %d of its transcript\n--- Swift:\n%s\n--- got:\n%s", title, same+1, around(swift), around(got))
	}
}

// inEveryMode runs a test on the fast paths, and on each of the ways off them.
func inEveryMode(t *testing.T, test func(*testing.T)) {
	for _, mode := range []struct {
		name     string
		rate     int
		observed bool
	}{{"tracking off", 0, false}, {"tracking full", 1, false}, {"tracking some", 2, false}, {"observed", 0, true}} {
		t.Run(mode.name, func(t *testing.T) {
			defer track.SetRate(track.SetRate(mode.rate))
			if mode.observed {
				defer object.Observe(func(lifecycle.Event) {})()
			}
			test(t)
		})
	}
}

func TestRandomProgramsAgreeWithSwift(t *testing.T) {
	var live []program
	t.Run("ask Swift", func(t *testing.T) {
		driver := buildWithSwift(t, "testdata/programs/main.swift")
		if *update {
			require.NoError(t, os.WriteFile(recording, []byte(askSwift(t, driver, generateMany(1, recordedCount))), 0o666))
		}
		recorded := parse(readFile(t, recording))
		for i, p := range parse(askSwift(t, driver, recorded)) {
			requireSame(t, "the recording of "+p.title, p.transcript, recorded[i].transcript)
		}
		live = parse(askSwift(t, driver, generateMany(*liveSeed<<32, *liveCount)))
		require.Len(t, live, *liveCount)
	})

	programs := parse(readFile(t, recording))
	require.Len(t, programs, recordedCount)
	compare := func(t *testing.T) {
		for _, p := range append(programs, live...) {
			requireSame(t, p.title, p.transcript, run(p.steps))
		}
	}
	inEveryMode(t, compare)
	t.Run("recycled", func(t *testing.T) { // last, because it cannot be undone
		defer track.SetRate(track.SetRate(0))
		refs.Recycle[node]()
		refs.Recycle[sub]()
		compare(t)
	})
}

// Agreement means little unless the programs get to the hard cases.
func TestRecordingReachesTheHardCases(t *testing.T) {
	transcripts := strings.ReplaceAll(readFile(t, recording), "\r\n", "\n")
	for name, pattern := range map[string]string{
		"Live with all three counts":             `Live [2-9]/[2-9]/[2-9] c`,
		"a side table that outlasts weak refs":   `Live \d/\d/1 c`,
		"Deiniting inline":                       `Deiniting 1/2/1 100000005`,
		"Deiniting with a side table":            `Deiniting 1/\d/[2-9] c`,
		"self retained in deinit":                `Deiniting 2/\d/1 3`,
		"self retained, with a side table":       `Deiniting 2/\d/\d c`,
		"a zombie":                               `Deinited 1/1/1 100000003`,
		"a zombie with a side table":             `Deinited 1/[2-9]/[2-9] c`,
		"Freed":                                  `Freed 1/0/[2-9] - 100000001`,
		"a fatal load":                           `> set .*u\d\nfatal`,
		"a fatal load in a closure":              `> set .*c\d\nfatal`,
		"a fatal load in deinit":                 `Deiniting .*\nfatal`,
		"a zombie's unowned reference is copied": `> copy .*u\d\n\d+ Deinited 1/[2-9]`,
		"a deinit within another's teardown":     `Deiniting .*\ndeinit`,
		"a unique reference":                     `unique true`,
	} {
		assert.GreaterOrEqual(t, len(regexp.MustCompile(pattern).FindAllString(transcripts, 3)), 3, name)
	}
}
