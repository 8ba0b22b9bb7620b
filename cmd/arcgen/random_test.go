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
	batch      = 250                             // programs in one compilation
	quickBuild = "-gcflags=-l -c=1 -dwarf=false" // inlining would take most of the time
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

// askSwift returns what the twins of the programs print.
func askSwift(t *testing.T, seeds []int) []string {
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

var deinits = regexp.MustCompile(` -\d+| end.*`)

// The twins must print what Swift prints. The others use Go's own constructs, and must
// neither fault nor leak. Of those, the tame ones also run as they are written, where no
// object ever goes: counting must not change what they compute.
//
// With -swift only the twins run, and for seeds past the recording only the others.
func TestRandomPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles programs")
	}
	enterModule(t)
	keepModule(t)
	recorded := lines(read(t, recording))
	var answers []string
	for seeds := range slices.Chunk(seeds(), batch) {
		var want []string
		dialects := []dialect{twin, tame, wild}
		switch last := seeds[len(seeds)-1]; {
		case *live:
			want, dialects = askSwift(t, seeds), dialects[:1]
		case last < len(recorded):
			want = recorded[seeds[0] : last+1]
		default:
			dialects = dialects[1:]
		}
		answers = append(answers, want...)
		writePrograms(t, "counted", true, seeds, dialects...)
		mustGenerate(t, "./counted")
		got := lines(goCommand(t, "run", quickBuild, "./counted"))
		require.Len(t, got, len(dialects)*len(seeds))
		for i, line := range got {
			if assert.NotRegexp(t, "FAULT|LEAK|DANGLING", line); i < len(want) {
				assert.Equal(t, want[i], line)
			}
		}
		if !*live {
			writePrograms(t, "uncounted", false, seeds, tame)
			uncounted := lines(goCommand(t, "run", quickBuild, "./uncounted"))
			require.Len(t, uncounted, len(seeds))
			for i, line := range uncounted {
				assert.Equal(t, deinits.ReplaceAllString(line, ""), deinits.ReplaceAllString(got[len(want)+i], ""))
			}
		}
	}
	t.Logf("%d twins, with %d Deinits", len(answers), strings.Count(strings.Join(answers, ""), " -"))
	if *update {
		write(t, filepath.Join(repository, recording), strings.Join(answers, "\n")+"\n")
	}
}
