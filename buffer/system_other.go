//go:build !linux && !darwin && !windows

package buffer

import (
	"errors"
	"fmt"
	"os"
	"runtime"
)

const (
	canMap    = false
	alignment = 1
	// maxSize is there because Go ends a program that runs out of memory.
	maxSize = 1 << 30
)

// system is what else a region needs here.
type system struct {
	pinner runtime.Pinner // lets C keep the address
}

func (r *region) mapAnonymous(size int) error {
	if size > maxSize {
		return fmt.Errorf("a buffer on %s has at most %d bytes", runtime.GOOS, maxSize)
	}
	r.pages = make([]byte, size)
	r.pinner.Pin(&r.pages[0])
	return nil
}

func (r *region) mapFile(f *os.File, offset int64, size int) error {
	if r.access == ReadWrite {
		return errors.ErrUnsupported
	}
	if err := r.mapAnonymous(size); err != nil {
		return err
	}
	if _, err := f.ReadAt(r.pages, offset); err != nil {
		return errors.Join(err, r.unmap())
	}
	return nil
}

// No region here is a writable file, or is retired in guard mode.
func (r *region) flush() error { return errors.ErrUnsupported }
func (r *region) seal() error  { return errors.ErrUnsupported }
func (r *region) renew() error { return errors.ErrUnsupported }

func (r *region) unmap() error {
	r.pinner.Unpin()
	return nil
}
