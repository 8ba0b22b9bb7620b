package layout_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var (
	typeCount = flag.Int("types", 15, "how many random types to measure with swiftc")
	seed      = flag.Uint64("seed", 1, "the seed of the random types")
	record    = flag.String("record", "", "write the measurements to this `file`")
)

func TestRandomTypesMatchLiveSwift(t *testing.T) { checkRandomTypes(t, false) }

func TestLibraryEvolutionMatchesLiveSwift(t *testing.T) { checkRandomTypes(t, true) }

func checkRandomTypes(t *testing.T, evolution bool) {
	g := generator{rand.New(rand.NewPCG(*seed, 0)), evolution}
	nodes := make([]*node, *typeCount)
	for i := range nodes {
		nodes[i] = g.top()
	}
	checkLive(t, fmt.Sprint(*seed), nodes)
}

// checkLive measures nodes with swiftc and compares the package's answers.
func checkLive(t *testing.T, prefix string, nodes []*node) {
	samples := measure(t, nodes)
	var lines bytes.Buffer
	for i := range samples {
		samples[i].ID = fmt.Sprint(prefix, "-", i)
		bare := samples[i]
		bare.Swift = ""
		require.NoError(t, json.NewEncoder(&lines).Encode(bare))
	}
	if *record != "" {
		require.NoError(t, os.WriteFile(fromModuleRoot(*record), lines.Bytes(), 0o644))
	}
	checkSamples(t, samples)
}

func needMeasuredPlatform(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the rules are those of x86-64 Linux")
	}
}

// buildLibrary builds the module Library, for evolution, into dir. It returns
// the flags with which a client imports and links it.
func buildLibrary(t *testing.T, dir string, args ...string) []string {
	needMeasuredPlatform(t)
	swifttest.Swiftc(t, append([]string{
		"-enable-library-evolution", "-module-name", "Library", "-suppress-warnings",
		"-emit-module", "-emit-module-path", filepath.Join(dir, "Library.swiftmodule"),
		"-emit-library", "-o", filepath.Join(dir, "libLibrary.so"),
	}, args...)...)
	return []string{"-suppress-warnings", "-I", dir, "-L", dir, "-lLibrary", "-Xlinker", "-rpath", "-Xlinker", dir}
}

// measure asks Swift about each node, as a client of the library sees it.
func measure(t *testing.T, nodes []*node) []sample {
	var p program
	var calls strings.Builder
	samples := make([]sample, len(nodes))
	for i, n := range nodes {
		library, client := p.library.Len(), p.client.Len()
		name := p.spell(n, scope{})
		fmt.Fprintf(&p.client, "typealias T%d = %s\n", i, name)
		samples[i] = sample{Type: n, Swift: p.library.String()[library:] + p.client.String()[client:]}

		// The struct keeps Swift from converting tuples and closures for a generic call.
		fmt.Fprintf(&p.client, "struct W%d { let value: T%[1]d; init() { fatalError() } }\n", i)
		fmt.Fprintf(&p.client, "var global%d_: W%[1]d = uninitialized()\n", i)
		fmt.Fprintf(&p.client, "func probe%d() { probe(T%[1]d.self, hasFields: %t, isClass: %t, global: &global%[1]d_) }\n",
			i, n.Kind == "struct" || n.Kind == "tuple" || n.isClass(), n.isClass())
		fmt.Fprintf(&calls, "probe%d()\n", i)
	}

	flags := buildLibrary(t, t.TempDir(), "-wmo", "testdata/prelude.swift", swifttest.Source(t, "library.swift", p.library.String()))
	flags = append(flags, "-wmo", "-module-name", "Client", "testdata/probe.swift",
		swifttest.Source(t, "types.swift", "import Library\n"+p.client.String()),
		swifttest.Source(t, "main.swift", calls.String()))

	d := json.NewDecoder(strings.NewReader(swifttest.Run(t, swifttest.Build(t, flags...))))
	for i := range samples {
		require.NoError(t, d.Decode(&samples[i].facts))
		if nodes[i].Kind == "actor" {
			samples[i].Offsets = samples[i].Offsets[1:] // reflection lists the job queue as a field
		}
	}

	// Where the compiler does not know a global's size, it reserves a raw buffer.
	ir := swifttest.Swiftc(t, append(flags, "-emit-irgen")...)
	for _, match := range bufferGlobal.FindAllStringSubmatch(ir, -1) {
		var i int
		_, err := fmt.Sscan(match[1], &i)
		require.NoError(t, err)
		samples[i].RuntimeSize = true
	}
	return samples
}

var bufferGlobal = regexp.MustCompile(`(?m)^@"?\$s6Client\d+global(\d+)_\S* = hidden global \[24 x i8\]`)
