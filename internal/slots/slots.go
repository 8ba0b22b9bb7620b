// Package slots answers questions about the Atomic fields of Go types: which types
// they can join in a cycle, and why the cycle collector passes over a given one.
package slots

import (
	"reflect"
	"slices"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/witness"
)

// Types is a growing set of types, which knows those that can be on a cycle of Atomic
// fields at fixed offsets. A slot for a base also holds its subclasses, so adding a type
// can put earlier ones on a cycle. The zero Types is empty.
type Types struct{ all map[reflect.Type]*node }

type node struct {
	bases, targets []reflect.Type // a nil target stands for any type
	to, from       []*node
	onCycle        bool
}

func (n *node) canHold(other *node) bool {
	return slices.ContainsFunc(n.targets, func(t reflect.Type) bool { return t == nil || slices.Contains(other.bases, t) })
}

// Add adds a type, unless the set has it.
func (s *Types) Add(t reflect.Type) {
	if s.all == nil {
		s.all = map[reflect.Type]*node{}
	} else if s.all[t] != nil {
		return
	}
	added := &node{bases: slices.Collect(mark.Bases(t)), targets: appendTargets(nil, t, nil)}
	s.all[t] = added
	for _, n := range s.all {
		if added.canHold(n) {
			added.to, n.from = append(added.to, n), append(n.from, added)
		}
		if n != added && n.canHold(added) {
			n.to, added.from = append(n.to, added), append(added.from, n)
		}
	}
	// Each new cycle passes through the new type.
	ahead, behind := map[*node]bool{}, map[*node]bool{}
	added.reach(ahead, func(n *node) []*node { return n.to })
	added.reach(behind, func(n *node) []*node { return n.from })
	for n := range ahead {
		n.onCycle = n.onCycle || behind[n]
	}
}

func (n *node) reach(seen map[*node]bool, next func(*node) []*node) {
	for _, other := range next(n) {
		if !seen[other] {
			seen[other] = true
			other.reach(seen, next)
		}
	}
}

// CanBeOnCycle reports whether the slots of the types in the set can lead from t back to t.
func (s *Types) CanBeOnCycle(t reflect.Type) bool { return s.all[t] != nil && s.all[t].onCycle }

// appendTargets appends what each slot of t is for. pointee is the T of the typed
// handle that t is a field of, if it is one.
func appendTargets(targets []reflect.Type, t, pointee reflect.Type) []reflect.Type {
	if step, ok := witness.Leaf(t); ok {
		if step.Kind == witness.Atomic {
			targets = append(targets, pointee)
		}
		return targets
	}
	switch t.Kind() {
	case reflect.Array:
		return appendTargets(targets, t.Elem(), nil)
	case reflect.Struct:
		for field := range t.Fields() {
			switch tag := field.Tag.Get("arc"); {
			case tag == "." && field.Index[0] == 1 && isTypedHandle(t):
				targets = appendTargets(targets, field.Type, mark.Pointee(t))
			case tag != "-":
				targets = appendTargets(targets, field.Type, nil)
			}
		}
	}
	return targets
}

// isTypedHandle reports whether a struct's first field is a [0]func(*T).
func isTypedHandle(t reflect.Type) bool {
	first := t.Field(0).Type
	return first.Kind() == reflect.Array && first.Elem().Kind() == reflect.Func &&
		first.Elem().NumIn() == 1 && first.Elem().In(0).Kind() == reflect.Pointer
}
