//go:build race || purego

package proc

import "sync"

// The race detector cannot see that pinning excludes other goroutines, so its
// builds take a lock, as purego builds must.
var shards [4]sync.Mutex

// Pin returns a small index that no other goroutine gets until [Unpin].
// In between, the caller must not block, panic or call unknown code.
func Pin() int {
	for i := range shards {
		if shards[i].TryLock() {
			return i
		}
	}
	shards[0].Lock()
	return 0
}

// Unpin gives back the index that [Pin] returned.
func Unpin(i int) { shards[i].Unlock() }
