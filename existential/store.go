package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A value goes into a container in two steps, so that one that is refused stays with
// its owner: admit looks, and moveIn moves.

// admit returns the metadata for what *value holds, or nil for an empty handle or
// container. It faults for what no container can hold.
func admit[T any](op string, value *T) *metadata {
	if value == nil {
		panic(fault(op, lifecycle.ErrBadArgument, object.TypeOf[T](), "the pointer to the value is nil"))
	}
	t := goTypeOf[T]()
	switch t.role { // SAFETY: the role says what a T starts with
	case handleRole:
		return classMetadata(*(*object.Strong)(unsafe.Pointer(value)))
	case opaqueRole:
		a := (*Any)(unsafe.Pointer(value))
		a.check(op)
		return a.typ.metadata()
	case protocolRole:
		panic(fault(op, lifecycle.ErrBadType, object.TypeOf[T](), "it is an interface; pass the address of the concrete value"))
	}
	if refusal, ok := t.value.value.CheckCopy().(*lifecycle.Fault); ok {
		refusal.Op = op
		panic(refusal)
	}
	return t.value
}

// moveIn takes a value for which admit returned m, and leaves the variable zero.
func moveIn[T any](m *metadata, value *T) Any {
	switch goTypeOf[T]().role { // SAFETY: the role says what a T starts with
	case handleRole:
		moved := refs.Move(value)
		return referTo(m, *(*object.Strong)(unsafe.Pointer(&moved)))
	case opaqueRole:
		moved := refs.Move(value)
		return *(*Any)(unsafe.Pointer(&moved))
	}
	return moveValue(m, value)
}

// moveValue is moveIn for a T whose own metadata is m.
func moveValue[T any](m *metadata, value *T) Any {
	if unsafe.Sizeof(*value) > bufferSize || m.storage != Inline {
		return referTo(m, object.New(box[T]{value: refs.Move(value)}))
	}
	if m.word().needsCell() {
		c := &cell{value: Any{typ: m.word()}}
		*(*T)(unsafe.Pointer(c)) = refs.Move(value) // SAFETY: as below, and a cell starts with a buffer
		return c.container()
	}
	var b buffer
	*(*T)(unsafe.Pointer(&b)) = refs.Move(value) // SAFETY: an inline T fits, and has no Go pointer
	// Word by word: a wider load of what was just stored would stall the processor.
	return Any{buffer: buffer{b.ref, b.seal, b.last}, typ: m.word()}
}
