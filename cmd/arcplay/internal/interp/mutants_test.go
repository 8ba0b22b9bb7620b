package interp

import (
	"flag"
	"maps"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/check"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

// A mutant is a written program with a slip in it, such as a student makes. Unlike random
// bytes, it mostly parses, and so it reaches the checker.

var (
	mutantCount = flag.Int("mutants", 500, "how many mutants to check and run")
	liveMutants = flag.Int("live-mutants", 0, "how many mutants that the checker accepts to put to swiftc")

	tokens   = regexp.MustCompile(`//.*|"[^"\n\\]*"|\w+|\s+|.`)
	slipping = strings.Fields(`let var weak unowned lazy static private final override mutating class struct nil self super ? ! & any
		Int String Any init return inout indirect _ [] () 0 1.5`)
)

func mutant(r *rand.Rand, source string) string {
	if r.IntN(4) == 0 {
		lines := slices.Collect(strings.Lines(source))
		i := r.IntN(len(lines))
		moved := lines[i]
		if lines = slices.Delete(lines, i, i+r.IntN(2)); r.IntN(2) == 0 {
			lines = slices.Insert(lines, r.IntN(len(lines)), moved)
		}
		return strings.Join(lines, "")
	}
	all := slices.DeleteFunc(tokens.FindAllString(source, -1), func(token string) bool { return strings.HasPrefix(token, "//") })
	i := r.IntN(len(all))
	for strings.TrimSpace(all[i]) == "" {
		i = r.IntN(len(all))
	}
	word := slipping[r.IntN(len(slipping))]
	all[i] = []string{"", word, word + " " + all[i], all[i] + word, all[r.IntN(len(all))], all[r.IntN(len(all))]}[r.IntN(6)]
	return strings.Join(all, "")
}

func TestMutantsAreRefusedOrRun(t *testing.T) {
	r, sources := rand.New(rand.NewPCG(*liveSeed, 1)), slices.Sorted(maps.Values(writtenPrograms(t)))
	for range map[bool]int{true: 40, false: *mutantCount}[testing.Short()] {
		source := mutant(r, sources[r.IntN(len(sources))])
		assert.NotPanics(t, func() { runAnything(t, source) }, source)
	}
}

// This asks Swift only for its diagnostics, which takes a fraction of a build.
func TestSwiftAcceptsTheMutantsThatRun(t *testing.T) {
	if *liveMutants == 0 || !swifttest.Available() {
		t.Skip("needs -live-mutants and swiftc")
	}
	r := rand.New(rand.NewPCG(*liveSeed, 2))
	sources := slices.DeleteFunc(slices.Sorted(maps.Values(writtenPrograms(t))), func(source string) bool { return len(source) > 2000 })
	plain := func(source string) string {
		return strings.Join(strings.Fields(regexp.MustCompile(`//.*|"[^"\n\\]*"|\b\d+\b`).ReplaceAllString(source, "")), "")
	}
	rejected := 0
	for n := 0; n < *liveMutants; {
		original := sources[r.IntN(len(sources))]
		source := mutant(r, original)
		if _, problem := check.Program(source); problem != nil || plain(source) == plain(original) {
			continue
		}
		n++
		file := swifttest.Source(t, "main.swift", source)
		if out, err := exec.CommandContext(t.Context(), "swiftc", "-frontend", "-emit-sil", "-suppress-warnings", "-o", file+".sil", file).CombinedOutput(); err != nil {
			rejected++
			t.Errorf("%s", out)
		}
	}
	t.Logf("Swift rejects %d of %d", rejected, *liveMutants)
}
