package main

import (
	"io"
	"os"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
)

// readProgram returns the text of a file, or of standard input if the name is "-".
func readProgram(cmd *cobra.Command, name string) (string, error) {
	in := cmd.InOrStdin()
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return "", errors.WithStack(err)
		}
		defer f.Close()
		in = f
	}
	text, err := io.ReadAll(io.LimitReader(in, interp.MaxSource+1))
	if len(text) > interp.MaxSource {
		return "", errors.Errorf("%s is over the limit of %d KiB for a program", name, interp.MaxSource>>10)
	}
	return string(text), errors.WithStack(err)
}
