package cow

import (
	"iter"
	"slices"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// An ArraySlice is part of an array, in four words. It keeps the array's indices, so
// its first is [ArraySlice.Start], and it keeps the array's whole buffer alive, with
// every element in it. [ArraySlice.Clone] lets the rest go. The zero ArraySlice is empty.
type ArraySlice[E any] struct {
	array      Array[E] `arc:"."`
	start, end int
	origin     int // the index of the buffer's first element; not 0 once it has been copied or shed
}

// Start returns the first index.
func (s ArraySlice[E]) Start() int { return s.start }

// End returns the index after the last.
func (s ArraySlice[E]) End() int { return s.start + s.Len() }

// Len returns the number of elements.
func (s ArraySlice[E]) Len() int {
	if s.array.IsZero() { // the value witnesses empty only the handle
		return 0
	}
	return s.end - s.start
}

// View returns the elements as a Go slice, indexed from 0, which is borrowed and
// must not be changed.
func (s ArraySlice[E]) View() []E {
	if s.array.IsZero() {
		return nil
	}
	return slices.Clip(s.array.elems()[s.start-s.origin : s.end-s.origin])
}

// Get returns the element at index i, which is borrowed and must not be changed.
func (s ArraySlice[E]) Get(i int) E {
	checkIndex("ArraySlice.Get", i, s.start, s.End())
	return s.array.Get(i - s.origin)
}

// Load returns a copy of the element at index i, which the caller owns.
func (s ArraySlice[E]) Load(i int) E {
	checkIndex("ArraySlice.Load", i, s.start, s.End())
	return s.array.Load(i - s.origin)
}

// All yields each index and its element, which is borrowed until the loop ends.
// The loop may change or release the slice.
func (s ArraySlice[E]) All() iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		held := s.Copy()
		defer held.Release()
		for i, e := range held.View() {
			if !yield(s.start+i, e) {
				return
			}
		}
	}
}

// Values is [ArraySlice.All] without the indices.
func (s ArraySlice[E]) Values() iter.Seq[E] {
	return func(yield func(E) bool) {
		held := s.Copy()
		defer held.Release()
		slices.Values(held.View())(yield)
	}
}

// Backward is [ArraySlice.All] from the last element to the first.
func (s ArraySlice[E]) Backward() iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		held := s.Copy()
		defer held.Release()
		for i, e := range slices.Backward(held.View()) {
			if !yield(s.start+i, e) {
				return
			}
		}
	}
}

// Slice returns the elements at indices lo to hi-1, in the same buffer. The caller owns it.
func (s ArraySlice[E]) Slice(lo, hi int) ArraySlice[E] {
	checkRange("ArraySlice.Slice", lo, hi, s.start, s.End())
	return ArraySlice[E]{array: s.array.Copy(), start: lo, end: hi, origin: s.origin}
}

// Clone returns the elements as an array, indexed from 0, which the caller owns. It
// shares the buffer only if the slice covers all of it.
func (s ArraySlice[E]) Clone() Array[E] {
	if s.Len() == s.array.Len() {
		return s.array.Copy()
	}
	return arrayOf(clone("ArraySlice.Clone", s.View(), s.Len()))
}

// detach moves s to a buffer of its own elements. It returns the old buffer, whose
// release may run the Deinit methods of the elements outside s.
func (s *ArraySlice[E]) detach(op string, capacity int) Array[E] {
	old := s.array
	*s = ArraySlice[E]{array: arrayOf(clone(op, s.View(), capacity)), start: s.start, end: s.End(), origin: s.start}
	return old
}

// Mutable unshares the slice and returns the address of the element at index i,
// which is borrowed until the slice is next copied, changed or released. Only the
// slice's own elements are copied.
func (s *ArraySlice[E]) Mutable(i int) *E { return s.mutable("ArraySlice.Mutable", i) }

func (s *ArraySlice[E]) mutable(op string, i int) *E {
	for { // again after a release, because a Deinit may have changed s
		checkIndex(op, i, s.start, s.End())
		if s.array.IsUnique() {
			return &s.array.elems()[i-s.origin]
		}
		old := s.detach(op, s.Len())
		old.Release()
	}
}

// Store consumes e and puts it at index i, then releases the old element.
func (s *ArraySlice[E]) Store(i int, e E) {
	var at *E
	prepare(e, func() { at = s.mutable("ArraySlice.Store", i) })
	refs.Assign(at, e)
}

// Append consumes e and adds it at index End. Unless a unique buffer has room right
// there, the slice also lets go of the elements outside it.
func (s *ArraySlice[E]) Append(e E) {
	const op = "ArraySlice.Append"
	var old Array[E]
	var shed []E
	defer old.Release()
	prepare(e, func() {
		if !s.array.IsUnique() {
			old = s.detach(op, grown(s.Len(), s.Len()+1))
		} else if elems := s.array.elems(); s.end-s.origin != len(elems) || len(elems) == cap(elems) {
			shed = s.shed(op)
		}
	})
	s.array.Append(e)
	s.end++
	if shed != nil {
		destroy(shed)
	}
}

// shed leaves a unique buffer with only the elements of s, and room for one more. It
// returns the others for the caller to release, in Swift's order: those after, then those before.
func (s *ArraySlice[E]) shed(op string) (outside []E) {
	b, lo, hi := s.array.storage(), s.start-s.origin, s.end-s.origin
	kept := b.elems[lo:hi]
	if len(kept) == cap(kept) {
		kept = moved(op, kept, grown(len(kept), len(kept)+1))
	}
	if !b.trivial {
		outside = slices.Concat(b.elems[hi:], b.elems[:lo])
	}
	clear(b.elems[hi:])
	clear(b.elems[:lo])
	b.elems, s.origin = kept, s.start
	return outside
}

// RemoveFirst returns a copy of the first element, which the caller owns, and moves
// Start past it. The buffer is not changed. It faults if the slice is empty.
func (s *ArraySlice[E]) RemoveFirst() E {
	checkNotEmpty("ArraySlice.RemoveFirst", s.Len())
	e := s.Load(s.start)
	s.start++
	return e
}

// RemoveLast removes the last element and returns it. The caller owns it. As in Swift,
// and unlike [ArraySlice.RemoveFirst], it unshares the slice and takes the element out
// of the buffer. It faults if the slice is empty.
func (s *ArraySlice[E]) RemoveLast() E {
	const op = "ArraySlice.RemoveLast"
	for checkNotEmpty(op, s.Len()); !s.array.IsUnique(); checkNotEmpty(op, s.Len()) { // as in mutable
		old := s.detach(op, s.Len())
		old.Release()
	}
	s.end--
	b, last := s.array.storage(), s.end-s.origin
	e := refs.Move(&b.elems[last]) // the zero that is left belongs to no slice
	if last == len(b.elems)-1 {
		b.elems = b.elems[:last]
	}
	return e
}

// Copy returns an independent slice, for the cost of one retain.
func (s ArraySlice[E]) Copy() ArraySlice[E] {
	s.array = s.array.Copy()
	return s
}

// Release gives up the buffer and leaves the variable zero.
func (s *ArraySlice[E]) Release() { s.Set(ArraySlice[E]{}) }

// Take moves the slice out of the variable, which it leaves zero.
func (s *ArraySlice[E]) Take() ArraySlice[E] { return refs.Move(s) }

// Set consumes other and stores it, then releases what the variable held.
func (s *ArraySlice[E]) Set(other ArraySlice[E]) {
	old := s.array
	*s = other
	old.Release()
}

// IsZero reports whether s has no buffer. An empty slice may still have one.
func (s ArraySlice[E]) IsZero() bool { return s.array.IsZero() }

// IsUnique reports whether s has a buffer that it shares with nothing.
func (s ArraySlice[E]) IsUnique() bool { return s.array.IsUnique() }

// ID returns the identity of the buffer, or 0 if there is none.
func (s ArraySlice[E]) ID() lifecycle.ID { return s.array.ID() }
