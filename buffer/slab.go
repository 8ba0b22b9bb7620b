package buffer

import (
	"container/list"
	"math/bits"
	"os"
	"sync"
)

// A slab is one mapping cut into equal slots, each a power of two of pages. Small buffers
// take slots, because releasing some of their own mappings would leave the rest in more
// pieces than the kernel allows. A slab is unmapped when its last slot is freed.
type slab struct {
	class   *slabClass
	mapping region
	slot    int           // bytes in each
	vacant  []int         // offsets of the free slots, which are all zeros
	listed  *list.Element // in class.open, while there are any
}

// A slabClass has the slabs of one slot size. Its lock guards their fields too.
type slabClass struct {
	mu   sync.Mutex
	open list.List // the slabs with a free slot
}

const (
	slotBits = 20
	maxSlot  = 1 << slotBits
	minSlots = 16
	minSlab  = 1 << 20
)

var (
	pageSize    = os.Getpagesize()
	slabClasses [slotBits + 1]slabClass // by the logarithm of the slot size
)

// takeSlot makes r the first size bytes of a free slot.
func (r *region) takeSlot(size int) error {
	shift := bits.Len(uint(max(size, pageSize) - 1))
	c := &slabClasses[shift]
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open.Len() == 0 {
		if err := c.grow(1 << shift); err != nil {
			return err
		}
	}
	s := c.open.Front().Value.(*slab)
	last := len(s.vacant) - 1
	offset := s.vacant[last]
	if s.vacant = s.vacant[:last]; last == 0 {
		c.open.Remove(s.listed)
	}
	r.slab, r.pages = s, s.mapping.pages[offset:offset+size]
	return nil
}

func (c *slabClass) grow(slot int) error {
	s := &slab{class: c, slot: slot, mapping: region{access: ReadWrite}}
	size := max(minSlab, minSlots*slot)
	if err := s.mapping.acquire(func() error { return s.mapping.mapAnonymous(size) }); err != nil {
		return err
	}
	for offset := size - slot; offset >= 0; offset -= slot {
		s.vacant = append(s.vacant, offset)
	}
	s.listed = c.open.PushBack(s)
	return nil
}

// free takes back the slot that r has. Its pages are replaced, and not just cleared, so
// that the next buffer inherits no protection or lock that the user has put on them. A
// slot for which that fails is never used again.
func (s *slab) free(r *region) error {
	if err := r.renew(); err != nil {
		return err
	}
	c := s.class
	c.mu.Lock()
	defer c.mu.Unlock()
	s.vacant = append(s.vacant, int(r.address()-s.mapping.address()))
	switch len(s.vacant) {
	case 1:
		s.listed = c.open.PushBack(s)
	case len(s.mapping.pages) / s.slot:
		c.open.Remove(s.listed)
		return s.mapping.release()
	}
	return nil
}
