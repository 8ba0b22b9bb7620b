package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/playground"
	"github.com/swiftarc/swiftarc/internal/atomicfile"
	"github.com/swiftarc/swiftarc/internal/printable"
)

func newSaveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "save FILE",
		Short: "Write a program's run as one page that works offline",
		Long: `Write a program's run as one HTML page, which needs neither arcplay nor a network.

The page steps through the run and shows the layouts, as the playground does. A
program that traps is saved up to its trap. One that is refused is an error.`,
		Args: cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "where to write the page, or - for standard output (default: FILE with the extension .html)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, name := args[0], filepath.Base(args[0])
		source, err := readProgram(cmd, file)
		if err != nil {
			return err
		}
		if file == "-" {
			file, name = "arcplay", ""
		}
		run := playground.Record(cmd.Context(), playground.Program{Name: name, Source: source})
		if p := run.Trace.Problem; p != nil && len(run.Trace.Steps) == 0 {
			return errors.Errorf("%s:%d:%d: %s", args[0], p.Line, p.Column, p.Message)
		}
		switch *output {
		case "-":
			return run.Write(cmd.OutOrStdout())
		case "":
			*output = strings.TrimSuffix(file, filepath.Ext(file)) + ".html"
		}
		from, _ := os.Stat(args[0])
		if to, err := os.Stat(*output); err == nil && os.SameFile(from, to) {
			return errors.Errorf("the page would replace the program %s: name another file with --output", file)
		}
		if err := atomicfile.Write(*output, run.Write); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s.\n", printable.String(*output))
		return errors.WithStack(err)
	}
	return cmd
}
