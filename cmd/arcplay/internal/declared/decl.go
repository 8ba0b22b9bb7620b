package declared

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

//go:embed library.swift
var librarySource string

var libraryFile = sync.OnceValue(func() *syntax.File {
	file, err := syntax.Parse(librarySource)
	if err != nil {
		panic(err) // it is built in, and every test reads it
	}
	return file
})

// A decl is a declaration of a type, or the whole source or library.
type decl struct {
	syntax.Pos
	// kind is the keyword. It is "file" for a whole source, and "unknown" for a type
	// that the source only extends.
	kind      string
	name      string
	parent    *decl
	library   bool
	modifiers syntax.Modifiers
	generics  syntax.Generics
	inherits  []syntax.Type
	aliased   syntax.Type

	conforms []syntax.Type // added by extensions
	members  []member
	byName   map[string][]member // properties, functions, cases and "init"
	nested   map[string]*decl

	constraints []syntax.Requirement // of the extension that declares it
	twin        *decl                // a later declaration of the same name
	conditional int                  // the line of an #if that chose it, or what it stores
}

// A member is a statement in a type's body, in an extension, or at the top of a file.
type member struct {
	syntax.Stmt
	extension *syntax.TypeDecl
}

func (d *decl) isClass() bool { return d.kind == "class" || d.kind == "actor" }

// is reports whether d is the library's type of a name.
func (d *decl) is(name string) bool { return d != nil && d.library && d.name == name }

func (p *program) declareAll(file *syntax.File) {
	p.operators = map[string]bool{}
	p.library, p.file = &decl{kind: "file", library: true}, &decl{kind: "file"}
	p.declareFile(p.library, libraryFile())
	p.declareFile(p.file, file)
	slices.SortStableFunc(p.declared, func(a, b *decl) int { return a.Line - b.Line })
}

func (p *program) declareFile(root *decl, file *syntax.File) {
	p.declare(root, file.Stmts, nil, root.library, 0)
	var extensions []*syntax.TypeDecl
	for _, m := range root.members {
		if e, ok := m.Stmt.(*syntax.TypeDecl); ok && e.Kind == "extension" {
			extensions = append(extensions, e)
		}
	}
	// An extension of A may declare the B that another extends as A.B.
	slices.SortStableFunc(extensions, func(a, b *syntax.TypeDecl) int { return len(path(a.Extended)) - len(path(b.Extended)) })
	for _, e := range extensions {
		d := p.extended(e.Extended)
		d.conforms = append(d.conforms, e.Inherits...)
		p.declare(d, e.Members, e, root.library, 0)
	}
}

// extended returns the declaration that an extension adds to.
func (p *program) extended(written syntax.Type) *decl {
	d := p.declOf(written)
	for hops := 0; d != nil && d.kind == "typealias" && hops < maxDepth; hops++ {
		p.spend(1)
		d = p.declOf(d.aliased)
	}
	if d != nil {
		return d
	}
	d = &decl{Pos: written.Position(), kind: "unknown", name: strings.Join(path(written), "."), parent: p.file}
	if len(path(written)) == 1 {
		p.adopt(d)
	}
	return d
}

// path returns the names in A.B.C, and none for a type of another kind.
func path(written syntax.Type) []string {
	named, ok := written.(*syntax.NamedType)
	if !ok {
		return nil
	}
	return append(path(named.Base), named.Name)
}

var modules = words("Swift Foundation FoundationEssentials Dispatch _Concurrency")

// declOf finds the declaration that a path names from the top of the source, or nil.
func (p *program) declOf(written syntax.Type) (d *decl) {
	for i, name := range path(written) {
		if i > 0 {
			d = d.nested[name]
		} else if d = p.file.nested[name]; d == nil && modules[name] {
			d = p.library
		} else if d == nil {
			d = p.library.nested[name]
		}
		if d == nil {
			break
		}
	}
	return d
}

// declare adds statements to a declaration. They are under the #if on a line, unless that is 0.
func (p *program) declare(into *decl, stmts []syntax.Stmt, extension *syntax.TypeDecl, library bool, under int) {
	if into.byName == nil {
		into.byName = map[string][]member{}
	}
	for _, s := range stmts {
		m := member{s, extension}
		index := func(name string) { into.byName[name] = append(into.byName[name], m) }
		d := &decl{Pos: s.Position(), parent: into, library: library, conditional: under}
		switch s := s.(type) {
		case *syntax.IfConfig:
			if extension == nil && into.kind != "file" && stores(s) {
				into.conditional = s.Line
			}
			p.declare(into, p.chosen(s), extension, library, s.Line)
			continue
		case *syntax.TypeDecl:
			if s.Kind != "extension" {
				d.kind, d.name, d.modifiers, d.generics, d.inherits = s.Kind, s.Name, s.Modifiers, s.Generics, s.Inherits
			}
		case *syntax.AliasDecl:
			d.kind, d.name, d.generics, d.aliased = "typealias", s.Name, s.Generics, s.Type
		case *syntax.OtherDecl:
			if s.Kind == "associatedtype" {
				d.kind, d.name = s.Kind, s.Name
			}
		case *syntax.VarDecl:
			for _, b := range s.Bindings {
				eachName(b.Pattern, index)
			}
		case *syntax.CaseDecl:
			for _, c := range s.Cases {
				index(c.Name)
			}
		case *syntax.FuncDecl:
			index(s.Name)
			if !comparisons[s.Name] || !slices.Equal(path(s.Result), []string{"Bool"}) {
				p.operators[s.Name] = true
			}
		}
		into.members = append(into.members, m)
		if d.kind == "" {
			continue
		}
		if extension != nil {
			d.constraints = extension.Generics.Where
		}
		if d.kind == "protocol" {
			d.generics.Params = nil // primary associated types, which change no layout
		}
		if p.adopt(d); !library && d.kind != "associatedtype" && into.kind != "protocol" {
			p.declared = append(p.declared, d)
		}
		if body, ok := s.(*syntax.TypeDecl); ok {
			p.declare(d, body.Members, nil, library, under)
		}
	}
}

func eachName(pattern syntax.Expr, f func(string)) {
	switch pattern := pattern.(type) {
	case *syntax.Ident:
		f(pattern.Name)
	case *syntax.Tuple:
		for _, e := range pattern.Elements {
			eachName(e.X, f)
		}
	}
}

func (p *program) adopt(d *decl) {
	if d.parent.nested == nil {
		d.parent.nested = map[string]*decl{}
	}
	if first := d.parent.nested[d.name]; first != nil {
		first.twin, d.twin = d, d
	} else {
		d.parent.nested[d.name] = d
	}
}

func (p *program) checkUnique(d *decl) {
	if d.twin != nil {
		defer p.enter(d.twin.Pos)()
		p.fail("'%s' is declared twice", clip(d.name))
	}
}

// stores reports whether any branch of an #if could add to a type's storage.
func stores(s *syntax.IfConfig) bool {
	return slices.ContainsFunc(s.Clauses, func(c syntax.ConfigClause) bool {
		return slices.ContainsFunc(c.Stmts, func(s syntax.Stmt) bool {
			_, isFunc := s.(*syntax.FuncDecl)
			return !isFunc
		})
	})
}
