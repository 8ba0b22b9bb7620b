package object

import "fmt"

// A Word is the second word of an object's header. It decodes the headers of real
// Swift objects on 64-bit Linux as well.
//
//	63  62             33  32          31                1  0
//	| 0 | strong refs - 1 | deiniting | unowned refs (+ 1) | 1 |   inline
//	| 1 | 1 |             side table's address >> 3            |   side table
//
// Swift changes the word by compare-and-swap. A retain or release here is one
// atomic add, which looks at the word only afterwards, so the top 31 bits are read
// as one signed number whose ranges lie far apart:
//
//	 2^29 and up    a retain filled the count: it moves to a side table
//	 0 to 2^29-1    inline
//	 just below 0   the last reference is gone, and Deinit is about to be claimed
//	 around -2^29   side table; an add that strays here is undone
//	-2^30+2         immortal; never added to
type Word uint64

const (
	unownedShift = 1
	unownedBits  = 31
	strongShift  = unownedShift + unownedBits + 1

	nativeBit    Word = 1
	unownedOne   Word = 1 << unownedShift
	deinitingBit Word = 1 << (unownedShift + unownedBits)
	strongOne    Word = 1 << strongShift

	freshWord    = nativeBit | unownedOne
	tableBits    = Word(3) << 62
	immortalWord = Word(0x80000004_ffffffff)

	// The largest counts that stay inline, as Swift reports them. Half of the
	// strong field is left as room for retains that race with the move.
	maxInlineStrong  = 1 << 29
	maxInlineUnowned = 1<<unownedBits - 2
)

// extra returns the top 31 bits: for an inline word, the strong references beyond the first.
func (w Word) extra() int { return int(int64(w) >> strongShift) }

// isLive reports whether the word has inline counts, and they say Live.
func (w Word) isLive() bool { return w&(1<<63|deinitingBit) == 0 }

// HasSideTable reports whether the word points to a side table. The methods that
// return counts and flags then mean nothing: ask the table.
func (w Word) HasSideTable() bool { return uint(w.extra()+3<<28) < 1<<29 }

// SideTable returns the address in a word that has a side table. For an object of
// this runtime it is a place in the heap's directory, not in memory.
func (w Word) SideTable() uintptr { return uintptr(w&^tableBits) << 3 }

// IsImmortal reports whether retains and releases leave the word alone.
func (w Word) IsImmortal() bool { return w.extra() < -3<<28 }

// IsDeiniting reports whether Deinit has started. The bit stays set afterwards.
func (w Word) IsDeiniting() bool { return w&deinitingBit != 0 }

// Strong returns the strong count as Swift reports it, which is never 0.
func (w Word) Strong() int {
	if w.IsImmortal() {
		return w.extra()&(1<<30-1) + 1
	}
	return max(w.extra(), 0) + 1
}

// Unowned returns the unowned count as Swift reports it: one more than the unowned
// references, until the object is Deinited.
func (w Word) Unowned() int { return int(w>>unownedShift) & (1<<unownedBits - 1) }

// String returns the word in hexadecimal, as two halves: "0x00000002_00000003".
func (w Word) String() string { return fmt.Sprintf("0x%08x_%08x", uint32(w>>32), uint32(w)) }
