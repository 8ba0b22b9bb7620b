package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

func layoutOf(t *testing.T, source string, args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = execute(t.Context(), append([]string{"layout", "-"}, args...), strings.NewReader(source), &out, &errs)
	return code, out.String(), errs.String()
}

func TestLayoutPrintsWhatTheDocShows(t *testing.T) {
	doc := swifttest.ReadFile(t, "../../docs/layout.md")
	block := func(language string) string {
		_, rest, _ := strings.Cut(doc, "```"+language+"\n")
		text, _, _ := strings.Cut(rest, "```")
		return text
	}
	code, stdout, stderr := layoutOf(t, block("swift"))
	assert.Equal(t, 0, code)
	assert.Empty(t, stderr)
	assert.Equal(t, block("text")+"\n"+bytemap.Key+"\n", stdout)
}

func TestLayoutJSON(t *testing.T) {
	code, stdout, _ := layoutOf(t, "struct Pair<A, B> { var a: A, b: B }", "--json", "Pair<Int, Bool>?", "Any")
	require.Equal(t, 0, code)
	var types []map[string]any
	require.NoError(t, json.Unmarshal([]byte(stdout), &types))
	require.Len(t, types, 2)
	assert.Subset(t, types[0], map[string]any{"name": "Pair<Int, Bool>?", "size": 9.0, "stride": 16.0, "alignment": 8.0})

	code, stdout, stderr := layoutOf(t, "print(1)", "--json")
	assert.Equal(t, 0, code)
	assert.Equal(t, "[]\n", stdout)
	assert.Contains(t, stderr, "declares no type")
}

func TestLayoutReportsEachErrorAndDrawsTheRest(t *testing.T) {
	const source = "struct A { var x: X }\nstruct B { var b: Bool }\nstruct C { var y: Y }"
	code, stdout, stderr := layoutOf(t, source)
	assert.Equal(t, 1, code)
	assert.Contains(t, stdout, "struct B: size 1")
	assert.Regexp(t, `^arcplay: -:1:19: unknown type 'X'.*\narcplay: -:3:19: unknown type 'Y'.*\n$`, stderr)

	code, stdout, stderr = layoutOf(t, source, "--json", "B", "Missing")
	assert.Equal(t, 1, code)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "arcplay: unknown type 'Missing'")
}

func TestLayoutKeepsNamesText(t *testing.T) {
	_, stdout, stderr := layoutOf(t, "struct 点 { var 横: Int8, a\U000E0001: Int }", "点 /*\x1b[2J*/", "\x1b[2J")
	assert.NotContains(t, stdout+stderr, "\x1b")
	assert.NotContains(t, stdout, "\U000E0001")
	assert.Contains(t, stdout, "|##                     |  横: Int8\n")
}
