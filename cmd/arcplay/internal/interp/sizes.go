package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/layout"
)

const headerSize = 16

var numberLayouts = map[int]layout.Type{8: layout.Int8, 16: layout.Int16, 32: layout.Int32, 64: layout.Int}

// layoutOf returns where Swift puts the bytes of a value.
func (m *machine) layoutOf(t *ir.Type) layout.Layout {
	l, ok := m.sizes[t]
	if !ok {
		l, _ = layout.Of(m.shape(t)) // the checker has refused what is recursive or huge
		m.sizes[t] = l
	}
	return l
}

// shape describes a type to package layout. Types of one shape share a description.
func (m *machine) shape(t *ir.Type) (shape layout.Type) {
	if shape = m.layouts[t]; shape != nil {
		return shape
	}
	switch t.Kind {
	case ir.Int, ir.Float:
		shape = numberLayouts[t.Bits]
	case ir.Bool:
		shape = layout.Bool
	case ir.String:
		shape = layout.String
	case ir.Function:
		shape = layout.Closure
	case ir.Optional:
		shape = layout.Optional(m.shape(t.Elem))
	case ir.Range:
		shape = layout.Tuple(layout.Int, layout.Int)
	case ir.Tuple:
		var elements []layout.Type
		for _, v := range t.Parts {
			elements = append(elements, m.shape(v.Type))
		}
		shape = layout.Tuple(elements...)
	case ir.Struct:
		s := layout.NewStruct(t.Name)
		for _, v := range t.Parts {
			s.Field(v.Name, m.storedShape(v))
		}
		shape = s
	case ir.Enum:
		e := layout.NewEnum(t.Name)
		for _, each := range t.Cases {
			if each.Indirect {
				e.IndirectCase(each.Name, layout.Int)
			} else if each.Payload != nil {
				e.Case(each.Name, m.shape(each.Payload))
			} else {
				e.Case(each.Name)
			}
		}
		shape = e
	case ir.Existential:
		if shape = layout.Existential(tablesOf(t)...); t.ClassBound {
			shape = layout.ClassExistential(tablesOf(t)...)
		}
	default:
		shape = layout.NewClass(t.Name) // one reference
	}
	m.layouts[t] = shape
	return shape
}

func (m *machine) storedShape(v *ir.Var) layout.Type {
	switch shape := m.shape(v.Type); {
	case v.Lazy != nil:
		return layout.Optional(shape)
	case v.Ref == trace.Weak:
		return layout.Weak(shape)
	case v.Ref == trace.Unowned:
		return layout.Unowned(shape)
	case v.Ref == trace.UnownedUnsafe:
		return layout.UnownedUnsafe(shape)
	default:
		return shape
	}
}

// tablesOf names the protocols for which an existential has a witness table: those that no
// other of them inherits.
func tablesOf(t *ir.Type) (names []string) {
	for _, p := range t.Protocols {
		if !slices.ContainsFunc(t.Protocols, func(other *ir.Type) bool { return other != p && slices.Contains(other.Protocols, p) }) {
			names = append(names, strings.TrimPrefix(p.Name, "any "))
		}
	}
	slices.Sort(names)
	return names
}

// sizeOf returns the bytes that Swift gives an instance or a box, or 0 for any other object.
func (m *machine) sizeOf(r *record) int {
	switch r.kind {
	case trace.ExistentialBox:
		return headerSize + m.layoutOf(r.typ).Size
	case trace.IndirectBox:
		return headerSize + m.layoutOf(r.typ.Cases[r.alias.bits].Payload).Size
	case trace.Instance, trace.VariableBox:
		fields := layout.NewStruct("fields") // a tuple cannot have a weak or unowned element
		for i, v := range r.vars {
			fields.Field(strconv.Itoa(i), m.storedShape(v))
		}
		l, _ := layout.Of(fields) // as in layoutOf
		return headerSize + l.Size
	}
	return 0
}
