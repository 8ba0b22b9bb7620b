// Package gallery has the playground's example programs.
package gallery

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

// Each file is named NUMBER-NAME.swift. Its first line is a comment with the topic and
// the title, and its second is a comment with the summary.
//
//go:embed programs/*.swift
var files embed.FS

// A Program is one example.
type Program struct {
	Name    string `json:"name"`  // for a link: "retain-cycle"
	Topic   string `json:"topic"` // the course's lesson that it belongs to
	Title   string `json:"title"`
	Summary string `json:"summary"` // one sentence
	Source  string `json:"source"`
}

// All returns the programs in the order in which to teach them.
func All() []Program {
	names, _ := fs.Glob(files, "programs/*.swift") // the pattern is well formed
	var all []Program
	for _, file := range names {
		text, _ := files.ReadFile(file) // it was just listed
		p := Program{Source: strings.ReplaceAll(string(text), "\r\n", "\n")}
		_, p.Name, _ = strings.Cut(strings.TrimSuffix(path.Base(file), ".swift"), "-")
		lines := strings.SplitN(p.Source, "\n", 3)
		p.Topic, p.Title, _ = strings.Cut(strings.TrimPrefix(lines[0], "// "), ": ")
		p.Summary = strings.TrimPrefix(lines[1], "// ")
		all = append(all, p)
	}
	return all
}
