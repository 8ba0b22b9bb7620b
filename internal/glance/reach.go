package glance

import (
	"path"
	"reflect"
	"slices"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Reach is a sort of counted reference that a value may hold, going by its type.
type Reach struct {
	Kind lifecycle.RefKind
	// To reports whether the reference could be to an object of a type. It is nil
	// if it could be to any.
	To func(reflect.Type) bool
}

// Reaches returns the sorts of reference that a value of type t may hold.
func Reaches(t reflect.Type) []Reach {
	f := &reachFinder{seen: map[reflect.Type]bool{}}
	f.walk(t, nil)
	return f.found
}

type reachFinder struct {
	seen  map[reflect.Type]bool
	found []Reach
}

// walk is told what the struct around t, if it is a typed handle, may refer to.
func (f *reachFinder) walk(t reflect.Type, to func(reflect.Type) bool) {
	if leaf, ok := witness.Leaf(t); ok {
		switch leaf.Kind {
		case witness.Strong, witness.Atomic:
			f.found = append(f.found, Reach{lifecycle.Strong, to})
		case witness.Weak:
			f.found = append(f.found, Reach{lifecycle.Weak, to})
		case witness.Unowned:
			f.found = append(f.found, Reach{lifecycle.Unowned, to})
		case witness.Variant:
			if to = targets(t); to == nil {
				f.found = append(f.found, Reach{lifecycle.Weak, nil}, Reach{lifecycle.Unowned, nil})
			}
			f.found = append(f.found, Reach{lifecycle.Strong, to})
		}
		return
	}
	if f.seen[t] {
		return
	}
	f.seen[t] = true
	switch t.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		f.walk(t.Elem(), nil)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Tag.Get("arc") != "-" {
				f.walk(field.Type, targets(t))
			}
		}
	}
}

var module = path.Dir(reflect.TypeFor[object.Type]().PkgPath())

// targets returns what the untyped handle inside one of the library's structs may
// refer to, or nil if the struct does not say.
func targets(wrapper reflect.Type) func(reflect.Type) bool {
	switch wrapper.PkgPath() {
	case module + "/cow":
		return mark.Has[mark.Storage]
	case module + "/refs":
		if wrapper.NumField() == 0 || !isTyped(wrapper.Field(0).Type) {
			return nil
		}
		pointee := mark.Pointee(wrapper)
		return func(t reflect.Type) bool { return slices.Contains(slices.Collect(mark.Bases(t)), pointee) }
	}
	return nil
}

// isTyped reports whether t is the [0]func(*T) that starts a typed handle. A
// closure's has a result.
func isTyped(t reflect.Type) bool {
	if t.Kind() != reflect.Array || t.Elem().Kind() != reflect.Func {
		return false
	}
	f := t.Elem()
	return f.NumIn() == 1 && f.NumOut() == 0 && f.In(0).Kind() == reflect.Pointer
}
