//go:build cgo && (linux || darwin)

package main

import (
	"context"
	"errors"
	"expvar"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph/httpdebug"
	"github.com/swiftarc/swiftarc/refs"
)

type server struct {
	file     string
	thread   *refs.Thread // makes every call of the C library
	journals *journals

	current     refs.Atomic[index]
	generations refs.Group // every index that is not yet gone; it holds none of them

	reloading sync.Mutex
	closed    bool
}

func newServer(file, journalDir string) (*server, error) {
	s := &server{file: file, thread: refs.NewThread(), journals: newJournals(journalDir)}
	if _, _, err := s.reload(); err != nil {
		return nil, errors.Join(err, s.close(context.Background()))
	}
	return s, nil
}

// reload swaps in a new generation. After an error the old one is still served.
func (s *server) reload() (old, fresh lifecycle.ID, err error) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	if s.closed {
		return 0, 0, http.ErrServerClosed
	}
	next, err := openIndex(s.file, s.thread)
	if err != nil {
		return 0, 0, err
	}
	old, fresh = s.current.ID(), next.ID()
	s.generations.Add(fresh)

	// The older code wants something with Retain and Release methods.
	counted := refs.NewCounted(next.Retain())
	defer counted.Release()
	inBackground(counted, func() { counted.Get().warm() })

	s.current.Store(next.Take())
	return old, fresh, nil
}

// close returns once every generation is unmapped. If ctx ends first, the error names
// their holders, and the thread stays for whenever those let go.
func (s *server) close(ctx context.Context) error {
	s.reloading.Lock()
	s.closed = true
	s.reloading.Unlock()
	s.current.Release()
	if err := s.generations.Wait(ctx); err != nil {
		return err //arcvet:ignore the holders still need the thread
	}
	s.thread.Close()
	return nil
}

func (s *server) public(leak bool) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /search", s.search)
	if leak {
		mux.HandleFunc("GET /count", leakyCount)
	} else {
		mux.HandleFunc("GET /count", count)
	}
	return s.pinIndex(mux)
}

func (s *server) admin() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /reload", s.serveReload)
	mux.Handle("/debug/swiftarc/", httpdebug.Handler())
	mux.Handle("/debug/vars", expvar.Handler())
	return http.NewCrossOriginProtection().Handler(mux)
}

type indexKey struct{}

// pinIndex gives each request one generation for all of its work. A context cannot own
// a handle, so it gets a Backed: an ordinary Go pointer, which is safe to use too late.
func (s *server) pinIndex(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ix, ok := s.current.Load()
		if !ok {
			http.Error(w, "the server is shutting down", http.StatusServiceUnavailable)
			return
		}
		pinned := refs.NewBacked(ix.Take())
		defer pinned.Close()
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), indexKey{}, pinned)))
	})
}

func indexOf(r *http.Request) *refs.Backed[index] {
	return r.Context().Value(indexKey{}).(*refs.Backed[index])
}

// search answers with the lines that contain q, and notes q in the user's journal.
func (s *server) search(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("q")
	if query == "" {
		http.Error(w, "q is missing", http.StatusBadRequest)
		return
	}
	var lines []byte
	var err error
	indexOf(r).With(func(ix *index) { lines, err = ix.search(query) })
	if user := r.FormValue("user"); user != "" && err == nil {
		err = s.journals.note(r.Context(), user, query)
	}
	switch {
	case errors.Is(err, errBadUser):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		w.Write(lines)
	}
}

// count answers with how often q occurs.
func count(w http.ResponseWriter, r *http.Request) {
	indexOf(r).With(func(ix *index) { fmt.Fprintln(w, ix.count(r.FormValue("q"))) })
}

// leakyCount is count with a mistake: it returns early without a release.
func leakyCount(w http.ResponseWriter, r *http.Request) {
	ix, ok := indexOf(r).Load() //arcvet:ignore the leak that -leak plants
	if !ok {
		return
	}
	n := ix.Get().count(r.FormValue("q"))
	if n == 0 {
		fmt.Fprintln(w, 0)
		return
	}
	ix.Release()
	fmt.Fprintln(w, n)
}

// serveReload answers with the new index's ID. With ?wait=DURATION it first waits for
// the old one to go, as a deployment would before it reuses the old file's disk space.
func (s *server) serveReload(w http.ResponseWriter, r *http.Request) {
	wait, err := time.ParseDuration(r.FormValue("wait"))
	if err != nil && r.FormValue("wait") != "" {
		http.Error(w, "wait: "+err.Error(), http.StatusBadRequest)
		return
	}
	old, fresh, err := s.reload()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintln(w, "serving", fresh)
	if wait > 0 {
		ctx, cancel := context.WithTimeout(r.Context(), wait)
		defer cancel()
		if err := refs.Wait(ctx, old); err != nil {
			fmt.Fprintln(w, err)
		} else {
			fmt.Fprintln(w, "closed", old)
		}
	}
}
