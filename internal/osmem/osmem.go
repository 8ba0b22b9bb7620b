// Package osmem returns memory to the operating system, and asks it how much is held.
package osmem

import (
	"os"
	"unsafe"
)

// Zero clears b. Where the system allows, the whole pages inside b are dropped
// instead of written, so they stop counting as resident at once. Any Go pointers
// that b overlays must be nil already.
func Zero(b []byte) {
	page := os.Getpagesize()
	start := -int(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) & (page - 1) // SAFETY: only the address's low bits are used
	end := start + (len(b)-start)&^(page-1)
	if end <= start || !drop(b[start:end]) {
		clear(b)
		return
	}
	clear(b[:start])
	clear(b[end:])
}
