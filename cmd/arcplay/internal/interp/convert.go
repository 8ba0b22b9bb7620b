package interp

import (
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/existential"
)

// convert makes an implicit conversion. It uses up an operand that is owned.
func (m *machine) convert(x operand, from, to *ir.Type) operand {
	if from == to || from.IsReference() && to.IsReference() || to.Kind == ir.Tuple {
		return x
	}
	result := m.temporary(to)
	mark := len(m.stack)
	switch result.set = true; to.Kind {
	case ir.Optional:
		if from.Kind == ir.Optional && !wraps(to, from) {
			if x.isNil() {
				break
			}
			x, from = x.part(0), from.Elem
		}
		inner := m.convert(x, from, to.Elem)
		m.because("for a copy", nil)
		m.put(result.wrap(), inner)
	case ir.Existential:
		if from.IsContainer() {
			m.erase(result.value, borrowed(x.opened()), x.holds)
		} else {
			m.erase(result.value, x, from)
		}
	case ir.Array:
		m.each(x.value, from, func(element operand) bool {
			m.append(result.value, to, m.convert(element, from.Elem, to.Elem))
			return true
		})
	case ir.Dictionary:
		m.each(x.value, from, func(entry operand) bool {
			converted := m.convert(entry.part(1), from.Elem, to.Elem)
			m.put(m.entryFor(result.value, to, entry.part(0)), converted)
			return true
		})
	}
	m.unwind(mark)
	return result
}

// wraps reports whether a type is another inside one or more optionals.
func wraps(outer, inner *ir.Type) bool {
	return outer.Kind == ir.Optional && (outer.Elem == inner || wraps(outer.Elem, inner))
}

// erase puts a value of a type into an empty container: inline if it fits, or else in a box.
func (m *machine) erase(container *value, x operand, t *ir.Type) {
	if t.IsReference() {
		t = recordOf(x.value).typ
	}
	container.holds = t
	m.because("for a copy in an existential", nil)
	inline := m.layoutOf(t).Inline
	if !inline && !x.owned {
		x = m.copied(x, t) // so that no step sees it in the buffer, where it does not fit
	}
	if m.put(container.wrap(), x); !inline {
		container.boxed, container.parts = existential.NewAny(&container.parts[0]), nil //arcvet:ignore the container was empty, and its one part moves to the box
		m.register(container, &record{kind: trace.ExistentialBox, typ: t})
	}
}

// cast copies a value into result as another type, and reports whether it is one.
func (m *machine) cast(result, v *value, from, to *ir.Type) bool {
	for from.Kind == ir.Optional || from.IsContainer() {
		if from.IsContainer() {
			v, from = v.opened(), v.holds
		} else if v.isNil() {
			return false
		} else {
			v, from = &v.parts[0], from.Elem
		}
	}
	if _, from = dynamic(v, from); from.IsA(to) {
		x := m.convert(borrowed(v), from, to)
		m.because("for the result of a cast", nil)
		m.put(result, x)
		return true
	}
	all := from.Kind == ir.Array && to.Kind == ir.Array
	if result.set = all; all {
		m.each(v, from, func(element operand) bool {
			each := m.temporary(to.Elem)
			if all = m.cast(each.value, element.value, from.Elem, to.Elem); all {
				m.append(result, to, each)
			}
			return all
		})
	}
	return all
}

func (m *machine) castExpr(result *value, e *ir.Cast) {
	x, from := m.eval(e.X), e.X.Info().Type
	converted := m.temporary(e.To)
	switch ok := m.cast(converted.value, x.value, from, e.To); {
	case e.Op == "is":
		m.put(result, boolean(ok))
	case e.Op == "as?" && ok:
		m.put(result.wrap(), converted)
	case e.Op == "as?":
		result.set = true
	case ok:
		m.put(result, converted)
	default:
		_, t := dynamic(x.value, from)
		m.trap(e, "Could not cast value of type '%s' to '%s'", t, e.To)
	}
}
