package main

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/playground"
)

// defaultPort is fixed so that the links in the course's lessons work.
const defaultPort = 7417

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "arcplay [FILE]",
		Short: "Type Swift, and watch the counts, the side table and the bytes",
		Long: `Type Swift, and watch the counts, the side table and the bytes.

With no command, arcplay serves its playground to this computer only, until you
interrupt it. The editor starts with FILE, if you name one.`,
		Args:                       cobra.MaximumNArgs(1),
		SuggestionsMinimumDistance: 2,
	}
	port := cmd.Flags().Uint16("port", defaultPort, "port to serve on, or 0 for any that is free")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		first, err := firstProgram(cmd, args)
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
		if err != nil {
			return errors.Errorf("%v: choose another port with --port", err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "The playground is at http://%v/ (Ctrl-C stops it)\n", listener.Addr())
		server := &http.Server{Handler: playground.Handler(first), ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute}
		defer context.AfterFunc(cmd.Context(), func() { server.Close() })()
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return errors.WithStack(err)
		}
		return nil
	}
	return cmd
}

// firstProgram reads the root command's argument, which may be a misspelt command.
func firstProgram(cmd *cobra.Command, args []string) (*playground.Program, error) {
	if len(args) == 0 {
		return nil, nil
	}
	source, err := readProgram(cmd, args[0])
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(args[0]) == "" {
		hint := "arcplay --help lists the commands"
		if like := cmd.SuggestionsFor(args[0]); len(like) > 0 {
			hint = "did you mean " + like[0] + "?"
		}
		return nil, errors.Errorf("%q is neither a command nor a file: %s", args[0], hint)
	}
	return &playground.Program{Name: filepath.Base(args[0]), Source: source}, err
}
