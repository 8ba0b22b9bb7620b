package cow

import (
	"iter"
	"slices"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// An Array is an ordered collection in one word. The zero Array is empty.
type Array[E any] struct {
	_   [0]func(*E)   // forbids conversion to an Array of another type
	buf object.Strong `arc:"."` // zero, or an arrayStorage[E]
}

type arrayStorage[E any] struct {
	_       mark.Storage
	elems   []E  `arc:"."` // zero from its length to its capacity
	trivial bool // E holds no references
}

// NewArray returns an array of elems. It consumes each element, and does not keep
// the slice. To copy a slice's elements instead, use [Array.AppendSlice].
func NewArray[E any](elems ...E) Array[E] {
	if len(elems) == 0 {
		return Array[E]{}
	}
	owned := moved("NewArray", elems, len(elems))
	prepare(owned, func() { witnesses[E]("NewArray") })
	return arrayOf(owned)
}

// arrayOf takes over a slice of a copyable type.
func arrayOf[E any](elems []E) Array[E] {
	if cap(elems) == 0 {
		return Array[E]{}
	}
	return Array[E]{buf: object.New(arrayStorage[E]{elems: elems, trivial: object.TypeOf[E]().IsTrivial()})}
}

func (a Array[E]) storage() *arrayStorage[E] {
	return (*arrayStorage[E])(a.buf.Payload()) // SAFETY: here and in the fast paths, see the field
}

// elems returns the elements with their spare capacity.
func (a Array[E]) elems() []E {
	if a.buf.IsZero() {
		return nil
	}
	return a.storage().elems
}

// Len returns the number of elements.
func (a Array[E]) Len() int {
	return inlineValue(func() int {
		if p, ok := tryRead(a.buf); ok {
			return len((*arrayStorage[E])(p).elems)
		}
		return len(a.elems())
	})
}

// Cap returns how many elements the buffer has room for.
func (a Array[E]) Cap() int { return cap(a.elems()) }

// Get returns element i, which is borrowed and must not be changed.
func (a Array[E]) Get(i int) E {
	return inlineValue(func() E {
		if p, ok := tryRead(a.buf); ok {
			if elems := (*arrayStorage[E])(p).elems; uint(i) < uint(len(elems)) {
				return elems[i]
			}
		}
		return *a.at("Array.Get", i)
	})
}

func (a Array[E]) at(op string, i int) *E {
	elems := a.elems()
	checkIndex(op, i, 0, len(elems))
	return &elems[i]
}

// Load returns a copy of element i, which the caller owns.
func (a Array[E]) Load(i int) E { return refs.Copy(a.at("Array.Load", i)) }

// View returns the elements as a Go slice, which is borrowed and must not be
// changed. It suits hot loops and package slices.
func (a Array[E]) View() []E { return slices.Clip(a.elems()) }

// All yields each index and its element, which is borrowed until the loop ends.
// The loop may change or release the array.
func (a Array[E]) All() iter.Seq2[int, E] {
	return func(yield func(int, E) bool) { a.whole().All()(yield) }
}

// Values is [Array.All] without the indices.
func (a Array[E]) Values() iter.Seq[E] {
	return func(yield func(E) bool) { a.whole().Values()(yield) }
}

// Backward is [Array.All] from the last element to the first.
func (a Array[E]) Backward() iter.Seq2[int, E] {
	return func(yield func(int, E) bool) { a.whole().Backward()(yield) }
}

// whole returns a slice of everything, which borrows a's reference.
func (a Array[E]) whole() ArraySlice[E] { return ArraySlice[E]{array: a, end: a.Len()} }

// Slice returns elements lo to hi-1 under the same indices. It shares the whole
// buffer, and the caller owns it.
func (a Array[E]) Slice(lo, hi int) ArraySlice[E] {
	checkRange("Array.Slice", lo, hi, 0, a.Len())
	return ArraySlice[E]{array: a.Copy(), start: lo, end: hi}
}

// Copy returns an independent array, for the cost of one retain.
func (a Array[E]) Copy() Array[E] { return Array[E]{buf: a.buf.Retain()} }

// Release gives up the elements and leaves the variable empty.
func (a *Array[E]) Release() { a.buf.Release() }

// Take moves the array out of the variable, which it leaves empty.
func (a *Array[E]) Take() Array[E] { return Array[E]{buf: a.buf.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (a *Array[E]) Set(other Array[E]) { a.buf.Set(other.buf) }

// IsZero reports whether a has no buffer. An empty array may still have one.
func (a Array[E]) IsZero() bool { return a.buf.IsZero() }

// IsUnique reports whether a has a buffer that it shares with nothing.
func (a Array[E]) IsUnique() bool { return a.buf.IsUnique() }

// ID returns the identity of the buffer, or 0 if there is none.
func (a Array[E]) ID() lifecycle.ID { return a.buf.ID() }
