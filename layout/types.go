package layout

import (
	"fmt"
	"slices"
	"strings"
)

// A Type describes a Swift type. Building one never fails: [Of] reports what
// is wrong with it.
type Type interface {
	// String spells the type as Swift does. Very long spellings are cut short.
	String() string

	measure(*walker) (*shape, error)
}

// The standard library's types that take no parameters.
var (
	Bool    Type = &leaf{"Bool", boolShape()}
	Int     Type = number("Int", 8)
	Int8    Type = number("Int8", 1)
	Int16   Type = number("Int16", 2)
	Int32   Type = number("Int32", 4)
	Int64   Type = number("Int64", 8)
	Int128  Type = number("Int128", 16)
	UInt    Type = number("UInt", 8)
	UInt8   Type = number("UInt8", 1)
	UInt16  Type = number("UInt16", 2)
	UInt32  Type = number("UInt32", 4)
	UInt64  Type = number("UInt64", 8)
	UInt128 Type = number("UInt128", 16)
	Float16 Type = number("Float16", 2)
	Float   Type = number("Float", 4)
	Double  Type = number("Double", 8)

	String    Type = &leaf{"String", stringShape()}
	Character Type = &leaf{"Character", stringShape()}
	Closure   Type = &leaf{"() -> Void", opaqueWords(2)}                  // any function type
	CFunction Type = &leaf{"@convention(c) () -> Void", cFunctionShape()} // any C function pointer
	Pointer   Type = &leaf{"UnsafeRawPointer", pointerShape()}            // any unsafe pointer type

	Any       = Existential()
	AnyObject = ClassExistential()
	AnyError  = Type(&leaf{"any Error", referenceWords(1)})
)

// A leaf is a type whose shape depends on no other.
type leaf struct {
	name  string
	shape *shape
}

func (t *leaf) String() string                  { return t.name }
func (t *leaf) measure(*walker) (*shape, error) { return t.shape, nil }

// A scalar is an integer or floating-point type.
type scalar struct{ leaf }

func number(name string, size int) *scalar { return &scalar{leaf{name, plain(size, size)}} }

// SIMD describes a vector such as SIMD4<Float>. It has 2, 3, 4, 8, 16, 32 or 64
// lanes of an integer or floating-point type of up to 8 bytes.
func SIMD(lanes int, element Type) Type {
	return &vector{clip(fmt.Sprintf("SIMD%d<%s>", lanes, spell(element))), lanes, element}
}

type vector struct {
	name    string
	lanes   int
	element Type
}

func (t *vector) String() string { return t.name }

func (t *vector) measure(w *walker) (*shape, error) {
	element, ok := t.element.(*scalar)
	if !ok || element.shape.size > wordSize {
		return nil, w.fail(ErrInvalid, "a vector holds integers or floats of up to 8 bytes, not %s", spell(t.element))
	}
	if !slices.Contains([]int{2, 3, 4, 8, 16, 32, 64}, t.lanes) {
		return nil, w.fail(ErrInvalid, "a vector has 2, 3, 4, 8, 16, 32 or 64 lanes, not %d", t.lanes)
	}
	size := alignUp(t.lanes, 2) * element.shape.size // three lanes are stored as four
	return plain(size, min(size, maxAlignment)), nil
}

// Array describes [element].
func Array(element Type) Type {
	return &collection{clip("[" + spell(element) + "]"), referenceWords(1), []Type{element}}
}

// Set describes Set<element>.
func Set(element Type) Type {
	return &collection{clip("Set<" + spell(element) + ">"), opaqueWords(1), []Type{element}}
}

// Dictionary describes [key: value].
func Dictionary(key, value Type) Type {
	return &collection{clip("[" + spell(key) + ": " + spell(value) + "]"), opaqueWords(1), []Type{key, value}}
}

// A collection is one word that refers to a buffer.
type collection struct {
	name     string
	shape    *shape
	contents []Type
}

func (t *collection) String() string { return t.name }

func (t *collection) measure(w *walker) (*shape, error) {
	for _, content := range t.contents {
		w.later("[]", func() (*shape, error) { return w.value(content) })
	}
	return t.shape, nil
}

// Existential describes `any P & Q`: a three-word buffer, the value's type, and
// a witness table for each distinct protocol. Leave out marker protocols, such
// as Sendable, and those that another in the list inherits: they have no table.
// For `any Error` alone, which is a single reference, use [AnyError].
func Existential(protocols ...string) Type {
	protocols = distinct(protocols)
	s := opaqueWords(bufferWords + 1 + len(protocols))
	s.loadable, s.niche.offset = false, bufferWords*wordSize
	return &leaf{composition("Any", protocols), s}
}

// ClassExistential describes an existential that only class instances can
// inhabit: a reference and a witness table for each distinct protocol.
func ClassExistential(protocols ...string) Type {
	protocols = distinct(protocols)
	return &classExistential{leaf{composition("AnyObject", protocols), referenceWords(1 + len(protocols))}}
}

type classExistential struct{ leaf }

// ExistentialMetatype describes `any (P & Q).Type`, or Any.Type if there are no
// protocols: a metadata pointer and a witness table for each distinct protocol.
func ExistentialMetatype(protocols ...string) Type {
	protocols = distinct(protocols)
	s := referenceWords(1 + len(protocols))
	s.pod = true
	name := composition("Any", protocols)
	if len(protocols) > 1 {
		name = "any (" + strings.TrimPrefix(name, "any ") + ")"
	}
	return &leaf{name + ".Type", s}
}

func distinct(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func composition(whenEmpty string, protocols []string) string {
	if len(protocols) == 0 {
		return whenEmpty
	}
	return clip("any " + printable(strings.Join(protocols, " & ")))
}
