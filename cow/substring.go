package cow

import (
	"iter"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// A Substring is part of a [String], to read, in four words. It keeps the String's
// indices and its whole buffer; [Substring.Clone] lets the rest go. The zero
// Substring is empty.
type Substring struct {
	base       String `arc:"."`
	start, end int
}

// Start returns the first index.
func (s Substring) Start() int { return s.start }

// End returns the index after the last.
func (s Substring) End() int { return s.start + s.Len() }

// Len returns the length in bytes.
func (s Substring) Len() int {
	if s.base.IsZero() { // the value witnesses empty only the handle
		return 0
	}
	return s.end - s.start
}

// within returns the Substring's part of its base's text.
func (s Substring) within(text []byte) []byte {
	if s.Len() == 0 {
		return nil
	}
	return text[s.start:s.end:s.end]
}

// Get returns the byte at index i.
func (s Substring) Get(i int) byte {
	checkIndex("Substring.Get", i, s.start, s.End())
	return s.base.Get(i)
}

// String returns the text as a Go string.
func (s Substring) String() string { return string(s.within(s.base.text())) }

// Clone returns the text as a String, which the caller owns. It shares the buffer
// only if s covers all of it.
func (s Substring) Clone() String {
	if s.Len() == s.base.Len() {
		return s.base.Copy()
	}
	return NewString(s.within(s.base.text()))
}

// WithBytes is [String.WithBytes] for this part of the text.
func (s Substring) WithBytes(read func(text []byte)) {
	checkFunc("Substring.WithBytes", read == nil)
	s.base.WithBytes(func(text []byte) { read(s.within(text)) })
}

// All yields each rune and the index of its first byte. The loop may release s.
func (s Substring) All() iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		if s.Len() > 0 {
			s.base.runes(s.start, s.end, yield)
		}
	}
}

// Slice returns the bytes at indices lo to hi-1, in the same buffer. The caller owns it.
func (s Substring) Slice(lo, hi int) Substring {
	checkRange("Substring.Slice", lo, hi, s.start, s.End())
	return Substring{base: s.base.Copy(), start: lo, end: hi}
}

// Copy returns an independent Substring, for the cost of at most one retain.
func (s Substring) Copy() Substring {
	s.base = s.base.Copy()
	return s
}

// Release gives up the buffer and leaves the variable zero.
func (s *Substring) Release() { s.Set(Substring{}) }

// Take moves the Substring out of the variable, which it leaves zero.
func (s *Substring) Take() Substring { return refs.Move(s) }

// Set consumes other and stores it, then releases what the variable held.
func (s *Substring) Set(other Substring) {
	old := s.base
	*s = other
	old.Release()
}

// IsZero reports whether s is part of a zero String.
func (s Substring) IsZero() bool { return s.base.IsZero() }

// ID returns the identity of the buffer, or 0 if there is none.
func (s Substring) ID() lifecycle.ID { return s.base.ID() }
