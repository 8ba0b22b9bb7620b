// Package reportjson writes package memgraph's answers as JSON for other
// languages: IDs as strings, since a float64 would round them, states and kinds
// by name, and empty lists as [].
//
// Package encoding/json has no options for those, and giving package lifecycle's
// types a MarshalText would change what users' own programs write. So this package
// walks structs, lists and maps itself, and leaves every other value to it.
package reportjson

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// Indented returns v as JSON for people, with a final newline.
func Indented[T any](v T) ([]byte, error) {
	text, err := marshal(reflect.ValueOf(v), false)
	if err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, text, "", "  ")
	return append(indented.Bytes(), '\n'), errors.WithStack(err)
}

// ForScript returns v as JSON that cannot end an HTML script element.
func ForScript[T any](v T) ([]byte, error) { return marshal(reflect.ValueOf(v), true) }

func marshal(v reflect.Value, escapeHTML bool) ([]byte, error) {
	w := &writer{fields: map[reflect.Type][]field{}}
	w.leaves = json.NewEncoder(&w.Buffer)
	w.leaves.SetEscapeHTML(escapeHTML)
	w.value(v)
	return w.Bytes(), errors.WithStack(w.err)
}

type writer struct {
	bytes.Buffer
	leaves *json.Encoder
	fields map[reflect.Type][]field
	err    error // the first
}

func (w *writer) leaf(v any) {
	if err := w.leaves.Encode(v); err != nil {
		w.err = cmp.Or(w.err, err)
		return
	}
	w.Truncate(w.Len() - len("\n"))
}

func (w *writer) value(v reflect.Value) {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() {
		w.leaf(nil)
		return
	}
	switch x := v.Interface().(type) {
	case lifecycle.ID, lifecycle.State, lifecycle.RefKind, lifecycle.EventKind, lifecycle.Cause:
		w.leaf(fmt.Sprint(x))
		return
	case json.Marshaler, encoding.TextMarshaler:
		w.leaf(x)
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		w.object(v)
	case reflect.Slice, reflect.Array:
		w.list('[', v.Len(), ']', func(i int) { w.value(v.Index(i)) })
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		w.list('{', len(keys), '}', func(i int) { w.member(fmt.Sprint(keys[i]), v.MapIndex(keys[i])) })
	default:
		w.leaf(v.Interface())
	}
}

func (w *writer) list(open byte, n int, end byte, item func(int)) {
	w.WriteByte(open)
	for i := range n {
		if i > 0 {
			w.WriteByte(',')
		}
		item(i)
	}
	w.WriteByte(end)
}

func (w *writer) member(name string, v reflect.Value) {
	w.leaf(name)
	w.WriteByte(':')
	w.value(v)
}

func (w *writer) object(v reflect.Value) {
	if w.fields[v.Type()] == nil {
		w.fields[v.Type()] = fieldsOf(v.Type())
	}
	shown := slices.DeleteFunc(slices.Clone(w.fields[v.Type()]), func(f field) bool {
		value, err := v.FieldByIndexErr(f.index) // fails under an embedded pointer that is nil
		return err != nil || f.omits(value)
	})
	w.list('{', len(shown), '}', func(i int) {
		value := v.FieldByIndex(shown[i].index)
		if slices.Contains(shown[i].options, "string") {
			value = reflect.ValueOf(fmt.Sprint(value))
		}
		w.member(shown[i].name, value)
	})
}

// A field is a struct's field as its json tag describes it.
type field struct {
	name    string
	index   []int
	options []string
}

func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if tag := f.Tag.Get("json"); f.IsExported() && !f.Anonymous && tag != "-" {
			parts := strings.Split(tag, ",")
			fields = append(fields, field{cmp.Or(parts[0], f.Name), f.Index, parts[1:]})
		}
	}
	return fields
}

// omits takes omitempty as version 2 of encoding/json does: it keeps 0 and false.
func (f field) omits(v reflect.Value) bool {
	if slices.Contains(f.options, "omitempty") {
		switch v.Kind() {
		case reflect.String, reflect.Slice, reflect.Map:
			return v.Len() == 0
		case reflect.Pointer, reflect.Interface:
			return v.IsNil()
		}
	}
	return slices.Contains(f.options, "omitzero") && v.IsZero()
}
