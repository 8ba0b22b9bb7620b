// Package playground is arcplay in a browser: the page, the server behind it, and the
// page of one saved run. The page's scripts, in assets, only draw. Everything that they
// show comes from a [trace.Trace] or a [bytemap.Type].
package playground

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/declared"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/gallery"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/internal/webpage"
)

// A Program is Swift source, and what to call it.
type Program struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

// A Run is all that the page can show of one program.
type Run struct {
	Trace   *trace.Trace `json:"trace"`
	Layouts layouts      `json:"layouts"`
	Start   string       `json:"start,omitempty"` // where the page opens, as in a link: "step=7"

	program Program
}

// layouts is the layouts of a program's types, or why there are none.
type layouts struct {
	Types   []bytemap.Type `json:"types,omitempty"`
	Problem *trace.Problem `json:"problem,omitempty"`
	Notes   []string       `json:"notes,omitempty"` // further problems, and generic types that need arguments
}

func layoutsOf(source string) layouts {
	r := declared.Layouts(source)
	all := layouts{Types: r.Types}
	for _, e := range r.Errors {
		if all.Problem != nil {
			all.Notes = append(all.Notes, fmt.Sprintf("Line %d, column %d: %s.", e.Line, e.Column, e.Message))
			continue
		}
		all.Problem = &trace.Problem{Kind: trace.Unsupported, Line: e.Line, Column: e.Column, Message: e.Message}
		if e.IsLimit {
			all.Problem.Kind = trace.Limit
		}
	}
	all.Notes = append(all.Notes, r.Notes...)
	return all
}

func traceOf(ctx context.Context, source string) *trace.Trace {
	return interp.Run(ctx, source, interp.Options{Steps: true})
}

// Record runs a program and lays out its types.
func Record(ctx context.Context, p Program) *Run {
	return &Run{Trace: traceOf(ctx, p.Source), Layouts: layoutsOf(p.Source), program: p}
}

// Write writes the run as a page that needs no server.
func (r *Run) Write(w io.Writer) error { return page{Program: &r.program, Saved: r}.write(w) }

// A page is the data that the page's scripts start with.
type page struct {
	Program   *Program          `json:"program,omitempty"` // to start with, unless a link has one
	Saved     *Run              `json:"saved,omitempty"`
	Gallery   []gallery.Program `json:"gallery,omitempty"`
	MaxSource int               `json:"maxSource"`
}

//go:embed assets/*.js assets/page.* assets/codemirror/codemirror.min.js
var assets embed.FS

func (p page) write(w io.Writer) error {
	p.MaxSource = interp.MaxSource
	data, err := json.Marshal(p)
	if err != nil {
		return errors.WithStack(err)
	}
	title := "arcplay"
	if p.Saved != nil {
		title = strings.TrimPrefix(p.Program.Name+" · arcplay", " · ")
	}
	return webpage.Page{
		Title: title, Data: data, Files: assets, HasServer: p.Saved == nil,
		Scripts: []string{
			"codemirror/codemirror.min.js", "editor.js", "link.js", "run.js", "scene.js", "memory.js",
			"details.js", "stepper.js", "bytes.js", "main.js",
		},
	}.Write(w)
}
