package main

import (
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/internal/reportjson"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// An app is what the commands share in one run.
type app struct {
	stdin    io.Reader
	stdout   io.Writer
	stderr   io.Writer
	progress *progress
	json     bool
	stacks   bool
	timeout  time.Duration
}

// A question is a command's work, given the snapshot that its first argument
// names and the arguments after that.
type question func(s *memgraph.Snapshot, args []string) (fmt.Stringer, error)

// ask makes cmd read a snapshot, put q to it and print the answer. The command
// takes from least to most arguments, the file included.
func (a *app) ask(cmd *cobra.Command, least, most int, q question) *cobra.Command {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			usage := "usage: " + cmd.UseLine()
			if len(args) == 1 && strings.Contains(cmd.Use, " ID") {
				usage += " (a shell may take an ID's # for a comment: leave it off)"
			}
			return errors.New(usage)
		}
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		s, err := a.read(args[0])
		if err != nil {
			return err
		}
		a.progress.show(fmt.Sprintf("examining %d objects", s.Len()))
		answer, err := q(s, args[1:])
		if err != nil && !errors.Is(err, errLeaks) {
			return err
		}
		if err := a.print(answer); err != nil {
			return err
		}
		return err
	}
	return cmd
}

func (a *app) read(name string) (*memgraph.Snapshot, error) {
	if name == "-" {
		a.progress.show("reading standard input")
		s, err := memgraph.Read(a.stdin)
		return s, errors.WithMessage(err, "standard input")
	}
	if isURL(name) {
		return a.fetch(name)
	}
	a.progress.show("reading " + name)
	s, err := memgraph.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) && hostAndPort.MatchString(name) {
		return nil, fmt.Errorf("%w; a URL starts with http:// or https://", err)
	}
	return s, err
}

func (a *app) print(answer fmt.Stringer) error {
	a.progress.stop()
	if !a.json {
		verb := "%v"
		if a.stacks {
			verb = "%+v"
		}
		_, err := fmt.Fprintf(a.stdout, verb, answer)
		return err
	}
	text, err := reportjson.Indented(answer)
	if err == nil {
		_, err = a.stdout.Write(text)
	}
	return err
}

func parseIDs(args []string) ([]lifecycle.ID, error) {
	ids := make([]lifecycle.ID, len(args))
	for i, arg := range args {
		var err error
		if ids[i], err = lifecycle.ParseID(arg); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func checkLimit(limit int) error {
	if limit < 1 {
		return errors.Errorf("--limit must be at least 1, not %d", limit)
	}
	return nil
}
