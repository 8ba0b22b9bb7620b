// Package declared lays out the types that Swift source declares.
//
// The rules are package layout's. This package finds what a declaration stores:
//
//  1. decl.go gathers the declarations, with their extensions and the live side of each #if.
//  2. resolve.go turns a type as it is written into a typ, and infer.go finds the type of
//     a property that has only a value. Both know the types in library.swift.
//  3. form.go describes a typ to package layout, going only into what is stored in place.
//  4. describe.go gives the figures, and picture.go and cases.go say what each byte is for.
//
// Whatever could change a figure and is not understood is an [Error].
package declared

import (
	"fmt"
	"strings"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

const (
	maxDepth = 500       // of types stored in, or defined by, one another
	maxSteps = 4_000_000 // for one source: about a second of work
)

// An Error is why a type has no layout. Its position is zero if the fault is in a name
// that was asked for, and not in the source.
type Error struct {
	syntax.Pos
	Message string
	IsLimit bool

	needsArguments bool // the type is generic, and its size depends on a parameter
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message)
}

// A Result is the types that could be laid out, and why the others could not.
type Result struct {
	Types  []bytemap.Type
	Errors []*Error
	Notes  []string // a sentence for each generic type that was passed over
}

// Layouts lays out the named types, which may be any that Swift could spell at the end
// of the source. With no names it lays out all that the source declares.
func Layouts(source string, names ...string) Result {
	file, err := syntax.Parse(source)
	if bad, ok := errors.Cause(err).(*syntax.Error); ok {
		return Result{Errors: []*Error{{Pos: bad.Pos, Message: bad.Message, IsLimit: bad.IsLimit()}}}
	}
	p := &program{types: map[string]*typ{}, inferred: map[property]*typ{}}
	if err := p.try(func() { p.declareAll(file) }); err != nil {
		return Result{Errors: []*Error{err}}
	}

	var r Result
	reported := map[string]bool{}
	report := func(err *Error) {
		if err != nil && !reported[err.Error()] {
			reported[err.Error()], r.Errors = true, append(r.Errors, err)
		}
	}
	for _, name := range names {
		report(p.try(func() { r.Types = append(r.Types, p.describeNamed(name)) }))
	}
	for _, d := range p.declared {
		if len(names) > 0 || p.steps > maxSteps {
			break
		}
		err := p.try(func() { r.Types = append(r.Types, p.describeDeclared(d)) })
		if err != nil && err.needsArguments {
			r.Notes = append(r.Notes, "T"+strings.TrimPrefix(err.Message, "t")+".")
		} else {
			report(err)
		}
	}
	return r
}

// A program is one source, and all that has been worked out about it.
type program struct {
	file, library *decl
	declared      []*decl         // the source's types, in order
	operators     map[string]bool // that the source overloads, other than to compare

	types    map[string]*typ
	inferred map[property]*typ // nil while it is being inferred

	at           syntax.Pos // the innermost place in the source that is being read
	depth, steps int
	inheriting   int // inheritance clauses that are half read
	parts        int // fields and cases described so far
	searches     int // for a better order of fields
}

func (p *program) describeNamed(name string) bytemap.Type {
	written, err := syntax.ParseType(name)
	if bad, ok := errors.Cause(err).(*syntax.Error); ok {
		p.fail("%q is not a type: %s", clip(name), bad.Message)
	}
	t := p.resolve(written, nil)
	d := p.declOf(written)
	if d == nil || d.library {
		return p.describe(t.general(p), name, 0)
	}
	defer p.enter(d.Pos)()
	return p.describe(t.general(p), name, d.Line)
}

func (p *program) describeDeclared(d *decl) bytemap.Type {
	defer p.enter(d.Pos)()
	p.checkUnique(d)
	self := p.abstract(d)
	return p.describe(p.denoted(self).general(p), self.name, d.Line)
}

// try runs f, and returns the error with which it failed.
func (p *program) try(f func()) (err *Error) {
	defer func() {
		if value := recover(); value != nil {
			var ok bool
			if err, ok = value.(*Error); !ok {
				panic(value)
			}
		}
	}()
	f()
	return nil
}

// attempt runs f for an answer that can be done without. A limit still stops everything.
func (p *program) attempt(f func()) *Error {
	err := p.try(f)
	if err != nil && err.IsLimit {
		panic(err)
	}
	return err
}

func (p *program) fail(format string, args ...any) {
	panic(&Error{Pos: p.at, Message: fmt.Sprintf(format, args...)})
}

func (p *program) failAtLimit(format string, args ...any) {
	panic(&Error{Pos: p.at, Message: fmt.Sprintf(format, args...), IsLimit: true})
}

func (p *program) failTooDeep() {
	p.failAtLimit("types are nested more than the limit of %d levels deep", maxDepth)
}

func (p *program) spend(steps int) {
	if p.steps += steps; p.steps > maxSteps {
		p.failAtLimit("these types take more than the limit of %d million steps to lay out; name fewer or smaller ones", maxSteps/1_000_000)
	}
}

// enter goes one level deeper, at a place in the source unless that is zero, and returns
// the way back.
func (p *program) enter(at syntax.Pos) (leave func()) {
	p.spend(1)
	if p.depth == maxDepth {
		p.failTooDeep()
	}
	outer := p.at
	if p.depth++; at.Line > 0 {
		p.at = at
	}
	return func() { p.at, p.depth = outer, p.depth-1 }
}

// visit is enter for a node in a scope. The library's and the command line's nodes have
// no place in the source.
func (p *program) visit(n syntax.Node, scope *typ) (leave func()) {
	if scope == nil || scope.decl.library {
		return p.enter(syntax.Pos{})
	}
	return p.enter(n.Position())
}

// clip bounds a name, which can double in length at each level of a generic type.
func clip(name string) string {
	const most = 200
	n := 0
	for i := range name {
		if n++; n > most {
			return name[:i] + "…"
		}
	}
	return name
}

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
