package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Struct describes a struct. Its methods change it and return it.
type Struct struct {
	name      string
	fields    []member
	nonFrozen bool
}

// A member is a declared field or tuple element.
type member struct {
	name string
	typ  Type
}

// NewStruct starts a struct that has no fields yet.
func NewStruct(name string) *Struct { return &Struct{name: printable(name)} }

// Field adds a stored property after those already there.
func (s *Struct) Field(name string, t Type) *Struct {
	s.fields = append(s.fields, member{name, t})
	return s
}

// NonFrozen makes s a public type, without @frozen, of a library built with
// -enable-library-evolution. All non-frozen types of a description, and the
// types inside them, belong to one library; the rest belong to its client.
func (s *Struct) NonFrozen() *Struct {
	s.nonFrozen = true
	return s
}

// String returns the struct's name.
func (s *Struct) String() string { return s.name }

func (s *Struct) measure(w *walker) (*shape, error) {
	out, err := w.layOut(plain(0, 1), s.fields, w.stored)
	if err != nil {
		return nil, err
	}
	out.record.emptyAtZero = out.fixed || s.nonFrozen
	out.fixed = out.fixed && !s.nonFrozen
	return out, nil
}

// Tuple describes (A, B, ...). With no elements it is Void, and with one it is
// that element.
func Tuple(elements ...Type) Type {
	if len(elements) == 1 {
		return elements[0]
	}
	t := new(tuple)
	names := make([]string, len(elements))
	for i, element := range elements {
		t.elements = append(t.elements, member{strconv.Itoa(i), element})
		names[i] = spell(element)
	}
	t.name = clip("(" + strings.Join(names, ", ") + ")")
	return t
}

type tuple struct {
	name     string
	elements []member
}

func (t *tuple) String() string { return t.name }

func (t *tuple) measure(w *walker) (*shape, error) {
	return w.layOut(plain(0, 1), t.elements, w.value)
}

// A record is the fields of a struct, tuple or object, in their places.
type record struct {
	base  *shape // what precedes the fields: nothing, a header, or the superclass
	slots []slot

	// emptyAtZero is set if the metadata gives 0 as an empty field's offset. In
	// tuples, and in structs that the runtime lays out, it has the running offset.
	emptyAtZero bool
}

type slot struct {
	member
	shape  *shape
	offset int
}

// layOut measures fields and places them after base.
func (w *walker) layOut(base *shape, fields []member, measure func(Type) (*shape, error)) (*shape, error) {
	slots := make([]slot, len(fields))
	names := make(map[string]bool, len(fields))
	end := base.size
	for i, f := range fields {
		s, err := w.within("."+printable(f.name), func() (*shape, error) {
			if names[f.name] && f.name != "_" {
				return nil, w.fail(ErrInvalid, "two fields have this name")
			}
			names[f.name] = true
			s, err := measure(f.typ)
			if err == nil {
				end, err = w.extend(alignUp(end, s.alignment), s.size)
			}
			return s, err
		})
		if err != nil {
			return nil, err
		}
		slots[i] = slot{member: f, shape: s}
	}
	return place(base, slots), nil
}

// place starts each slot at the aligned end of the one before. That end comes
// from the size, not the stride, which is how tail padding gets reused. The
// caller has ruled out overflow.
func place(base *shape, slots []slot) *shape {
	s := &shape{size: base.size, alignment: base.alignment, padding: base.padding, traits: base.traits}
	s.record = &record{base: base, slots: slots}
	for i := range slots {
		field := slots[i].shape
		offset := alignUp(s.size, field.alignment)
		slots[i].offset = offset
		s.appendSpare(offset, field)
		s.padding += offset - s.size + field.padding
		s.size = offset + field.size
		s.alignment = max(s.alignment, field.alignment)
		s.extraInhabitants = max(s.extraInhabitants, field.extraInhabitants)
		s.traits = s.traits.and(field.traits)
	}
	return s
}

// appendSpare adds the spare bits of a field that is about to go at offset, and
// of the padding before it, where every bit is spare.
func (s *shape) appendSpare(offset int, field *shape) {
	if offset+field.size > maxTracked {
		return
	}
	s.spare = append(s.spare, make([]byte, s.size-len(s.spare))...)
	s.spare = append(s.spare, slices.Repeat([]byte{0xFF}, offset-s.size)...)
	s.spare = append(s.spare, field.spare...)
}

// Repeat describes a tuple of n elements of one type, which is how Swift sees
// a C array. Its [Layout] lists no fields: element i is at i times the
// element's stride.
func Repeat(n int, element Type) Type {
	return &repeat{clip(fmt.Sprintf("(%d x %s)", n, spell(element))), n, element}
}

type repeat struct {
	name    string
	count   int
	element Type
}

// A repetition is a measured repeat with at least one byte.
type repetition struct {
	*repeat
	shape *shape // of one element
}

func (t *repeat) String() string { return t.name }

func (t *repeat) measure(w *walker) (*shape, error) {
	if t.count < 0 {
		return nil, w.fail(ErrInvalid, "a tuple cannot have %d elements", t.count)
	}
	element, err := w.within(".0", func() (*shape, error) { return w.value(t.element) })
	switch {
	case err != nil:
		return nil, err
	case t.count == 0:
		return plain(0, 1), nil
	case element.size == 0:
		return &shape{alignment: 1, traits: element.traits}, nil
	}

	stride := element.stride()
	if t.count-1 > (maxSize-element.size)/stride {
		return nil, w.fail(ErrOverflow, "%d elements of %d bytes do not fit", t.count, stride)
	}
	s := &shape{alignment: element.alignment, extraInhabitants: element.extraInhabitants, traits: element.traits}
	for offset := 0; offset < min(t.count*stride, maxTracked); offset += stride {
		s.appendSpare(offset, element)
		s.size = offset + element.size
	}
	s.size = (t.count-1)*stride + element.size
	s.padding = s.size - t.count*(element.size-element.padding)
	s.repeated = &repetition{t, element}
	return s, nil
}
