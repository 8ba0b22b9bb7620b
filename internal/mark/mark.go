// Package mark lets the module's own types tell package object how to treat them.
// A mark is an empty type that a struct declares as a blank field:
//
//	type storage[E any] struct {
//		_     mark.Storage
//		elems []E `arc:"."`
//	}
//
// The tag arc:"." leaves a field's name out of the paths that tracing reports.
package mark

import (
	"reflect"
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// These mark the handles of package object, whose one word is a heap.Handle. A type that
// is defined as a handle has the mark too. They also forbid ==, which tracking would
// make wrong: users compare IDs.
type (
	Strong    [0]func()
	Atomic    [0]func()
	Weak      [0]func()
	Unowned   [0]func()
	Uncounted [0]func()
)

// Closure marks the object behind a closure: its references are captures.
type Closure struct{}

// Storage marks an object that holds a value's contents: a buffer or a box.
type Storage struct{}

// MoveOnly marks a struct that the copy witness must refuse.
type MoveOnly struct{}

// Disguised marks a private subclass that reports and tracking take for its base, since
// that is the only type that users know it by.
type Disguised struct{}

// Self marks a struct whose one word the runtime sets to the enclosing object. Its
// first field is a [0]func(*T), where T is the type that it expects the object to be.
type Self struct{}

// Memory is the address of a struct that has a variant mark.
//
// A variant is a struct whose words mean different things at different times, such
// as an existential container. Its mark is an empty type of its own with the method
//
//	Holds(mark.Memory) *object.Type
//
// which returns the type of the value that the struct starts with now, or nil if it
// holds no references. The value witnesses apply that type's witnesses and ignore the
// struct's fields. Destroying a variant zeroes the references in it and nothing else.
type Memory struct{ At unsafe.Pointer }

// An Indirect is the mark of a variant that may keep its value outside its own words.
type Indirect interface {
	// Locate returns the address of the value whose type Holds gives.
	Locate(Memory) unsafe.Pointer
	// Detach gives a variant that was copied bit for bit a place of its own for the
	// value, and retains nothing. If it refuses, it leaves the variant empty.
	Detach(Memory) *lifecycle.Fault
}

// Has reports whether t is a struct that carries the mark M itself.
func Has[M Closure | Storage | MoveOnly | Disguised | Self](t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Type == reflect.TypeFor[M]() {
				return true
			}
		}
	}
	return false
}
