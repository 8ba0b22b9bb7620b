package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRunCommand(t *testing.T) {
	const leak = "class Knöt { var me: Knöt? }\r\ndo { let k = Knöt(); k.me = k }\r\nprint(\"a\\u{1b}\", terminator: \"\")"
	for _, tc := range []struct {
		flag, source, stdout, stderr string
	}{
		{"--trace=false", leak, "^a\x1b$", ""},
		{"--trace", leak, `(?s)\n    2   Knöt #1 is allocated.* \(Live 1/1/1\)\n.*\n    \| a\\x1b\n.*\nLeak: Knöt #1 holds itself.*weak var me`, ""},
		{"--trace=false", "print(1)\nprint([1][1])", "^1\n$", "arcplay: -:2:10: Fatal error: Index out of range\n"},
		{"--trace", "print(1)\nactor A {}", "^$", "arcplay: -:2:7: this actor is outside the subset of Swift that arcplay runs\n"},
	} {
		var stdout, stderr strings.Builder
		status := execute(t.Context(), []string{"run", tc.flag, "-"}, strings.NewReader(tc.source), &stdout, &stderr)
		assert.Regexp(t, tc.stdout, stdout.String())
		assert.Equal(t, tc.stderr, stderr.String())
		assert.Equal(t, min(len(tc.stderr), 1), status)
	}
}
