package model

import (
	"fmt"
	"strings"
)

// A Summary is what a function does with references, as its callers see it. It is the
// fact that crosses packages.
type Summary struct {
	Inputs  []Input
	Results []Result
}

// A Use is what a function does with one part of an input.
type Use uint8

const (
	Borrows  Use = iota
	Consumes     // releases or moves it, and leaves the caller's variable as it was
	Empties      // releases or moves it through a pointer, and leaves the variable zero
	Fills        // stores something owned through a pointer
	Unknown      // its paths disagree
	Escapes      // it may do anything, even after it returns
)

// An Input is one owning part of a receiver, a parameter or a captured variable, which
// are numbered in that order.
type Input struct {
	Index    int
	Path     string
	Indirect bool // it is a part of what a pointer points to
	Use      Use
	Into     int  // if it is consumed: 1 more than the index of the input that it is stored in, or 0
	Reads    bool // some path reads through it
	Needs    bool // every path needs it not to be zero
	Traits   Traits

	// 1 more than the index of an input that is given a closure which holds it strongly, or 0.
	CapturedIn int
}

// Itself is the Path of the [Input] that stands for a pointer, and not for a part of
// what it points to. Consuming it passes on the duty to call the struct's teardown.
const Itself = "*"

// Traits are what some path of a function does with an input.
type Traits uint8

const (
	GivesUp    Traits = 1 << iota // releases, moves or keeps it
	Stores                        // stores something owned there
	Overwrites                    // assigns to it, and takes it to be zero
	Closes                        // calls the teardown of the struct that it is part of
	Lingers                       // leaves it borrowed by a goroutine
	Exposes                       // leaves something that needs it, and holds no count on it
	Keeps                         // stores a pointer or slice into its object in another input
)

// Has reports whether t includes any of those traits.
func (t Traits) Has(those Traits) bool { return t&those != 0 }

// A Source is where a result comes from.
type Source uint8

const (
	Owned    Source = iota // the caller must release it
	Zero                   // it refers to nothing
	Borrowed               // something else releases it, such as t.Cleanup
	Same                   // it is input From, of a generic type
	View                   // it points into memory that input From keeps good
	Obscure                // nothing is known
)

// A Result is one owning part of a result, or a result that borrows memory.
type Result struct {
	Index  int
	Path   string
	Source Source
	From   int

	Unguarded bool // it can be full although the last result is false
	Exposed   bool // something needs its object, and holds no count on it
	Captures  int  // 1 more than the index of an input that it holds strongly, as a closure; or 0
}

// AFact marks Summary as a fact of package analysis.
func (*Summary) AFact() {}

// String lists what departs from the general rule.
func (s *Summary) String() string {
	var notes []string
	for _, in := range s.Inputs {
		if in.Use != Borrows && in.Path != Itself {
			use := [...]string{Consumes: "consumes", Empties: "empties", Fills: "fills", Unknown: "may consume", Escapes: "keeps"}[in.Use]
			notes = append(notes, fmt.Sprintf("%s input %d%s", use, in.Index, in.Path))
		}
	}
	for _, r := range s.Results {
		if r.Source != Owned {
			source := [...]string{Zero: "zero", Borrowed: "borrowed", Same: "an input", View: "a view", Obscure: "unknown"}[r.Source]
			notes = append(notes, fmt.Sprintf("result %d%s is %s", r.Index, r.Path, source))
		}
	}
	if len(notes) == 0 {
		return "follows the rule"
	}
	return strings.Join(notes, ", ")
}

// covers reports whether the part at path, in an instance of a generic function, lies
// inside the part that its declaration has at prefix.
func covers(prefix, path string) bool {
	return path == prefix || strings.HasPrefix(path, prefix+".")
}

// Input returns the entry for a part of an input.
func (s *Summary) Input(index int, path string, indirect bool) (Input, bool) {
	for _, in := range s.Inputs {
		if in.Index == index && in.Indirect == indirect && covers(in.Path, path) {
			return in, true
		}
	}
	return Input{}, false
}

// Result returns the entry for a part of a result.
func (s *Summary) Result(index int, path string) (Result, bool) {
	for _, r := range s.Results {
		if r.Index == index && covers(r.Path, path) {
			return r, true
		}
	}
	return Result{}, false
}
