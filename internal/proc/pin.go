//go:build !race && !purego

package proc

import _ "unsafe" // for go:linkname

// Pin returns a small index that no other goroutine gets until [Unpin].
// In between, the caller must not block, panic or call unknown code.
//
//go:linkname Pin runtime.procPin
func Pin() int

// Unpin gives back the index that [Pin] returned.
func Unpin(int) { unpin() }

//go:linkname unpin runtime.procUnpin
func unpin()
