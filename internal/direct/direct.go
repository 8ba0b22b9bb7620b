// Package direct reaches an object's payload with no call, so that a loop around the
// fast paths of packages cow and existential keeps its variables in registers.
//
// Its functions never fault. Their address means nothing unless ok is true.
package direct

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/object"
)

// The bits of an [object.Word] from here up are all clear only while a Live object
// has one strong reference and no side table.
const deinitingShift = 32

// Handle returns the word in s.
func Handle(s object.Strong) heap.Handle {
	return *(*heap.Handle)(unsafe.Pointer(&s)) // SAFETY: that is all there is to a Strong
}

// Payload is [object.Strong.Payload] where one comparison settles it. ok is false for
// a zero or stale handle, and also for an object that is tracked, observed or immortal
// or has a side table.
func Payload(h heap.Handle) (payload unsafe.Pointer, ok bool) {
	c := heap.Locate(h)
	// SAFETY: as heap.Header.Payload; the dead chunk has room for it too.
	return unsafe.Add(unsafe.Pointer(c), heap.HeaderSize), atomic.LoadUint64(&c.ID) == uint64(h)
}

// UniquePayload is [Payload], with ok false as well unless h is the only strong
// reference to a Live object. Fall back on [object.Strong.IsUnique] then.
func UniquePayload(h heap.Handle) (payload unsafe.Pointer, ok bool) {
	c := heap.Locate(h)
	// One branch tests both words.
	// SAFETY: as in Payload.
	return unsafe.Add(unsafe.Pointer(c), heap.HeaderSize),
		(atomic.LoadUint64(&c.ID)^uint64(h))|atomic.LoadUint64(&c.Word)>>deinitingShift == 0
}

// Ticket returns the ticket in an edge, or 0 if its target is not tracked.
func Ticket(e object.Edge) uint64 { return reflect.ValueOf(&e).Elem().Field(ticketField).Uint() }

var ticketField = reflect.TypeFor[object.Edge]().NumField() - 1
