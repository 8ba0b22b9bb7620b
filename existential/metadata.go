package existential

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/typemap"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A Storage is where a container keeps its value. It is 0 for an empty container.
type Storage uint8

const (
	Inline    Storage = iota + 1 // in the buffer
	Boxed                        // in a box, which copies share until one is mutated
	Reference                    // in an object, which copies always share
)

// String returns "inline", "boxed", "reference" or "empty".
func (s Storage) String() string {
	if s > Reference {
		return fmt.Sprintf("Storage(%d)", uint8(s))
	}
	return [...]string{"empty", "inline", "boxed", "reference"}[s]
}

// metadata is what a container knows of the type that it holds.
type metadata struct {
	storage Storage
	// buffer has the value witnesses for the buffer, or is nil if that holds no references.
	buffer *object.Type
	// value is the type that a projection points at.
	value *object.Type
	// pointer is a nil pointer to the value's type, for Go to find its methods by.
	pointer any
	// clone makes a new box with a copy of the value at an address, if storage is Boxed.
	clone func(unsafe.Pointer) object.Strong
}

// A typeWord points into some metadata, or into a cell that has the value and its
// metadata. The offset is a set of flags. The word of an empty container is nil.
type typeWord struct{ p unsafe.Pointer }

// The flags spare calls, copies and stores a load of the metadata.
const (
	inlineBit     = 1 << iota // the value is in the buffer
	referencesBit             // copying and releasing take more than an assignment
	cellBit                   // the word points into a cell, and the buffer is unused

	flagBits = inlineBit | referencesBit | cellBit
)

func (m *metadata) word() typeWord {
	flags := 0
	if m.storage == Inline {
		flags |= inlineBit
	}
	if m.buffer != nil {
		flags |= referencesBit
	}
	return typeWord{unsafe.Add(unsafe.Pointer(m), flags)} // SAFETY: metadata is larger than any flags
}

func (w typeWord) has(flag uintptr) bool { return uintptr(w.p)&flag != 0 }

// metadata returns nil for the word of an empty container.
func (w typeWord) metadata() *metadata {
	if w.p == nil { // the compiler takes any result of unsafe.Add for not nil
		return nil
	}
	if w.has(cellBit) {
		w = w.cell().value.typ
	}
	// SAFETY: metadata is aligned to 8, so this undoes metadata.word.
	return (*metadata)(unsafe.Add(w.p, -int(uintptr(w.p)&flagBits)))
}

// A role is what a Go type means as the argument of New or the target of a cast.
type role uint8

const (
	valueRole    role = iota
	handleRole        // starts with an object.Strong: refs.Strong, object.Strong, Class
	opaqueRole        // starts with an Any: Any, Container, Container2
	protocolRole      // an interface
)

// A goType is what this package has worked out about one Go type.
type goType struct {
	role  role
	value *metadata    // for valueRole
	class reflect.Type // the T of a refs.Strong[T]
	form  form         // for this package's containers
}

// A form is a nil pointer to one of the container types.
type form interface {
	// tablesFor returns the witness tables that the container needs to hold m's type.
	tablesFor(m *metadata) (tables [2]table, ok bool)
}

var (
	goTypes typemap.Map[goType]
	classes typemap.Map[metadata] // keyed by the address of an object.Type, which is never freed
)

func goTypeOf[T any]() *goType {
	if t := goTypes.Load(typemap.KeyOf[T]()); t != nil {
		return t
	}
	return goTypes.LoadOrStore(typemap.KeyOf[T](), classify[T]())
}

func classify[T any]() *goType {
	t := reflect.TypeFor[T]()
	// A struct that embeds a container has its methods too, but is a value like any other.
	if f, ok := any((*T)(nil)).(form); ok && t.PkgPath() == reflect.TypeFor[Any]().PkgPath() {
		if t.Size() < unsafe.Sizeof(Any{}) {
			return &goType{role: handleRole, form: f}
		}
		return &goType{role: opaqueRole, form: f}
	}
	switch {
	case t.Kind() == reflect.Interface:
		return &goType{role: protocolRole}
	case t == reflect.TypeFor[object.Strong]():
		return &goType{role: handleRole}
	case t.PkgPath() == reflect.TypeFor[refs.Strong[int]]().PkgPath() && strings.HasPrefix(t.Name(), "Strong["):
		return &goType{role: handleRole, class: mark.Pointee(t)}
	}
	return &goType{value: valueMetadata[T]()}
}

func valueMetadata[T any]() *metadata {
	m := &metadata{storage: Inline, value: object.TypeOf[T](), pointer: (*T)(nil)}
	if len(reasonsToBox(m.value)) > 0 {
		m.storage, m.buffer, m.clone = Boxed, object.TypeOf[object.Strong](), cloneBox[T]
	} else if !m.value.IsTrivial() {
		m.buffer = m.value
	}
	return m
}

// reasonsToBox is the rule for what lies inline: a type for which it finds nothing.
func reasonsToBox(t *object.Type) (reasons []string) {
	if t.Size() > bufferSize {
		reasons = append(reasons, fmt.Sprintf("its %d bytes do not fit the buffer's %d", t.Size(), bufferSize))
	}
	if t.HoldsWeak() {
		reasons = append(reasons, "it holds a weak reference")
	}
	if t.HoldsGoPointers() {
		reasons = append(reasons, "it holds a Go pointer")
	}
	return reasons
}

// classMetadata returns the metadata of an object's own type, which may be a subclass
// of what its handle says. It returns nil for the zero handle.
func classMetadata(s object.Strong) *metadata {
	t := s.Type()
	if t == nil {
		return nil
	}
	key := typemap.Key(unsafe.Pointer(t)) // SAFETY: only compared
	if m := classes.Load(key); m != nil {
		return m
	}
	return classes.LoadOrStore(key, &metadata{storage: Reference, buffer: object.TypeOf[object.Strong](),
		value: t, pointer: reflect.Zero(reflect.PointerTo(t.GoType())).Interface()})
}
