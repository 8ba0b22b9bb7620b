package main

import (
	"fmt"
	"strings"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

func (a *app) heap() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "heap FILE [TYPE]",
		Short:             "Sum objects by type and state, or list those of one type",
		Example:           "  memgraph heap app.memgraph\n  memgraph heap app.memgraph Conn",
		ValidArgsFunction: completeType,
	}
	limit := cmd.Flags().Int("limit", 100, "most objects of TYPE to list")
	cmd.PreRunE = func(*cobra.Command, []string) error { return checkLimit(*limit) }
	return a.ask(cmd, 1, 2, func(s *memgraph.Snapshot, args []string) (fmt.Stringer, error) {
		if len(args) == 0 {
			return s.Heap(), nil
		}
		return findInstances(s, args[0], *limit)
	})
}

// instances is heap's answer about one type.
type instances struct {
	Objects []memgraph.Object `json:"objects"`
	Omitted int               `json:"omitted"`
}

// findInstances takes a type's name with or without its package.
func findInstances(s *memgraph.Snapshot, typeName string, limit int) (found instances, _ error) {
	unqualified := "." + typeName
	for o := range s.Objects() {
		switch {
		case o.State == lifecycle.Dead || o.Type != typeName && !strings.HasSuffix(o.Type, unqualified):
		case len(found.Objects) < limit:
			found.Objects = append(found.Objects, o)
		default:
			found.Omitted++
		}
	}
	if len(found.Objects) == 0 {
		return found, errors.Errorf("the snapshot has no object of type %q", typeName)
	}
	return found, nil
}

func (found instances) String() string {
	var b strings.Builder
	for _, o := range found.Objects {
		fmt.Fprintln(&b, o)
	}
	if found.Omitted > 0 {
		fmt.Fprintf(&b, "and %d more: raise --limit to list them\n", found.Omitted)
	}
	return b.String()
}
