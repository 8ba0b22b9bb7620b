package mark

import (
	"iter"
	"reflect"
)

// Bases yields t, then the struct that it embeds first, and so on. That embedding is
// what marks a type as a subclass.
func Bases(t reflect.Type) iter.Seq[reflect.Type] {
	return func(yield func(reflect.Type) bool) {
		for t := t; yield(t) && t.Kind() == reflect.Struct && t.NumField() > 0; {
			first := t.Field(0)
			if !first.Anonymous || first.Type.Kind() != reflect.Struct {
				return
			}
			t = first.Type
		}
	}
}

// Pointee returns the T of a struct whose first field is a [0]func(*T), as a typed
// handle's is.
func Pointee(t reflect.Type) reflect.Type { return t.Field(0).Type.Elem().In(0).Elem() }
