package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/internal/printable"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a Swift program, and print what it prints",
		Long: `Run a Swift program, and print exactly what it prints when it is built with -Onone.
FILE may be - for standard input.

A program that Swift would reject, or that is outside the subset, is refused with the
line and column. That, a trap and a limit are errors. A leak is not: --trace reports it.`,
		Args: cobra.ExactArgs(1),
	}
	steps := cmd.Flags().Bool("trace", false, "add each statement and each event of the runtime, then the leaks and zombies")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := readProgram(cmd, args[0])
		if err != nil {
			return err
		}
		run := interp.Run(cmd.Context(), source, interp.Options{Steps: *steps})
		out := bufio.NewWriter(cmd.OutOrStdout())
		if *steps {
			writeTrace(out, run)
		} else {
			out.WriteString(run.Output) // Flush reports any error
		}
		if err := out.Flush(); err != nil || run.Problem == nil {
			return errors.WithStack(err)
		}
		message := run.Problem.Message
		if run.Problem.Kind == trace.Fatal {
			message = strings.TrimSuffix("Fatal error: "+message, ": ")
		}
		return errors.Errorf("%s:%d:%d: %s", args[0], run.Problem.Line, run.Problem.Column, message)
	}
	return cmd
}

// writeTrace writes a line for each step, under the number of its source line. Events are
// indented, and end with their object's state and raw counts. Output follows a "|".
func writeTrace(w io.Writer, run *trace.Trace) {
	for _, step := range run.Steps {
		if step.Kind == trace.End && run.Cut != "" {
			fmt.Fprintln(w, "  ...", run.Cut)
		}
		for line := range strings.Lines(step.Printed) {
			fmt.Fprintln(w, "    |", printable.String(strings.TrimSuffix(line, "\n")))
		}
		text := step.Text
		if step.Kind == trace.Event {
			text = "  " + text + countsOf(run, step)
		}
		fmt.Fprintf(w, "%5d %s\n", step.Line, printable.String(text))
	}
	for _, leak := range run.Leaks {
		fmt.Fprintf(w, "\nLeak: %s\n      %s\n", printable.String(leak.Text), printable.String(leak.Advice))
	}
	for _, zombie := range run.Zombies {
		fmt.Fprintf(w, "\nZombie: %s\n        %s\n", printable.String(zombie.Text), zombie.Advice)
	}
}

func countsOf(run *trace.Trace, step trace.Step) string {
	for _, version := range step.Objects {
		if o := run.Objects[version]; o.ID == step.Object && o.State != "Dead" {
			return fmt.Sprintf(" (%s %d/%d/%d)", o.State, o.Raw.Strong, o.Raw.Unowned, o.Raw.Weak)
		}
	}
	return ""
}
