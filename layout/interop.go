package layout

import (
	"fmt"
	"reflect"
	"strings"
)

// A Comparison sets a Go type beside the Swift type that declares the same
// fields in the same order.
type Comparison struct {
	Swift       Layout
	Differences []Difference
}

// A Difference is one figure on which Go and Swift disagree.
type Difference struct {
	Path      string // the Go type's name, then the way to the field, as in "Packet.head.flags"
	Property  Property
	Go, Swift int
}

// A Property is a figure that a [Difference] can be about.
type Property string

// The properties that CompareGo compares.
const (
	// Offset is a field's distance from the start of the struct that declares
	// it. The fields inside a misplaced field move with it, and are not listed.
	Offset Property = "offset"

	// Stride is Go's size beside Swift's stride. It is compared for the whole
	// type, and for the elements of arrays of two or more.
	Stride Property = "stride"

	// Alignment is compared for the whole type.
	Alignment Property = "alignment"
)

func (d Difference) String() string {
	return fmt.Sprintf("%s: %s is %d in Go and %d in Swift", d.Path, d.Property, d.Go, d.Swift)
}

// Identical reports whether both languages put every byte of data in the same
// place, in one value and in an array of them.
//
// Swift.Size may still be less than Go's size. Swift can keep another field in
// those last bytes, so Go must write only Swift.Size bytes to a value that lies
// inside a larger Swift one.
func (c Comparison) Identical() bool { return len(c.Differences) == 0 }

// String lists the differences, one to a line.
func (c Comparison) String() string {
	if c.Identical() {
		return spell(c.Swift.Type) + ": identical in Go and Swift"
	}
	lines := make([]string, len(c.Differences))
	for i, d := range c.Differences {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// CompareGo compares the layout of T, usually a struct, with that of its twin
// declared in Swift. A struct that Swift imports from C keeps C's layout instead.
//
// Booleans and numbers map to their namesakes, uintptr to UInt, complex numbers
// to pairs, pointers to [Pointer], arrays to tuples and structs to structs.
// Strings, slices, maps, channels, funcs and interfaces have no twin, and are an
// [*Error] of kind [ErrInvalid]. Where a field of size 0 lies is not compared.
func CompareGo[T any]() (Comparison, error) { return compareGo(reflect.TypeFor[T]()) }

func compareGo(t reflect.Type) (Comparison, error) {
	path := goName(t)
	twin, err := swiftTwin(path, t)
	if err != nil {
		return Comparison{}, err
	}
	l, err := Of(twin)
	if err != nil {
		return Comparison{}, err
	}
	c := Comparison{Swift: l}
	c.compareParts(path, t, l.shape)
	c.note(path, Stride, int(t.Size()), l.Stride)
	c.note(path, Alignment, t.Align(), l.Alignment)
	return c, nil
}

func (c *Comparison) note(path string, p Property, inGo, inSwift int) {
	if inGo != inSwift {
		c.Differences = append(c.Differences, Difference{path, p, inGo, inSwift})
	}
}

func (c *Comparison) compareParts(path string, t reflect.Type, s *shape) {
	switch {
	case s.size == 0:
	case t.Kind() == reflect.Struct:
		for i, slot := range s.record.slots {
			if slot.shape.size > 0 {
				field := t.Field(i)
				c.note(path+"."+field.Name, Offset, int(field.Offset), slot.offset)
				c.compareParts(path+"."+field.Name, field.Type, slot.shape)
			}
		}
	case t.Kind() == reflect.Array:
		if t.Len() > 1 {
			c.note(path+"[]", Stride, int(t.Elem().Size()), s.repeated.shape.stride())
		}
		c.compareParts(path+"[]", t.Elem(), s.repeated.shape)
	}
}

var scalarTwins = map[reflect.Kind]Type{
	reflect.Bool: Bool,
	reflect.Int:  Int, reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint: UInt, reflect.Uint8: UInt8, reflect.Uint16: UInt16, reflect.Uint32: UInt32, reflect.Uint64: UInt64,
	reflect.Float32: Float, reflect.Float64: Double,
	reflect.Complex64: Tuple(Float, Float), reflect.Complex128: Tuple(Double, Double),
	reflect.Uintptr: UInt, reflect.Pointer: Pointer, reflect.UnsafePointer: Pointer,
}

func swiftTwin(path string, t reflect.Type) (Type, error) {
	switch t.Kind() {
	case reflect.Array:
		if t.Len() == 0 {
			return Tuple(), nil // whatever its elements: [0]func() is Go's way to forbid ==
		}
		element, err := swiftTwin(path+"[]", t.Elem())
		return Repeat(t.Len(), element), err
	case reflect.Struct:
		s := NewStruct(goName(t))
		for field := range t.Fields() {
			twin, err := swiftTwin(path+"."+field.Name, field.Type)
			if err != nil {
				return nil, err
			}
			s.Field(field.Name, twin)
		}
		return s, nil
	}
	if twin, ok := scalarTwins[t.Kind()]; ok {
		return twin, nil
	}
	return nil, &Error{path, ErrInvalid, fmt.Sprintf("no Swift type has the representation of Go's %s", t)}
}

func goName(t reflect.Type) string {
	if t.Name() != "" {
		return t.Name()
	}
	if t.Kind() == reflect.Struct {
		return "struct"
	}
	return t.String()
}
