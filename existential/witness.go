package existential

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A table is the address of a protocol witness table. Go builds one for each pair
// of interface and type (an itab), keeps it for good, and uses it as the first word
// of an interface value. So a projection is a table and an address side by side, and
// a call through it is an ordinary interface call.
type table uintptr

// A projection is laid out as every Go interface value is.
type projection struct {
	table table
	value unsafe.Pointer
}

// project returns the value at an address as a P.
// SAFETY: t came from tableFor[P], for the type that is at the address.
func project[P any](t table, value unsafe.Pointer) P {
	return *(*P)(unsafe.Pointer(&projection{t, value}))
}

// tableFor returns the witness table of m's type for P, if the type conforms.
func tableFor[P any](op string, m *metadata) (table, bool) {
	if reflect.TypeFor[P]().Kind() != reflect.Interface {
		panic(fault(op, lifecycle.ErrBadType, object.TypeOf[P](), "it is used as a protocol, so it must be an interface"))
	}
	p, ok := m.pointer.(P)
	return (*projection)(unsafe.Pointer(&p)).table, ok // SAFETY: P is an interface
}

// mustConform is tableFor where not conforming is a mistake.
func mustConform[P any](op string, m *metadata) table {
	t, ok := tableFor[P](op, m)
	if !ok {
		panic(fault(op, lifecycle.ErrWrongType, m.value,
			fmt.Sprintf("it does not conform to %s: %s", object.TypeOf[P](), shortfall[P](m))))
	}
	return t
}

// shortfall says why m's type does not conform to P.
func shortfall[P any](m *metadata) (reason string) {
	if m.value.GoType().Kind() == reflect.Pointer {
		return "it is a pointer already; pass the address of the value itself"
	}
	// Only a failed assertion names the method, unexported ones included.
	defer func() {
		reason = fmt.Sprint(recover())
		if _, method, ok := strings.Cut(reason, "missing method "); ok {
			reason = fmt.Sprintf("its method %s is missing, or has another signature", method)
		}
	}()
	_ = m.pointer.(P)
	return ""
}

func fault(op string, kind lifecycle.FaultKind, t *object.Type, detail string) *lifecycle.Fault {
	f := lifecycle.Fault{Kind: kind, Op: op, Detail: detail}
	if t != nil {
		f.Type = t.String()
	}
	return lifecycle.NewFault(f)
}
