package layout

import (
	"bytes"
	"math"
)

const (
	wordSize     = 8
	bufferWords  = 3  // an existential's inline buffer, and a non-fixed global's
	headerSize   = 16 // an object's metadata pointer and count word
	maxAlignment = 16

	// maxSize is the largest size whose stride still fits in an Int.
	maxSize = math.MaxInt &^ (maxAlignment - 1)

	// maxExtraInhabitants is the most that a value witness table can record.
	maxExtraInhabitants = math.MaxInt32

	// lowAddresses counts the addresses of the first page, where nothing is mapped.
	lowAddresses = 4096

	// maxTracked is the largest size for which spare bits are kept.
	maxTracked = 1 << 16
)

// A shape is all that an enclosing type needs to know of a type. It does not
// change once measure has returned it.
type shape struct {
	size, alignment  int
	extraInhabitants int
	padding          int // unused bytes between fields, at any depth

	// spare has a set bit for each bit that no value uses. Bytes past its end
	// have none. It means nothing when size > maxTracked.
	spare []byte

	traits

	niche niche // of a shape that has none of the three below

	// At most one of these is set.
	record   *record
	repeated *repetition
	cases    *encoding
}

// traits are the properties that a type has only if all its parts have them.
type traits struct {
	pod      bool // copying and destroying need no code
	takable  bool // a move is a copy of the bytes
	loadable bool // the compiler may hold it in registers
	fixed    bool // clients know the layout at compile time
}

var allTraits = traits{pod: true, takable: true, loadable: true, fixed: true}

func (t traits) and(u traits) traits {
	return traits{t.pod && u.pod, t.takable && u.takable, t.loadable && u.loadable, t.fixed && u.fixed}
}

func (s *shape) stride() int { return max(1, alignUp(s.size, s.alignment)) }

func alignUp(n, alignment int) int { return (n + alignment - 1) &^ (alignment - 1) }

// plain is a shape in which every bit pattern is a value.
func plain(size, alignment int) *shape {
	return &shape{size: size, alignment: alignment, traits: allTraits}
}

func boolShape() *shape {
	s := plain(1, 1)
	s.extraInhabitants, s.spare = 254, []byte{0xFE}
	s.niche.first = 2
	return s
}

// pointerShape may hold any address but null.
func pointerShape() *shape {
	s := plain(wordSize, wordSize)
	s.extraInhabitants = 1
	return s
}

// opaqueWords is n words, among them a reference that promises no spare bits.
func opaqueWords(n int) *shape {
	s := plain(n*wordSize, wordSize)
	s.extraInhabitants, s.pod = lowAddresses, false
	return s
}

// cFunctionShape is the address of code, which need not be aligned.
func cFunctionShape() *shape {
	s := opaqueWords(1)
	s.pod = true
	return s
}

// stringShape has its reference in the second word.
func stringShape() *shape {
	s := opaqueWords(2)
	s.niche.offset = wordSize
	return s
}

// referenceSpare is little-endian: objects are 8-aligned and lie below 2^56.
var referenceSpare = []byte{0x07, 0, 0, 0, 0, 0, 0, 0xFF}

// referenceWords is a counted reference followed by n-1 pointers to tables.
func referenceWords(n int) *shape {
	s := opaqueWords(n)
	s.spare = bytes.Repeat(referenceSpare, n)
	return s
}
