package proc

import (
	"runtime"
	"weak"
)

// A LabelKey identifies a [Label] without keeping it in memory.
type LabelKey struct{ set weak.Pointer[byte] }

// Key returns the label's key, which is zero for the zero Label.
func (l Label) Key() LabelKey {
	return LabelKey{weak.Make((*byte)(l.set))} // SAFETY: never dereferenced
}

// WhenUnused calls forget some time after no goroutine has the label, and no copy of it is
// left. The label must not be zero.
func (l Label) WhenUnused(forget func(LabelKey)) {
	runtime.AddCleanup((*byte)(l.set), forget, l.Key()) // SAFETY: as in Key
}
