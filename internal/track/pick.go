package track

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/swiftarc/swiftarc/internal/heap"
)

// This file keeps the types whose new objects are all tracked.

// An objectType is what picking needs to know of an *object.Type.
type objectType struct {
	class  *heap.Class
	name   string // which several types may have
	goType reflect.Type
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
	t := objectType{class, name, goType}
	picks.enlisted = append(picks.enlisted, t)
	t.updateDetour()
}

func (t objectType) updateDetour() {
	t.class.SetDetour(heap.TypeTracked, picks.names[t.name] || picks.goTypes[t.goType])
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
				delete(picks.names, t.name)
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
			if seen = seen || t.name == name; t.name == name && !on {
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
