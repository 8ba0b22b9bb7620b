package cow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A decoder fills each variable that it walks once, starting from zero, so it never
// drops a handle. Where a key is repeated, it has all that key's values together.
type decoder struct {
	routes map[routeKey]route
	path   []string // of fields, to the one that is being decoded or that failed
	key    any      // of the innermost map entry that failed

	// No value witness follows a pointer, so what lies behind one is listed for release
	// after a failure.
	behindPointer bool
	loose         []interface{ Release() }
}

func decodeAll(c collection, data []byte) error {
	var d decoder
	defer func() {
		for _, value := range d.loose {
			value.Release()
		}
	}()
	err := c.decode(&d, &node{text: bytes.Trim(data, " \t\r\n")})
	if err == nil {
		d.loose = nil
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && len(d.path) > 0 {
		wrong.Field = strings.TrimSuffix(strings.Join(append(d.path, wrong.Field), "."), ".")
	}
	if d.key != nil {
		return fmt.Errorf("key %#v: %w", d.key, err)
	}
	return err
}

// decode returns a T that the caller owns. On an error or a panic it releases the
// part that it had decoded.
func decode[T any](d *decoder, n *node) (value T, err error) {
	if err := object.TypeOf[T]().CheckCopy(); err != nil {
		return value, err
	}
	var partial T
	defer refs.Destroy(&partial)
	defer func(was bool) { d.behindPointer = was }(d.behindPointer)
	d.behindPointer = false
	if err := d.fill(reflect.ValueOf(&partial).Elem(), n); err != nil {
		return value, err
	}
	return refs.Move(&partial), nil
}

// fill decodes the values that one key has, usually one, into a zero variable.
func (d *decoder) fill(v reflect.Value, values ...*node) error {
	t, last := v.Type(), values[len(values)-1]
	if d.behindPointer {
		d.listLoose(v)
	}
	switch kind := t.Kind(); {
	case !decoding.walks(t):
		return d.delegate(v, values...)
	case kind == reflect.Struct && isCollection(t):
		return v.Addr().Interface().(collection).decode(d, last)
	case kind == reflect.Struct:
		return d.fillStruct(v, values)
	case last.isNull():
		return nil
	case kind == reflect.Slice || kind == reflect.Array:
		return d.fillElements(v, last)
	}
	for i, n := range slices.Backward(values) { // package json merges them, back to a null
		if n.isNull() {
			values = values[i+1:]
			break
		}
	}
	if t.Kind() == reflect.Map {
		return d.fillMap(v, values)
	}
	return d.behind(v, func(to reflect.Value) error { return d.fill(to, values...) })
}

// delegate leaves the values to package json.
func (d *decoder) delegate(v reflect.Value, values ...*node) error {
	for _, n := range values {
		if err := json.Unmarshal(n.text, v.Addr().Interface()); err != nil {
			return err
		}
	}
	return nil
}

// behind calls fill with what a pointer points to, which it makes if need be.
func (d *decoder) behind(pointer reflect.Value, fill func(reflect.Value) error) error {
	if pointer.IsNil() {
		pointer.Set(reflect.New(pointer.Type().Elem()))
	}
	defer func(was bool) { d.behindPointer = was }(d.behindPointer)
	d.behindPointer = true
	return fill(pointer.Elem())
}

// listLoose lists v if it can be released, or else those of its fields that are not walked.
func (d *decoder) listLoose(v reflect.Value) {
	if value, ok := v.Addr().Interface().(interface{ Release() }); ok && v.Type().PkgPath() == reflect.TypeFor[String]().PkgPath() {
		d.loose = append(d.loose, value)
	} else if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			if !decoding.walks(v.Field(i).Type()) {
				d.listLoose(fieldOf(v, i))
			}
		}
	}
}

func (d *decoder) fillElements(v reflect.Value, n *node) error {
	if !n.startsWith('[') || !d.behindPointer && !decoding.walks(v.Type().Elem()) {
		return d.delegate(v, n)
	}
	if err := n.split(); err != nil {
		return err
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(n.children), len(n.children)))
	}
	for i := range min(v.Len(), len(n.children)) {
		if err := d.fill(v.Index(i), n.children[i]); err != nil {
			return err
		}
	}
	return nil
}

// members returns those of some objects. For any other value but null, package json says what is wrong.
func (d *decoder) members(v reflect.Value, objects []*node) (members []*node, err error) {
	for _, n := range objects {
		if !n.startsWith('{') {
			err = d.delegate(v, n)
		} else if err = n.split(); err == nil {
			members = append(members, n.children...)
		}
		if err != nil {
			return nil, err
		}
	}
	return members, nil
}

func (d *decoder) fillMap(v reflect.Value, objects []*node) error {
	members, err := d.members(v, objects)
	if err != nil {
		return err
	}
	// Package json converts the keys, and says which member is the last for each.
	positions := reflect.New(reflect.MapOf(v.Type().Key(), reflect.TypeFor[int]()))
	if err := json.Unmarshal(objectOf(members, func(i int) []byte { return strconv.AppendInt(nil, int64(i), 10) }), positions.Interface()); err != nil {
		return err
	}
	keys := make([]reflect.Value, len(members))
	for key, at := range positions.Elem().Seq2() {
		keys[at.Int()] = key
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), positions.Elem().Len()))
	for i, key := range keys {
		if key.IsValid() {
			if err := d.fillEntry(v, key, members[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) fillEntry(m, key reflect.Value, n *node) error {
	value := reflect.New(m.Type().Elem()).Elem()
	defer m.SetMapIndex(key, value) // also after a failure, so that it is released with the rest
	err := d.fill(value, n)
	if err != nil && d.key == nil {
		d.key = key.Interface()
	}
	return err
}

func (d *decoder) fillStruct(v reflect.Value, objects []*node) error {
	members, err := d.members(v, objects)
	if err != nil {
		return err
	}
	type field struct {
		route
		values []*node
	}
	var fields []field
	var rest []*node
	for _, m := range members {
		r := d.routeOf(v.Type(), m)
		if r.indices == nil {
			rest = append(rest, m)
		} else if i := slices.IndexFunc(fields, func(f field) bool { return slices.Equal(f.indices, r.indices) }); i >= 0 {
			fields[i].values = append(fields[i].values, m)
		} else {
			fields = append(fields, field{r, []*node{m}})
		}
	}
	if rest != nil {
		if err := d.delegate(v, &node{text: objectOf(rest, func(i int) []byte { return rest[i].text })}); err != nil {
			return err
		}
	}
	for _, f := range fields {
		d.path = append(d.path, f.name)
		if err := d.fillField(v, f.indices, f.values); err != nil {
			return err
		}
		d.path = d.path[:len(d.path)-1]
	}
	return nil
}

func (d *decoder) fillField(v reflect.Value, indices []int, values []*node) error {
	switch {
	case len(indices) == 0:
		return d.fill(v, values...)
	case v.Kind() == reflect.Pointer:
		return d.behind(v, func(to reflect.Value) error { return d.fillField(to, indices, values) })
	}
	return d.fillField(fieldOf(v, indices[0]), indices[1:], values)
}

// A route leads through embedded structs to a field that is walked. It is zero for any other key.
type route struct {
	indices []int
	name    string
}

type routeKey struct {
	in  reflect.Type
	key string
}

// routeOf finds which field a member is for, by having package json set it in a shadow.
func (d *decoder) routeOf(t reflect.Type, member *node) route {
	r, ok := d.routes[routeKey{t, string(member.key)}]
	if ok {
		return r
	}
	s := decoding.shadowOf(t)
	probe := reflect.New(s.typ)
	if json.Unmarshal(objectOf([]*node{member}, func(int) []byte { return []byte("true") }), probe.Interface()) == nil {
		r = route{s.find(probe.Elem()), strings.Trim(string(member.key), `"`)}
	}
	if d.routes == nil {
		d.routes = map[routeKey]route{}
	}
	d.routes[routeKey{t, string(member.key)}] = r
	return r
}

// find returns the indices that lead to the field that is set in v, if that is walked.
func (s *shadow) find(v reflect.Value) []int {
	for i, f := range s.fields {
		switch field := v.Field(i); {
		case field.IsNil():
		case f.walked:
			return []int{f.index}
		case f.embedded != nil:
			if inner := f.embedded.find(field.Elem()); inner != nil {
				return append([]int{f.index}, inner...)
			}
		}
	}
	return nil
}
