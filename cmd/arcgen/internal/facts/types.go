package facts

import (
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/model"
)

// Owns reports whether values of t hold references, or may in some instance of a generic
// function. For a tuple, it reports whether any member does.
func (p *Program) Owns(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(Members(tuple), p.Owns)
	}
	return slices.ContainsFunc(p.shapes.Parts(t), func(part model.Part) bool {
		return part.Kind != model.Opaque || holds(part.Type, p.mayOwn)
	})
}

// ownsPart reports whether t holds references at a path of fields, or under it.
func (p *Program) ownsPart(t types.Type, path string) bool {
	return p.Owns(t) && slices.ContainsFunc(p.shapes.Parts(t), func(part model.Part) bool {
		return strings.HasPrefix(part.Path+".", path+".")
	})
}

// mayOwn reports whether t is a type parameter that an owning type satisfies.
func (p *Program) mayOwn(t types.Type) bool {
	if !model.IsTypeParam(t) || types.Comparable(t) { // no handle is comparable
		return false
	}
	allowed := terms(t)
	return len(allowed) == 0 || slices.ContainsFunc(allowed, p.Owns)
}

func holds(t types.Type, match func(types.Type) bool) bool {
	_, found := model.Find(t, match)
	return found != nil
}

// terms returns the types that a constraint lists, or none if it lists none.
func terms(t types.Type) (listed []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			listed = append(listed, terms(embedded)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			listed = append(listed, terms(term.Type())...)
		}
	default:
		listed = append(listed, t)
	}
	return listed
}

// Shape returns the underlying type, which for a type parameter is that of the one type
// that its constraint lists.
func Shape(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	if listed := terms(t); len(listed) == 1 {
		return listed[0]
	}
	return t.Underlying()
}

// Is reports whether the [Shape] of t is a T.
func Is[T types.Type](t types.Type) bool {
	_, ok := Shape(t).(T)
	return ok
}

// Pointee returns what t points to, or nil if it is no pointer.
func Pointee(t types.Type) types.Type {
	if pointer, ok := Shape(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return nil
}

// Members returns the types in a tuple, or else t alone.
func Members(t types.Type) (members []types.Type) {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	for v := range tuple.Variables() {
		members = append(members, v.Type())
	}
	return members
}

// IsInterface reports whether t is an interface, and not a type parameter.
func IsInterface(t types.Type) bool { return t != nil && types.IsInterface(t) && !model.IsTypeParam(t) }

// IsCollection reports whether t is a slice or a map, whose copies share their elements.
func IsCollection(t types.Type) bool { return Is[*types.Slice](t) || Is[*types.Map](t) }

// IsCopyable reports whether a value of an owning type can have a second owner.
func IsCopyable(t types.Type) bool {
	return !holds(t, func(t types.Type) bool {
		if model.IsHandle(t) {
			return model.Copier(t) == ""
		}
		return Is[*types.Struct](t) && model.HasMethod(t, "Deinit")
	})
}

// CanPoint reports whether a value of t can be a loan, or have one in it.
func CanPoint(t types.Type) bool {
	if t == nil || model.IsHandle(t) || types.Identical(t, types.Universe.Lookup("error").Type()) {
		return false
	}
	switch shape := Shape(t).(type) {
	case *types.Pointer, *types.Slice, *types.Signature:
		return true
	case *types.Interface:
		return !model.IsTypeParam(t)
	case *types.Basic:
		return shape.Kind() == types.UnsafePointer
	case *types.Array:
		return CanPoint(shape.Elem())
	case *types.Tuple:
		return slices.ContainsFunc(Members(shape), CanPoint)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(shape.Fields()), func(f *types.Var) bool { return CanPoint(f.Type()) })
	}
	return false
}
