package declared

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/layout"
)

// A container is what an existential must hold besides its value.
type container struct {
	tables     []*decl // the protocols that have a witness table in it
	markers    []*decl // those that need none
	classBound bool
}

// containerOf drops the protocols that others imply. Here an unknown one is an error,
// since it could be class-bound.
func (p *program) containerOf(t *typ) container {
	c := container{classBound: t.classBound}
	implied, following := map[*decl]bool{}, map[*decl]bool{}
	var follow func(*decl)
	follow = func(d *decl) {
		self := p.abstract(d)
		defer p.visit(d, self)()
		p.checkAttributes(self)
		following[d] = true
		defer delete(following, d)
		for _, w := range slices.Concat(d.inherits, bounds("Self", d.generics.Where)) {
			s := p.composition(p.resolve(w, self))
			c.classBound = c.classBound || s.classBound || s.isClass()
			for _, inherited := range s.protocols {
				if following[inherited] {
					p.fail("the protocol '%s' inherits from itself", clip(inherited.name))
				}
				if !implied[inherited] {
					implied[inherited] = true
					follow(inherited)
				}
			}
		}
	}
	for _, d := range t.protocols {
		follow(d)
	}
	for _, d := range t.protocols {
		switch {
		case !implied[d] && d.modifiers.Has("@_marker"):
			c.markers = append(c.markers, d)
		case !implied[d]:
			c.tables = append(c.tables, d)
		}
	}
	return c
}

// distinct names the tables for package layout, which would take A.P and B.P for one.
func (c container) distinct() (names []string) {
	for i := range c.tables {
		names = append(names, strconv.Itoa(i))
	}
	return names
}

func (c container) wordsAfter(words ...word) []word {
	for _, d := range c.tables {
		words = append(words, word{bytemap.Header, "witness table for " + clip(d.name)})
	}
	return words
}

func (p *program) existentialForm(t *typ) *form {
	c := p.containerOf(t)
	isError := len(c.tables) == 1 && c.tables[0].is("Error")
	switch {
	case isError && (c.classBound || len(c.markers) > 0):
		// The runtime takes `any Error & AnyObject` for `any Error`.
		p.fail("cannot tell whether Swift stores '%s' as it does 'any Error'", t.name)
	case c.classBound:
		return &form{Type: layout.ClassExistential(c.distinct()...), words: c.wordsAfter(word{bytemap.Reference, "object"})}
	case isError:
		return &form{Type: layout.AnyError, words: []word{{bytemap.Reference, "reference to the error's box"}}}
	}
	var words []word
	for i := range 3 {
		words = append(words, word{bytemap.Data, fmt.Sprint("value buffer, word ", i)})
	}
	words = append(words, word{bytemap.Header, "type metadata"})
	return &form{Type: layout.Existential(c.distinct()...), words: c.wordsAfter(words...)}
}

func (p *program) metatypeForm(t *typ) *form {
	var c container
	switch of := t.args[0]; {
	case of.kind == existential:
		c = p.containerOf(of)
	case !of.isClass() && of.kind != parameter:
		p.fail("cannot lay out '%s': the metatype of a value type takes 0 or 8 bytes, by where it is stored", t.name)
	}
	return &form{Type: layout.ExistentialMetatype(c.distinct()...), words: c.wordsAfter(word{bytemap.Header, "type metadata"})}
}

// isClassBound reports whether only classes can be a parameter's argument, in a scope.
// The scope may add to what the parameter's own declaration says.
func (p *program) isClassBound(param, scope *typ) (bound bool) {
	if param.decl == nil {
		p.fail("cannot lay out %s, which stores the associated type %s", scope.name, param.name)
	}
	for s := scope; s != nil; s = s.outer {
		requirements := slices.Concat(s.decl.generics.Where, s.decl.constraints)
		written := bounds(param.name, requirements)
		for _, r := range requirements {
			if r.Same && (slices.Equal(path(r.Left), []string{param.name}) || slices.Equal(path(r.Right), []string{param.name})) {
				p.fail("cannot lay out %s, which requires %s to be the same as another type", scope.name, param.name)
			}
		}
		for _, g := range s.decl.generics.Params {
			if s.decl == param.decl && g.Name == param.name && g.Bound != nil {
				written = append(written, g.Bound)
			}
		}
		for _, w := range written {
			b := p.composition(p.resolve(w, s))
			bound = bound || b.isClass() || p.containerOf(b).classBound
		}
	}
	return bound
}
