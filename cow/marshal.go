package cow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// encode is [json.Marshal], but leaves the escaping of HTML to the caller's encoder.
func encode(plain any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(plain); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}

// decode returns a T that the caller owns. On an error or a panic it releases the
// part that it had decoded.
func decode[T any](data []byte) (value T, err error) {
	if err := object.TypeOf[T]().CheckCopy(); err != nil {
		return value, err
	}
	var partial T
	defer refs.Destroy(&partial)
	if err := json.Unmarshal(data, &partial); err != nil {
		return value, err
	}
	return refs.Move(&partial), nil
}

// MarshalJSON encodes a as a slice that is not nil.
func (a Array[E]) MarshalJSON() ([]byte, error) { return encode(notNil(a.View())) }

// UnmarshalJSON replaces the elements; null leaves none. After an error a is unchanged.
func (a *Array[E]) UnmarshalJSON(data []byte) error {
	elems, err := decode[[]E](data)
	if err == nil {
		a.Set(NewArray(elems...))
	}
	return err
}

// MarshalJSON encodes s as a slice that is not nil.
func (s ArraySlice[E]) MarshalJSON() ([]byte, error) { return encode(notNil(s.View())) }

// UnmarshalJSON is [Array.UnmarshalJSON]. The indices then start at 0.
func (s *ArraySlice[E]) UnmarshalJSON(data []byte) error {
	elems, err := decode[[]E](data)
	if err == nil {
		s.Set(ArraySlice[E]{array: NewArray(elems...), end: len(elems)})
	}
	return err
}

// MarshalJSON encodes d as a map that is not nil.
func (d Dictionary[K, V]) MarshalJSON() ([]byte, error) { return encode(maps.Collect(d.All())) }

// UnmarshalJSON replaces the entries; null leaves none. After an error d is unchanged.
func (d *Dictionary[K, V]) UnmarshalJSON(data []byte) error {
	// Straight into a map[K]V, a repeated key would drop a value without releasing it.
	entries, err := decode[map[K]json.RawMessage](data)
	if err != nil {
		return err
	}
	var fresh Dictionary[K, V]
	defer fresh.Release()
	for key, text := range entries {
		if err := keyError("Dictionary.UnmarshalJSON", key); err != nil {
			return err
		}
		value, err := decode[V](text)
		if err != nil {
			return fmt.Errorf("key %#v: %w", key, err)
		}
		fresh.Store(key, value)
	}
	d.Set(fresh.Take())
	return nil
}

// MarshalJSON encodes s as a slice, in the order of [Set.Format].
func (s Set[E]) MarshalJSON() ([]byte, error) { return encode(s.sorted()) }

// UnmarshalJSON replaces the members; null leaves none. After an error s is unchanged.
func (s *Set[E]) UnmarshalJSON(data []byte) error {
	const op = "Set.UnmarshalJSON"
	members, err := decode[[]E](data)
	if err != nil {
		return err
	}
	for i := range members {
		if !reflect.ValueOf(&members[i]).Elem().Comparable() { // an array or an object, in an interface
			return fault(op, lifecycle.ErrBadArgument, "member %d cannot be compared with ==", i)
		}
		if err := keyError(op, members[i]); err != nil {
			return err
		}
	}
	s.Set(NewSet(members...))
	return nil
}

// MarshalJSON encodes the value. The zero Box is null, which ends a recursive type.
func (b Box[T]) MarshalJSON() ([]byte, error) {
	if b.IsZero() {
		return encode(nil)
	}
	return encode(b.value())
}

// UnmarshalJSON replaces the value; null makes b zero. After an error b is unchanged.
func (b *Box[T]) UnmarshalJSON(data []byte) error {
	if string(bytes.TrimSpace(data)) == "null" {
		b.Release()
		return nil
	}
	value, err := decode[T](data)
	if err == nil {
		b.Set(NewBox(value))
	}
	return err
}

// MarshalText returns a copy of the text, so JSON, XML and package flag treat s as a string.
func (s String) MarshalText() ([]byte, error) { return append([]byte{}, s.text()...), nil }

// UnmarshalText replaces the text with a copy of text.
func (s *String) UnmarshalText(text []byte) error {
	s.Set(NewString(text))
	return nil
}

// MarshalText returns a copy of the text.
func (s Substring) MarshalText() ([]byte, error) {
	return append([]byte{}, s.within(s.base.text())...), nil
}

// UnmarshalText replaces the text with a copy of text. The indices then start at 0.
func (s *Substring) UnmarshalText(text []byte) error {
	s.Set(Substring{base: NewString(text), end: len(text)})
	return nil
}
