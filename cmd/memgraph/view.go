package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/internal/atomicfile"
	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/internal/viewer"
	"github.com/swiftarc/swiftarc/memgraph"
)

func (a *app) view() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view FILE [ID...]",
		Short: "Write a page for exploring the graph in a browser",
		Long: `Write one self-contained HTML page for exploring the snapshot offline.

The page's totals cover the whole heap. Its graph holds up to --limit objects:
the given ones, examples of each leak and type, and their neighbours.`,
		ValidArgsFunction: completeID,
	}
	output := cmd.Flags().StringP("output", "o", "", "where to write the page (default: FILE with the extension .html)")
	limit := cmd.Flags().Int("limit", 3000, "most objects to put in the page")
	all := allFlag(cmd)
	cmd.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		if *output, err = pageName(args[0], *output); err != nil {
			return err
		}
		a.keepOutOf(*output)
		return checkLimit(*limit)
	}
	return a.ask(cmd, 1, math.MaxInt, func(s *memgraph.Snapshot, args []string) (fmt.Stringer, error) {
		ids, err := parseIDs(args)
		if err != nil {
			return nil, err
		}
		leaks, err := findLeaks(s, *all)
		if err != nil {
			return nil, err
		}
		page, err := viewer.New(s, leaks, *limit, ids...)
		if err != nil {
			return nil, err
		}
		return written{*output, len(page.Graph.Nodes), page.Graph.Omitted}, atomicfile.Write(*output, page.Write)
	})
}

func pageName(snapshot, output string) (string, error) {
	switch {
	case output == "-":
		return "", errors.New("view writes a file: name one with --output")
	case output == "" && (snapshot == "-" || isURL(snapshot)):
		output = "memgraph.html"
	case output == "":
		output = strings.TrimSuffix(snapshot, filepath.Ext(snapshot)) + ".html"
	}
	from, fromErr := os.Stat(snapshot)
	to, toErr := os.Stat(output)
	if fromErr == nil && toErr == nil && os.SameFile(from, to) {
		return "", errors.Errorf("the page would replace the snapshot %s: name another file with --output", snapshot)
	}
	return output, nil
}

// keepOutOf sends the answer to standard error if the named file is standard output.
func (a *app) keepOutOf(name string) {
	if f, ok := a.stdout.(*os.File); ok {
		open, openErr := f.Stat()
		named, namedErr := os.Stat(name)
		if openErr == nil && namedErr == nil && os.SameFile(open, named) {
			a.stdout = a.stderr
		}
	}
}

// written is view's answer.
type written struct {
	File    string `json:"file"`
	Objects int    `json:"objects"`
	Omitted int    `json:"omitted"`
}

func (w written) String() string {
	return fmt.Sprintf("Wrote %s, with %d of %d objects in its graph.\n", printable.String(w.File), w.Objects, w.Objects+w.Omitted)
}
