// Package atomicfile replaces a file in one step, so that neither a reader nor
// a crash ever finds half of it.
package atomicfile

import (
	"io"
	"os"
	"path/filepath"

	"github.com/pkg/errors"
)

// Write replaces the named file with what fill writes, readable by its owner
// only. After a failure the file is as it was. A symbolic link is followed,
// and a device or pipe, which cannot be replaced, is written in place.
func Write(name string, fill func(io.Writer) error) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		f, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return errors.WithStack(err)
		}
		defer f.Close()
		return fill(f)
	}
	target := name
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		target = resolved
	}
	return errors.Wrapf(replace(target, fill), "writing %s", name)
}

func replace(name string, fill func(io.Writer) error) (err error) {
	f, err := os.CreateTemp(filepath.Dir(name), ".partial-*")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			f.Close()
			os.Remove(f.Name())
		}
	}()
	if err := fill(f); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return os.Rename(f.Name(), name)
}
