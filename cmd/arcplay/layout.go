package main

import (
	"bufio"
	"encoding/json"
	"fmt"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/declared"
	"github.com/swiftarc/swiftarc/internal/printable"
)

func newLayoutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "layout FILE [TYPE...]",
		Short: "Draw where Swift puts each byte of a file's types",
		Long: `Draw where Swift 6 on x86-64 Linux puts each byte of the types in a file.

FILE is Swift source, or - for standard input. A TYPE is any type that the file could
spell. With none, every type that the file declares is drawn.

A type whose layout cannot be known is an error. The others are still drawn, but with
--json nothing is printed.`,
		Example: `  arcplay layout shapes.swift
  arcplay layout --json shapes.swift Shape 'Pair<Int, Bool>?' 'any Drawable'`,
		Args: cobra.MinimumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array, with an object for each type")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file := args[0]
		source, err := readProgram(cmd, file)
		if err != nil {
			return err
		}
		r := declared.Layouts(source, args[1:]...)
		out := bufio.NewWriter(cmd.OutOrStdout())
		switch {
		case !*asJSON && len(r.Types) > 0:
			for _, t := range r.Types {
				fmt.Fprintln(out, t.Diagram())
			}
			fmt.Fprintln(out, bytemap.Key)
		case *asJSON && len(r.Errors) == 0:
			encoder := json.NewEncoder(out)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			if err := encoder.Encode(append([]bytemap.Type{}, r.Types...)); err != nil {
				return errors.WithStack(err)
			}
		}
		if err := out.Flush(); err != nil {
			return errors.WithStack(err)
		}

		messages := r.Notes
		for _, e := range r.Errors {
			if e.Line == 0 {
				messages = append(messages, e.Message)
			} else {
				messages = append(messages, file+":"+e.Error())
			}
		}
		if len(messages)+len(r.Types) == 0 {
			messages = []string{file + " declares no type. Name one after the file, such as 'Int?'."}
		}
		if len(r.Errors) > 0 { // the last is printed by the caller
			messages, err = messages[:len(messages)-1], errors.New(messages[len(messages)-1])
		}
		for _, message := range messages {
			fmt.Fprintln(cmd.ErrOrStderr(), "arcplay:", printable.String(message))
		}
		return err
	}
	return cmd
}
