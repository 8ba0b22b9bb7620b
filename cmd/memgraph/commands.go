package main

import (
	"fmt"
	"math"
	"runtime/debug"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "memgraph",
		Short: "Find leaks and zombies in a swiftarc heap snapshot",
		Long: `Find leaks and zombies in a swiftarc heap snapshot.

FILE is a snapshot saved by package memgraph, or - for standard input. It may also
be the URL of a running program's handler from package memgraph/httpdebug, which
takes a live snapshot.
ID is an object's ID as the reports print it, with or without its #.
The exit status is 0 on success, 1 if leaks finds any, and 2 on an error.`,
		Example:       "  memgraph leaks app.memgraph\n  memgraph why app.memgraph 400000000020\n  memgraph leaks --all http://localhost:6060/debug/swiftarc/\n  memgraph view app.memgraph -o app.html",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the answer as JSON")
	root.PersistentFlags().BoolVar(&a.stacks, "stacks", false, "print the callers of each line")
	root.PersistentFlags().DurationVar(&a.timeout, "timeout", defaultTimeout, "longest wait for a URL's snapshot")
	root.AddCommand(a.leaks(), a.heap(), a.why(), a.history(), a.footprint(), a.vmmap(), a.diff(), a.dot(), a.view(), a.save())
	return root
}

func (a *app) leaks() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "leaks FILE",
		Short: "List root cycles, zombies and leftover side tables",
		Long: `List root cycles and what hangs off them, zombies and leftover side tables,
with who holds them. Like leaks are grouped. The exit status is 1 if there are any.

An object held from outside the heap may be in use, so it is not a leak. For a
snapshot taken when nothing should be left, --all reports those too, with the
retains that were never released.

A live or headers-only snapshot cannot see every reference. The report says what
it could not see, and does not count that as a leak.`,
	}
	all := allFlag(cmd)
	return a.ask(cmd, 1, 1, func(s *memgraph.Snapshot, _ []string) (fmt.Stringer, error) {
		report, err := findLeaks(s, *all)
		if err == nil && len(report.Leaks) > 0 {
			err = errLeaks
		}
		return leakAnswer{report}, err
	})
}

func allFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("all", false, "count every object but immortal ones as a leak")
}

func findLeaks(s *memgraph.Snapshot, all bool) (*memgraph.LeakReport, error) {
	if all {
		return s.Leftovers(nil)
	}
	return s.Leaks()
}

// A leakAnswer adds to a report what only the command can advise.
type leakAnswer struct{ *memgraph.LeakReport }

func (l leakAnswer) String() string { return fmt.Sprint(l) }

func (l leakAnswer) Format(f fmt.State, verb rune) {
	l.LeakReport.Format(f, verb)
	switch {
	case l.InUse > 0:
		fmt.Fprintf(f, "Held from outside the heap and taken to be in use: %d. Add --all to list them by retain site.\n", l.InUse)
	case l.Unknown > 0:
		fmt.Fprintln(f, "Add --all to list the live objects by retain site.")
	}
}

func (a *app) why() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why FILE ID",
		Short: "Say what keeps an object in memory",
		Long: `Say what keeps an object in memory: the shortest path from a root or the cycle
that leaks it, every reference to it and, if it is tracked, where each was made.`,
		ValidArgsFunction: completeID,
	}
	return a.ask(cmd, 2, 2, aboutObject((*memgraph.Snapshot).Why))
}

func (a *app) history() *cobra.Command {
	cmd := &cobra.Command{Use: "history FILE ID", Short: "List what happened to a tracked object", ValidArgsFunction: completeID}
	return a.ask(cmd, 2, 2, aboutObject((*memgraph.Snapshot).History))
}

func aboutObject[Answer fmt.Stringer](method func(*memgraph.Snapshot, lifecycle.ID) (Answer, error)) question {
	return func(s *memgraph.Snapshot, args []string) (fmt.Stringer, error) {
		id, err := lifecycle.ParseID(args[0])
		if err != nil {
			return nil, err
		}
		return method(s, id)
	}
}

func (a *app) footprint() *cobra.Command {
	cmd := &cobra.Command{Use: "footprint FILE", Short: "Say where the process's memory is"}
	return a.ask(cmd, 1, 1, func(s *memgraph.Snapshot, _ []string) (fmt.Stringer, error) { return s.Footprint(), nil })
}

func (a *app) vmmap() *cobra.Command {
	cmd := &cobra.Command{Use: "vmmap FILE", Short: "List the process's memory regions"}
	return a.ask(cmd, 1, 1, func(s *memgraph.Snapshot, _ []string) (fmt.Stringer, error) { return s.Regions(), nil })
}

func (a *app) diff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff BEFORE AFTER",
		Short: "Say what changed between two snapshots",
		Long: `Say what changed between two snapshots, by type and state, most growth first.
For two snapshots of one run, it also names new objects and where they were made.`,
	}
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if args[0] == "-" && args[1] == "-" {
			return errors.New("only one of the snapshots can come from standard input")
		}
		return nil
	}
	return a.ask(cmd, 2, 2, func(before *memgraph.Snapshot, args []string) (fmt.Stringer, error) {
		after, err := a.read(args[0])
		if err != nil {
			return nil, err
		}
		a.progress.show("comparing")
		return after.Diff(before), nil
	})
}

func (a *app) dot() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dot FILE [ID...]",
		Short: "Print the graph in Graphviz's DOT language",
		Long: `Print the graph around the given objects in Graphviz's DOT language.
With no ID, print the whole heap if it fits the limit, and otherwise the graph
around its leaks.`,
		Example:           "  memgraph dot app.memgraph | dot -Tsvg > app.svg",
		ValidArgsFunction: completeID,
	}
	limit := cmd.Flags().Int("limit", 200, "most objects to draw")
	cmd.PreRunE = func(*cobra.Command, []string) error { return checkLimit(*limit) }
	return a.ask(cmd, 1, math.MaxInt, func(s *memgraph.Snapshot, args []string) (fmt.Stringer, error) {
		ids, err := parseIDs(args)
		if err != nil {
			return nil, err
		}
		if s.HeadersOnly() {
			return nil, memgraph.ErrHeadersOnly
		}
		if len(ids) == 0 && s.Len() > *limit {
			report, err := s.Leaks()
			if err != nil {
				return nil, err
			}
			for _, leak := range report.Leaks {
				ids = append(ids, leak.Examples[0])
			}
		}
		return s.Subgraph(*limit, ids...)
	})
}
