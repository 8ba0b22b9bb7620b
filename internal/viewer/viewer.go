// Package viewer turns a snapshot into one HTML page that needs no network.
//
// The page's lists cover the whole heap, by groups. Its graph is a bounded
// [memgraph.Subgraph] around examples of those groups, so the page's size does
// not grow with the heap's. The scripts in assets put every name into the
// document as text, and the page's security policy lets no other script run
// and nothing load.
package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/reportjson"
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
	Heap        *memgraph.HeapReport     `json:"heap"`
	Leaks       *memgraph.LeakReport     `json:"leaks"`
	Graph       *memgraph.Subgraph       `json:"graph"`
	Histories   map[lifecycle.ID]history `json:"histories"`
	Stacks      [][]memgraph.Frame       `json:"stacks"`
	Focus       []lifecycle.ID           `json:"focus"`

	stackIndexes map[*memgraph.Frame]int // by first frame: a snapshot stores each stack once
}

// A history is a [memgraph.History] whose stacks are indexes in Page.Stacks.
type history struct {
	Allocated int      `json:"allocated"`
	Dropped   int      `json:"dropped"`
	Steps     []step   `json:"steps"`
	Retains   []retain `json:"retains"`
}

type step struct {
	Text         string          `json:"text"`
	State        lifecycle.State `json:"state"`
	Counts       [3]int          `json:"counts"` // strong, unowned, weak
	HasSideTable bool            `json:"hasSideTable,omitzero"`
	Stack        int             `json:"stack"`
}

type retain struct {
	memgraph.RetainSite
	Stack int `json:"stack"`
}

// New prepares a page with s's leaks and up to limit objects, which opens on the
// first of focus. It shortens the long lists in leaks.
func New(s *memgraph.Snapshot, leaks *memgraph.LeakReport, limit int, focus ...lifecycle.ID) (*Page, error) {
	p := &Page{
		Process: s.Process(), Taken: s.Taken(), HeadersOnly: s.HeadersOnly(), Heap: s.Heap(), Focus: focus,
		Leaks: leaks, Histories: map[lifecycle.ID]history{},
		Stacks: [][]memgraph.Frame{{}}, stackIndexes: map[*memgraph.Frame]int{},
	}
	for i := range leaks.Leaks {
		l := &leaks.Leaks[i]
		l.Holders, l.Retains, l.Allocated = few(l.Holders), few(l.Retains), few(l.Allocated)
	}
	var err error
	if p.Graph, err = s.Subgraph(limit, slices.Concat(focus, seeds(s, leaks, limit))...); err != nil {
		return nil, err
	}
	for _, n := range p.Graph.Nodes {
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

func (p *Page) addHistory(h *memgraph.History) {
	compact := history{Allocated: p.stack(h.Allocated), Dropped: h.Dropped}
	for _, s := range h.Steps {
		compact.Steps = append(compact.Steps, step{s.Text, s.State, [3]int{s.Strong, s.Unowned, s.Weak}, s.HasSideTable, p.stack(s.Stack)})
	}
	for _, r := range few(h.Retains) {
		compact.Retains = append(compact.Retains, retain{r, p.stack(r.Stack)})
	}
	p.Histories[h.Object.ID] = compact
}

func (p *Page) stack(stack memgraph.Stack) int {
	if len(stack) == 0 {
		return 0
	}
	if _, ok := p.stackIndexes[&stack[0]]; !ok {
		p.stackIndexes[&stack[0]] = len(p.Stacks)
		p.Stacks = append(p.Stacks, stack)
	}
	return p.stackIndexes[&stack[0]]
}

//go:embed assets
var assets embed.FS

func asset(name string) string {
	text, err := assets.ReadFile("assets/" + name)
	if err != nil {
		panic(err) // the name is misspelt in this file
	}
	// A browser hashes a script after normalising line ends, which a checkout may have changed.
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// Write writes the page as HTML.
func (p *Page) Write(w io.Writer) error {
	data, err := reportjson.ForScript(p)
	if err != nil {
		return err
	}
	library, _, _ := strings.Cut(asset("dagre/dagre.min.js"), "//# sourceMappingURL")
	script := asset("dagre/dagre.min.js.LEGAL.txt") + library
	for _, name := range []string{"model.js", "route.js", "graph.js", "panels.js", "stepper.js", "main.js"} {
		script += asset(name)
	}
	hash := sha256.Sum256([]byte(script))
	page := template.Must(template.New("page").Parse(asset("page.html")))
	return errors.WithStack(page.Execute(w, struct {
		Program      string
		Style        template.CSS
		Data, Script template.JS
		Hash         string
	}{p.Process.Program, template.CSS(asset("page.css")), template.JS(data), template.JS(script), base64.StdEncoding.EncodeToString(hash[:])}))
}
