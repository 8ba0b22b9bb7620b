package buffer

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"unsafe"
	"weak"
)

// When a file is cut short, the pages past its new end fault. But the rest of the page
// with the end in it reads as zeros and swallows writes, so only the file's size can
// tell those bytes from good ones.

// canBeCut is false on Windows, which refuses, and where a file is read into memory.
const canBeCut = runtime.GOOS == "linux" || runtime.GOOS == "darwin"

// A source finds a mapped file again. It has no descriptor of its own: that would count
// against the process's limit, and closing it would drop the process's locks on the file.
type source struct {
	opened weak.Pointer[os.File] // the caller's, which may have been closed
	path   string
	info   fs.FileInfo
	offset int64 // of the mapping in the file
}

func newSource(f *os.File, info fs.FileInfo, offset int64) *source {
	path, _ := filepath.Abs(f.Name()) // the empty path finds nothing
	return &source{opened: weak.Make(f), path: path, info: info, offset: offset}
}

// fileSize returns the size of the mapped file now, if it can still be found.
func (r *region) fileSize() (size int64, ok bool) {
	s := r.file
	if info, err := s.opened.Value().Stat(); err == nil {
		return info.Size(), true
	}
	if size, ok = s.sizeAt(s.path); ok || runtime.GOOS != "linux" {
		return size, ok
	}
	// This link follows a file that has been renamed.
	end := r.address() + uintptr(wholePages(len(r.pages)))
	path, _ := os.Readlink(fmt.Sprintf("/proc/self/map_files/%x-%x", r.address(), end))
	return s.sizeAt(path)
}

func (s *source) sizeAt(path string) (size int64, ok bool) {
	if info, err := os.Stat(path); err == nil && os.SameFile(info, s.info) {
		return info.Size(), true
	}
	return 0, false
}

func wholePages(bytes int) int { return (bytes + pageSize - 1) &^ (pageSize - 1) }

// intact returns how many bytes at the start of part, which lies in r, are still in the file.
func (r *region) intact(part []byte) int {
	if !canBeCut || r.file == nil || len(part) == 0 {
		return len(part)
	}
	start := int(uintptr(unsafe.Pointer(&part[0])) - r.address()) // SAFETY: only subtracted
	end := start + len(part)
	// Two proofs need no system call: a later page is there, or the last byte is not the
	// zero that a lost one would be.
	next := wholePages(end)
	if r.access == ReadOnly && r.peek(end-1) > 0 || next < len(r.pages) && r.peek(next) >= 0 {
		return len(part)
	}
	if size, ok := r.fileSize(); ok {
		return int(min(max(size-r.file.offset-int64(start), 0), int64(len(part))))
	}
	if next < len(r.pages) { // it was cut, and there is no telling where
		return 0
	}
	return len(part)
}

// peek returns a byte of r, or -1 if its page faults.
func (r *region) peek(i int) (b int) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			b = -1
		}
	}()
	return int(r.pages[i])
}

// checkIntact is intact for an operation that needs all of part.
func (r *region) checkIntact(op string, part []byte) error {
	if r.intact(part) < len(part) {
		return errCutShort(op)
	}
	return nil
}

func errCutShort(op string) error {
	return fmt.Errorf("swiftarc: %s: the mapped file was cut short, or its device failed or is full: %w", op, io.ErrUnexpectedEOF)
}
