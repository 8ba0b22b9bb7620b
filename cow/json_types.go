package cow

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/swiftarc/swiftarc/internal/witness"
)

// Left to itself, package json scans a collection's text again for each collection
// around it, and on a repeated key drops what it had decoded, handles and all. So this
// package walks the part of a value that leads to collections or could drop handles.
// Package json still does all the rest, and decides which key means which field.

// A collection is a pointer to an Array, an ArraySlice, a Dictionary, a Set or a Box.
type collection interface {
	// plain returns the contents, borrowed, as a slice, a map or a pointer.
	plain() any
	decode(*decoder, *node) error
}

func isCollection(t reflect.Type) bool {
	// A struct that embeds one has its methods too, and may override the exported ones.
	return t.PkgPath() == reflect.TypeFor[String]().PkgPath() && reflect.PointerTo(t).Implements(reflect.TypeFor[collection]())
}

// A direction is encoding or decoding.
type direction struct {
	methods []string // by which a type takes over from package json
	keeps   bool     // a shadow keeps the types of the fields that are not walked
	walked  sync.Map // reflect.Type to bool
	shadows sync.Map // reflect.Type to *shadow
}

var (
	encoding = direction{methods: []string{"MarshalJSON", "MarshalJSONTo", "MarshalText", "AppendText"}, keeps: true}
	decoding = direction{methods: []string{"UnmarshalJSON", "UnmarshalJSONFrom", "UnmarshalText"}}
)

// walks reports whether this package looks inside a t, or leaves it whole to package json.
func (dir *direction) walks(t reflect.Type) bool {
	walks, ok := dir.walked.Load(t)
	if !ok {
		walks = dir.search(t, map[reflect.Type]bool{})
		dir.walked.Store(t, walks)
	}
	return walks.(bool)
}

func (dir *direction) search(t reflect.Type, seen map[reflect.Type]bool) bool {
	hasMethod := func(name string) bool { _, ok := reflect.PointerTo(t).MethodByName(name); return ok }
	if seen[t] || slices.ContainsFunc(dir.methods, hasMethod) {
		return isCollection(t)
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer:
		return !dir.keeps && len(witness.PlanFor(t.Elem()).Steps) > 0 || dir.search(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if isVisible(field) && dir.search(field.Type, seen) {
				return true
			}
		}
	}
	return false
}

func isVisible(f reflect.StructField) bool {
	return f.Tag.Get("json") != "-" && (f.IsExported() || f.Anonymous && pointee(f.Type).Kind() == reflect.Struct)
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// A shadow is a struct type with the same keys as another, and an any for each field
// that is walked.
type shadow struct {
	typ    reflect.Type
	fields []shadowField
}

type shadowField struct {
	index    int // in the original
	walked   bool
	options  []string // of its tag
	embedded *shadow  // if its fields count as the outer struct's
}

func (dir *direction) shadowOf(t reflect.Type) *shadow {
	s, ok := dir.shadows.Load(t)
	if !ok {
		s, _ = dir.shadows.LoadOrStore(t, dir.newShadow(t, nil))
	}
	return s.(*shadow)
}

func (dir *direction) newShadow(t reflect.Type, outer []reflect.Type) *shadow {
	var s shadow
	var fields []reflect.StructField
	outer = append(outer, t)
	for f := range t.Fields() {
		tag := strings.Split(f.Tag.Get("json"), ",")
		inner := pointee(f.Type)
		f.Anonymous = f.Anonymous && tag[0] == "" && inner.Kind() == reflect.Struct
		if original := t.Field(f.Index[0]); !isVisible(original) || f.Anonymous && slices.Contains(outer, inner) {
			continue
		}
		if f.Anonymous || !f.IsExported() { // its name is no key, and StructOf needs an exported one
			f.Name, f.PkgPath = fmt.Sprintf("Embedded_%d_", f.Index[0]), ""
		}
		field := shadowField{index: f.Index[0], options: tag[1:]}
		if f.Anonymous {
			field.embedded = dir.newShadow(inner, outer)
			if isPointer := f.Type != inner; isPointer || !dir.keeps {
				f.Type = reflect.PointerTo(field.embedded.typ)
			} else {
				f.Type = field.embedded.typ
			}
		} else if field.walked = dir.walks(f.Type); field.walked || !dir.keeps {
			f.Type = reflect.TypeFor[any]()
		}
		s.fields, fields = append(s.fields, field), append(fields, f)
	}
	s.typ = reflect.StructOf(fields)
	return &s
}

// fieldOf returns a field of an addressable struct. Package json also reaches embedded
// structs whose types are not exported, which plain reflection would refuse.
func fieldOf(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem() // SAFETY: the same address, as the same type
}
