package layout

import (
	"math/bits"
	"slices"
)

// A CaseByte is a byte of an enum in which one case has certain bits.
type CaseByte struct {
	Offset int
	Mask   byte // the bits that the case decides
	Value  byte // what they are
}

// CaseBytes returns the bytes that tell the named case of an enum from the others, in
// order: its tag, its number among the cases without a payload, or the extra inhabitant
// that stands for it. An optional's cases are "none" and "some".
//
// There are none for a case that is known only by being no other, such as "some" in
// Bool?, and none if the type has no such case.
func (l Layout) CaseBytes(name string) []CaseByte {
	if l.shape == nil || l.shape.cases == nil {
		return nil
	}
	e := l.shape.cases
	n, ok := e.numbers[name]
	if !ok {
		return nil
	}
	area := l.shape.size - e.Bytes
	var marks []CaseByte
	tag := n
	switch i := n - len(e.payloads); {
	case i < 0 || len(e.payloads) == 0:
	case i < e.ExtraInhabitants:
		marks, tag = e.payloads[0].inhabitant(i), 0
	default:
		i -= e.ExtraInhabitants
		field := e.numberField(area)
		marks, tag = scatter(i, field), len(e.payloads)+i>>countBits(field)
	}
	marks = append(marks, scatter(tag, e.mask)...)
	return merged(append(marks, integer(tag>>e.SpareBits, area, e.Bytes)...))
}

// numberField returns the bits that number the cases without a payload: the lowest of
// those that are not spare, in as many bytes as it takes. Swift clears the rest.
func (e *encoding) numberField(area int) (field []byte) {
	for need := bitsFor(e.empty - e.ExtraInhabitants); need > 0 && len(field) < area; {
		used := byte(0xFF)
		if len(field) < len(e.common) {
			used = ^e.common[len(field)]
		}
		field, need = append(field, used), need-bits.OnesCount8(used)
	}
	return field
}

// A niche is where a leaf keeps its extra inhabitants: they count up from first, in
// the word at offset, or in the whole of a smaller leaf.
type niche struct {
	offset, first int
	oddTable      bool // the witness table that follows has its lowest bit set
}

// inhabitant returns the bytes of extra inhabitant number i.
func (s *shape) inhabitant(i int) []CaseByte {
	switch e := s.cases; {
	case s.record != nil:
		slots := s.record.slots
		most := slots[slices.IndexFunc(slots, func(f slot) bool { return f.shape.extraInhabitants == s.extraInhabitants })]
		marks := most.shape.inhabitant(i)
		for j := range marks {
			marks[j].Offset += most.offset
		}
		return marks
	case s.repeated != nil:
		return s.repeated.shape.inhabitant(i)
	case e == nil:
		marks := integer(s.niche.first+i, s.niche.offset, min(s.size, wordSize))
		if s.niche.oddTable {
			marks = append(marks, integer(1, wordSize, wordSize)...)
		}
		return marks
	case len(e.payloads) == 0:
		return integer(e.empty+i, 0, s.size)
	case len(e.payloads) == 1:
		return e.payloads[0].inhabitant(e.ExtraInhabitants + i)
	default:
		return e.unusedTag(i, s.size-e.Bytes)
	}
}

// unusedTag returns extra inhabitant i of an enum with several payloads. They count
// down from all ones in at most 32 spare bits, and are rotated so that the bits of the
// tag change first.
func (e *encoding) unusedTag(i, area int) []CaseByte {
	spare := countBits(e.common)
	n := int(^uint32(i))
	if width, left := min(spare, 32), spare-e.SpareBits; 0 < left && left < 32 {
		n &= 1<<width - 1
		n = (n<<left | n>>(width-left)) & (1<<width - 1)
	}
	return append(scatter(n, e.common), integer(n>>spare, area, e.Bytes)...)
}

// scatter spreads the bits of n over those that are set in mask, lowest first.
func scatter(n int, mask []byte) (marks []CaseByte) {
	for offset, m := range mask {
		if m == 0 {
			continue
		}
		b := CaseByte{Offset: offset, Mask: m}
		for ; m != 0; m, n = m&(m-1), n>>1 {
			b.Value |= (m & -m) * byte(n&1)
		}
		marks = append(marks, b)
	}
	return marks
}

// integer returns n as size little-endian bytes at offset.
func integer(n, offset, size int) (marks []CaseByte) {
	for i := range size {
		marks = append(marks, CaseByte{offset + i, 0xFF, byte(n >> (8 * i))})
	}
	return marks
}

func countBits(mask []byte) (n int) {
	for _, b := range mask {
		n += bits.OnesCount8(b)
	}
	return n
}

// merged sorts marks, and joins those of one byte.
func merged(marks []CaseByte) (all []CaseByte) {
	slices.SortFunc(marks, func(a, b CaseByte) int { return a.Offset - b.Offset })
	for _, m := range marks {
		if last := len(all) - 1; last >= 0 && all[last].Offset == m.Offset {
			all[last].Mask |= m.Mask
			all[last].Value |= m.Value
		} else {
			all = append(all, m)
		}
	}
	return all
}
