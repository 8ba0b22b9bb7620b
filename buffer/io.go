package buffer

import (
	"io"
	"runtime/debug"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// ReadAt copies bytes out, as [io.ReaderAt] says. If a mapped file has been cut short
// or cannot be read, it returns an error where [Buffer.Bytes] would crash or give zeros.
func (b *Buffer) ReadAt(p []byte, offset int64) (n int, err error) {
	const op = "Buffer.ReadAt"
	if err := b.check(op); err != nil {
		return 0, err
	}
	if offset < 0 {
		return 0, refuse(op, lifecycle.ErrOutOfRange, "the offset is %d", offset)
	}
	if offset >= int64(len(b.bytes)) {
		return 0, io.EOF
	}
	defer b.catchPageFault(op, debug.SetPanicOnFault(true), &err)
	// Ordering: ask afterwards, or a cut between the two would go unseen.
	n = copy(p, b.bytes[offset:])
	if intact := b.region.intact(b.bytes[offset:][:n]); intact < n {
		return intact, errCutShort(op)
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// WriteAt copies p in, as [io.WriterAt] says. A buffer does not grow: if p does not
// fit, or the buffer is [ReadOnly], it writes nothing and returns a fault. Nor does it
// write if a mapped file has been cut short of where p would end.
func (b *Buffer) WriteAt(p []byte, offset int64) (n int, err error) {
	const op = "Buffer.WriteAt"
	if err := b.check(op); err != nil {
		return 0, err
	}
	if b.region.access == ReadOnly {
		return 0, refuse(op, lifecycle.ErrBadArgument, "the buffer is read-only; map the file with ReadWrite")
	}
	if err := checkRange(op, offset, len(p), int64(len(b.bytes)), "the buffer"); err != nil {
		return 0, err
	}
	if err := b.region.checkIntact(op, b.bytes[offset:][:len(p)]); err != nil {
		return 0, err
	}
	defer b.catchPageFault(op, debug.SetPanicOnFault(true), &err)
	return copy(b.bytes[offset:], p), nil
}

// WriteTo hands all the bytes to w in one call, without copying them. A buffer has
// no position, so each call writes them all. A file that has been cut short is an
// error. If that happens while w reads the bytes on another goroutine, as [io.Pipe]
// does, the program can crash.
func (b *Buffer) WriteTo(w io.Writer) (n int64, err error) {
	const op = "Buffer.WriteTo"
	if err := b.check(op); err != nil || len(b.bytes) == 0 {
		return 0, err
	}
	if err := b.region.checkIntact(op, b.bytes); err != nil {
		return 0, err
	}
	held := b.StrongSelf() // w may release the caller's
	defer held.Release()
	defer b.catchPageFault(op, debug.SetPanicOnFault(true), &err)
	written, err := w.Write(b.bytes)
	if err == nil && written < len(b.bytes) {
		err = io.ErrShortWrite
	}
	if err == nil {
		err = b.region.checkIntact(op, b.bytes)
	}
	return int64(written), err
}

// catchPageFault is deferred. It puts back the goroutine's setting, and turns a fault
// in b's own mapping into an error. Any other panic goes on.
func (b *Buffer) catchPageFault(op string, setting bool, err *error) {
	debug.SetPanicOnFault(setting)
	value := recover()
	if value == nil {
		return
	}
	fault, ok := value.(interface{ Addr() uintptr })
	if !ok || fault.Addr()-b.region.address() >= uintptr(len(b.region.pages)) {
		panic(value)
	}
	*err = errCutShort(op)
}
