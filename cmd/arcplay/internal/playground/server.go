package playground

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/gallery"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
)

const (
	maxRuns = 4                // at once; others wait their turn
	maxTime = 20 * time.Second // for a request, its wait included
)

// Handler serves the playground, whose editor starts with first unless that is nil.
//
//	GET  /        the page
//	POST /run     a program's trace, as JSON
//	POST /layout  the layouts of its types, as JSON
//	POST /save    its run as a page, called ?name= and opening at ?start=
//
// The body of a POST is the program.
func Handler(first *Program) http.Handler {
	turns := make(turns, maxRuns)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		page{Program: first, Gallery: gallery.All()}.write(w) // it fails only if the browser has left
	})
	mux.Handle("POST /run", turns.serve("application/json", func(w io.Writer, r *http.Request, source string) error {
		return json.NewEncoder(w).Encode(traceOf(r.Context(), source))
	}))
	mux.Handle("POST /layout", turns.serve("application/json", func(w io.Writer, _ *http.Request, source string) error {
		return json.NewEncoder(w).Encode(layoutsOf(source))
	}))
	mux.Handle("POST /save", turns.serve("text/html; charset=utf-8", func(w io.Writer, r *http.Request, source string) error {
		run := Record(r.Context(), Program{r.URL.Query().Get("name"), source})
		run.Start = r.URL.Query().Get("start")
		return run.Write(w)
	}))
	return loopbackOnly(http.NewCrossOriginProtection().Handler(mux))
}

// loopbackOnly refuses a request that calls this computer by another name. A site can
// point its own name at 127.0.0.1, and the browser then takes the two for one origin.
func loopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower(host)) {
			http.Error(w, "arcplay answers only at 127.0.0.1 and localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		next.ServeHTTP(w, r)
	})
}

// turns holds an element for each request that is being worked on.
type turns chan struct{}

// serve reads a request's program, and answers it when its turn comes.
func (t turns) serve(contentType string, answer func(w io.Writer, r *http.Request, source string) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		source, err := io.ReadAll(http.MaxBytesReader(w, r.Body, interp.MaxSource))
		if errors.As(err, new(*http.MaxBytesError)) {
			http.Error(w, fmt.Sprintf("the program is over the limit of %d KiB", interp.MaxSource>>10), http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, "reading the program: "+err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), maxTime)
		defer cancel()
		select {
		case t <- struct{}{}:
			defer func() { <-t }()
		case <-ctx.Done():
			http.Error(w, "arcplay is busy with other programs: try again", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", contentType)
		answer(w, r.WithContext(ctx), string(source)) // it fails only if the browser has left
	}
}
