package external

import (
	"sync"

	"github.com/swiftarc/swiftarc/lifecycle"
)

var names sync.Map // lifecycle.ID to string

// SetName records what the object holds, for reports to show after its type. All
// that C makes has one Go type, so nothing else tells such objects apart. The empty
// name forgets the object.
func SetName(id lifecycle.ID, name string) {
	if name == "" {
		names.Delete(id)
	} else {
		names.Store(id, name)
	}
}

// Name returns what was last set for the object.
func Name(id lifecycle.ID) string {
	found, _ := names.Load(id)
	name, _ := found.(string)
	return name
}
