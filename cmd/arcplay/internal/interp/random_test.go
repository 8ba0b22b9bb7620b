package interp

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/check"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var (
	liveCount = flag.Int("programs", 20, "how many random programs to run on live Swift")
	liveSeed  = flag.Uint64("seed", 1000, "the seed of the first of them")
)

const (
	recorded  = 100 // the seeds from 0
	recording = "testdata/random.json"
)

func whole(t testing.TB, seed uint64) string {
	return swifttest.ReadFile(t, "testdata/prelude.swift") + randomProgram(seed) + fmt.Sprintf("run%d()\n", seed)
}

// What stands for the output of a program that has none.
const (
	overlaps = "--- refused for overlapping accesses"
	crashes  = "--- swiftc crashes on it"
)

var crashedOn = regexp.MustCompile(`(?s)Stack dump:.*?main\drun(\d+)yyF`)

// askSwift builds many programs as one, less those that would fail the whole build, and
// runs each in a process of its own.
func askSwift(t *testing.T, first uint64, n int) []string {
	if !swifttest.Available() {
		t.Skip("swiftc is not on PATH")
	}
	answers := make([]string, n)
	for {
		source, calls := swifttest.ReadFile(t, "testdata/prelude.swift"), "switch Int(CommandLine.arguments[1])! {\n"
		for i := range answers {
			seed := first + uint64(i)
			if _, p := check.Program(whole(t, seed)); p != nil && strings.HasPrefix(p.Message, "overlapping accesses") {
				answers[i] = overlaps
			} else if answers[i] == "" {
				source, calls = source+randomProgram(seed), calls+fmt.Sprintf("case %d: run%d()\n", i, seed)
			}
		}
		exe, diagnostics, err := buildSwift(t, source+calls+"default: break\n}\n")
		if crash := crashedOn.FindStringSubmatch(diagnostics); crash != nil {
			seed, _ := strconv.ParseUint(crash[1], 10, 64)
			t.Logf("swiftc crashes on\n%s", randomProgram(seed))
			require.Empty(t, answers[seed-first], diagnostics)
			answers[seed-first] = crashes
			continue
		}
		require.NoError(t, err, diagnostics)
		for i := range answers {
			if answers[i] == "" {
				answers[i] = runSwift(t, exe, strconv.Itoa(i))
			}
		}
		return answers
	}
}

func compare(t *testing.T, first uint64, answers []string) {
	same, traps, left := 0, 0, 0
	for i, want := range answers {
		seed := first + uint64(i)
		got := outcome(run(t, whole(t, seed), false))
		switch {
		case want == crashes:
			left++
		case want == overlaps:
			left++
			assert.Contains(t, got, "overlapping accesses", "seed %d", seed)
		case got != want:
			t.Errorf("seed %d\n%s\n got: %s\nwant: %s", seed, randomProgram(seed), got, want)
		default:
			same, traps = same+1, traps+strings.Count(want, trapped)
		}
	}
	t.Logf("%d of %d programs print what Swift does, %d of them up to a trap; %d more do not compile", same, len(answers)-left, traps, left)
	assert.Less(t, left, 1+len(answers)/10)
}

func TestRecordedRandomPrograms(t *testing.T) {
	if *update {
		text, err := json.MarshalIndent(askSwift(t, 0, recorded), "", "")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(recording, append(text, '\n'), 0o644))
	}
	var answers []string
	require.NoError(t, json.Unmarshal([]byte(swifttest.ReadFile(t, recording)), &answers))
	require.Len(t, answers, recorded)
	if testing.Short() {
		answers = answers[:10]
	}
	compare(t, 0, answers)
}

func TestLiveRandomPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	var answers []string
	for batch := range slices.Chunk(make([]struct{}, *liveCount), 100) {
		answers = append(answers, askSwift(t, *liveSeed+uint64(len(answers)), len(batch))...)
	}
	compare(t, *liveSeed, answers)
}

// Recording must change nothing, and run checks each step's counts against its arrows.
func TestStepsOfRandomPrograms(t *testing.T) {
	for seed := range uint64(map[bool]int{true: 1, false: *liveCount / 4}[testing.Short()]) {
		source := whole(t, seed)
		assert.Equal(t, outcome(run(t, source, false)), outcome(run(t, source, true)), "seed %d", seed)
	}
}

func TestStoppingAnywhereLeavesNothing(t *testing.T) {
	stopped := 0
	for seed := range uint64(map[bool]int{true: 1, false: *liveCount / 2}[testing.Short()]) {
		main, problem := check.Program(whole(t, seed))
		for work := 1; problem == nil; work += 61 {
			problem = checked(t, func() *trace.Trace { return newMachine(t.Context(), work).run(main, Options{}) }).Problem
			if problem == nil || problem.Kind != trace.Limit {
				break
			}
			stopped, problem = stopped+1, nil
		}
	}
	assert.Greater(t, stopped, 10)
}
