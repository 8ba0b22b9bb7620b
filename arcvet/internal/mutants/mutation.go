package main

import (
	"fmt"
	"slices"
)

type mutation string

const (
	remove    mutation = "delete"    // leaves the call out
	duplicate mutation = "duplicate" // makes it twice
	hasten    mutation = "undefer"   // makes a deferred call at once
	overwrite mutation = "assign"    // writes x = v for x.Set(v)
)

// mutations lists the mistakes that can be made at s.
func (s site) mutations() []mutation {
	switch {
	case s.method == "Set":
		return []mutation{overwrite}
	case s.isWhole && s.deferred:
		return []mutation{remove, duplicate, hasten}
	}
	return []mutation{remove, duplicate}
}

// isEffect reports whether the method is called for what it does, not for a handle.
func (s site) isEffect() bool {
	return !s.isLibrary || !slices.Contains([]string{"Retain", "Take", "Copy"}, s.method)
}

func (s site) value() string {
	if s.byPointer {
		return "(*" + s.receiver + ")"
	}
	return s.receiver
}

// A mutant is the program as a person who made one mistake would have written it.
type mutant struct {
	name, kind string
	key        string // picks it in the switchable program
	edit       edit
}

func (p *program) mutants() (all []mutant) {
	for i, s := range p.sites {
		for _, change := range s.mutations() {
			kind := fmt.Sprint(change, " ", s.method)
			if !s.isLibrary {
				kind = fmt.Sprint(change, " a teardown call")
			}
			name := fmt.Sprintf("%s: %s %s.%s", s.position, change, s.receiver, s.method)
			all = append(all, mutant{name, kind, fmt.Sprint(change, " ", i), p.mutate(s, change)})
		}
	}
	return all
}

func (p *program) mutate(s site, change mutation) edit {
	file, use := s.position.Filename, s.receiver+"."+s.method+"()"
	text := func(at span) string { return p.files[file][at.start:at.end] }
	switch {
	case change == overwrite:
		return edit{file, s.statement, s.value() + " = " + s.argument}
	case change == hasten:
		return edit{file, s.statement, text(s.call)}
	case s.isWhole && change == remove && s.argument != "":
		return edit{file, s.statement, "_, _ = " + text(s.selector) + "[int], " + s.argument} // keeps the import used
	case s.isWhole && change == remove:
		return edit{file, s.statement, "_ = " + s.receiver} // keeps the variable used
	case s.isWhole:
		return edit{file, s.statement, text(s.statement) + "; " + text(s.statement)}
	case s.fallible && change == remove:
		return edit{file, s.selector, "func() error { _ = " + s.receiver + "; return nil }"}
	case s.fallible:
		return edit{file, s.selector, "func() error { " + use + "; return " + use + " }"}
	case s.isEffect() && change == remove:
		return edit{file, s.selector, "func() { _ = " + s.receiver + " }"}
	case s.isEffect():
		return edit{file, s.selector, "func() { " + use + "; " + use + " }"}
	case change == remove:
		return edit{file, s.call, s.value()}
	case s.method == "Take":
		return edit{file, span{s.statement.start, s.statement.start}, use + "; "}
	}
	return edit{file, s.call, use + "." + s.method + "()"}
}

// withoutReleases returns the program with no statement left that is the library's
// Release, Close or Destroy.
func (p *program) withoutReleases() sources {
	var edits []edit
	for _, s := range p.sites {
		if s.isLibrary && s.isWhole && s.isEffect() && s.method != "Set" {
			edits = append(edits, p.mutate(s, remove))
		}
	}
	return p.edited(edits...)
}

// switchable returns one program that holds every mutant, so that it is built once. The
// harness picks the mutant when the program runs.
func (p *program) switchable() sources {
	var edits []edit
	for i, s := range p.sites {
		insert := func(at int, text string) { edits = append(edits, edit{s.position.Filename, span{at, at}, text}) }
		if s.isWhole {
			for _, change := range s.mutations() {
				insert(s.statement.start, fmt.Sprintf("if mutantIs(%q, %d) { %s } else ", change, i, p.mutate(s, change).text))
			}
			insert(s.statement.start, "{ ")
			insert(s.statement.end, " }")
			continue
		}
		helper, before, replaced := "mutant"+s.method, "", span{s.selector.start + len(s.receiver), s.call.end}
		switch {
		case s.isEffect():
			replaced = span{s.selector.end, s.selector.end}
			if helper = "mutantRelease"; s.fallible {
				helper = "mutantFallible"
			}
		case s.method == "Take" && !s.byPointer:
			before = "&"
		case s.method != "Take" && s.byPointer:
			before = "*"
		}
		insert(s.selector.start, fmt.Sprintf("%s(%d, %s", helper, i, before))
		edits = append(edits, edit{s.position.Filename, replaced, ")"})
	}
	return p.runnable(p.edited(edits...))
}
