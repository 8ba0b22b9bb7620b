package heap

import (
	"math/bits"
	"sync"
)

// maxListed is how many vacant entries a depot lists before they move to the reserve.
const maxListed = 16 << 10

// A reserve holds the vacant entries that a peak leaves behind, at one bit each.
// Listed in the depot they would keep 4 bytes for each chunk that the peak had.
type reserve struct {
	mu     sync.Mutex // taken before the depot's
	byPage map[entry]*pageSet
	sets   []*pageSet // the same; none is empty
}

// A pageSet is some of the entries of one page.
type pageSet struct {
	first entry
	words [PageEntries / 64]uint64
}

// relieve empties the depot if it has grown long.
func (r *reserve) relieve(d *depot[entry]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.items) <= maxListed {
		return
	}
	var set *pageSet
	for _, e := range d.items {
		if first := e - entry(e.index()); set == nil || set.first != first {
			set = r.setFor(first)
		}
		set.words[e.index()/64] |= 1 << (e.index() % 64)
	}
	d.items = d.items[:0]
}

func (r *reserve) setFor(first entry) *pageSet {
	set := r.byPage[first]
	if set == nil {
		if r.byPage == nil {
			r.byPage = map[entry]*pageSet{}
		}
		set = &pageSet{first: first}
		r.byPage[first], r.sets = set, append(r.sets, set)
	}
	return set
}

// refill moves the entries of one page to the depot, and reports whether there were any.
func (r *reserve) refill(d *depot[entry]) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.sets) - 1
	if last < 0 {
		return false
	}
	set := r.sets[last]
	r.sets[last], r.sets = nil, r.sets[:last]
	delete(r.byPage, set.first)

	entries := make([]entry, 0, PageEntries)
	for i, word := range set.words {
		for ; word != 0; word &= word - 1 {
			entries = append(entries, set.first+entry(i*64+bits.TrailingZeros64(word)))
		}
	}
	d.put(entries)
	return true
}
