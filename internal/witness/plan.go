// Package witness works out, from a Go type alone, where a value holds references and
// whether its Deinit methods would each run once. Package object follows these plans
// to copy, destroy and trace values, as Swift does its value witnesses.
package witness

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
)

// A Plan lists where the references are in a value of one Go type. The value
// witnesses are three ways to follow it. A plan never changes once it is shared.
type Plan struct {
	Size       uintptr
	Steps      []Step // in declaration order, with nested structs flattened
	GoPointers bool
	// LostDeinit says which Deinit would not run if a plain value were destroyed, or is "".
	LostDeinit string
}

// A Step is one place in a value that holds references.
type Step struct {
	Kind   Kind
	Offset uintptr
	Path   string // of fields, such as "parts.first"

	GoType reflect.Type
	Elem   *Plan // of an array, a slice or a map
	Length int   // of an array
	Mark   any   // of a variant: its method names a type of package object, which calls it
}

// A Kind is what a step finds: a handle of some kind, or more values.
type Kind uint8

const (
	Strong Kind = iota
	Atomic
	Weak
	Unowned
	Uncounted
	Self
	Variant
	Array
	Slice
	Map
)

var handleMarks = map[reflect.Type]Kind{
	reflect.TypeFor[mark.Strong]():    Strong,
	reflect.TypeFor[mark.Atomic]():    Atomic,
	reflect.TypeFor[mark.Weak]():      Weak,
	reflect.TypeFor[mark.Unowned]():   Unowned,
	reflect.TypeFor[mark.Uncounted](): Uncounted,
	reflect.TypeFor[mark.Self]():      Self,
}

// Leaf returns the one step of a type that the witnesses do not look inside.
func Leaf(t reflect.Type) (Step, bool) {
	if t.Kind() != reflect.Struct {
		return Step{}, false
	}
	for field := range t.Fields() {
		if kind, ok := handleMarks[field.Type]; ok {
			return Step{Kind: kind}, true
		}
		if field.Name == "_" && isVariantMark(field.Type) {
			return Step{Kind: Variant, GoType: t, Mark: reflect.Zero(field.Type).Interface()}, true
		}
	}
	return Step{}, false
}

// isVariantMark reports whether t is such a mark as mark.Memory describes.
func isVariantMark(t reflect.Type) bool {
	holds, ok := t.MethodByName("Holds")
	return ok && holds.Type.NumIn() == 2 && holds.Type.In(1) == reflect.TypeFor[mark.Memory]()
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
	if _, ok := Leaf(t); ok {
		return "", nil
	}
	switch t.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		if path, found := findOwned(t.Elem(), seen, match); found != nil && (t.Kind() != reflect.Array || t.Len() > 0) {
			return JoinPath("[…]", path), found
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
		_, ok := Leaf(t)
		return ok
	})
	return found != nil
}

var plans struct {
	sync.Mutex
	byType   map[reflect.Type]*Plan
	finished sync.Map // the same, for readers that take no lock
}

// PlanFor returns the one plan of a type.
func PlanFor(t reflect.Type) *Plan {
	if p, ok := plans.finished.Load(t); ok {
		return p.(*Plan)
	}
	plans.Lock()
	defer plans.Unlock()
	if plans.byType == nil {
		plans.byType = map[reflect.Type]*Plan{}
	}
	p := derivePlan(t)
	plans.finished.Store(t, p)
	return p
}

// derivePlan lists a plan before filling it in, because a type can own itself
// through a slice or a map.
func derivePlan(t reflect.Type) *Plan {
	p := plans.byType[t]
	if p == nil {
		p = &Plan{Size: t.Size(), GoPointers: HoldsGoPointers(t), LostDeinit: checkOwned("value", t, hasDeinit)}
		plans.byType[t] = p
		p.Steps = deriveSteps(t)
	}
	return p
}

func deriveSteps(t reflect.Type) (steps []Step) {
	if s, ok := Leaf(t); ok {
		return []Step{s}
	}
	if !holdsReferences(t) {
		return nil
	}
	switch t.Kind() {
	case reflect.Array:
		return []Step{{Kind: Array, GoType: t, Elem: derivePlan(t.Elem()), Length: t.Len()}}
	case reflect.Slice:
		return []Step{{Kind: Slice, GoType: t, Elem: derivePlan(t.Elem())}}
	case reflect.Map: // keys are comparable, and handles are not
		return []Step{{Kind: Map, GoType: t, Elem: derivePlan(t.Elem())}}
	}
	for field := range t.Fields() {
		if isOptedOut(field) {
			continue
		}
		for _, s := range deriveSteps(field.Type) {
			s.Offset += field.Offset
			s.Path = fieldPath(field, s.Path)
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
	return JoinPath(f.Name, rest)
}

// JoinPath appends one path of fields and indices to another.
func JoinPath(first, rest string) string {
	if first == "" || rest == "" || rest[0] == '[' {
		return first + rest
	}
	return first + "." + rest
}

// HoldsGoPointers reports whether Go's collector must see a value of the type.
func HoldsGoPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && HoldsGoPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if HoldsGoPointers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 // the kinds before it are numbers and bool
}

// A SliceHeader is laid out as every slice is.
type SliceHeader struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// MapValues returns a new slice of a map's values, which unlike theirs has an address.
func MapValues(m reflect.Value) reflect.Value {
	values := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), m.Len(), m.Len())
	for i, entries := 0, m.MapRange(); i < values.Len() && entries.Next(); i++ {
		values.Index(i).SetIterValue(entries)
	}
	return values
}
