package object

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
)

// A plan lists where the references are in a value of one Go type. The value
// witnesses are three ways to follow it. A plan never changes once it is shared.
type plan struct {
	size       uintptr
	steps      []step // in declaration order, with nested structs flattened
	goPointers bool
}

type step struct {
	kind   stepKind
	offset uintptr
	path   string // of fields, such as "parts.first"

	goType reflect.Type
	elem   *plan                      // of an array, a slice or a map
	length int                        // of an array
	holds  func(unsafe.Pointer) *Type // of a variant
}

type stepKind uint8

const (
	stepStrong stepKind = iota
	stepAtomic
	stepWeak
	stepUnowned
	stepUncounted
	stepSelf
	stepVariant
	stepArray
	stepSlice
	stepMap
)

var handleKinds = map[reflect.Type]stepKind{
	reflect.TypeFor[Strong]():        stepStrong,
	reflect.TypeFor[Atomic]():        stepAtomic,
	reflect.TypeFor[Weak]():          stepWeak,
	reflect.TypeFor[Unowned]():       stepUnowned,
	reflect.TypeFor[UnownedUnsafe](): stepUncounted,
}

// A variantMark is described at mark.Memory.
type variantMark interface{ Holds(mark.Memory) *Type }

// leaf returns the one step of a type that the witnesses do not look inside.
func leaf(t reflect.Type) (step, bool) {
	if t.Kind() != reflect.Struct {
		return step{}, false
	}
	for handle, kind := range handleKinds {
		if t.ConvertibleTo(handle) { // also a type that is defined as the handle
			return step{kind: kind}, true
		}
	}
	if mark.Has[mark.Self](t) {
		return step{kind: stepSelf}, true
	}
	for field := range t.Fields() {
		if field.Name == "_" && field.Type.Implements(reflect.TypeFor[variantMark]()) {
			variant := reflect.Zero(field.Type).Interface().(variantMark)
			return step{kind: stepVariant, holds: func(at unsafe.Pointer) *Type { return variant.Holds(mark.Memory{At: at}) }}, true
		}
	}
	return step{}, false
}

func isOptedOut(f reflect.StructField) bool { return f.Tag.Get("arc") == "-" }

// findOwned returns the path to the first type that matches, among t and the types
// that a value of t owns. It skips the types in seen, and adds to them.
func findOwned(t reflect.Type, seen map[reflect.Type]bool, match func(reflect.Type) bool) (path string, found reflect.Type) {
	if seen[t] {
		return "", nil
	}
	seen[t] = true
	if match(t) {
		return "", t
	}
	if _, ok := leaf(t); ok {
		return "", nil
	}
	switch t.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		if path, found := findOwned(t.Elem(), seen, match); found != nil && (t.Kind() != reflect.Array || t.Len() > 0) {
			return joinPath("[…]", path), found
		}
	case reflect.Struct:
		for field := range t.Fields() {
			if isOptedOut(field) {
				continue
			}
			if path, found := findOwned(field.Type, seen, match); found != nil {
				return fieldPath(field, path), found
			}
		}
	}
	return "", nil
}

func holdsReferences(t reflect.Type) bool {
	_, found := findOwned(t, map[reflect.Type]bool{}, func(t reflect.Type) bool {
		_, ok := leaf(t)
		return ok
	})
	return found != nil
}

var plans struct {
	sync.Mutex
	byType map[reflect.Type]*plan
}

func planFor(t reflect.Type) *plan {
	plans.Lock()
	defer plans.Unlock()
	if plans.byType == nil {
		plans.byType = map[reflect.Type]*plan{}
	}
	return derivePlan(t)
}

// derivePlan lists a plan before filling it in, because a type can own itself
// through a slice or a map.
func derivePlan(t reflect.Type) *plan {
	p := plans.byType[t]
	if p == nil {
		p = &plan{size: t.Size(), goPointers: holdsGoPointers(t)}
		plans.byType[t] = p
		p.steps = deriveSteps(t)
	}
	return p
}

func deriveSteps(t reflect.Type) (steps []step) {
	if s, ok := leaf(t); ok {
		return []step{s}
	}
	if !holdsReferences(t) {
		return nil
	}
	switch t.Kind() {
	case reflect.Array:
		return []step{{kind: stepArray, goType: t, elem: derivePlan(t.Elem()), length: t.Len()}}
	case reflect.Slice:
		return []step{{kind: stepSlice, goType: t, elem: derivePlan(t.Elem())}}
	case reflect.Map: // keys are comparable, and handles are not
		return []step{{kind: stepMap, goType: t, elem: derivePlan(t.Elem())}}
	}
	for field := range t.Fields() {
		if isOptedOut(field) {
			continue
		}
		for _, s := range deriveSteps(field.Type) {
			s.offset += field.Offset
			s.path = fieldPath(field, s.path)
			steps = append(steps, s)
		}
	}
	return steps
}

// fieldPath returns the path through a field, as a Go selector would spell it.
func fieldPath(f reflect.StructField, rest string) string {
	if f.Tag.Get("arc") == "." || f.Anonymous && rest != "" && !strings.HasPrefix(rest, "[") {
		return rest
	}
	return joinPath(f.Name, rest)
}

func joinPath(first, rest string) string {
	if first == "" || rest == "" || rest[0] == '[' {
		return first + rest
	}
	return first + "." + rest
}

func holdsGoPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsGoPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsGoPointers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 // the kinds before it are numbers and bool
}

// A sliceHeader is laid out as every slice is.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// mapValues returns a new slice of a map's values, which unlike theirs has an address.
func mapValues(m reflect.Value) reflect.Value {
	values := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), m.Len(), m.Len())
	for i, entries := 0, m.MapRange(); i < values.Len() && entries.Next(); i++ {
		values.Index(i).SetIterValue(entries)
	}
	return values
}
