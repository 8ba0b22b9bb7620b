// Package external remembers what each object holds outside Go's heap, as a size or
// a name, so that statistics can show it without reading payloads.
package external

import (
	"sync"

	"github.com/swiftarc/swiftarc/lifecycle"
)

var (
	mu    sync.RWMutex
	bytes = map[lifecycle.ID]int{}
)

// Set records that the object holds n bytes. Zero forgets the object.
func Set(id lifecycle.ID, n int) {
	mu.Lock()
	defer mu.Unlock()
	if n == 0 {
		delete(bytes, id)
	} else {
		bytes[id] = n
	}
}

// Bytes returns what was last set for the object.
func Bytes(id lifecycle.ID) int {
	mu.RLock()
	defer mu.RUnlock()
	return bytes[id]
}
