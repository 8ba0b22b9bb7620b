// Package model is what arcvet knows without reading a function's body: which types
// own references, and what the library's own functions do with them.
package model

import (
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A Kind says how a [Part] holds references.
type Kind uint8

const (
	// Handle is a type of the library that is released as a whole: a handle, a closure,
	// a container or a copy-on-write value.
	Handle Kind = iota
	// Collection is a Go slice, array or map whose elements own references.
	Collection
	// Opaque is a type parameter or an empty interface, which may hold anything.
	Opaque
	// Closer is a Go pointer or an interface whose value has a teardown method. Only
	// [Shapes] with IsCloser set have such parts.
	Closer
)

// A Part is a piece of a value that is owned separately from the rest.
type Part struct {
	Path string // of fields, such as ".pair.first"; empty for the whole value
	Type types.Type
	Kind Kind

	Field *types.Var // the last field of Path
	Plain bool       // it is a Closer or a collection of them, which the runtime does not release
}

// Shapes splits types into parts, and remembers the answers.
type Shapes struct {
	IsCloser func(types.Type) bool // may be nil

	parts typeutil.Map
}

// Parts lists the owning parts of t in declaration order. It follows what the
// runtime follows: fields, arrays, slices and maps.
func (s *Shapes) Parts(t types.Type) []Part {
	if t == nil {
		return nil
	}
	parts, ok := s.parts.At(t).([]Part)
	if !ok {
		parts = s.split(t)
		s.parts.Set(t, parts)
	}
	return parts
}

func (s *Shapes) split(t types.Type) (parts []Part) {
	switch {
	case IsTypeParam(t):
		return []Part{{Type: t, Kind: Opaque}}
	case IsHandle(t):
		return []Part{{Type: t, Kind: Handle}}
	case s.isCloser(t):
		return []Part{{Type: t, Kind: Closer, Plain: true}}
	}
	if st, ok := t.Underlying().(*types.Struct); ok {
		for i := range st.NumFields() {
			for _, p := range s.fieldParts(st, i) {
				p.Path = "." + st.Field(i).Name() + p.Path
				if p.Field == nil {
					p.Field = st.Field(i).Origin()
				}
				parts = append(parts, p)
			}
		}
		return parts
	}
	if _, found := Find(t, IsHandle); found != nil {
		return []Part{{Type: t, Kind: Collection}}
	}
	if _, found := Find(t, s.isCloser); found != nil {
		return []Part{{Type: t, Kind: Collection, Plain: true}}
	}
	if _, found := Find(t, IsTypeParam); found != nil {
		return []Part{{Type: t, Kind: Opaque}}
	}
	return nil
}

func (s *Shapes) isCloser(t types.Type) bool { return s.IsCloser != nil && s.IsCloser(t) }

func (s *Shapes) fieldParts(st *types.Struct, i int) []Part {
	if IsOptedOut(st, i) {
		return nil
	}
	return s.Parts(st.Field(i).Type())
}

// Field returns the range that field i takes up among the parts of its struct.
func (s *Shapes) Field(st *types.Struct, i int) (start, end int) {
	for before := range i {
		start += len(s.fieldParts(st, before))
	}
	return start, start + len(s.fieldParts(st, i))
}

// Owns reports whether values of t are known to own references.
func (s *Shapes) Owns(t types.Type) bool {
	for _, p := range s.Parts(t) {
		if p.Kind != Opaque {
			return true
		}
	}
	return false
}

// IsTypeParam reports whether t is a type parameter.
func IsTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// IsOptedOut reports whether field i has the tag that hides it from the runtime.
func IsOptedOut(st *types.Struct, i int) bool {
	return reflect.StructTag(st.Tag(i)).Get("arc") == "-"
}

// Element returns the element type of a slice, an array or a map, and otherwise nil.
func Element(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return t.Elem()
	case *types.Array:
		return t.Elem()
	case *types.Map:
		return t.Elem()
	}
	return nil
}

// Find returns the first type that matches, among t and the types that a value of t
// owns, and the path to it. found is nil if there is none.
func Find(t types.Type, match func(types.Type) bool) (path string, found types.Type) {
	var seen typeutil.Map
	var visit func(path string, t types.Type) (string, types.Type)
	visit = func(path string, t types.Type) (string, types.Type) {
		if seen.Set(t, true) != nil {
			return "", nil
		}
		if match(t) {
			return path, t
		}
		if array, ok := t.Underlying().(*types.Array); IsHandle(t) || ok && array.Len() == 0 {
			return "", nil
		}
		if elem := Element(t); elem != nil {
			return visit(path+"[…]", elem)
		}
		st, _ := t.Underlying().(*types.Struct)
		for i := 0; st != nil && i < st.NumFields(); i++ {
			if !IsOptedOut(st, i) {
				if path, found := visit(path+"."+st.Field(i).Name(), st.Field(i).Type()); found != nil {
					return path, found
				}
			}
		}
		return "", nil
	}
	path, found = visit("", t)
	return strings.TrimPrefix(path, "."), found
}
