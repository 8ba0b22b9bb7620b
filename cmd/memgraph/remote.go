package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/pkg/errors"
	"github.com/spf13/cobra"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/memgraph"
)

const defaultTimeout = time.Minute

// hostAndPort matches an address that curl would take, but that is a file's name here.
var hostAndPort = regexp.MustCompile(`^[^/]*:\d+(/|$)`)

func isURL(name string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(name), "://")
	return ok && (scheme == "http" || scheme == "https")
}

// fetch reads a snapshot from the URL of a handler, of its snapshot, or of a .memgraph file.
func (a *app) fetch(address string) (*memgraph.Snapshot, error) {
	if a.timeout <= 0 {
		return nil, errors.Errorf("--timeout must be more than 0, not %v", a.timeout)
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, errors.Wrap(errors.Unwrap(err), "bad URL") // err itself would show a password
	}
	if !strings.HasSuffix(u.Path, "/snapshot") && path.Ext(u.Path) != ".memgraph" {
		u = u.JoinPath("snapshot")
	}
	a.progress.show("fetching " + u.Redacted())
	ctx, cancel := context.WithTimeout(context.Background(), a.timeout)
	defer cancel()
	s, err := download(ctx, u)
	if err != nil && ctx.Err() != nil {
		err = errors.Errorf("no whole snapshot within %v: raise --timeout if the heap is large", a.timeout)
	}
	return s, errors.WithMessage(err, u.Redacted())
}

func download(ctx context.Context, u *url.URL) (*memgraph.Snapshot, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, errors.WithStack(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, errors.Wrap(errors.Unwrap(err), "cannot reach the program") // without the URL again
	}
	defer response.Body.Close()
	const hint = "give the URL at which the program serves httpdebug.Handler"
	switch contentType := response.Header.Get("Content-Type"); {
	case response.StatusCode == http.StatusNotFound:
		return nil, errors.Errorf("the server answered %s: %s", response.Status, hint)
	case response.StatusCode != http.StatusOK:
		start, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // the status alone will do
		return nil, errors.Errorf("the server answered %s: %s", response.Status, start)
	case strings.HasPrefix(contentType, "text/html"):
		return nil, errors.Errorf("the server sent a web page and not a snapshot: %s", hint)
	}
	return memgraph.Read(response.Body)
}

func (a *app) save() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "save URL FILE",
		Short: "Save a running program's snapshot, to ask several questions of one moment",
	}
	cmd.PreRun = func(_ *cobra.Command, args []string) { a.keepOutOf(args[1]) }
	return a.ask(cmd, 2, 2, func(s *memgraph.Snapshot, args []string) (fmt.Stringer, error) {
		name := args[0]
		if name == "-" || isURL(name) {
			return nil, errors.Errorf("save writes a file: name one in place of %s", name)
		}
		return saved{name, s.Len()}, s.WriteFile(name)
	})
}

// saved is save's answer.
type saved struct {
	File    string `json:"file"`
	Objects int    `json:"objects"`
}

func (s saved) String() string {
	return fmt.Sprintf("Wrote %s, with %d objects.\n", printable.String(s.File), s.Objects)
}
