package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProgramReadsAlikeInEachEncoding(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8":              "é😀",
		"UTF-8, with a mark": "\ufeffé😀",
		"UTF-16LE":           "\xff\xfe\xe9\x00\x3d\xd8\x00\xde",
		"UTF-16BE":           "\xfe\xff\x00\xe9\xd8\x3d\xde\x00",
	} {
		cmd := new(cobra.Command)
		cmd.SetIn(strings.NewReader(saved))
		text, err := readProgram(cmd, "-")
		require.NoError(t, err, name)
		assert.Equal(t, "é😀", text, name)
	}
}
