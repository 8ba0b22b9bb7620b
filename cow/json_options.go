//go:build go1.27 && goexperiment.jsonv2

package cow

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
)

// From Go 1.27, package json prefers these methods, through which its options arrive.

func decodeFrom(c collection, from *jsontext.Decoder) error {
	data, err := from.ReadValue()
	if err != nil {
		return err
	}
	return decodeAll(c, data, func(part []byte, to any) error { return json.Unmarshal(part, to, from.Options()) })
}

// UnmarshalJSONFrom is [Array.UnmarshalJSON] with the decoder's options.
func (a *Array[E]) UnmarshalJSONFrom(from *jsontext.Decoder) error { return decodeFrom(a, from) }

// UnmarshalJSONFrom is [ArraySlice.UnmarshalJSON] with the decoder's options.
func (s *ArraySlice[E]) UnmarshalJSONFrom(from *jsontext.Decoder) error { return decodeFrom(s, from) }

// UnmarshalJSONFrom is [Dictionary.UnmarshalJSON] with the decoder's options.
func (d *Dictionary[K, V]) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	return decodeFrom(d, from)
}

// UnmarshalJSONFrom is [Set.UnmarshalJSON] with the decoder's options.
func (s *Set[E]) UnmarshalJSONFrom(from *jsontext.Decoder) error { return decodeFrom(s, from) }

// UnmarshalJSONFrom is [Box.UnmarshalJSON] with the decoder's options.
func (b *Box[T]) UnmarshalJSONFrom(from *jsontext.Decoder) error { return decodeFrom(b, from) }
