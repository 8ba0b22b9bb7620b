package declared

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var (
	record  = flag.Bool("record", false, "measure testdata's types with swiftc again, and rewrite the recordings")
	sources = flag.String("sources", "", "compare the Swift files that match this `pattern` with swiftc")
)

// facts is a line from testdata/probe.swift. Bytes are "offset=value" for each that is not 0.
type facts struct {
	Name                    string
	Size, Stride, Alignment int
	Extra                   int
	POD, Inline             bool
	Nil                     [2]string // of T? and T??
	Instance                int
	Offsets                 []int
	Cases                   map[string]string
}

func setBytes(runs []bytemap.Run) string {
	var set []string
	for _, r := range runs {
		for i, bits := range r.Bits {
			if value, _ := strconv.ParseUint(strings.ReplaceAll(bits, "x", "0"), 2, 8); value != 0 {
				set = append(set, fmt.Sprintf("%d=%d", r.Offset+i, value))
			}
		}
	}
	return strings.Join(set, " ")
}

// checkRuns checks that each of a type's pictures covers its bytes once, in order.
func checkRuns(t testing.TB, typ bytemap.Type) {
	covers := func(size int, runs []bytemap.Run) {
		end := 0
		for _, r := range runs {
			require.True(t, r.Offset == end && r.Size > 0 && r.Name != "" && (r.Bits == nil || len(r.Bits) == r.Size), "%s: %+v", typ.Name, r)
			end += r.Size
		}
		require.Equal(t, size, end, typ.Name)
	}
	covers(typ.Stride, typ.Runs)
	covers(typ.Nil.Size, typ.Nil.Runs)
	for _, c := range typ.Cases {
		covers(typ.Size, c.Runs)
	}
	if typ.Instance != nil {
		covers(typ.Instance.Size, typ.Instance.Runs)
	}
}

// compare holds a source's layouts to the probe's lines, and returns how many match.
func compare(t *testing.T, source, lines string) (matched int) {
	var all []facts
	var names []string
	for line := range strings.Lines(lines) {
		var f facts
		require.NoError(t, json.Unmarshal([]byte(line), &f), line)
		all, names = append(all, f), append(names, f.Name, "("+f.Name+")?")
	}
	require.NotEmpty(t, all)
	for batch := range slices.Chunk(all, 200) {
		r := Layouts(source, names[:2*len(batch)]...)
		require.Empty(t, r.Errors)
		for i, want := range batch {
			typ := r.Types[2*i]
			checkRuns(t, typ)
			if assert.Equal(t, want, factsOf(typ, r.Types[2*i+1], want)) {
				matched++
			}
		}
		names = names[2*len(batch):]
	}
	return matched
}

// factsOf says of a type what the probe said. What is not drawn is taken from want.
func factsOf(typ, optional bytemap.Type, want facts) facts {
	got := facts{
		Name: typ.Name, Size: typ.Size, Stride: typ.Stride, Alignment: typ.Alignment, Extra: typ.ExtraInhabitants,
		POD: typ.POD, Inline: typ.Inline, Nil: [2]string{setBytes(typ.Nil.Runs), setBytes(optional.Nil.Runs)},
	}
	if typ.Instance != nil {
		got.Instance = typ.Instance.Size
	}
	if want.Offsets != nil {
		got.Offsets = []int{}
	}
	if typ.Kind == "actor" {
		got.Offsets = append(got.Offsets, headerSize) // reflection lists the job queue as a field
	}
	for _, f := range typ.Fields {
		if i := len(got.Offsets); f.Size == 0 && i < len(want.Offsets) {
			f.Offset = want.Offsets[i] // it is nowhere, and what Swift says depends on who laid it out
		}
		got.Offsets = append(got.Offsets, f.Offset)
	}
	if want.Cases != nil {
		got.Cases = map[string]string{}
	}
	for _, c := range typ.Cases {
		name, _, _ := strings.Cut(c.Name, "(")
		got.Cases[name] = setBytes(c.Runs)
	}
	if isLibrary := len(typ.Fields) == 0 && typ.Instance == nil && typ.Kind != "enum"; isLibrary {
		got.Offsets, got.Instance = want.Offsets, want.Instance
	}
	return got
}

var privateType = regexp.MustCompile(`\bprivate (struct|enum|class|final class|actor|typealias)\b`)

// ask has swiftc measure the named types of a source.
func ask(t *testing.T, source string, names []string) (lines string) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the rules are those of x86-64 Linux")
	}
	var calls strings.Builder
	for i, name := range names {
		fmt.Fprintf(&calls, "func probe%d() { probeLayout((%s).self, %[2]q) }\nprobe%[1]d()\n", i, name)
	}
	// The source's own statements never run, and its private types can be named.
	program := swifttest.Source(t, "main.swift", calls.String()+"probeExit(0)\n"+privateType.ReplaceAllString(source, "$1"))
	return swifttest.Run(t, swifttest.Build(t, "-suppress-warnings", "-wmo", "testdata/probe.swift", program))
}

// listed returns the names of all that a source declares, none of which may be refused.
func listed(t *testing.T, source string) (names []string) {
	r := Layouts(source)
	assert.Empty(t, r.Errors)
	for _, typ := range r.Types {
		if typ.Kind == "existential" && !strings.Contains(source, "typealias "+typ.Name+" ") {
			names = append(names, "any "+typ.Name)
		} else if !strings.Contains(typ.Name, "<") {
			names = append(names, typ.Name)
		}
	}
	return names
}

// checkRecorded compares a source with its recording, and with swiftc if it is there.
func checkRecorded(t *testing.T, source, recording string) {
	names := listed(t, source)
	if *record || swifttest.Available() && !testing.Short() {
		lines := ask(t, source, names)
		if compare(t, source, lines); *record {
			require.NoError(t, os.WriteFile(recording, []byte(lines), 0o644))
		}
	}
	require.Equal(t, len(names), compare(t, source, swifttest.ReadFile(t, recording)))
	t.Logf("%d types match", len(names))
}

func TestPastedDeclarations(t *testing.T) {
	for _, name := range []string{"rules", "apps"} {
		t.Run(name, func(t *testing.T) {
			checkRecorded(t, swifttest.ReadFile(t, "testdata/"+name+".swift"), "testdata/"+name+".jsonl")
		})
	}
}

// Each of the library's types is measured, and so is an enum that uses its spare bits.
func TestLibrary(t *testing.T) {
	arguments := map[string]string{
		"Result": "<Int, Never>", "Task": "<Int, Never>", "CheckedContinuation": "<Int, Never>", "Unmanaged": "<NSObject>",
		"NSCache": "<NSObject, NSObject>", "AsyncStream.Continuation": "AsyncStream<Int>.Continuation",
	}
	source := "import Foundation\n"
	var add func(prefix string, stmts []syntax.Stmt)
	add = func(prefix string, stmts []syntax.Stmt) {
		for _, s := range stmts {
			var name, spelled string
			switch d := s.(type) {
			case *syntax.AliasDecl:
				name, spelled = d.Name, prefix+d.Name
			case *syntax.TypeDecl:
				name, spelled = d.Name, prefix+d.Name
				if special := arguments[spelled]; special != "" && prefix != "" {
					spelled = special
				} else if n := len(d.Generics.Params); special != "" || n == 0 {
					spelled += special
				} else {
					spelled += "<" + strings.Repeat("Int, ", n-1) + "Int>"
				}
				if d.Kind == "protocol" {
					spelled = "any " + spelled
				}
				add(d.Name+".", d.Members)
			}
			if name = strings.ReplaceAll(prefix+name, ".", "_"); spelled != "" && name[0] != '_' && prefix != "Array." {
				source += fmt.Sprintf("typealias The%s = %s\nenum Two%[1]s { case a(The%[1]s), b(The%[1]s) }\n", name, spelled)
			}
		}
	}
	add("", libraryFile().Stmts)
	checkRecorded(t, source, "testdata/library.jsonl")
}

// A measurement is a line of package layout's corpus.
type measurement struct {
	ID, Swift               string
	Size, Stride, Alignment int
	POD                     bool
	Inline                  bool `json:"inline_in_any"`
	Takable                 bool `json:"bitwise_takable"`
	Extra                   int  `json:"extra_inhabitants"`
	Offsets                 []int
	InstanceSize            int `json:"instance_size"`
	InstanceAlignment       int `json:"instance_alignment"`
}

const corpusPrelude = "final class Ref {}\nprotocol P1 {}\nprotocol P2 {}\nprotocol P3 {}\n"

func corpus(t *testing.T) (all []measurement) {
	for line := range strings.Lines(swifttest.ReadFile(t, "../../../../layout/testdata/swift-layouts.jsonl")) {
		var m measurement
		require.NoError(t, json.Unmarshal([]byte(line), &m))
		all = append(all, m)
	}
	require.Len(t, all, 400)
	return all
}

func TestCorpusFromSource(t *testing.T) {
	all := corpus(t)
	if testing.Short() {
		all = all[:50]
	}
	for _, want := range all {
		r := Layouts(corpusPrelude+want.Swift, "T")
		require.Empty(t, r.Errors, want.Swift)
		typ := r.Types[0]
		checkRuns(t, typ)
		got := measurement{
			ID: want.ID, Swift: want.Swift, Size: typ.Size, Stride: typ.Stride, Alignment: typ.Alignment,
			POD: typ.POD, Inline: typ.Inline, Takable: typ.BitwiseTakable, Extra: typ.ExtraInhabitants,
		}
		if want.Offsets != nil {
			got.Offsets = []int{}
		}
		for _, f := range typ.Fields {
			got.Offsets = append(got.Offsets, f.Offset)
		}
		if want.InstanceSize > 0 {
			got.InstanceSize, got.InstanceAlignment = typ.Instance.Size, typ.Instance.Alignment
		}
		assert.Equal(t, want, got)
	}
}

func TestSourcesMatchLiveSwift(t *testing.T) {
	paths, err := filepath.Glob(*sources)
	require.NoError(t, err)
	if *sources == "" {
		t.Skip("-sources names no files")
	}
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := swifttest.ReadFile(t, path)
			names := listed(t, source)
			t.Logf("%d of %d types match", compare(t, source, ask(t, source, names)), len(names))
		})
	}
}
