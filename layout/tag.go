package layout

import (
	"math/bits"
	"slices"
)

// A Tag says how an enum tells its cases apart. It is zero for an enum of at
// most one case, and for other types.
type Tag struct {
	ExtraInhabitants int // cases stored as extra inhabitants of the only payload
	SpareBits        int // tag bits kept in bits that are spare in every payload
	Bytes            int // tag bytes that follow the payload, or stand alone
}

// An encoding is how an enum's cases share its bytes.
type encoding struct {
	Tag
	mask []byte // the payload's bits that hold the tag; bytes past its end have none

	payloads []*shape
	empty    int            // cases without a payload
	common   []byte         // the bits that are spare in all of several payloads, mask included
	numbers  map[string]int // of the named cases: those with payloads come first
}

// A strategy is what an enum's payloads allow of its layout.
type strategy struct {
	useSpareBits bool
	atRunTime    bool // the runtime lays it out, not the compiler
}

// tagBits returns how many bits it takes to tell tags apart. The runtime widens
// the tag one value sooner than it must: it gives 256 tags two bytes.
func (how strategy) tagBits(tags int) int {
	if how.atRunTime && (tags == 1<<8 || tags == 1<<16) {
		tags++
	}
	return bitsFor(tags)
}

// encode lays out an enum from its payloads and its number of cases without one.
func (w *walker) encode(payloads []*shape, empty int, how strategy) (*shape, error) {
	s := plain(0, 1)
	s.cases = &encoding{payloads: payloads, empty: empty}
	for _, p := range payloads {
		s.size = max(s.size, p.size)
		s.alignment = max(s.alignment, p.alignment)
		s.traits = s.traits.and(p.traits)
	}

	var tagBits int // those that need bytes of their own
	switch {
	case len(payloads) == 0:
		tagBits = s.encodeNoPayload(empty)
	case len(payloads) == 1:
		tagBits = s.encodeOnePayload(payloads[0], empty, how)
	case how.useSpareBits && s.size > maxTracked:
		return nil, w.fail(ErrLimit, "an enum with several payloads may have none over %d bytes, and one has %d", maxTracked, s.size)
	default:
		if how.useSpareBits {
			s.spare = commonSpareBits(payloads, s.size)
		}
		tagBits = s.encodeManyPayloads(len(payloads), empty, how)
	}
	return s, w.appendTag(s, tagBits)
}

// encodeNoPayload numbers the cases in an aligned integer. The numbers left over
// are extra inhabitants.
func (s *shape) encodeNoPayload(cases int) (tagBits int) {
	tagBits = bitsFor(cases)
	if tagBits > 0 {
		s.alignment = bytesFor(tagBits)
		s.extraInhabitants = unusedValues(8*bytesFor(tagBits), cases)
	}
	return tagBits
}

// encodeOnePayload gives the empty cases the payload's extra inhabitants. Any
// that find none are numbered in the payload's bytes, under tags from 1 up.
func (s *shape) encodeOnePayload(payload *shape, empty int, how strategy) (tagBits int) {
	if empty == 0 {
		s.spare = slices.Clone(payload.spare)
	}
	taken := min(empty, payload.extraInhabitants)
	s.cases.ExtraInhabitants = taken
	s.extraInhabitants = payload.extraInhabitants - taken
	return how.tagBits(1 + tagsFor(empty-taken, 8*min(s.size, wordSize)))
}

// encodeManyPayloads gives each payload a tag, and numbers the empty cases in
// the bits that are not spare, under further tags. The tag takes what it needs
// of s.spare, highest bit first.
func (s *shape) encodeManyPayloads(payloads, empty int, how strategy) (tagBits int) {
	spare := countBits(s.spare)
	tags := payloads + tagsFor(empty, 8*min(s.size, maxTracked)-spare)
	s.cases.SpareBits = min(bitsFor(tags), spare)
	tagBits = how.tagBits(tags) - s.cases.SpareBits
	s.extraInhabitants = unusedValues(spare+alignUp(tagBits, 8), tags)

	s.cases.mask, s.cases.common = make([]byte, len(s.spare)), slices.Clone(s.spare)
	i := len(s.spare) - 1
	for range s.cases.SpareBits {
		for s.spare[i] == 0 {
			i--
		}
		top := byte(1) << (bits.Len8(s.spare[i]) - 1)
		s.spare[i] &^= top
		s.cases.mask[i] |= top
	}
	return tagBits
}

// commonSpareBits returns the bits that no payload uses. Those past the end of
// a short payload count as unused by it.
func commonSpareBits(payloads []*shape, size int) []byte {
	common := slices.Repeat([]byte{0xFF}, size)
	for _, p := range payloads {
		for i, b := range p.spare {
			common[i] &= b
		}
		clear(common[len(p.spare):p.size])
	}
	return common
}

// appendTag adds bytes for tagBits bits, unaligned. Their high bits stay spare.
func (w *walker) appendTag(s *shape, tagBits int) error {
	tag := plain(bytesFor(tagBits), 1)
	end, err := w.extend(s.size, tag.size)
	if err != nil {
		return err
	}
	for i := range tag.size {
		tag.spare = append(tag.spare, byte(^uint64(0)<<tagBits>>(8*i)))
	}
	s.appendSpare(s.size, tag)
	s.size, s.cases.Bytes = end, tag.size
	return nil
}

// tagsFor returns how many tags it takes to number cases in a field of n bits.
func tagsFor(cases, n int) int {
	perTag := 1 << min(n, 32)
	return (cases + perTag - 1) / perTag
}

// bitsFor returns how many bits tell n values apart.
func bitsFor(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

// bytesFor returns the width of the integer that holds n tag bits: 0, 1, 2 or 4.
func bytesFor(n int) int {
	if n > 16 {
		return 4
	}
	return (n + 7) / 8
}

// unusedValues counts the values of n bits that are not among the first used.
func unusedValues(n, used int) int {
	return min(1<<min(n, 32)-used, maxExtraInhabitants)
}
