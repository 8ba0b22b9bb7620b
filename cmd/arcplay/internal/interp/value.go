package interp

import (
	"math"
	"unsafe"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A value is a Swift value of any type. It does not know its type, which the program's
// tree has, and it uses the few fields that the type needs. The library's value
// witnesses copy and destroy it, so every retain and release is the runtime's own.
type value struct {
	set  bool  // the variable or property has been given a value
	bits int64 // a number, a Bool, or the index of an enum's case

	literal string // a String that is still a literal, for which Swift allocates nothing
	text    cow.String

	// A class instance, a closure's captures, or the box of a captured variable. The other
	// three are only ever the storage of a variable that was declared so.
	strong    object.Strong
	weak      object.Weak
	unowned   object.Unowned
	unmanaged object.UnownedUnsafe

	array    cow.Array[value]
	dict     cow.Dictionary[string, value] // by keyOf; each entry is a tuple of key and value
	indirect cow.Box[value]
	boxed    existential.Any // of a value

	// parts has a struct's properties, a tuple's elements or a range's bounds. Or it has
	// one: an enum's payload, an optional's value, or an existential's inline value.
	parts []value
	holds *ir.Type // the type inside an existential, or a metatype
	code  *code
}

var valueType = object.TypeOf[value]()

// An operand is where an expression's result lies. One that is owned is a temporary, and
// can be moved from. Any other belongs to something that outlives the expression.
type operand struct {
	*value
	owned bool
}

func borrowed(v *value) operand { return operand{value: v} }

// part returns one of an operand's parts, which is owned if the whole is.
func (o operand) part(i int) operand { return operand{&o.parts[i], o.owned} }

func integer(n int64) operand { return operand{&value{bits: n}, true} }

func boolean(b bool) operand {
	if b {
		return integer(1)
	}
	return integer(0)
}

func (v *value) isTrue() bool { return v.bits != 0 }

func (v *value) isNil() bool { return len(v.parts) == 0 }

func (v *value) float() float64 { return math.Float64frombits(uint64(v.bits)) }

// opened returns the value inside an existential container, to read.
func (v *value) opened() *value {
	if v.boxed.IsZero() {
		return &v.parts[0]
	}
	return v.boxed.Get().(*value)
}

// wrap makes v an optional or a container of one part, and returns the part to fill.
func (v *value) wrap() *value {
	v.set, v.parts = true, make([]value, 1) //arcvet:ignore v is empty
	return &v.parts[0]
}

// target returns the object that v itself refers to, or 0.
func (v *value) target() lifecycle.ID {
	// At most one of them is set.
	return v.strong.ID() | v.weak.ID() | v.unowned.ID() | v.unmanaged.ID() |
		v.text.ID() | v.array.ID() | v.dict.ID() | v.indirect.ID() | v.boxed.ID()
}

// isPlain reports whether a type's values are only their bits.
func isPlain(t *ir.Type) bool { return t.IsNumber() || t.Kind == ir.Bool || t == ir.VoidType }

// put fills an empty place from an operand: by a move if that is owned, or else by a copy.
func (m *machine) put(to *value, from operand) {
	*to = *from.value
	if to.set = true; from.owned {
		*from.value = value{}
	} else if to.parts != nil || to.target() != 0 {
		m.spendOn(countParts(to) - 1)
		// SAFETY: valueType describes a value. Copying in place lets an observer of each
		// retain see the new reference.
		valueType.Copy(unsafe.Pointer(to), unsafe.Pointer(to), 1)
	}
}

func countParts(v *value) int {
	n := 1
	for i := range v.parts {
		n += countParts(&v.parts[i])
	}
	return n
}

// destroy releases what a value holds, first part to last.
func destroy(v *value) {
	if v.parts != nil || v.target() != 0 {
		refs.Destroy(v)
	}
	*v = value{}
}

// discard destroys a temporary. Swift keeps each element of a tuple as a temporary of
// its own, so those go last to first.
func discard(v *value, t *ir.Type) {
	if t.Kind == ir.Tuple {
		for i := len(v.parts) - 1; i >= 0; i-- {
			discard(&v.parts[i], t.Parts[i].Type)
		}
	}
	destroy(v)
}

// replace stores a new value, and then releases the old one.
func (m *machine) replace(at *value, t *ir.Type, from operand) {
	if at.parts == nil && at.target() == 0 {
		m.put(at, from)
		return
	}
	why := m.why
	if !from.owned {
		from = m.copied(from, t)
	}
	old := m.temporary(t)
	*old.value = *at //arcvet:ignore a move: put overwrites at
	m.put(at, from)
	m.why = why
	destroy(old.value)
}

// copied returns a temporary copy of an operand.
func (m *machine) copied(from operand, t *ir.Type) operand {
	to := m.temporary(t)
	m.put(to.value, borrowed(from.value))
	return to
}

// string returns a String's text.
func (m *machine) string(v *value) string {
	m.spend((len(v.literal) + v.text.Len()) / bytesPerWork)
	return v.literal + v.text.String()
}
