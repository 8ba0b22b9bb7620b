package heap

import "github.com/swiftarc/swiftarc/internal/proc"

// In a build with the race detector, each cell has a byte that stands for its counts. An
// atomic retain or release reads it and a nonatomic one writes it, so the detector reports
// a nonatomic one that is not ordered with another of either kind.
type uses [proc.RaceOnly][PageEntries][chunkBytes / HeaderSize]byte

func useOf(h Handle) *byte {
	page, entry, cell := h.Place()
	return &pages()[page].uses[:][0][entry][cell]
}

// NoteSharedUse records an atomic change of h's counts. Only such a build may call it.
func NoteSharedUse(h Handle) { proc.RaceRead(useOf(h)) }

// NoteExclusiveUse records a nonatomic change of h's counts. Only such a build may call it.
func NoteExclusiveUse(h Handle) { proc.RaceWrite(useOf(h)) }
