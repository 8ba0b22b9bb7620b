package httpdebug

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/swiftarc/swiftarc/internal/viewer"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

func totals(w http.ResponseWriter, r *request) error { return answer(w, r, memgraph.Stats()) }

// labelEscaper has the only escapes that Prometheus's text format takes.
var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func metrics(w http.ResponseWriter, _ *request) error {
	stats := memgraph.Stats()
	var b strings.Builder
	gauge := func(name, help string, value func(memgraph.Total) int64) {
		fmt.Fprintf(&b, "# HELP %s %s\n# TYPE %[1]s gauge\n", name, help)
		for _, t := range stats.Types {
			label := labelEscaper.Replace(strings.ToValidUTF8(t.Type, "\uFFFD"))
			fmt.Fprintf(&b, "%s{type=\"%s\",state=\"%v\"} %d\n", name, label, t.State, value(t.Total))
		}
	}
	gauge("swiftarc_objects", "Objects that are not Dead.", func(t memgraph.Total) int64 { return int64(t.Objects) })
	gauge("swiftarc_object_bytes", "Bytes of objects and their side tables.", func(t memgraph.Total) int64 { return t.Bytes })
	gauge("swiftarc_off_heap_bytes", "Bytes that objects hold elsewhere.", func(t memgraph.Total) int64 { return t.OffHeap })
	return send(w, "text/plain; version=0.0.4; charset=utf-8", b.String())
}

func retains(w http.ResponseWriter, r *request) error {
	n := r.count("n", 20)
	if r.err != nil {
		return r.err
	}
	return answer(w, r, memgraph.OldestRetains(n))
}

func holders(w http.ResponseWriter, r *request) error {
	id := r.id()
	if r.err != nil {
		return r.err
	}
	report, err := memgraph.Holders(id)
	if err != nil {
		return err
	}
	return answer(w, r, report)
}

func profile(w http.ResponseWriter, _ *request) error {
	attach(w, memgraph.RetainProfileName+".pb.gz")
	return memgraph.WriteRetainProfile(w)
}

func attach(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

// capture takes one snapshot at a time, because each takes memory in proportion to the
// heap. It returns what render makes of it, so that a slow client holds up no other.
func (h *handler) capture(r *request, option memgraph.Option, render func(*memgraph.Snapshot, *strings.Builder) error) (string, error) {
	if r.err != nil {
		return "", r.err
	}
	select {
	case h.capturing <- struct{}{}:
		defer func() { <-h.capturing }()
	case <-r.Context().Done():
		return "", refuse(http.StatusServiceUnavailable, "gave up waiting for another snapshot: %v", r.Context().Err())
	}
	s, err := memgraph.Capture(option)
	if err != nil {
		return "", err
	}
	var body strings.Builder
	err = render(s, &body)
	return body.String(), err
}

func (h *handler) snapshot(w http.ResponseWriter, r *request) error {
	option := memgraph.Live()
	if r.flag("headers") {
		option = memgraph.HeadersOnly()
	}
	file, err := h.capture(r, option, func(s *memgraph.Snapshot, body *strings.Builder) error {
		_, err := s.WriteTo(body)
		return err
	})
	if err != nil {
		return err
	}
	attach(w, "live.memgraph")
	return send(w, "application/octet-stream", file)
}

func (h *handler) view(w http.ResponseWriter, r *request) error {
	all, limit := r.flag("all"), r.count("limit", 3000)
	var focus []lifecycle.ID
	if r.Form.Get("id") != "" {
		focus = append(focus, r.id())
	}
	html, err := h.capture(r, memgraph.Live(), func(s *memgraph.Snapshot, body *strings.Builder) error {
		find := s.Leaks
		if all {
			find = func() (*memgraph.LeakReport, error) { return s.Leftovers(nil) }
		}
		leaks, err := find()
		if err != nil {
			return err
		}
		page, err := viewer.New(s, leaks, limit, focus...)
		if err != nil {
			return err
		}
		return page.Write(body)
	})
	if err != nil {
		return err
	}
	return send(w, "text/html; charset=utf-8", html)
}
