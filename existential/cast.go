package existential

import (
	"reflect"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// An Existential is an [Any], a [Container], a [Container2] or a [Class].
type Existential interface {
	// opened returns the value without its protocols, borrowed.
	opened() Any
	// parts returns the container's words, and the protocols whose tables end them.
	parts() ([]uint64, []*object.Type)
}

// As is Swift's as?. It returns a copy of what e holds as a T, which the caller owns,
// or false if e is empty or holds something else. It borrows e. T is one of these:
//
//	As[Circle](e)            the value's own type
//	As[refs.Strong[View]](e) a handle to a class instance's type, or to a base of it
//	As[Container[Named]](e)  another container, if the value conforms to its protocols
//	As[Class[Named]](e)      the same, if the value is a class instance too
//
// As in Swift, a cast of a boxed value to another kind of container makes a new box.
// As faults if T is an interface, which could not own the copy.
func As[T any, E Existential](e E) (result T, ok bool) {
	from, to := e.opened(), goTypeOf[T]()
	from.check("As")
	m := from.typ.metadata()
	switch {
	case to.role == protocolRole:
		panic(fault("As", lifecycle.ErrBadType, object.TypeOf[T](), "it is an interface; cast to a Container or a Class of it"))
	case to.role != valueRole:
		_, isOwnType := any((*E)(nil)).(*T)
		return rewrap[T](from, to, isOwnType)
	case to.value != m:
		return result, false
	case m.storage == Boxed:
		return refs.Copy((*T)(from.peek())), true // SAFETY: m is T's
	}
	value := *(*T)(unsafe.Pointer(from.bare())) // SAFETY: m is T's, and T is inline
	if m.buffer == nil {
		return value, true
	}
	return refs.Copy(&value), true
}

// peek returns the address of a boxed value, for a cast to copy.
func (a Any) peek() unsafe.Pointer {
	a = *a.bare()
	if !a.isPlain() {
		a.vet("As", copying)
	}
	return a.buffer.ref.Payload()
}

// rewrap is As for a T that is a handle or a container.
func rewrap[T any](from Any, to *goType, mayShare bool) (result T, ok bool) {
	m := from.typ.metadata()
	tables, ok := to.accepts(m)
	if !ok {
		return result, false
	}
	if m.storage == Boxed && !mayShare {
		from = referTo(m, m.clone(from.peek()))
	} else {
		from = from.Copy()
	}
	// SAFETY: for both, T accepts m, so it is laid out as a prefix of the struct.
	if to.role == handleRole {
		return *(*T)(unsafe.Pointer(&Class[any]{ref: from.buffer.ref, table: tables[0].forClass()})), true
	}
	return *(*T)(unsafe.Pointer(&Container2[any, any]{value: from, tables: tables})), true
}

// Is is Swift's is. It reports whether [As] would succeed, and copies nothing. T may
// also be a protocol.
func Is[T any, E Existential](e E) bool {
	from := e.opened()
	from.check("Is")
	m, to := from.typ.metadata(), goTypeOf[T]()
	if m != nil && to.role == protocolRole {
		_, ok := tableFor[T]("Cast", m)
		return ok
	}
	_, ok := to.accepts(m)
	return ok
}

// accepts reports whether a cast of m's type to t succeeds, and with which tables.
func (t *goType) accepts(m *metadata) (tables [2]table, ok bool) {
	switch {
	case m == nil, t.role == handleRole && m.storage != Reference:
		return tables, false
	case t.form != nil:
		return t.form.tablesFor(m)
	case t.role == handleRole:
		return tables, t.class == nil || isKindOf(m.value.GoType(), t.class)
	}
	return tables, t.value == m
}

// isKindOf is object.Type.IsKindOf for a base that is only known by reflection.
func isKindOf(t, base reflect.Type) bool {
	for each := range mark.Bases(t) {
		if each == base {
			return true
		}
	}
	return false
}
