package layout_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/layout"
)

// A sample is a type and what Swift said of it: testdata/README.md has the format.
type sample struct {
	ID    string `json:"id"`
	Type  *node  `json:"type"`
	Swift string `json:"swift,omitempty"`
	facts
}

type facts struct {
	Size              int   `json:"size"`
	Stride            int   `json:"stride"`
	Alignment         int   `json:"alignment"`
	Inline            bool  `json:"inline_in_any"`
	POD               bool  `json:"pod"`
	BitwiseTakable    bool  `json:"bitwise_takable"`
	ExtraInhabitants  int   `json:"extra_inhabitants"`
	Offsets           []int `json:"offsets,omitempty"`
	InstanceSize      int   `json:"instance_size,omitempty"`
	InstanceAlignment int   `json:"instance_alignment,omitempty"`
	RuntimeSize       bool  `json:"runtime_size,omitempty"`
	GlobalOnHeap      bool  `json:"global_on_heap,omitempty"`
}

type node struct {
	Kind       string    `json:"kind"`
	Name       string    `json:"name,omitempty"`
	Ownership  string    `json:"ownership,omitempty"`
	Target     *node     `json:"target,omitempty"`
	Protocols  int       `json:"protocols,omitempty"`
	ClassBound bool      `json:"class_bound,omitempty"`
	Count      int       `json:"count,omitempty"`
	Element    *node     `json:"element,omitempty"`
	Wrapped    *node     `json:"wrapped,omitempty"`
	Elements   []*node   `json:"elements,omitempty"`
	Super      *node     `json:"super,omitempty"`
	Fields     []*node   `json:"fields,omitempty"`
	Payloads   []payload `json:"payloads,omitempty"`
	EmptyCases int       `json:"empty_cases,omitempty"`
	NonFrozen  bool      `json:"non_frozen,omitempty"`
}

type payload struct {
	Type     *node `json:"type"`
	Indirect bool  `json:"indirect,omitempty"`
	Generic  bool  `json:"generic,omitempty"`
}

var scalars = func() map[string]layout.Type {
	byName := map[string]layout.Type{}
	for _, t := range []layout.Type{
		layout.Bool, layout.Int, layout.Int8, layout.Int16, layout.Int32, layout.Int64, layout.Int128,
		layout.UInt, layout.UInt8, layout.UInt16, layout.UInt32, layout.UInt64, layout.UInt128,
		layout.Float16, layout.Float, layout.Double, layout.Character, layout.Pointer, layout.SIMD(4, layout.Float),
	} {
		byName[t.String()] = t
	}
	return byName
}()

func (n *node) isClass() bool { return n.Kind == "class" || n.Kind == "actor" }

func (n *node) protocolNames() []string {
	names := make([]string, n.Protocols)
	for i := range names {
		names[i] = fmt.Sprint("P", i+1)
	}
	return names
}

// describe builds the type through the public API; self is the enum of the
// nearest indirect case around it. It returns nil, which layout.Of rejects, for an unknown node.
func (n *node) describe(self layout.Type) layout.Type {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "scalar":
		return scalars[n.Name]
	case "string":
		return layout.String
	case "closure":
		return layout.Closure
	case "error":
		return layout.AnyError
	case "self":
		return self
	case "simd":
		return layout.SIMD(n.Count, n.Element.describe(self))
	case "array":
		return layout.Array(n.Element.describe(self))
	case "set":
		return layout.Set(layout.Int)
	case "dictionary":
		return layout.Dictionary(layout.Int, n.Element.describe(self))
	case "repeat":
		return layout.Repeat(n.Count, n.Element.describe(self))
	case "optional":
		return layout.Optional(n.Wrapped.describe(self))
	case "metatype":
		return layout.ExistentialMetatype(n.protocolNames()...)
	case "existential":
		if n.ClassBound {
			return layout.ClassExistential(n.protocolNames()...)
		}
		return layout.Existential(n.protocolNames()...)
	case "ref":
		return n.describeReference()
	case "tuple":
		var elements []layout.Type
		for _, e := range n.Elements {
			elements = append(elements, e.describe(self))
		}
		return layout.Tuple(elements...)
	case "struct":
		return declare(n, layout.NewStruct("S"), self)
	case "actor":
		return declare(n, layout.NewActor("A"), self)
	case "class":
		if super, ok := n.Super.describe(self).(*layout.Class); ok {
			return declare(n, super.Subclass("C"), self)
		}
		return declare(n, layout.NewClass("C"), self)
	case "enum":
		return n.describeEnum(self)
	}
	return nil
}

func declare[D interface {
	Field(string, layout.Type) D
	NonFrozen() D
}](n *node, d D, self layout.Type) D {
	for i, f := range n.Fields {
		d.Field(fmt.Sprint("f", i), f.describe(self))
	}
	if n.NonFrozen {
		d.NonFrozen()
	}
	return d
}

func (n *node) describeReference() layout.Type {
	var target layout.Type = layout.NewClass("Ref")
	if n.Target != nil {
		target = n.Target.describe(nil)
	}
	switch n.Ownership {
	case "strong":
		return target
	case "weak":
		return layout.Weak(target)
	case "unowned":
		return layout.Unowned(target)
	case "unowned_unsafe":
		return layout.UnownedUnsafe(target)
	}
	return nil
}

func (n *node) describeEnum(self layout.Type) layout.Type {
	e := layout.NewEnum("E").EmptyCases(n.EmptyCases)
	for i, p := range n.Payloads {
		name := fmt.Sprint("p", i)
		switch {
		case p.Indirect:
			e.IndirectCase(name, p.Type.describe(e))
		case p.Generic:
			e.GenericCase(name, p.Type.describe(self))
		default:
			e.Case(name, p.Type.describe(self))
		}
	}
	if n.NonFrozen {
		e.NonFrozen()
	}
	return e
}

// predict returns what the package says Swift will report.
func predict(n *node) (facts, error) {
	t := n.describe(nil)
	l, err := layout.Of(t)
	f := facts{
		Size: l.Size, Stride: l.Stride, Alignment: l.Alignment, Inline: l.Inline, POD: l.POD,
		BitwiseTakable: l.BitwiseTakable, ExtraInhabitants: l.ExtraInhabitants,
		RuntimeSize: !l.Fixed, GlobalOnHeap: l.GlobalOnHeap,
	}
	if err == nil && n.isClass() {
		l, err = layout.InstanceOf(t.(*layout.Class))
		f.InstanceSize, f.InstanceAlignment = l.Size, l.Alignment
	}
	for _, field := range l.Fields {
		f.Offsets = append(f.Offsets, field.Offset)
	}
	return f, err
}

func checkSamples(t *testing.T, samples []sample) {
	t.Helper()
	require.NotEmpty(t, samples, "there are no cases to check")
	matched := 0
	for _, s := range samples {
		if len(s.Offsets) == 0 {
			s.Offsets = nil
		}
		got, err := predict(s.Type)
		if assert.NoError(t, err, "case %s", s.ID) && assert.Equal(t, s.facts, got, "case %s\n%s", s.ID, s.Swift) {
			matched++
		}
	}
	t.Logf("%d of %d cases match", matched, len(samples))
}

func readSamples(t testing.TB, path string) []sample {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var samples []sample
	for d := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF")))); d.More(); {
		var s sample
		require.NoError(t, d.Decode(&s), "%s: case number %d", path, len(samples)+1)
		samples = append(samples, s)
	}
	return samples
}

func TestMatchesRecordedSwift(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkSamples(t, readSamples(t, path)) })
	}
}

func TestMatchesFileNamedInEnvironment(t *testing.T) {
	path := os.Getenv("SWIFT_LAYOUTS")
	if path == "" {
		t.Skip("SWIFT_LAYOUTS names no file")
	}
	checkSamples(t, readSamples(t, fromModuleRoot(path)))
}

// fromModuleRoot resolves a relative path as someone who typed `go test
// ./layout` meant it, although tests run in the package's directory.
func fromModuleRoot(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join("..", path)
}
