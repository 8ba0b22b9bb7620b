package cow

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

func format(f fmt.State, verb rune, plain any) { fmt.Fprintf(f, fmt.FormatString(f, verb), plain) }

// Format prints a as package fmt prints a slice.
func (a Array[E]) Format(f fmt.State, verb rune) { format(f, verb, notNil(a.View())) }

// Format prints s as package fmt prints a slice.
func (s ArraySlice[E]) Format(f fmt.State, verb rune) { format(f, verb, notNil(s.View())) }

// Format prints d as package fmt prints a map, which is in the order of its keys.
func (d Dictionary[K, V]) Format(f fmt.State, verb rune) { format(f, verb, maps.Collect(d.All())) }

// Format prints s as package fmt prints a slice. It sorts the members, so that equal
// sets print alike.
func (s Set[E]) Format(f fmt.State, verb rune) { format(f, verb, s.sorted()) }

// Format prints s as package fmt prints a string.
func (s String) Format(f fmt.State, verb rune) { format(f, verb, s.String()) }

// Format prints s as package fmt prints a string.
func (s Substring) Format(f fmt.State, verb rune) { format(f, verb, s.String()) }

// Format prints the value. The zero Box prints as <nil>, which ends a recursive type.
func (b Box[T]) Format(f fmt.State, verb rune) {
	if b.IsZero() {
		format(f, 'v', nil)
	} else {
		format(f, verb, b.Get())
	}
}

// notNil keeps an empty collection from showing whether it has a buffer.
func notNil[E any](elems []E) []E {
	if elems == nil {
		return []E{}
	}
	return elems
}

// sorted returns the members: numbers and strings in their usual order, and anything
// else in the order of its Go syntax.
func (s Set[E]) sorted() []E {
	return notNil(slices.SortedFunc(slices.Values(s.members()), func(a, b E) int {
		x, y := reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem()
		switch {
		case x.CanInt():
			return cmp.Compare(x.Int(), y.Int())
		case x.CanUint():
			return cmp.Compare(x.Uint(), y.Uint())
		case x.CanFloat():
			return cmp.Compare(x.Float(), y.Float())
		case x.Kind() == reflect.String:
			return cmp.Compare(x.String(), y.String())
		}
		return cmp.Compare(fmt.Sprintf("%#v %[1]T", a), fmt.Sprintf("%#v %[1]T", b))
	}))
}
