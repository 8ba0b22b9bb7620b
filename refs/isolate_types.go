package refs

import (
	"reflect"
	"slices"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/object"
)

// A typeGraph says what an object could refer to, from its type alone and without
// reading it. It lasts for one proof, because a later one may meet new subclasses.
type typeGraph struct {
	reaches    map[*object.Type]*reach
	subclasses map[reflect.Type][]reflect.Type // by each of their bases
}

// A reach is the types of the objects that one type leads to by counted references.
type reach struct {
	anything bool // it has an untyped reference or a variant on the way
	objects  map[reflect.Type]bool
	visited  map[reflect.Type]bool
}

// leadsTo reports whether a path of one or more edges could lead from one type to another.
func (g *typeGraph) leadsTo(from, to *object.Type) bool {
	if g.reaches == nil {
		g.reaches, g.subclasses = map[*object.Type]*reach{}, findSubclasses()
	}
	r := g.reaches[from]
	if r == nil {
		r = &reach{objects: map[reflect.Type]bool{}, visited: map[reflect.Type]bool{}}
		g.reaches[from] = r
		g.visitValue(r, from.GoType())
	}
	return r.anything || r.objects[to.GoType()]
}

// findSubclasses covers each type that has been used.
func findSubclasses() map[reflect.Type][]reflect.Type {
	subclasses := map[reflect.Type][]reflect.Type{}
	for _, class := range heap.Classes() {
		if owner, ok := class.Owner.(*object.Type); ok {
			for base := range mark.Bases(owner.GoType()) {
				subclasses[base] = append(subclasses[base], owner.GoType())
			}
		}
	}
	return subclasses
}

// visitObject follows a handle to a t, which may be to a subclass.
func (g *typeGraph) visitObject(r *reach, t reflect.Type) {
	if !r.objects[t] {
		r.objects[t] = true
		g.visitValue(r, t)
		for _, sub := range g.subclasses[t] {
			g.visitObject(r, sub)
		}
	}
}

// visitValue follows what a value owns, as the value witnesses do.
func (g *typeGraph) visitValue(r *reach, t reflect.Type) {
	if r.visited[t] {
		return
	}
	r.visited[t] = true
	r.anything = r.anything || t.Implements(reflect.TypeFor[variantMark]())
	switch t.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		g.visitValue(r, t.Elem())
	case reflect.Struct:
		if pointee, ok := pointeeOf(t); ok {
			g.visitObject(r, pointee)
		} else if isUntypedHandle(t) {
			r.anything = true
		} else {
			for field := range t.Fields() {
				if field.Tag.Get("arc") != "-" {
					g.visitValue(r, field.Type)
				}
			}
		}
	}
}

// A variantMark is described at mark.Memory.
type variantMark interface {
	Holds(mark.Memory) *object.Type
}

var untypedHandles = []reflect.Type{
	reflect.TypeFor[object.Strong](), reflect.TypeFor[object.Atomic](),
	reflect.TypeFor[object.Weak](), reflect.TypeFor[object.Unowned](),
}

func isUntypedHandle(t reflect.Type) bool {
	return slices.ContainsFunc(untypedHandles, t.ConvertibleTo)
}

// pointeeOf returns T for a counted handle of this package, each of which starts with
// a [0]func(*T) and ends with its untyped form.
func pointeeOf(t reflect.Type) (reflect.Type, bool) {
	if t.NumField() < 2 || t.Field(0).PkgPath != reflect.TypeFor[Scope]().PkgPath() || !isUntypedHandle(t.Field(t.NumField()-1).Type) {
		return nil, false
	}
	guard := t.Field(0).Type
	if guard.Kind() != reflect.Array || guard.Elem().NumOut() > 0 { // a Closure's has a result
		return nil, false
	}
	return mark.Pointee(t), true
}
