package cow

import (
	"unicode/utf8"
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// own makes s the sole owner of a buffer with room for needed bytes. If that takes
// new memory, it has the given capacity, and as much of the text as fits.
func (s *String) own(op string, needed, capacity int) *stringStorage {
	if !s.IsUnique() {
		text := s.text()
		s.Set(largeString(moved(op, text[:min(len(text), capacity)], capacity)))
	}
	b := s.storage()
	if needed > cap(b.text) {
		b.text = moved(op, b.text, capacity)
	}
	return b
}

// Append adds text at the end.
func (s *String) Append(text string) {
	s.AppendBytes(unsafe.Slice(unsafe.StringData(text), len(text))) // SAFETY: only read, and not kept
}

// AppendRune adds the UTF-8 of r at the end.
func (s *String) AppendRune(r rune) {
	var encoded [utf8.UTFMax]byte
	s.AppendBytes(utf8.AppendRune(encoded[:0], r))
}

// AppendString adds the text of other, which it borrows, and which may be s.
func (s *String) AppendString(other String) { s.AppendBytes(other.text()) }

// AppendBytes adds a copy of text at the end.
func (s *String) AppendBytes(text []byte) {
	if s.tail[7] == 0 {
		if p, ok := tryWrite(s.buf); ok {
			if b := (*stringStorage)(p); len(text) <= cap(b.text)-len(b.text) { // SAFETY: see the field
				b.text = append(b.text, text...)
				return
			}
		}
	}
	old := s.text()
	needed := len(old) + len(text)
	if !s.isLarge() && needed <= smallCap {
		copy(s.raw()[len(old):], text)
		s.seal(needed)
		return
	}
	b := s.own("String.Append", needed, grown(cap(old), needed))
	b.text = append(b.text, text...)
}

// Write is [String.AppendBytes] as an [io.Writer], for fmt.Fprintf. It never fails.
func (s *String) Write(text []byte) (int, error) {
	s.AppendBytes(text)
	return len(text), nil
}

// Reserve makes room for n bytes in all, in a buffer of its own unless they fit in place.
func (s *String) Reserve(n int) {
	checkSize("String.Reserve", n)
	if n = max(n, s.Len()); n > smallCap || s.isLarge() {
		s.own("String.Reserve", n, n)
	}
}

// Truncate keeps the first n bytes. A String that has a buffer goes on having one.
func (s *String) Truncate(n int) {
	checkRange("String.Truncate", 0, n, 0, s.Len())
	s.resize("String.Truncate", n)
}

// resize unshares s and sets its length. New bytes are zero.
func (s *String) resize(op string, n int) {
	old := s.text()
	if !s.isLarge() && n <= smallCap {
		clear(s.raw()[n:])
		s.seal(n)
		return
	}
	capacity := max(n, smallCap)
	if n > len(old) {
		capacity = grown(cap(old), n)
	}
	b := s.own(op, n, capacity)
	kept := min(len(b.text), n)
	b.text = b.text[:n]
	clear(b.text[kept:])
}

// StoreBytes unshares s, sets its length to n, and lends the n bytes to fill. They
// start as the old text, cut short or padded with zeros. fill must not keep them,
// change s or keep a copy of s. If it panics, s has what it had written.
func (s *String) StoreBytes(n int, fill func(text []byte)) {
	const op = "String.StoreBytes"
	checkSize(op, n)
	checkFunc(op, fill == nil)
	s.resize(op, n)
	if s.isLarge() {
		s.fillLarge(op, fill)
	} else {
		s.fillSmall(op, fill)
	}
}

func errChangedString(op string) *lifecycle.Fault {
	return fault(op, lifecycle.ErrSharedWrite, "the function changed, released or kept a copy of the String that it was filling")
}

// fillLarge does not use lend, because fill may leave text where the handle was.
func (s *String) fillLarge(op string, fill func([]byte)) {
	id := s.ID()
	s.withBuffer(fill)
	if s.ID() != id || !s.IsUnique() {
		panic(errChangedString(op))
	}
}

// fillSmall lends a copy of the bytes. A slice of the variable itself, if it were
// kept, could later overwrite a handle.
func (s *String) fillSmall(op string, fill func([]byte)) {
	before, n := *s.raw(), s.Len()
	scratch := before
	returned := false
	defer func() {
		if *s.raw() == before {
			*s.raw() = scratch
			s.seal(n)
		} else if returned {
			panic(errChangedString(op))
		}
	}()
	fill(scratch[:n:n])
	returned = true
}
