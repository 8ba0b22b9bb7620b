package buffer

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

const canMap = true

// alignment is what a mapping's offset in its file must be a multiple of: Windows's
// allocation granularity.
const alignment = 64 << 10

// system is what else a region needs here.
type system struct {
	isView bool // the addresses came from MapViewOfFile, and not from VirtualAlloc
}

func (r *region) mapAnonymous(size int) error {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return os.NewSyscallError("VirtualAlloc", err)
	}
	r.setPages(address, size)
	return nil
}

func (r *region) mapFile(f *os.File, offset int64, size int) error {
	var protection, access uint32 = windows.PAGE_READONLY, windows.FILE_MAP_READ
	if r.access == ReadWrite {
		protection, access = windows.PAGE_READWRITE, windows.FILE_MAP_WRITE
	}
	return withDescriptor(f, func(fd uintptr) error {
		section, err := windows.CreateFileMapping(windows.Handle(fd), nil, protection, 0, 0, nil)
		if err != nil {
			return os.NewSyscallError("CreateFileMapping", err)
		}
		defer windows.CloseHandle(section) // the view keeps it
		address, err := windows.MapViewOfFile(section, access, uint32(offset>>32), uint32(offset), uintptr(size))
		if err != nil {
			return os.NewSyscallError("MapViewOfFile", err)
		}
		r.isView = true
		r.setPages(address, size)
		return nil
	})
}

func (r *region) setPages(address uintptr, size int) {
	// SAFETY: that many bytes were just mapped there, outside Go's heap.
	r.pages = unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
}

func (r *region) flush() error {
	return os.NewSyscallError("FlushViewOfFile", windows.FlushViewOfFile(r.address(), uintptr(len(r.pages))))
}

// seal gives up the memory and the file, and keeps the addresses with no access. If
// it fails, it keeps nothing. A view takes two calls, so it fails if another thread
// takes the addresses in between.
func (r *region) seal() error {
	if !r.isView {
		if err := windows.VirtualFree(r.address(), uintptr(len(r.pages)), windows.MEM_DECOMMIT); err != nil {
			return errors.Join(os.NewSyscallError("VirtualFree", err), r.release())
		}
		return nil
	}
	if err := r.release(); err != nil {
		return err
	}
	r.isView = false
	return r.acquire(func() error {
		_, err := windows.VirtualAlloc(r.address(), uintptr(len(r.pages)), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
		return os.NewSyscallError("VirtualAlloc", err)
	})
}

// renew gives a slot new pages of zeros, whether or not it is sealed.
func (r *region) renew() error {
	if err := windows.VirtualFree(r.address(), uintptr(len(r.pages)), windows.MEM_DECOMMIT); err != nil {
		return os.NewSyscallError("VirtualFree", err)
	}
	_, err := windows.VirtualAlloc(r.address(), uintptr(len(r.pages)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return os.NewSyscallError("VirtualAlloc", err)
}

func (r *region) unmap() error {
	if r.isView {
		return os.NewSyscallError("UnmapViewOfFile", windows.UnmapViewOfFile(r.address()))
	}
	return os.NewSyscallError("VirtualFree", windows.VirtualFree(r.address(), 0, windows.MEM_RELEASE))
}
