package buffer

import (
	"fmt"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// A Buffer is a run of bytes whose length and address never change. It owns a
// mapping, or is a view that keeps the Buffer that does. Only this package makes one.
//
// Goroutines may call its methods at the same time. As with a slice, ordering the
// writes to the bytes is up to them.
type Buffer struct {
	_ noCopy
	self
	owner  refs.Strong[Buffer] // of a view; never another view, so views form no chains
	region *region             // the mapping that bytes lies in
	bytes  []byte
}

type self = refs.Self[Buffer]

// noCopy makes go vet report a copy of a Buffer, which would hold no reference.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// A region is one mapping, as the system made it, or one slot of a slab.
type region struct {
	//lint:ignore U1000 it is empty on some systems
	system
	pages  []byte
	access Access
	file   *source // nil for anonymous memory
	slab   *slab   // nil unless it is a slot
}

func (r *region) address() uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(r.pages))) // SAFETY: the pages never move
}

// acquire counts a mapping against the process's limit, and has create make it.
func (r *region) acquire(create func() error) error {
	if err := mappings.take(1); err != nil {
		return err
	}
	err := create()
	if err != nil {
		mappings.give(1)
	}
	return err
}

// release gives up all that is left of a region, sealed or not.
func (r *region) release() error {
	if r.slab != nil {
		return r.slab.free(r)
	}
	defer mappings.give(1)
	return r.unmap()
}

// New returns a writable buffer of size bytes, all zero. Where memory is mapped, it
// starts at a page boundary, and buffers of up to 1 MiB share mappings. If the process
// has too few mappings left, the error is a [lifecycle.ErrOverflow] fault.
func New(size int) (refs.Strong[Buffer], error) {
	if size < 1 {
		return refs.Strong[Buffer]{}, refuse("buffer.New", lifecycle.ErrBadArgument, "the size is %d: want at least 1", size)
	}
	r := &region{access: ReadWrite}
	var err error
	if canMap && size <= maxSlot {
		err = r.takeSlot(size)
	} else {
		err = r.acquire(func() error { return r.mapAnonymous(size) })
	}
	if err != nil {
		return refs.Strong[Buffer]{}, fmt.Errorf("swiftarc: buffer.New: mapping %d bytes: %w", size, err)
	}
	return own(r, r.pages[:size:size]), nil
}

// own makes the object that owns a region.
func own(r *region, bytes []byte) refs.Strong[Buffer] {
	b := refs.New(Buffer{region: r, bytes: bytes})
	annex.SetBytes(b.ID(), len(r.pages))
	return b
}

// Deinit gives back the bytes, unless the buffer is a view. It is for the runtime to call.
func (b *Buffer) Deinit() error {
	r := b.region
	if b.region, b.bytes = nil, nil; r == nil || !b.owner.IsZero() {
		return nil
	}
	return guard.retire(r)
}

// Len returns the number of bytes.
func (b *Buffer) Len() int { return len(b.borrow("Buffer.Len")) }

// Bytes returns the bytes themselves, which are borrowed as b is. The slice has no
// spare capacity. Writing to it crashes the program if the buffer is [ReadOnly].
func (b *Buffer) Bytes() []byte { return b.borrow("Buffer.Bytes") }

// Pointer returns the address of the first byte. It is not an address in Go's heap,
// so C may keep it after a call returns, for as long as a reference keeps the buffer.
// [refs.PassRetained] makes a reference that C can hold.
func (b *Buffer) Pointer() unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(b.borrow("Buffer.Pointer"))) // SAFETY: only forgets the type
}

// Access says whether the bytes may be written.
func (b *Buffer) Access() Access {
	b.borrow("Buffer.Access")
	return b.region.access
}

// View returns a buffer of the length bytes that start at offset. It shares them,
// and keeps the whole mapping until it is released. A range that does not lie inside
// b is a [lifecycle.ErrOutOfRange] fault.
func (b *Buffer) View(offset, length int) (refs.Strong[Buffer], error) {
	const op = "Buffer.View"
	if err := b.check(op); err != nil {
		return refs.Strong[Buffer]{}, err
	}
	if err := checkRange(op, int64(offset), length, int64(len(b.bytes)), "the buffer"); err != nil {
		return refs.Strong[Buffer]{}, err
	}
	owner := b.owner.Retain()
	if owner.IsZero() {
		owner.Set(b.StrongSelf())
	}
	end := offset + length
	return refs.New(Buffer{owner: owner.Take(), region: b.region, bytes: b.bytes[offset:end:end]}), nil
}

// borrow returns the bytes, for a method that has no error result.
func (b *Buffer) borrow(op string) []byte {
	if err := b.check(op); err != nil {
		panic(err)
	}
	return b.bytes
}

// check refuses a *Buffer that was kept past its last release. That is safe to ask,
// because an object's storage is cleared and not reused.
func (b *Buffer) check(op string) error {
	if b.region == nil {
		return refuse(op, lifecycle.ErrStale, "the buffer was released, or was not made by package buffer; keep a handle for as long as you use it")
	}
	return nil
}

func checkRange(op string, offset int64, length int, size int64, what string) error {
	if offset < 0 || length < 0 || int64(length) > size-offset {
		return refuse(op, lifecycle.ErrOutOfRange, "%d bytes at offset %d do not lie inside the %d bytes of %s", length, offset, size, what)
	}
	return nil
}

func refuse(op string, kind lifecycle.FaultKind, format string, args ...any) error {
	return lifecycle.NewFault(lifecycle.Fault{Kind: kind, Op: op, Detail: fmt.Sprintf(format, args...)})
}
