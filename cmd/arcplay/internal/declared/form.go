package declared

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/layout"
)

// A form is how a type is stored: its description for package layout, and its parts.
type form struct {
	layout.Type
	object *layout.Class // set in place of Type for a class's instance

	words  []word // of a leaf whose words have names
	fields []field
	cases  []enumCase
	opaque bool // it is drawn in one piece, since its fields are private to the library

	// open is the generic parameter on which its size depends, if there is one. Type is
	// then only a stand-in.
	open *typ
	// weight is at least the number of fields and cases that package layout visits in it.
	weight   int
	depth    int // of the parts that it stores in place
	measured *layout.Layout
}

// A word is eight bytes of a reference, a closure or an existential.
type word struct {
	role bytemap.Role
	name string
}

type field struct {
	name     string
	typeName string // with its ownership
	*form
}

type enumCase struct {
	name, title string
	payload     *form // nil if it has none
}

var (
	leaves = func() map[string]layout.Type {
		byName := map[string]layout.Type{}
		for _, t := range []layout.Type{
			layout.Bool, layout.Int, layout.Int8, layout.Int16, layout.Int32, layout.Int64, layout.Int128,
			layout.UInt, layout.UInt8, layout.UInt16, layout.UInt32, layout.UInt64, layout.UInt128,
			layout.Float16, layout.Float, layout.Double, layout.String, layout.Character, layout.Pointer,
		} {
			byName[t.String()] = t
		}
		return byName
	}()

	// Every reference is described by one of these, so that package layout does not
	// follow it. What lies behind may be endless, as in Node<T> { var next: Node<[T]>? }.
	reference = layout.NewClass("class")
	// bareReference has no spare bits.
	bareReference = layout.Set(layout.Int)
)

func referenceForm(t layout.Type, target string) *form {
	return &form{Type: t, words: []word{{bytemap.Reference, target}}}
}

// formOf describes a value of type t.
func (p *program) formOf(t *typ) *form {
	if t.form != nil {
		return t.form
	}
	if t.forming {
		p.fail("'%s' contains itself, and would have no end; put it behind a class, an array or an indirect case", t.name)
	}
	t.forming = true
	defer func() { t.forming = false }()

	var f *form
	switch t.kind {
	case nominal:
		f = p.nominalForm(t)
	case tuple:
		f = p.tupleForm(t.args, t.labels)
	case function:
		if f = (&form{Type: layout.CFunction}); !t.isC {
			f = &form{Type: layout.Closure, words: []word{{bytemap.Data, "function"}, {bytemap.Reference, "captured context"}}}
		}
	case existential:
		f = p.existentialForm(t)
	case metatype:
		f = p.metatypeForm(t)
	case parameter:
		f = &form{Type: layout.Int, open: t}
		if t.decl != nil && p.isClassBound(t, p.abstract(t.decl)) {
			f = referenceForm(bareReference, "")
		}
	case placeholder:
		p.fail("cannot infer a generic argument here; write the whole type")
	}
	t.form = f
	return f
}

// include counts a part that f stores in place.
func (p *program) include(f, part *form) {
	p.spend(1)
	p.parts++
	f.open, f.weight = cmp.Or(f.open, part.open), min(f.weight+part.weight+1, p.parts)
	if f.depth = max(f.depth, part.depth+1); f.depth > maxDepth {
		p.failTooDeep()
	}
}

func (p *program) tupleForm(elements []*typ, labels []string) *form {
	defer p.enter(syntax.Pos{})()
	f := new(form)
	var types []layout.Type
	for i, e := range elements {
		element := p.formOf(e)
		p.include(f, element)
		f.fields, types = append(f.fields, field{clip(cmp.Or(labels[i], strconv.Itoa(i))), e.name, element}), append(types, element.Type)
	}
	f.Type = layout.Tuple(types...)
	return f
}

func (p *program) nominalForm(t *typ) *form {
	d := t.decl
	switch {
	case d.isClass():
		return referenceForm(reference, "")
	case d.library && leaves[d.name] != nil:
		return &form{Type: leaves[d.name]}
	case d.is("Array"):
		return referenceForm(reference, "buffer")
	case d.is("Set") || d.is("Dictionary"):
		return referenceForm(bareReference, "buffer")
	case d.library && strings.HasPrefix(d.name, "SIMD"):
		lanes, _ := strconv.Atoi(d.name[len("SIMD"):]) // library.swift has no other such name
		scalar := p.formOf(t.args[0])
		if scalar.open != nil {
			return scalar
		}
		return &form{Type: layout.SIMD(lanes, scalar.Type)}
	}
	p.checkAttributes(t)
	if d.kind == "enum" {
		return p.enumForm(t)
	}
	s, f := layout.NewStruct(t.name), new(form)
	p.addFields(f, t)
	for i, stored := range f.fields {
		s.Field(strconv.Itoa(i), stored.Type)
		f.opaque = f.opaque || d.library && strings.HasPrefix(stored.name, "_")
	}
	if d.library && d.modifiers.Has("@_nonFrozen") {
		s.NonFrozen()
	}
	f.Type = s
	return f
}

// instanceForm describes an object of class t, with its inherited fields.
func (p *program) instanceForm(t *typ) *form {
	var chain []*typ
	seen := map[*decl]bool{}
	for class := t; class != nil; class = p.superclass(class) {
		if seen[class.decl] {
			p.fail("the class '%s' inherits from itself", class.name)
		}
		chain, seen[class.decl] = append(chain, class), true
	}
	f := &form{object: layout.NewClass(t.name)}
	if t.decl.kind == "actor" {
		if found, _ := p.membersOf(t, "unownedExecutor"); len(found) > 0 {
			p.fail("cannot lay out %s, an actor with an executor of its own", t.name)
		}
		f.object = layout.NewActor(t.name)
	}
	// A subclass carries on from its superclass's last byte, as if they were one class.
	for _, class := range slices.Backward(chain) {
		p.checkAttributes(class)
		p.addFields(f, class)
	}
	for i, stored := range f.fields {
		f.object.Field(strconv.Itoa(i), stored.Type)
	}
	return f
}

// superclass returns that of a class, or nil.
func (p *program) superclass(t *typ) *typ {
	if len(t.decl.inherits) == 0 || t.decl.kind == "actor" {
		return nil
	}
	written := t.decl.inherits[0]
	defer p.visit(written, t)()
	if composed, ok := written.(*syntax.CompositionType); ok {
		written = composed.Types[0]
	}
	super := p.resolve(written, t)
	switch {
	case super.kind == existential && len(super.args) == 0:
		return nil
	case super.kind != nominal || super.decl.kind != "class":
		p.fail("a class cannot inherit from '%s'", super.name)
	case super.decl.library && !super.decl.is("NSObject"):
		p.fail("the stored properties of '%s' are not known", super.name)
	}
	return super
}

// The attributes of a type that leave its layout alone.
var plainTypeAttributes = words(`@frozen @available @main @MainActor @propertyWrapper @resultBuilder @globalActor
	@dynamicMemberLookup @dynamicCallable @usableFromInline @preconcurrency @objcMembers @nonobjc @_marker
	@_spi @_documentation @_fixed_layout @_nonFrozen @requires_stored_property_inits`)

func (p *program) checkAttributes(t *typ) {
	for _, m := range t.decl.modifiers {
		if m.Name == "distributed" || m.Name[0] == '@' && !plainTypeAttributes[m.Name] && !p.isMarkedAs(m.Name, t.outer, "@globalActor") {
			defer p.visit(m, t)()
			p.fail("cannot tell what '%s' does to the layout of %s", clip(m.Name), t.name)
		}
	}
	for _, m := range t.decl.members {
		if s, ok := m.Stmt.(*syntax.ExprStmt); ok && m.extension == nil {
			if x, ok := s.X.(*syntax.OtherExpr); !ok || x.What != "'#warning'" {
				defer p.visit(s, t)()
				p.fail("cannot tell what this macro adds to %s", t.name)
			}
		}
	}
}

// measure lays out a form.
func (p *program) measure(f *form) layout.Layout {
	if f.measured != nil {
		return *f.measured
	}
	var l layout.Layout
	var err error
	if f.object != nil {
		l, err = layout.InstanceOf(f.object)
	} else {
		l, err = layout.Of(f.Type)
	}
	// Each part is measured and kept anew, and may have up to 64 KiB of spare bits copied.
	p.spend((f.weight + 1) * (12 + min(l.Size, 1<<16)>>10))
	if bad, ok := errors.Cause(err).(*layout.Error); ok {
		p.spend(f.weight * 64)
		panic(&Error{Pos: p.at, Message: fmt.Sprintf("%v: %s", bad.Kind, bad.Detail), IsLimit: bad.Kind != layout.ErrInvalid})
	}
	f.measured = &l
	return l
}
