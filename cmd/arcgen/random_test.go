package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/internal/model"
)

var (
	programs = flag.Int("programs", 6, "how many random programs of each dialect to run")
	first    = flag.Int("first", 0, "the seed of the first random program")
	live     = flag.Bool("swift", false, "ask swiftc what the twins print, instead of reading the recording")
	update   = flag.Bool("update", false, "with -swift, record its answers")
	keep     = flag.String("keep", "", "a new directory to copy the generated module to")
)

const (
	recording  = "cmd/arcgen/testdata/random/swift.txt"
	batch      = 250           // programs in one compilation
	noInlining = "-gcflags=-l" // which would take most of the time
)

func seeds() (list []int) {
	for i := range *programs {
		list = append(list, *first+i)
	}
	return list
}

// writePrograms makes dir a command that prints a line for each program. If counted is
// false it has no tag, so that it runs as written and releases nothing.
func writePrograms(t *testing.T, dir string, counted bool, seeds []int, dialects ...dialect) {
	var functions, calls strings.Builder
	for _, d := range dialects {
		for _, seed := range seeds {
			functions.WriteString(strings.ReplaceAll(program(seed, d).golang, fmt.Sprintf("p%df", seed), fmt.Sprintf("p%dd%df", seed, d)))
			fmt.Fprintf(&calls, "run(%[1]d, p%[1]dd%[2]df0)\n", seed, d)
		}
	}
	source := strings.ReplaceAll(`//go:build arcgen

package main

import (
	"context"
	"slices"
	"sync"

	"MODULE/cow"
	"MODULE/existential"
	"MODULE/memgraph"
	"MODULE/refs"
)

var _ = []any{context.Cause, slices.Clip[[]int], sync.NewCond, cow.NewSet[int], existential.NewAny[int], refs.ErrQueueClosed}

func main() {
memgraph.SetTracking(memgraph.TrackFull)
`, "MODULE", model.Module) + calls.String() + "}\n\n" + functions.String()
	for name, text := range map[string]string{"programs.go": source, "world.go": read(t, "cmd/arcgen/testdata/random/world.go.txt")} {
		if !counted {
			text = strings.TrimPrefix(text, "//go:build arcgen")
		}
		write(t, filepath.Join(dir, name), text)
	}
}

func lines(output string) []string { return strings.Split(strings.TrimSpace(output), "\n") }

// swiftAnswers returns what the twins of the programs print.
func swiftAnswers(t *testing.T, seeds []int) []string {
	if !*live {
		recorded := lines(read(t, recording))
		require.Less(t, seeds[len(seeds)-1], len(recorded), "the recording is shorter than that: add -swift")
		return recorded[seeds[0]:][:len(seeds)]
	}
	source := read(t, "cmd/arcgen/testdata/random/world.swift")
	for _, seed := range seeds {
		source += program(seed, twin).swift + fmt.Sprintf("run(%[1]d, p%[1]df0)\n", seed)
	}
	write(t, "main.swift", source)
	return lines(swifttest.Run(t, swifttest.Build(t, "-Onone", "-suppress-warnings", "-swift-version", "5", "main.swift")))
}

func keepModule(t *testing.T) {
	if *keep != "" {
		dir, _ := os.Getwd()
		t.Cleanup(func() { assert.NoError(t, os.CopyFS(*keep, os.DirFS(dir))) })
	}
}

func TestRandomProgramsPrintWhatSwiftPrints(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles programs")
	}
	enterModule(t)
	keepModule(t)
	var answers []string
	for seeds := range slices.Chunk(seeds(), batch) {
		want := swiftAnswers(t, seeds)
		answers = append(answers, want...)
		writePrograms(t, "twins", true, seeds, twin)
		mustGenerate(t, "./twins")
		got := lines(goCommand(t, "run", noInlining, "./twins"))
		require.Len(t, got, len(want))
		for i := range want {
			assert.Equal(t, want[i], got[i])
		}
	}
	t.Logf("%d programs, with %d Deinits", len(answers), strings.Count(strings.Join(answers, ""), " -"))
	if *update {
		write(t, filepath.Join(repository, recording), strings.Join(answers, "\n")+"\n")
	}
}

var deinits = regexp.MustCompile(` -\d+| end.*`)

// The tame programs also run as they are written, where no object ever goes. Counting
// must not change what they compute.
func TestRandomGoProgramsNeitherFaultNorLeak(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles programs")
	}
	enterModule(t)
	keepModule(t)
	for seeds := range slices.Chunk(seeds(), batch) {
		writePrograms(t, "counted", true, seeds, tame, wild)
		writePrograms(t, "uncounted", false, seeds, tame)
		mustGenerate(t, "./counted")
		got, want := lines(goCommand(t, "run", noInlining, "./counted")), lines(goCommand(t, "run", noInlining, "./uncounted"))
		require.Len(t, got, 2*len(seeds))
		for i, line := range got {
			assert.NotRegexp(t, "FAULT|LEAK|DANGLING", line)
			if i < len(want) {
				assert.Equal(t, deinits.ReplaceAllString(want[i], ""), deinits.ReplaceAllString(line, ""))
			}
		}
	}
}
