package httpdebug

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/internal/reportjson"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// Handler returns a handler for the pages that the package's documentation lists. It
// goes by the last element of a request's path, so it needs no [http.StripPrefix].
func Handler() http.Handler {
	h := &handler{capturing: make(chan struct{}, 1)}
	h.pages = map[string]page{
		"": index, "totals": totals, "metrics": metrics, "retains": retains, "holders": holders,
		"profile": profile, "snapshot": h.snapshot, "view": h.view, "tracking": tracking,
	}
	return http.NewCrossOriginProtection().Handler(h)
}

type handler struct {
	pages     map[string]page
	capturing chan struct{} // holds a token while a snapshot is in memory
}

// A page writes nothing if it returns an error, unless that is the client's going away.
type page func(w http.ResponseWriter, r *request) error

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Cache-Control", "no-store")
	if err := h.serve(w, r); err != nil {
		status := http.StatusInternalServerError
		if refused, ok := errors.Cause(err).(refusal); ok {
			status = refused.status
		} else if errors.Is(err, memgraph.ErrNoObject) {
			status = http.StatusNotFound
		}
		w.Header().Del("Content-Disposition")
		http.Error(w, printable.String(err.Error()), status)
	}
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) error {
	_, name := path.Split(r.URL.Path)
	serve, ok := h.pages[name]
	if !ok {
		return refuse(http.StatusNotFound, "swiftarc has no page %q: the list of pages is at the handler's prefix, which ends in a slash", name)
	}
	allowed := "GET, HEAD"
	if name == "tracking" {
		allowed += ", POST"
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead && (r.Method != http.MethodPost || name != "tracking") {
		w.Header().Set("Allow", allowed)
		return refuse(http.StatusMethodNotAllowed, "this page takes only %s", allowed)
	}
	if err := r.ParseForm(); err != nil {
		return badRequest("%v", err)
	}
	return serve(w, &request{Request: r})
}

// A refusal is an error that is the client's.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func badRequest(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

// A request keeps the first mistake in its parameters.
type request struct {
	*http.Request
	err error
}

func (r *request) reject(name, want string) {
	if r.err == nil {
		r.err = badRequest("%s must be %s, not %q", name, want, r.Form.Get(name))
	}
}

// flag is set by ?name=1, and by ?name alone.
func (r *request) flag(name string) bool {
	if r.Form.Get(name) == "" {
		return r.Form.Has(name)
	}
	on, err := strconv.ParseBool(r.Form.Get(name))
	if err != nil {
		r.reject(name, "1 or 0")
	}
	return on
}

func (r *request) count(name string, otherwise int) int {
	if !r.Form.Has(name) {
		return otherwise
	}
	n, err := strconv.Atoi(r.Form.Get(name))
	if err != nil || n < 1 {
		r.reject(name, "a number from 1 up")
	}
	return n
}

func (r *request) id() lifecycle.ID {
	id, err := lifecycle.ParseID(strings.TrimSpace(r.Form.Get("id")))
	if err != nil {
		r.reject("id", "an object's ID without its #, such as 400000000020")
	}
	return id
}

// answer writes a report as text, or as the JSON that the memgraph command prints.
func answer[Report fmt.Stringer](w http.ResponseWriter, r *request, report Report) error {
	asJSON, verb := r.flag("json"), "%v"
	if r.flag("stacks") {
		verb = "%+v"
	}
	if r.err != nil {
		return r.err
	}
	if !asJSON {
		return send(w, "text/plain; charset=utf-8", fmt.Sprintf(verb, report))
	}
	text, err := reportjson.Indented(report)
	if err != nil {
		return err
	}
	return send(w, "application/json", string(text))
}

func send(w http.ResponseWriter, contentType, body string) error {
	w.Header().Set("Content-Type", contentType)
	_, _ = io.WriteString(w, body) // a client that has gone cannot be told
	return nil
}

//go:embed index.html
var indexPage string

func index(w http.ResponseWriter, r *request) error {
	// After StripPrefix, the prefix without its slash comes here too. The page's links
	// are relative, and need the slash. So is this one, for the sake of proxies.
	if sent, _, _ := strings.Cut(r.RequestURI, "?"); sent != "" && !strings.HasSuffix(sent, "/") {
		w.Header().Set("Location", "./"+path.Base(sent)+"/")
		w.WriteHeader(http.StatusFound)
		return nil
	}
	return send(w, "text/html; charset=utf-8", indexPage)
}
