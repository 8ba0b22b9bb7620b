package layout

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// maxPartialOrders bounds the sets of placed fields that a search remembers.
// n fields make at most 2^n.
const maxPartialOrders = 1 << 16

// A kind is the fields that are interchangeable as far as padding goes: they
// agree in alignment, and in size modulo the record's alignment.
type kind struct {
	alignment, residue int
	pieces             [][]slot // each is placed as a unit
	left               int      // pieces not yet placed
}

// A search is a branch and bound over orders of kinds. It counts only residues,
// so its offsets are congruent to the real ones and have the same padding.
type search struct {
	kinds   []*kind
	modulus int

	order    []*kind // of the pieces placed so far
	best     []*kind // nil while the declared order is unbeaten
	bestEnd  int
	sweeps   int            // spent by hopeless
	earliest map[string]int // by the pieces left, the least offset reached with them
}

func newSearch(r *record, size, alignment int) *search {
	s := &search{modulus: alignment, bestEnd: size, earliest: map[string]int{}}
	for _, field := range r.slots {
		k := s.kindOf(field.shape)
		s.bestEnd -= field.shape.size - k.residue
		if k.residue == 0 && k.left > 0 {
			// After one of these the next needs no padding and changes nothing,
			// so some best order has them all together.
			k.pieces[0] = append(k.pieces[0], field)
			continue
		}
		k.pieces = append(k.pieces, []slot{field})
		k.left++
	}
	return s
}

func (s *search) kindOf(field *shape) *kind {
	residue := field.size % s.modulus
	for _, k := range s.kinds {
		if k.alignment == field.alignment && k.residue == residue {
			return k
		}
	}
	k := &kind{alignment: field.alignment, residue: residue}
	s.kinds = append(s.kinds, k)
	return k
}

// visit tries each way to go on from offset that could beat the best order. It
// reports false if it ran into the limit.
func (s *search) visit(offset int) bool {
	if s.slack(offset) < 0 {
		return true
	}
	next := s.candidates(offset)
	if len(next) == 0 {
		s.best, s.bestEnd = slices.Clone(s.order), offset
		return true
	}

	// With the same pieces left, starting later never ends sooner.
	key := s.key()
	if earliest, seen := s.earliest[key]; seen && earliest <= offset {
		return true
	} else if !seen && len(s.earliest) == maxPartialOrders {
		return false
	}
	s.earliest[key] = offset

	tested := -1
	for _, k := range next {
		if tested != s.bestEnd {
			if tested = s.bestEnd; s.hopeless(offset) {
				break
			}
		}
		k.left--
		s.order = append(s.order, k)
		ok := s.visit(k.after(offset))
		s.order = s.order[:len(s.order)-1]
		k.left++
		if !ok {
			return false
		}
	}
	return true
}

func (k *kind) after(offset int) int { return alignUp(offset, k.alignment) + k.residue }

// candidates lists the kinds with pieces left, most promising first: least
// padding now, then the strictest alignment, then the least tail padding.
func (s *search) candidates(offset int) []*kind {
	next := slices.DeleteFunc(slices.Clone(s.kinds), func(k *kind) bool { return k.left == 0 })
	slices.SortStableFunc(next, func(a, b *kind) int {
		return cmp.Or(
			cmp.Compare(alignUp(offset, a.alignment), alignUp(offset, b.alignment)),
			cmp.Compare(b.alignment, a.alignment),
			cmp.Compare(gap(a.residue, a.alignment), gap(b.residue, b.alignment)),
			cmp.Compare(b.residue, a.residue),
		)
	})
	return next
}

// gap is the distance from n up to a multiple of alignment.
func gap(n, alignment int) int { return alignUp(n, alignment) - n }

func (s *search) key() string {
	key := make([]byte, 0, 2*len(s.kinds))
	for _, k := range s.kinds {
		key = binary.AppendUvarint(key, uint64(k.left))
	}
	return string(key)
}

// slots returns the fields in the best order. Those of one kind keep theirs.
func (s *search) slots() []slot {
	var slots []slot
	for _, k := range s.best {
		slots = append(slots, k.pieces[len(k.pieces)-k.left]...)
		k.left--
	}
	return slots
}
