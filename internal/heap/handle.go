package heap

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
)

// A Handle names a cell. The zero Handle names none.
//
//	63        46 45     36 35              8 7      3 2   0
//	|   page    |  entry  |   generation    | offset | 000 |
//
// The offset is in bytes and cells are 8-aligned, which leaves three bits for [Tags].
type Handle uint64

const (
	generationShift = 8
	generationBits  = 28
	entryShift      = generationShift + generationBits
	entryBits       = 10
	pageShift       = entryShift + entryBits
	pageBits        = 64 - pageShift

	offsetMask     = 1<<generationShift - 1
	generationMask = 1<<generationBits - 1
)

// Handles must be as wide as pointers: this does not compile on a 32-bit target.
const _ = unsafe.Sizeof(uintptr(0)) - 8

// Tags are added to the handle that a header holds. Any tag fails the single
// comparison that the fast paths make.
const (
	Tags = 7

	Slow    = 1 // the counts are in a side table, or immortal, or observed
	Tracked = 2 // package track has a record; kept until the cell is freed
	Closed  = 4 // the payload must no longer be reached through a handle
	Gone    = Closed | Slow
)

func (h Handle) generation() uint32 { return uint32(h>>generationShift) & generationMask }

// Place splits h into its page, its entry in that page (below [PageEntries]), and a
// number below 16 that no other cell of its chunk has and that grows with the offset.
func (h Handle) Place() (page, entry int, cell uint) {
	return int(h >> pageShift), h.entry().index(), uint(uint8(h)) / uint(HeaderSize)
}

// PageEntries is a bound on the entries in a page.
const PageEntries = 1 << entryBits

// EntryStep is the difference between handles that differ only by one in their entries.
const EntryStep = 1 << entryShift

// An Address is a handle without its generation, in units of 8 bytes. It fits in
// [AddressBits] bits.
type Address uint64

// AddressBits is the width of an [Address].
const AddressBits = pageBits + entryBits + offsetBits

const offsetBits = generationShift - 3

// Address returns where h's cell is.
func (h Handle) Address() Address { return Address(h>>entryShift<<offsetBits) | Address(uint8(h)>>3) }

// Header returns whatever header is at a now.
func (a Address) Header() *Header {
	return Locate(Handle(a>>offsetBits<<entryShift) | Handle(uint8(a<<3)))
}

// A Header starts every cell. Both words are only accessed atomically. They are
// plain integers because the methods of atomic.Uint64 would put the fast paths of
// package object over the inlining budget.
type Header struct {
	ID   uint64 // the cell's handle plus tags; zero until it is published
	Word uint64 // for the class's owner to use
}

// HeaderSize is the distance from a header to its payload.
const HeaderSize = unsafe.Sizeof(Header{})

// Payload returns the address of the cell's payload.
func (c *Header) Payload() unsafe.Pointer {
	// SAFETY: every header is the first field of a cell, and Go pads a struct
	// that ends in an empty field, so the result is inside the same allocation.
	return unsafe.Add(unsafe.Pointer(c), HeaderSize)
}

// TagsFor returns the tags of the cell, and whether it is h's cell at all.
func (c *Header) TagsFor(h Handle) (tags uint64, ok bool) {
	if step.Fine {
		step.At("load", &c.ID)
	}
	tags = atomic.LoadUint64(&c.ID) ^ uint64(h)
	return tags, tags <= Tags
}

// storesAreOrdered is set where neither the compiler nor the processor reorders
// stores, so that a plain one can publish. An atomic store costs as much as a retain.
const storesAreOrdered = runtime.GOARCH == "amd64" && !proc.Race

// Publish stores v in word, ordered after the caller's earlier writes. Unlike an
// atomic store, it need not be ordered before the caller's later reads.
func Publish(word *uint64, v uint64) {
	if step.Fine {
		step.At("store", word)
	}
	if storesAreOrdered {
		*word = v
	} else {
		atomic.StoreUint64(word, v)
	}
}
