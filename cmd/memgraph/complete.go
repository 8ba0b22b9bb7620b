package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/memgraph"
)

const maxCompletions = 200

var completeType = completeFromFile(func(s *memgraph.Snapshot, prefix string) (names []string) {
	for _, t := range s.Heap().Types {
		if strings.HasPrefix(t.Type, prefix) {
			names = append(names, printable.String(t.Type))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
})

var completeID = completeFromFile(func(s *memgraph.Snapshot, prefix string) (ids []string) {
	for o := range s.Objects() {
		if len(ids) == maxCompletions {
			break
		}
		if id := strings.TrimPrefix(o.ID.String(), "#"); strings.HasPrefix(id, prefix) {
			ids = append(ids, cobra.CompletionWithDesc(id, printable.String(o.Type)))
		}
	}
	return ids
})

// completeFromFile completes the first argument as a file, and the later ones
// from the snapshot in it.
func completeFromFile(matches func(s *memgraph.Snapshot, prefix string) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		if isURL(args[0]) { // a key press must not make a server take a snapshot
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		s, err := memgraph.ReadFile(args[0])
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return matches(s, prefix), cobra.ShellCompDirectiveNoFileComp
	}
}
