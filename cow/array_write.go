package cow

import (
	"slices"

	"github.com/swiftarc/swiftarc/refs"
)

// own makes a the sole owner of a buffer with room for needed elements, at least
// one. If that takes new memory, it has the given capacity.
func (a *Array[E]) own(op string, needed, capacity int) *arrayStorage[E] {
	if !a.buf.IsUnique() {
		// This runs no Deinit: the copy keeps whatever the old buffer kept.
		a.Set(arrayOf(clone(op, a.elems(), capacity)))
	}
	s := a.storage()
	if needed > cap(s.elems) {
		s.elems = moved(op, s.elems, capacity)
	}
	return s
}

// unshare is own for a change that adds nothing to an array that is not empty.
func (a *Array[E]) unshare(op string) *arrayStorage[E] {
	n := a.Len()
	return a.own(op, n, n)
}

// grow is own for a change that leaves needed elements, and may be one of many.
func (a *Array[E]) grow(op string, needed int) *arrayStorage[E] {
	elems := a.elems()
	return a.own(op, needed, max(grown(cap(elems), needed), len(elems)))
}

// Append consumes e and adds it at the end.
func (a *Array[E]) Append(e E) {
	inline(func() {
		if p, ok := tryWrite(a.buf); ok {
			if s := (*arrayStorage[E])(p); len(s.elems) < cap(s.elems) {
				s.elems = append(s.elems, e)
				return
			}
		}
		a.appendSlow(e)
	})
}

func (a *Array[E]) appendSlow(e E) {
	var s *arrayStorage[E]
	prepare(e, func() { s = a.grow("Array.Append", a.Len()+1) })
	s.elems = append(s.elems, e)
}

// Store consumes e and makes it element i, then releases the old element.
func (a *Array[E]) Store(i int, e E) {
	inline(func() {
		if p, ok := tryWrite(a.buf); ok {
			if s := (*arrayStorage[E])(p); s.trivial && uint(i) < uint(len(s.elems)) {
				s.elems[i] = e
				return
			}
		}
		a.storeSlow(i, e)
	})
}

func (a *Array[E]) storeSlow(i int, e E) {
	var at *E
	prepare(e, func() { at = a.mutableSlow("Array.Store", i) })
	refs.Assign(at, e)
}

// Mutable unshares the array and returns the address of element i, which is
// borrowed until the array is next copied, changed or released.
func (a *Array[E]) Mutable(i int) *E {
	return inlineValue(func() *E {
		if p, ok := tryWrite(a.buf); ok {
			if elems := (*arrayStorage[E])(p).elems; uint(i) < uint(len(elems)) {
				return &elems[i]
			}
		}
		return a.mutableSlow("Array.Mutable", i)
	})
}

func (a *Array[E]) mutableSlow(op string, i int) *E {
	checkIndex(op, i, 0, a.Len())
	return &a.unshare(op).elems[i]
}

// MutableView unshares the array and returns its elements as a Go slice, which is
// borrowed until the array is next copied, changed or released. Replace an element
// that holds handles with [refs.Assign].
func (a *Array[E]) MutableView() []E {
	if a.Len() == 0 {
		return nil
	}
	return slices.Clip(a.unshare("Array.MutableView").elems)
}

// Update lends [Array.MutableView] to change, which may read a but must not change
// it or keep a copy of it.
func (a *Array[E]) Update(change func([]E)) {
	checkFunc("Array.Update", change == nil)
	a.update("Array.Update", change)
}

func (a *Array[E]) update(op string, change func([]E)) {
	if elems := a.MutableView(); elems == nil {
		hold(op, &a.buf, func() { change(nil) })
	} else {
		lend(op, &a.buf, func() { change(elems) })
	}
}

// SortFunc sorts the array stably, as [slices.SortStableFunc] does. If cmp panics,
// every element is still there once.
func (a *Array[E]) SortFunc(cmp func(x, y E) int) {
	checkFunc("Array.SortFunc", cmp == nil)
	a.update("Array.SortFunc", func(elems []E) { slices.SortStableFunc(elems, cmp) })
}

// Swap exchanges two elements. If i is j, it leaves a shared buffer shared.
func (a *Array[E]) Swap(i, j int) {
	const op = "Array.Swap"
	checkIndex(op, i, 0, a.Len())
	checkIndex(op, j, 0, a.Len())
	if i != j {
		elems := a.unshare(op).elems
		elems[i], elems[j] = elems[j], elems[i]
	}
}

// Reserve unshares the array and makes room for n elements in all.
func (a *Array[E]) Reserve(n int) {
	checkSize("Array.Reserve", n)
	if n = max(n, a.Len()); n > 0 {
		a.own("Array.Reserve", n, n)
	}
}

// Insert consumes e and puts it before element i, or at the end if i is Len.
func (a *Array[E]) Insert(i int, e E) {
	var s *arrayStorage[E]
	prepare(e, func() {
		checkRange("Array.Insert", i, i, 0, a.Len())
		s = a.grow("Array.Insert", a.Len()+1)
	})
	s.elems = slices.Insert(s.elems, i, e)
}

// AppendSlice adds a copy of each of elems, which may be a view of a.
func (a *Array[E]) AppendSlice(elems []E) { a.replace("Array.AppendSlice", a.Len(), a.Len(), elems) }

// Replace puts a copy of each of elems, which may be a view of a, in place of
// elements lo to hi-1, then releases those.
func (a *Array[E]) Replace(lo, hi int, elems []E) { a.replace("Array.Replace", lo, hi, elems) }

// RemoveRange removes elements lo to hi-1, then releases them.
func (a *Array[E]) RemoveRange(lo, hi int) { a.replace("Array.RemoveRange", lo, hi, nil) }

func (a *Array[E]) replace(op string, lo, hi int, elems []E) {
	checkRange(op, lo, hi, 0, a.Len())
	needed := a.Len() - (hi - lo) + len(elems)
	if needed == 0 && a.IsZero() {
		return
	}
	if witnesses[E](op).IsTrivial() {
		s := a.grow(op, needed)
		s.elems = slices.Replace(s.elems, lo, hi, elems...)
		return
	}
	var s *arrayStorage[E]
	added := clone(op, elems, len(elems))
	prepare(added, func() { s = a.grow(op, needed) })
	removed := slices.Clone(s.elems[lo:hi])
	s.elems = slices.Replace(s.elems, lo, hi, added...)
	destroy(removed)
}

// Remove removes element i and returns it. The caller owns it.
func (a *Array[E]) Remove(i int) E {
	checkIndex("Array.Remove", i, 0, a.Len())
	s := a.unshare("Array.Remove")
	e := s.elems[i]
	s.elems = slices.Delete(s.elems, i, i+1)
	return e
}

// RemoveLast removes the last element and returns it. The caller owns it. It faults
// if the array is empty.
func (a *Array[E]) RemoveLast() E {
	p, ok := tryWrite(a.buf)
	s := (*arrayStorage[E])(nil)
	if ok {
		s = (*arrayStorage[E])(p)
	}
	if !ok || len(s.elems) == 0 {
		checkNotEmpty("Array.RemoveLast", a.Len())
		s = a.unshare("Array.RemoveLast")
	}
	last := len(s.elems) - 1
	e := refs.Move(&s.elems[last])
	s.elems = s.elems[:last]
	return e
}

// RemoveFunc removes the elements that match, then releases them in the order that
// Swift does, which is not that of their indices. match borrows each element, and must
// not change a. If it panics or matches nothing, the array stays as it was.
func (a *Array[E]) RemoveFunc(match func(E) bool) {
	const op = "Array.RemoveFunc"
	checkFunc(op, match == nil)
	var matches []int
	hold(op, &a.buf, func() {
		for i, e := range a.elems() {
			if match(e) {
				matches = append(matches, i)
			}
		}
	})
	if matches == nil {
		return
	}
	s := a.unshare(op)
	// Swapping, as Swift does, decides the order in which the matches are released.
	kept := matches[0]
	for i := kept; i < len(s.elems); i++ {
		if len(matches) > 0 && matches[0] == i {
			matches = matches[1:]
		} else {
			s.elems[kept], s.elems[i] = s.elems[i], s.elems[kept]
			kept++
		}
	}
	a.replace(op, kept, len(s.elems), nil)
}

// Reset removes every element and keeps the capacity, as Swift's
// removeAll(keepingCapacity: true) does. Plain removeAll is [Array.Release].
func (a *Array[E]) Reset() {
	if a.buf.IsUnique() {
		a.replace("Array.Reset", 0, a.Len(), nil)
	} else {
		a.Set(arrayOf(make([]E, 0, a.Cap())))
	}
}
