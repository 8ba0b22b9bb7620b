package existential

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
)

var _ mark.Glanceable = variant{}

// Glance goes by the flags of the type word, which it must not follow.
func (variant) Glance(words []uint64) mark.Sight {
	switch flags := words[unsafe.Offsetof(Any{}.typ)/8]; { // SAFETY: only an offset
	case flags&referencesBit == 0:
		return mark.HoldsNothing
	case flags&(inlineBit|cellBit) == 0:
		return mark.StartsWithStrong
	}
	return mark.OutOfSight
}
