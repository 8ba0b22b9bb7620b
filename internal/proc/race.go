//go:build race

package proc

import (
	"runtime"
	"unsafe"
)

const (
	// Race reports whether the race detector is built in.
	Race = true
	// RaceOnly is the length of an array that only the race detector needs.
	RaceOnly = 1
)

// RaceRead tells the detector of a read.
func RaceRead(p *byte) { runtime.RaceRead(unsafe.Pointer(p)) } // SAFETY: only an address

// RaceWrite tells the detector of a write.
func RaceWrite(p *byte) { runtime.RaceWrite(unsafe.Pointer(p)) } // SAFETY: only an address

// Unordered runs f without the detector taking its atomic operations as synchronization.
// f may read only by atomic operations, or what never changes.
func Unordered(f func()) {
	runtime.RaceDisable()
	defer runtime.RaceEnable()
	f()
}
