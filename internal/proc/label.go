//go:build !purego

package proc

import "unsafe"

// CurrentLabel returns the identity of the calling goroutine's pprof labels.
// Goroutines inherit it from the one that starts them.
func CurrentLabel() Label { return Label{profLabel()} }

//go:linkname profLabel runtime/pprof.runtime_getProfLabel
func profLabel() unsafe.Pointer

// PureGo reports whether the purego build tag is set.
const PureGo = false
