// Package viewer turns a snapshot into one HTML page that needs no network.
//
// The page's lists cover the whole heap, by groups. Its graph is a bounded
// [memgraph.Subgraph] around examples of those groups, so the page's size does
// not grow with the heap's.
package viewer

import (
	"embed"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/swiftarc/swiftarc/internal/reportjson"
	"github.com/swiftarc/swiftarc/internal/webpage"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

const (
	examplesPerType = 5
	itemsPerList    = 20 // of a leak's or an object's holders and sites
)

// A Page is the data that the page's scripts show.
type Page struct {
	Process     memgraph.Process         `json:"process"`
	Taken       time.Time                `json:"taken,omitzero"`
	HeadersOnly bool                     `json:"headersOnly"`
	Live        bool                     `json:"live"`
	Heap        *memgraph.HeapReport     `json:"heap"`
	Leaks       *memgraph.LeakReport     `json:"leaks"`
	Cuts        []cut                    `json:"cuts"` // for each leak
	Graph       *memgraph.Subgraph       `json:"graph"`
	Histories   map[lifecycle.ID]history `json:"histories"`
	Stacks      [][]memgraph.Frame       `json:"stacks"`
	Focus       []lifecycle.ID           `json:"focus"`

	stackIndexes map[*memgraph.Frame]int // by first frame: a snapshot stores each stack once
}

// A cut counts what New left out of one leak's lists.
type cut struct {
	Holders   int `json:"holders,omitzero"`
	Retains   int `json:"retains,omitzero"`
	Allocated int `json:"allocated,omitzero"`
}

// New prepares a page with s's leaks and up to limit objects, which opens on the
// first of focus. It shortens the long lists in leaks.
func New(s *memgraph.Snapshot, leaks *memgraph.LeakReport, limit int, focus ...lifecycle.ID) (*Page, error) {
	p := &Page{
		Process: s.Process(), Taken: s.Taken(), HeadersOnly: s.HeadersOnly(), Live: s.Live(), Heap: s.Heap(), Focus: focus,
		Leaks: leaks, Histories: map[lifecycle.ID]history{},
		Stacks: [][]memgraph.Frame{{}}, stackIndexes: map[*memgraph.Frame]int{},
	}
	for i := range leaks.Leaks {
		l := &leaks.Leaks[i]
		p.Cuts = append(p.Cuts, cut{shorten(&l.Holders), shortenRetains(&l.Retains), shorten(&l.Allocated)})
		// The page shows only a line's commonest stack.
		for j := range l.Retains {
			l.Retains[j].Stacks = nil
		}
		for j := range l.Allocated {
			l.Allocated[j].Stacks = nil
		}
	}
	var err error
	if p.Graph, err = s.Subgraph(limit, slices.Concat(focus, seeds(s, leaks, limit))...); err != nil {
		return nil, err
	}
	for i, n := range p.Graph.Nodes {
		detail := &p.Graph.Details[i]
		for _, path := range []*memgraph.Path{detail.Path, detail.Cycle} {
			if path != nil {
				path.Steps = nil // the page shows only the text
			}
		}
		if n.Object.Tracked {
			h, err := s.History(n.Object.ID)
			if err != nil {
				return nil, err
			}
			p.addHistory(h)
		}
	}
	return p, nil
}

func few[T any](list []T) []T { return list[:min(len(list), itemsPerList)] }

// shorten keeps the first few of a list, and returns how many it left out.
func shorten[T any](list *[]T) (omitted int) {
	all := len(*list)
	*list = few(*list)
	return all - len(*list)
}

// shortenRetains is shorten with the retains that are in no field first, since a
// leaked reference is one of those.
func shortenRetains(list *[]memgraph.RetainSite) (omitted int) {
	slices.SortStableFunc(*list, func(a, b memgraph.RetainSite) int { return min(len(a.Field), 1) - min(len(b.Field), 1) })
	return shorten(list)
}

// seeds returns the objects to build the graph around, most wanted first.
func seeds(s *memgraph.Snapshot, report *memgraph.LeakReport, limit int) (ids []lifecycle.ID) {
	for _, leak := range report.Leaks {
		ids = append(ids, leak.Examples[0])
	}
	for _, u := range report.Uncounted {
		ids = append(ids, u.Examples...)
	}
	for _, leak := range report.Leaks {
		if leak.Path != nil {
			for _, step := range few(leak.Path.Steps) {
				ids = append(ids, step.To)
			}
		}
		ids = append(ids, leak.Examples[1:]...)
	}
	type group struct {
		typeName string
		state    lifecycle.State
	}
	taken := map[group]int{}
	for o := range s.Objects() {
		if g := (group{o.Type, o.State}); s.Len() <= limit || taken[g] < examplesPerType {
			taken[g]++
			ids = append(ids, o.ID)
		}
	}
	return ids
}

//go:embed assets
var assets embed.FS

// Write writes the page as HTML.
func (p *Page) Write(w io.Writer) error {
	data, err := reportjson.ForScript(p)
	if err != nil {
		return err
	}
	return webpage.Page{
		Title: strings.TrimPrefix(p.Process.Program+" · memgraph", " · "), Data: data, Files: assets,
		Scripts: []string{"model.js", "place.js", "graph.js", "lists.js", "inspector.js", "stepper.js", "main.js"},
	}.Write(w)
}
