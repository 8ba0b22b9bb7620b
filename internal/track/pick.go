package track

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
)

// This file keeps the types whose new objects are all tracked.

// An objectType is what picking needs to know of an *object.Type.
type objectType struct {
	class  *heap.Class
	name   string // which several types may have
	alias  string // what reports call it, if it is behind a closure
	goType reflect.Type
}

// isCalled reports whether name is one that reports print for the type's objects. For
// those that C makes, they add a name in brackets, which is not yet known at their birth.
func (t objectType) isCalled(name string) bool {
	rest, ok := strings.CutPrefix(name, t.name)
	return ok && (rest == "" || rest[0] == '[' && strings.HasSuffix(rest, "]")) || name == t.alias && name != ""
}

var picks = struct {
	sync.Mutex
	enlisted []objectType
	names    map[string]bool
	goTypes  map[reflect.Type]bool
}{names: map[string]bool{}, goTypes: map[reflect.Type]bool{}}

// Enlist makes a type known before its first object is made.
func Enlist(class *heap.Class, name string, goType reflect.Type) {
	picks.Lock()
	defer picks.Unlock()
	t := objectType{class: class, name: name, goType: goType}
	if mark.Has[mark.Closure](goType) {
		t.alias = mark.ClosureName(goType)
	}
	picks.enlisted = append(picks.enlisted, t)
	t.updateDetour()
}

func (t objectType) updateDetour() {
	picked := picks.goTypes[t.goType]
	for name := range picks.names {
		picked = picked || t.isCalled(name)
	}
	t.class.SetDetour(heap.TypeTracked, picked)
}

// PickType starts or ends the tracking of an enlisted type's new objects. Ending it
// also ends that by its name.
func PickType(goType reflect.Type, on bool) {
	repick(func() {
		if on {
			picks.goTypes[goType] = true
			return
		}
		delete(picks.goTypes, goType)
		for _, t := range picks.enlisted {
			if t.goType == goType {
				maps.DeleteFunc(picks.names, func(name string, _ bool) bool { return t.isCalled(name) })
			}
		}
	})
}

// PickName is [PickType] for the types with a name, enlisted or yet to be. It reports
// whether any is enlisted.
func PickName(name string, on bool) (seen bool) {
	repick(func() {
		if picks.names[name] = true; !on {
			delete(picks.names, name)
		}
		for _, t := range picks.enlisted {
			if seen = seen || t.isCalled(name); t.isCalled(name) && !on {
				delete(picks.goTypes, t.goType)
			}
		}
	})
	return seen
}

func repick(edit func()) {
	picks.Lock()
	defer picks.Unlock()
	edit()
	for _, t := range picks.enlisted {
		t.updateDetour()
	}
}

// Picked returns the names of the types that are picked, in order.
func Picked() []string {
	picks.Lock()
	defer picks.Unlock()
	names := slices.Collect(maps.Keys(picks.names))
	for _, t := range picks.enlisted {
		if picks.goTypes[t.goType] {
			names = append(names, t.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
