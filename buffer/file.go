package buffer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// An Access says what may be done to a buffer's bytes.
type Access uint8

const (
	ReadOnly  Access = iota // the bytes cannot be written
	ReadWrite               // they can, and writes to a mapped file reach the file
)

func (a Access) String() string {
	switch a {
	case ReadOnly:
		return "read-only"
	case ReadWrite:
		return "read-write"
	}
	return fmt.Sprintf("Access(%d)", uint8(a))
}

// ErrEmptyFile is inside the [*fs.PathError] for a file that has no bytes to map.
var ErrEmptyFile = errors.New("the file is empty")

var errIrregular = errors.New("not a regular file")

// Open maps the whole of a file, read-only. It keeps no descriptor.
func Open(path string) (refs.Strong[Buffer], error) {
	// Opening a named pipe would wait for a writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return refs.Strong[Buffer]{}, mapError(path, errIrregular)
	}
	f, err := os.Open(path)
	if err != nil {
		return refs.Strong[Buffer]{}, err
	}
	defer f.Close()
	return Map(f, ReadOnly)
}

// Map maps the whole of a regular file, at its present size. The file must be open
// for reading, and for [ReadWrite] for writing too. It may be closed at once.
//
// If the file is cut short later, touching the lost bytes crashes the program, or in
// the file's last page reads zeros and loses writes. [Buffer.ReadAt], [Buffer.WriteAt],
// [Buffer.WriteTo] and [Buffer.Flush] return [io.ErrUnexpectedEOF] instead.
func Map(f *os.File, access Access) (refs.Strong[Buffer], error) {
	info, err := mappable("buffer.Map", f, access)
	if err != nil {
		return refs.Strong[Buffer]{}, err
	}
	return mapFile(f, info, 0, int(info.Size()), access)
}

// MapRange is [Map] for the length bytes that start at offset, which need not be
// aligned. A range that is empty or does not lie inside the file is a
// [lifecycle.ErrOutOfRange] fault.
func MapRange(f *os.File, offset int64, length int, access Access) (refs.Strong[Buffer], error) {
	const op = "buffer.MapRange"
	info, err := mappable(op, f, access)
	if err != nil {
		return refs.Strong[Buffer]{}, err
	}
	if err := checkRange(op, offset, length, info.Size(), strconv.Quote(f.Name())); err != nil {
		return refs.Strong[Buffer]{}, err
	}
	if length == 0 {
		return refs.Strong[Buffer]{}, refuse(op, lifecycle.ErrOutOfRange, "the length is 0: want at least 1")
	}
	return mapFile(f, info, offset, length, access)
}

func mappable(op string, f *os.File, access Access) (fs.FileInfo, error) {
	if f == nil {
		return nil, refuse(op, lifecycle.ErrBadArgument, "the file is nil")
	}
	if access > ReadWrite {
		return nil, refuse(op, lifecycle.ErrBadArgument, "%s is neither ReadOnly nor ReadWrite", access)
	}
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, mapError(f.Name(), errIrregular)
	case info.Size() == 0:
		return nil, mapError(f.Name(), ErrEmptyFile)
	}
	return info, nil
}

func mapFile(f *os.File, info fs.FileInfo, offset int64, length int, access Access) (refs.Strong[Buffer], error) {
	lead := int(offset % int64(alignment))
	r := &region{access: access, file: newSource(f, info, offset-int64(lead))}
	if err := r.acquire(func() error { return r.mapFile(f, r.file.offset, lead+length) }); err != nil {
		return refs.Strong[Buffer]{}, mapError(f.Name(), fmt.Errorf("%d bytes, %s: %w", length, access, err))
	}
	return own(r, r.pages[lead:]), nil
}

func mapError(path string, err error) error { return &fs.PathError{Op: "map", Path: path, Err: err} }

// Flush writes the changes in the whole of a [ReadWrite] file's mapping to the file,
// and waits for that. Other buffers have none to write. Releasing a buffer loses no
// change, but does not wait. To be sure of the drive's own cache on macOS and
// Windows, follow Flush with [os.File.Sync]. If the file has been cut short of b's end,
// Flush writes the rest and returns [io.ErrUnexpectedEOF].
func (b *Buffer) Flush() error {
	if err := b.check("Buffer.Flush"); err != nil || b.region.file == nil || b.region.access == ReadOnly {
		return err
	}
	if err := b.region.flush(); err != nil {
		return err
	}
	return b.region.checkIntact("Buffer.Flush", b.bytes)
}
