package cow

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
)

// encode is [json.Marshal], but leaves the escaping of HTML to the caller's encoder.
func encode(plain any) ([]byte, error) {
	var m mirror
	whole := m.of(reflect.ValueOf(plain), 0)
	if m.err != nil {
		return nil, m.err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(whole); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}

// A mirror makes a value with no collection in it that encodes as the original does.
type mirror struct {
	err  error
	path map[referent]bool // what leads to the current value, from cycleDepth on
}

// A referent is what a pointer, a map or a slice refers to.
type referent struct {
	typ     reflect.Type
	address uintptr
	length  int
}

const (
	// maxMirrorDepth is past the 10,000 levels that package json accepts from a
	// MarshalJSON method, since one level takes a few steps here.
	maxMirrorDepth = 100_000
	// cycleDepth is where the search for cycles begins. They must be found long before
	// maxMirrorDepth, which is more than the stack of a WebAssembly host can take.
	cycleDepth = 200
)

// null is not a nil interface, which a struct's tag could omit.
var null any = (*int)(nil)

func (m *mirror) of(v reflect.Value, depth int) any {
	if depth++; depth > maxMirrorDepth && m.err == nil {
		m.err = &json.UnsupportedValueError{Value: v, Str: "it nests too deep, via " + v.Type().String()}
	}
	if depth > cycleDepth {
		defer m.enter(v)()
	}
	switch kind := v.Kind(); {
	case m.err != nil:
		return nil
	case !encoding.walks(v.Type()):
		return interfaceOf(v, v.CanAddr())
	case kind == reflect.Struct && isCollection(v.Type()):
		return m.of(reflect.ValueOf(addressable(v).Addr().Interface().(collection).plain()), depth)
	case kind == reflect.Struct:
		return interfaceOf(m.ofStruct(addressable(v), encoding.shadowOf(v.Type()), depth), v.CanAddr())
	case kind != reflect.Array && v.IsNil():
		return null
	case kind == reflect.Pointer:
		return m.of(v.Elem(), depth)
	case kind == reflect.Map:
		entries := reflect.MakeMapWithSize(reflect.MapOf(v.Type().Key(), reflect.TypeFor[any]()), v.Len())
		for key, value := range v.Seq2() {
			entries.SetMapIndex(key, reflect.ValueOf(m.of(value, depth)))
		}
		return entries.Interface()
	}
	elems := make([]any, v.Len())
	for i := range elems {
		elems[i] = m.of(v.Index(i), depth)
	}
	return elems
}

// enter puts v on the path until leave is called, and fails if it is there already.
func (m *mirror) enter(v reflect.Value) (leave func()) {
	at := referent{typ: v.Type()}
	switch v.Kind() {
	case reflect.Slice:
		at.length = v.Len()
	case reflect.Pointer, reflect.Map:
	default:
		return func() {}
	}
	if at.address = v.Pointer(); m.path[at] && m.err == nil {
		m.err = &json.UnsupportedValueError{Value: v, Str: "it has a cycle via " + v.Type().String()}
	}
	if m.path == nil {
		m.path = map[referent]bool{}
	}
	m.path[at] = true
	return func() { delete(m.path, at) }
}

func (m *mirror) ofStruct(v reflect.Value, s *shadow, depth int) reflect.Value {
	out := reflect.New(s.typ).Elem()
	for i, f := range s.fields {
		switch field := fieldOf(v, f.index); {
		case f.embedded != nil:
			if field.Kind() == reflect.Struct {
				out.Field(i).Set(m.ofStruct(field, f.embedded, depth))
			} else if !field.IsNil() {
				out.Field(i).Set(m.ofStruct(field.Elem(), f.embedded, depth).Addr())
			}
		case !f.walked:
			out.Field(i).Set(field)
		case !isOmitted(field, f.options):
			if value := m.of(field, depth); value != nil {
				out.Field(i).Set(reflect.ValueOf(value))
			}
		}
	}
	return out
}

// isOmitted applies a tag's options to a field that is walked.
func isOmitted(v reflect.Value, options []string) bool {
	isNil := v.Kind() == reflect.Pointer && v.IsNil()
	isEmpty := isNil || v.Kind() != reflect.Pointer && v.Kind() != reflect.Struct && v.Len() == 0
	if isEmpty && slices.Contains(options, "omitempty") {
		return true
	}
	if !slices.Contains(options, "omitzero") {
		return false
	}
	if own, ok := interfaceOf(v, v.Kind() != reflect.Pointer).(interface{ IsZero() bool }); ok && !isNil {
		return own.IsZero()
	}
	return v.IsZero()
}

// interfaceOf returns v or its address. Package json calls the methods of a pointer
// only for a value that has an address.
func interfaceOf(v reflect.Value, byAddress bool) any {
	if byAddress {
		return v.Addr().Interface()
	}
	return v.Interface()
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
