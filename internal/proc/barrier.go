package proc

import "runtime"

// Barrier acts as a memory fence on every running goroutine, by stopping the world
// for some microseconds. ReadMemStats is the cheapest exported call that does, and a
// test holds Go to that.
func Barrier() {
	var unused runtime.MemStats
	runtime.ReadMemStats(&unused)
}
