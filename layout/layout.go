package layout

// A Layout is where Swift puts the bytes of a value or an object.
type Layout struct {
	Type Type

	Size      int // up to the last used byte
	Stride    int // between array elements
	Alignment int
	Padding   int // unused bytes between fields, those of nested structs and tuples included

	// ExtraInhabitants counts the invalid bit patterns that an enclosing enum
	// can use for its cases, up to 2^31-1.
	ExtraInhabitants int

	POD            bool // copying and destroying it touch no reference count
	BitwiseTakable bool // it can be moved by copying its bytes; a weak reference cannot

	// Inline is true if an existential container holds the value in its
	// three-word buffer, and false if it holds a reference to a box.
	Inline bool

	// Fixed is true if clients compile the size and offsets in. Otherwise they
	// read them from the type's metadata at run time, and the figures here hold
	// for this version of the library only.
	Fixed bool

	// GlobalOnHeap is true if a client's global variable of this type lives on
	// the heap. For a type that is not Fixed, the compiler reserves three words,
	// and a value that is not Inline moves out.
	GlobalOnHeap bool

	// Fields lists a struct's, tuple's or object's fields in order, inherited
	// ones first.
	Fields []Field

	Tag Tag

	shape  *shape
	object bool
}

// A Field is a stored property or tuple element in its place.
type Field struct {
	Name string // a tuple's are "0", "1" and so on
	Type Type

	// Offset is as Swift's metadata has it. For a field of size 0 that is 0,
	// except in tuples and in a client's struct that is not Fixed.
	Offset int
	Size   int
}

// Of returns the layout of a value of type t. For a [Class], the value is the
// reference. An error is an [*Error], and may be about any type that t mentions.
func Of(t Type) (Layout, error) {
	w := newWalker(spell(t))
	s, err := w.finish(func() (*shape, error) { return w.stored(t) })
	if err != nil {
		return Layout{}, err
	}
	return report(t, s, false), nil
}

// InstanceOf returns the layout of an object of class c. Size and offsets count
// the 16-byte header. An object is not a value, so ExtraInhabitants, POD,
// BitwiseTakable, Inline and GlobalOnHeap are left zero.
func InstanceOf(c *Class) (Layout, error) {
	if c == nil {
		return Of(nil)
	}
	w := newWalker(c.name)
	s, err := w.finish(func() (*shape, error) { return w.object(c) })
	if err != nil {
		return Layout{}, err
	}
	return report(c, s, true), nil
}

func report(t Type, s *shape, object bool) Layout {
	l := Layout{
		Type: t, Size: s.size, Stride: s.stride(), Alignment: s.alignment, Padding: s.padding,
		Fixed: s.fixed, Fields: s.record.fields(), shape: s, object: object,
	}
	if s.cases != nil {
		l.Tag = s.cases.Tag
	}
	if !object {
		l.ExtraInhabitants, l.POD, l.BitwiseTakable = s.extraInhabitants, s.pod, s.takable
		l.Inline = s.size <= bufferWords*wordSize && s.alignment <= wordSize && s.takable
		l.GlobalOnHeap = !l.Fixed && !l.Inline
	}
	return l
}

func (r *record) fields() []Field {
	if r == nil {
		return nil
	}
	fields := r.base.record.fields()
	for _, s := range r.slots {
		f := Field{Name: s.name, Type: s.typ, Offset: s.offset, Size: s.shape.size}
		if f.Size == 0 && r.emptyAtZero {
			f.Offset = 0
		}
		fields = append(fields, f)
	}
	return fields
}
