package layout

import "math"

// These ration the work of hopeless. They affect speed, never the answer.
const (
	sweepsPerTest   = 200
	sweepsPerSearch = 1_000_000
)

// slack is the most padding that the pieces left can have from offset on and
// still beat the best order.
func (s *search) slack(offset int) int {
	for _, k := range s.kinds {
		offset += k.left * k.residue
	}
	return s.bestEnd - 1 - offset
}

// A dial has a number for each offset modulo the record's alignment.
type dial [maxAlignment]float64

// hopeless reports whether it can prove that no way to go on from offset beats
// the best order.
//
// A winning order, with its slack written out as one-byte pieces, is a walk
// round the dial from offset to bestEnd-1. Give each position any height. If the
// walk must climb more than its pieces could, each at its steepest place, there
// is no such walk.
//
// To find telling heights, let pieces be split among their places, and shift
// them about to make as many leave each position as arrive. What imbalance
// remains serves as the heights.
func (s *search) hopeless(offset int) bool {
	slack := s.slack(offset)
	if slack < 0 {
		return true
	}
	from, to := offset%s.modulus, (s.bestEnd-1)%s.modulus
	var height dial
	height[to]++
	height[from]--

	flows := make([]flow, 0, len(s.kinds)+1)
	for _, k := range append(s.kinds[:len(s.kinds):len(s.kinds)], &kind{alignment: 1, residue: 1 % s.modulus, left: slack}) {
		if k.left > 0 && k.residue > 0 {
			flows = append(flows, flow{kind: k, mask: s.modulus - 1})
			flows[len(flows)-1].spread(&height)
		}
	}

	const roundoff = 1e-4
	for i := 0; i < sweepsPerTest && s.sweeps < sweepsPerSearch; i++ {
		s.sweeps++
		shortfall := height[to] - height[from]
		for j := range flows {
			f := &flows[j]
			steepest, _ := f.extremes(&height)
			shortfall -= float64(f.left) * f.climb(&height, steepest)
		}
		if shortfall > roundoff {
			return true
		}
		for j := range flows {
			flows[j].balance(&height)
		}
		imbalance := 0.0
		for _, h := range height {
			imbalance += math.Abs(h)
		}
		if imbalance < 0.01 {
			break
		}
	}
	return false
}

// A flow is the pieces of one kind, split among the positions they can start at.
type flow struct {
	*kind
	mask  int // the modulus, less one
	share dial
}

func (f *flow) climb(height *dial, at int) float64 {
	return height[(at+f.residue)&f.mask] - height[at]
}

func (f *flow) add(height *dial, at int, amount float64) {
	f.share[at] += amount
	height[at] += amount
	height[(at+f.residue)&f.mask] -= amount
}

// spread starts the pieces off evenly.
func (f *flow) spread(height *dial) {
	for at := 0; at <= f.mask; at += f.alignment {
		f.add(height, at, float64(f.left*f.alignment)/float64(f.mask+1))
	}
}

// extremes returns the steepest position, and the flattest that has a share.
func (f *flow) extremes(height *dial) (steepest, flattest int) {
	most, least := math.Inf(-1), math.Inf(1)
	for at := 0; at <= f.mask; at += f.alignment {
		c := f.climb(height, at)
		if c > most {
			steepest, most = at, c
		}
		if c < least && f.share[at] > 0 {
			flattest, least = at, c
		}
	}
	return steepest, flattest
}

// balance moves pieces from the flattest position to the steepest.
func (f *flow) balance(height *dial) {
	steepest, flattest := f.extremes(height)
	amount := min(f.share[flattest], (f.climb(height, steepest)-f.climb(height, flattest))/4)
	f.add(height, flattest, -amount)
	f.add(height, steepest, amount)
}
