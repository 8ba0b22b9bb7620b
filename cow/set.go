package cow

import (
	"iter"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Set holds distinct members, in one word. Its order and its members follow the
// rules for the keys of a [Dictionary]. The zero Set is empty.
type Set[E comparable] struct {
	table Dictionary[E, struct{}] `arc:"."`
}

// NewSet returns a set of members.
func NewSet[E comparable](members ...E) (s Set[E]) {
	for _, e := range members {
		checkKey("NewSet", e)
	}
	s.Reserve(len(members))
	for _, e := range members {
		s.Insert(e)
	}
	return s
}

// Len returns the number of members.
func (s Set[E]) Len() int { return s.table.Len() }

// Cap returns how many members the buffer has room for.
func (s Set[E]) Cap() int { return s.table.Cap() }

// Contains reports whether e is a member.
func (s Set[E]) Contains(e E) bool { return s.table.Contains(e) }

// Insert adds e and reports whether it was missing. If it was not, it leaves a
// shared buffer shared.
func (s *Set[E]) Insert(e E) bool {
	if !s.IsUnique() && s.Contains(e) {
		return false
	}
	before := s.Len()
	s.table.mutable("Set.Insert", e)
	return s.Len() > before
}

// Delete removes e and reports whether it was a member. If it was not, it leaves a
// shared buffer shared.
func (s *Set[E]) Delete(e E) bool {
	_, ok := s.table.Remove(e)
	return ok
}

// Reserve unshares the set and makes room for n members in all.
func (s *Set[E]) Reserve(n int) { s.table.reserve("Set.Reserve", n) }

// Reset removes every member and keeps the capacity.
func (s *Set[E]) Reset() { s.table.Reset() }

// All yields each member. The loop may change or release the set.
func (s Set[E]) All() iter.Seq[E] { return s.table.Keys() }

func (s Set[E]) members() []E {
	keys, _ := s.table.entries()
	return keys
}

// Union returns the members of either set. The caller owns the result.
func (s Set[E]) Union(other Set[E]) Set[E] {
	union := s.Copy()
	for _, e := range other.members() {
		union.Insert(e)
	}
	return union
}

// Intersection returns the members of both sets. The caller owns the result.
func (s Set[E]) Intersection(other Set[E]) (both Set[E]) {
	if other.Len() < s.Len() {
		s, other = other, s
	}
	for _, e := range s.members() {
		if other.Contains(e) {
			both.Insert(e)
		}
	}
	return both
}

// Difference returns the members of s that are not in other. The caller owns the result.
func (s Set[E]) Difference(other Set[E]) (rest Set[E]) {
	for _, e := range s.members() {
		if !other.Contains(e) {
			rest.Insert(e)
		}
	}
	return rest
}

// IsSubset reports whether every member of s is in other.
func (s Set[E]) IsSubset(other Set[E]) bool {
	for _, e := range s.members() {
		if !other.Contains(e) {
			return false
		}
	}
	return true
}

// Equal reports whether the sets have the same members.
func (s Set[E]) Equal(other Set[E]) bool { return s.Len() == other.Len() && s.IsSubset(other) }

// Copy returns an independent set, for the cost of one retain.
func (s Set[E]) Copy() Set[E] { return Set[E]{s.table.Copy()} }

// Release gives up the members and leaves the variable empty.
func (s *Set[E]) Release() { s.table.Release() }

// Take moves the set out of the variable, which it leaves empty.
func (s *Set[E]) Take() Set[E] { return Set[E]{s.table.Take()} }

// Set consumes other and stores it, then releases what the variable held.
func (s *Set[E]) Set(other Set[E]) { s.table.Set(other.table) }

// IsZero reports whether s has no buffer. An empty set may still have one.
func (s Set[E]) IsZero() bool { return s.table.IsZero() }

// IsUnique reports whether s has a buffer that it shares with nothing.
func (s Set[E]) IsUnique() bool { return s.table.IsUnique() }

// ID returns the identity of the buffer, or 0 if there is none.
func (s Set[E]) ID() lifecycle.ID { return s.table.ID() }
