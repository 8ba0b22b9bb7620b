package main

import (
	"io"
	"os"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
)

// readProgram returns the text of a file, or of standard input if the name is "-". A
// byte-order mark says whether it is UTF-8 or UTF-16.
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
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), interp.MaxSource+1))
	if len(text) > interp.MaxSource {
		return "", errors.Errorf("%s is over the limit of %d KiB for a program", name, interp.MaxSource>>10)
	}
	return string(text), errors.WithStack(err)
}
