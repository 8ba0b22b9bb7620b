package cow

import (
	"maps"
	"reflect"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// MarshalJSON encodes a as a slice that is not nil.
func (a Array[E]) MarshalJSON() ([]byte, error) { return encode(a.plain()) }

func (a Array[E]) plain() any { return notNil(a.View()) }

// UnmarshalJSON replaces the elements; null leaves none. After an error a is unchanged.
func (a *Array[E]) UnmarshalJSON(data []byte) error { return decodeAll(a, data) }

func (a *Array[E]) decode(d *decoder, n *node) error {
	elems, err := decode[[]E](d, n)
	if err == nil {
		a.Set(NewArray(elems...))
	}
	return err
}

// MarshalJSON encodes s as a slice that is not nil.
func (s ArraySlice[E]) MarshalJSON() ([]byte, error) { return encode(s.plain()) }

func (s ArraySlice[E]) plain() any { return notNil(s.View()) }

// UnmarshalJSON is [Array.UnmarshalJSON]. The indices then start at 0.
func (s *ArraySlice[E]) UnmarshalJSON(data []byte) error { return decodeAll(s, data) }

func (s *ArraySlice[E]) decode(d *decoder, n *node) error {
	elems, err := decode[[]E](d, n)
	if err == nil {
		s.Set(ArraySlice[E]{array: NewArray(elems...), end: len(elems)})
	}
	return err
}

// MarshalJSON encodes d as a map that is not nil.
func (d Dictionary[K, V]) MarshalJSON() ([]byte, error) { return encode(d.plain()) }

func (d Dictionary[K, V]) plain() any { return maps.Collect(d.All()) }

// UnmarshalJSON replaces the entries; null leaves none. After an error d is unchanged.
func (d *Dictionary[K, V]) UnmarshalJSON(data []byte) error {
	return decodeAll(d, data)
}

func (d *Dictionary[K, V]) decode(from *decoder, n *node) error {
	entries, err := decode[map[K]V](from, n)
	if err != nil {
		return err
	}
	for key := range entries {
		if err := keyError("Dictionary.UnmarshalJSON", key); err != nil {
			refs.Destroy(&entries)
			return err
		}
	}
	d.Set(NewDictionary(entries))
	return nil
}

// MarshalJSON encodes s as a slice, in the order of [Set.Format].
func (s Set[E]) MarshalJSON() ([]byte, error) { return encode(s.plain()) }

func (s Set[E]) plain() any { return s.sorted() }

// UnmarshalJSON replaces the members; null leaves none. After an error s is unchanged.
func (s *Set[E]) UnmarshalJSON(data []byte) error { return decodeAll(s, data) }

func (s *Set[E]) decode(d *decoder, n *node) error {
	const op = "Set.UnmarshalJSON"
	members, err := decode[[]E](d, n)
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
func (b Box[T]) MarshalJSON() ([]byte, error) { return encode(b.plain()) }

func (b Box[T]) plain() any {
	if b.IsZero() {
		return (*T)(nil)
	}
	return b.value()
}

// UnmarshalJSON replaces the value; null makes b zero. After an error b is unchanged.
func (b *Box[T]) UnmarshalJSON(data []byte) error { return decodeAll(b, data) }

func (b *Box[T]) decode(d *decoder, n *node) error {
	if n.isNull() {
		b.Release()
		return nil
	}
	value, err := decode[T](d, n)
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
