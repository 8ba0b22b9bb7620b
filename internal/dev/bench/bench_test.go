package main

import (
	"errors"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == workerCommand {
		main()
		return
	}
	log.SetOutput(io.Discard)
	os.Exit(m.Run())
}

func rowsMatching(t *testing.T, pattern string) []row {
	t.Helper()
	rows, err := selectRows(allRows(), regexp.MustCompile(pattern))
	require.NoError(t, err)
	return rows
}

func everySide(side) bool { return true }

func TestRoundsInterleaveAndKeepTheBest(t *testing.T) {
	rows := rowsMatching(t, "^(retain-side|survivor)$")
	var order []side
	figures := []float64{5, 9, 7, 200, 8, 3, 6}
	best, err := measure(rows, 2, everySide, func(j job) (float64, error) {
		order = append(order, j.side)
		return figures[len(order)-1], nil
	})
	require.NoError(t, err)
	assert.Equal(t, []side{ours, swift, rust, ours, rust, swift, ours}, order, "a size is measured once")
	assert.Equal(t, results{rows[0].job(ours): 5, rows[0].job(swift): 3, rows[0].job(rust): 7, rows[1].job(ours): 200}, best)
}

func TestAFailedJobEndsTheRun(t *testing.T) {
	broken := errors.New("broken")
	_, err := measure(allRows(), 1, everySide, func(job) (float64, error) { return 0, broken })
	assert.ErrorIs(t, err, broken)
}

func TestTableGivesRatiosToPeersAndToOtherRows(t *testing.T) {
	rows := rowsMatching(t, "^(retain|trees-sampled|live-10m|survivor)$")
	best, err := measure(rows, 1, func(s side) bool { return s != swift }, func(j job) (float64, error) {
		switch {
		case j.side != ours:
			return 10, nil
		case j.mode.track != "" || j.work.size == 10*million:
			return 18, nil
		}
		return 12, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{
		"| retain | retain + release (Go: two bare atomic adds) | ns | 12.0 | – | 10.0 | 10.0 | – | 1.20 | 1.20 | – |",
		"| trees | binary trees, per node | ns | 12.0 | – | 10.0 | 10.0 | – | 1.20 | 1.20 | – |",
		"| trees-sampled | binary trees, tracking 1 in 1,000 | ns | 18.0 | – | – | – | – | – | – | 1.50 × trees |",
		"| live-1m | per object, 1 million live at once | ns | 12.0 | – | 10.0 | 10.0 | – | 1.20 | 1.20 | – |",
		"| live-10m | per object, 10 million live at once | ns | 18.0 | – | 10.0 | 10.0 | – | 1.80 | 1.80 | 1.50 × live-1m |",
		"| survivor | what a lone survivor pins beyond itself | bytes | 12.0 | – | – | – | – | – | – | – |",
		"",
	}, strings.Split(tables(rows, best), "\n")[2:])
}

func TestTheCollectorHasItsOwnTable(t *testing.T) {
	rows := rowsMatching(t, "^(survivor|cycles-rings(-peak)?)$")
	best := results{rows[1].job(ours): 30, rows[1].job(nim): 20, rows[2].job(ours): 9, rows[2].job(nim): 3}
	_, second, _ := strings.Cut(tables(rows, best), "\n\n")
	assert.Equal(t, `| name | work | unit | swiftarc | Nim ORC | ÷ Nim | ÷ another row |
|---|---|---|--:|--:|--:|---|
| cycles-rings | rings of 100: per node | ns | 30.0 | 20.0 | 1.50 | – |
| cycles-rings-peak | rings of 100: peak memory | MiB | 9.0 | 3.0 | 3.00 | – |
`, second)
}

func TestBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"-run nothing":              "the rows are retain, retain-nonatomic",
		"-run (":                    "-run: error parsing regexp",
		"-rounds 0":                 "at least 1",
		"trees":                     "select rows with -run",
		"worker sleep 1 1 wall":     `no work is called "sleep"`,
		"worker retain 1 1 sundial": `no gauge is called "sundial"`,
		"worker retain":             "want WORK OPS SIZE",
	} {
		assert.ErrorContains(t, run(strings.Fields(args)), want)
	}
}

// Each side that is installed does a little of each work, in a process of its own.
func TestEverySideDoesEveryWork(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("resident memory is read from /proc")
	}
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	rows := allRows()
	programs, err := buildPrograms(t.TempDir(), rows, cpuTime)
	require.NoError(t, err)
	for i := range rows {
		w := &rows[i].work
		w.ops, w.size = min(w.ops, 1), min(w.size, 1000)
		if w.name == "trees" {
			w.size = 1<<10 - 1
		}
	}
	best, err := measure(rows, 1, programs.has, programs.run)
	require.NoError(t, err)
	for _, r := range rows {
		for _, s := range append([]side{ours}, r.peers...) {
			figure, ok := best[r.job(s)]
			assert.Equal(t, programs.has(s), ok, "%s, %s", r.name, s)
			assert.False(t, math.IsNaN(figure) || math.IsInf(figure, 0), "%s, %s", r.name, s)
		}
	}

	dir := t.TempDir()
	require.NoError(t, programs.profile(rows[:1], results{rows[0].job(ours): math.Inf(1)}, dir))
	assert.FileExists(t, filepath.Join(dir, "retain.pprof"))
}
