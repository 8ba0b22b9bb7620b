package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/memgraph/httpdebug"
	"github.com/swiftarc/swiftarc/refs"
)

type served struct{ next refs.Strong[served] }

func TestEveryCommandTakesAURL(t *testing.T) {
	inSnapshots(t)
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
	head := refs.New(served{refs.New(served{})})
	defer head.Release()
	id := head.Get().next.ID().String()
	mux := http.NewServeMux()
	mux.Handle("/debug/swiftarc/", httpdebug.Handler())
	mux.Handle("/files/", http.StripPrefix("/files", http.FileServer(http.Dir("."))))
	server := httptest.NewServer(mux)
	defer server.Close()
	for line, want := range map[string]string{
		"leaks @":                    "No leaks.",
		"heap @/":                    "Live  main.served",
		"heap @/snapshot?headers=1":  "Live  main.served",
		"why @ " + id:                "path: served.next -> served",
		"why @?headers=1 " + id:      "headers only",
		"history @ " + id:            "created",
		"footprint @":                "leftover side tables",
		"vmmap @ --json":             "[",
		"diff @ @":                   "No objects changed.",
		"dot @":                      `label="next"`,
		"view @":                     "Wrote memgraph.html",
		"save @ kept.memgraph":       "Wrote kept.memgraph, with 2 objects",
		"heap $/files/app.memgraph":  "main.Socket",
		"__complete why @ " + id[1:]: ":4",
	} {
		line = strings.NewReplacer("@", server.URL+"/debug/swiftarc", "$", server.URL).Replace(line)
		assert.Contains(t, answer(t, 0, line), want, line)
	}
}

func TestAURLThatFailsGetsOneLine(t *testing.T) {
	inSnapshots(t)
	half := []byte(contents(t, "truncated"))
	mux := http.NewServeMux()
	mux.HandleFunc("/silent/", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/stalls/", func(w http.ResponseWriter, r *http.Request) {
		w.Write(half)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	mux.HandleFunc("/short/", func(w http.ResponseWriter, _ *http.Request) { w.Write(half) })
	mux.HandleFunc("/login/", func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("<html>Sign in")) })
	mux.HandleFunc("/locked/", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no\x1b\nentry", http.StatusForbidden) })
	server := httptest.NewServer(mux)
	defer server.Close()
	base := strings.Replace(server.URL, "//", "//user:secret@", 1)
	for rest, want := range map[string]string{
		"/silent --timeout 20ms": "no whole snapshot within 20ms",
		"/stalls --timeout 20ms": "no whole snapshot within 20ms",
		"/short":                 "truncated snapshot",
		"/login":                 "a web page and not a snapshot",
		"/locked":                `403 Forbidden: no\x1b entry`,
		"/nowhere":               "404 Not Found: give the URL at which",
		"/ --timeout 0":          "--timeout must be more than 0",
		"x/":                     "bad URL: invalid port",
	} {
		got := complaint(t, "leaks "+base+rest)
		assert.Contains(t, got, want)
		assert.NotContains(t, got, "secret")
	}
	server.Close()
	assert.Contains(t, complaint(t, "leaks "+base), "cannot reach the program: dial tcp")
	assert.Contains(t, complaint(t, "leaks "+server.Listener.Addr().String()+"/debug/swiftarc"), "a URL starts with http://")
	assert.NotContains(t, complaint(t, "leaks 12:30.memgraph"), "URL")
}
