package cow

import (
	"bytes"
	"iter"
	"unicode/utf8"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A String is text in 16 bytes. Up to 15 bytes of it lie in place, and longer text is
// in a buffer. Like a Go string it holds any bytes, usually UTF-8, and is indexed and
// compared by them. The zero String is empty.
type String struct {
	// Byte 15 tells the forms apart:
	//
	//	small   text, padded with zeros | 0xE0 + length if ASCII, else 0xA0 + length
	//	large   a handle | 7 zeros      | 0
	//
	// The zero String is the large form with no buffer.
	_    stringMark
	buf  object.Strong // a stringStorage, but only in the large form
	tail [8]byte
}

const (
	smallCap   = 15
	smallBits  = 0xA0
	asciiBit   = 0x40
	lengthMask = 0x0F
)

type stringStorage struct {
	_    mark.Storage
	text []byte
}

// stringMark keeps the value witnesses from taking a small String's text for a handle.
type stringMark struct{}

var handleType = object.TypeOf[object.Strong]()

func (stringMark) Holds(m mark.Memory) *object.Type {
	if (*String)(m.At).isLarge() { // SAFETY: the mark is only in String
		return handleType
	}
	return nil
}

// NewString returns a String with a copy of text.
func NewString[T ~string | ~[]byte](text T) (s String) {
	if len(text) > smallCap {
		return largeString(append(make([]byte, 0, len(text)), text...))
	}
	s.seal(copy(s.raw()[:], text))
	return s
}

func largeString(text []byte) String { return String{buf: object.New(stringStorage{text: text})} }

func (s *String) raw() *[16]byte {
	return (*[16]byte)(unsafe.Pointer(s)) // SAFETY: a String is 16 bytes with no Go pointer
}

// seal makes s the small form of its first n bytes. The rest must be zero, but for byte 15.
func (s *String) seal(n int) {
	s.tail[7] = 0
	// SAFETY: as raw, and a String is aligned as its handle is.
	if words := (*[2]uint64)(unsafe.Pointer(s)); (words[0]|words[1])&0x8080808080808080 != 0 {
		s.tail[7] = smallBits | byte(n)
	} else if n > 0 {
		s.tail[7] = smallBits | asciiBit | byte(n)
	}
}

// isLarge reports whether s has a buffer.
func (s *String) isLarge() bool { return s.tail[7] == 0 && !s.buf.IsZero() }

func (s *String) storage() *stringStorage {
	return (*stringStorage)(s.buf.Payload()) // SAFETY: see the field
}

// text returns the bytes, which in the small form are those of the variable itself.
func (s *String) text() []byte {
	if s.isLarge() {
		return s.storage().text
	}
	return s.raw()[: s.tail[7]&lengthMask : smallCap]
}

// Len returns the length in bytes.
func (s String) Len() int { return len(s.text()) }

// Cap returns how many bytes s has room for.
func (s String) Cap() int { return cap(s.text()) }

// IsSmall reports whether the text lies in place, with no buffer.
func (s String) IsSmall() bool { return !s.isLarge() }

// Bits returns the 16 bytes of s. For a small String they are those that Swift has.
func (s String) Bits() [16]byte {
	if s.IsZero() {
		s.tail[7] = smallBits | asciiBit
	}
	return *s.raw()
}

// Get returns byte i.
func (s String) Get(i int) byte {
	text := s.text()
	checkIndex("String.Get", i, 0, len(text))
	return text[i]
}

// String returns the text as a Go string.
func (s String) String() string { return string(s.text()) }

// Equal reports whether the two have the same bytes, whatever their forms.
func (s String) Equal(other String) bool { return bytes.Equal(s.text(), other.text()) }

// Compare orders the two by their bytes, as [strings.Compare] does.
func (s String) Compare(other String) int { return bytes.Compare(s.text(), other.text()) }

// WithBytes lends the text to read, which must not change or keep it. read may
// change or release s, and goes on seeing the text as it was.
func (s String) WithBytes(read func(text []byte)) {
	inline(func() { // so that a small String can stay on the caller's stack
		checkFunc("String.WithBytes", read == nil)
		if s.isLarge() {
			s.withBuffer(read)
		} else {
			n := s.tail[7] & lengthMask
			read(s.raw()[:n:n])
		}
	})
}

func (s String) withBuffer(read func([]byte)) {
	held := s.buf.Retain()
	defer held.Release()
	text := s.storage().text
	read(text[:len(text):len(text)])
}

// All yields each rune and the index of its first byte, as range does for a Go
// string. The loop may change or release s.
func (s String) All() iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) { s.runes(0, s.Len(), yield) }
}

func (s String) runes(start, end int, yield func(int, rune) bool) {
	held := s.Copy()
	defer held.Release()
	for text := held.text()[:end]; start < end; {
		r, size := utf8.DecodeRune(text[start:])
		if !yield(start, r) {
			return
		}
		start += size
	}
}

// Slice returns bytes lo to hi-1 under the same indices. It shares the whole buffer,
// and the caller owns it.
func (s String) Slice(lo, hi int) Substring {
	checkRange("String.Slice", lo, hi, 0, s.Len())
	return Substring{base: s.Copy(), start: lo, end: hi}
}

// Copy returns an independent String, for the cost of at most one retain.
func (s String) Copy() String {
	if s.isLarge() {
		s.buf = s.buf.Retain()
	}
	return s
}

// Release gives up the text and leaves the variable empty.
func (s *String) Release() { s.Set(String{}) }

// Take moves the String out of the variable, which it leaves empty.
func (s *String) Take() String { return refs.Move(s) }

// Set consumes other and stores it, then releases what the variable held.
func (s *String) Set(other String) {
	old := *s
	*s = other
	if old.isLarge() {
		old.buf.Release()
	}
}

// IsZero reports whether s is empty and has no buffer.
func (s String) IsZero() bool { return s.tail[7] == 0 && s.buf.IsZero() }

// IsUnique reports whether s has a buffer that it shares with nothing.
func (s String) IsUnique() bool { return s.isLarge() && s.buf.IsUnique() }

// ID returns the identity of the buffer, or 0 if there is none.
func (s String) ID() lifecycle.ID {
	if s.isLarge() {
		return s.buf.ID()
	}
	return 0
}
