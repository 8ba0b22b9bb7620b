package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/benchmark/parse"
)

var rounds = flag.Int("cost", 0, "compare generated code with hand-written, by the best of this many `rounds`")

// TestCost prints a table, and holds no time to a target.
func TestCost(t *testing.T) {
	if *rounds == 0 {
		t.Skip("a benchmark: run it with -cost 10")
	}
	enterModule(t)
	keepModule(t)
	files := readAll(t, "cmd/arcgen/testdata/cost/*.go", "examples/segmentcache/segment.go", "examples/segmentcache/store.go")
	writeAutomatic(t, "generated", files, "cost/changes.txt")
	applyChanges(t, files, "cost/tight.txt")
	for name, text := range files {
		write(t, filepath.Join("hand", name), text)
	}
	mustGenerate(t, "./generated")
	goCommand(t, "test", "-c", "-o", "bin/", "./...")

	var names []string
	best := map[string]*parse.Benchmark{}
	for round := range *rounds {
		for _, form := range []string{"hand", "generated"} {
			out, err := exec.Command(filepath.Join("bin", form+".test"), "-test.bench=.", "-test.benchmem", "-test.benchtime=200ms", "-test.cpu=1").Output()
			require.NoError(t, err, "%s", out)
			for _, line := range lines(string(out)) {
				b, err := parse.ParseLine(line)
				if err != nil {
					continue // a heading
				}
				if round == 0 && form == "hand" {
					names = append(names, b.Name)
				}
				if old := best[form+b.Name]; old == nil || b.NsPerOp < old.NsPerOp {
					best[form+b.Name] = b
				}
			}
		}
	}
	fmt.Println("| benchmark | hand-written, ns | generated, ns | ratio | allocations, hand-written | generated |")
	for _, name := range names {
		hand, generated := best["hand"+name], best["generated"+name]
		fmt.Printf("| %s | %.0f | %.0f | %.2f | %d | %d |\n", strings.TrimPrefix(name, "Benchmark"),
			hand.NsPerOp, generated.NsPerOp, generated.NsPerOp/hand.NsPerOp, hand.AllocsPerOp, generated.AllocsPerOp)
	}
}
