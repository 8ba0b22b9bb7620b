//go:build linux || darwin

package buffer

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMap = true

// alignment is what a mapping's offset in its file must be a multiple of.
var alignment = os.Getpagesize()

// system is what else a region needs here: nothing.
//
//lint:ignore U1000 other systems use theirs
type system struct{}

const anonymous = unix.MAP_ANON | unix.MAP_PRIVATE

func (r *region) mapAnonymous(size int) error { return r.mmap(-1, 0, size, anonymous) }

func (r *region) mapFile(f *os.File, offset int64, size int) error {
	return withDescriptor(f, func(fd uintptr) error { return r.mmap(int(fd), offset, size, unix.MAP_SHARED) })
}

func (r *region) mmap(fd int, offset int64, size, flags int) error {
	protection := unix.PROT_READ
	if r.access == ReadWrite {
		protection |= unix.PROT_WRITE
	}
	start, err := unix.MmapPtr(fd, offset, nil, uintptr(size), protection, flags)
	if err != nil {
		return os.NewSyscallError("mmap", err)
	}
	r.pages = unsafe.Slice((*byte)(start), size) // SAFETY: that many bytes were just mapped
	return nil
}

func (r *region) start() unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(r.pages)) // SAFETY: what mmap returned
}

func (r *region) flush() error {
	return os.NewSyscallError("msync", unix.Msync(r.pages, unix.MS_SYNC))
}

// seal gives up the memory and the file, and keeps the addresses with no access. If
// it fails, it keeps nothing. One call replaces the mapping, so no other can slip in.
func (r *region) seal() error {
	_, err := unix.MmapPtr(-1, 0, r.start(), uintptr(len(r.pages)), unix.PROT_NONE, anonymous|unix.MAP_FIXED|unix.MAP_NORESERVE)
	if err != nil {
		return errors.Join(os.NewSyscallError("mmap", err), r.release())
	}
	return nil
}

// renew gives a slot new pages of zeros, whether or not it is sealed.
func (r *region) renew() error {
	_, err := unix.MmapPtr(-1, 0, r.start(), uintptr(len(r.pages)), unix.PROT_READ|unix.PROT_WRITE, anonymous|unix.MAP_FIXED)
	return os.NewSyscallError("mmap", err)
}

func (r *region) unmap() error {
	return os.NewSyscallError("munmap", unix.MunmapPtr(r.start(), uintptr(len(r.pages))))
}
