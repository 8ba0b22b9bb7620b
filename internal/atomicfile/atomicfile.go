// Package atomicfile replaces a file without ever leaving half of it.
//
// On Unix the replacement is one step, for readers and across a crash, and the new
// file is readable by its owner only. Windows promises neither: a rename there may
// fail while the file is open, and the file takes its folder's permissions.
package atomicfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pkg/errors"
)

// Write replaces the named file with what fill writes. After a failure the file is
// as it was. A symbolic link is followed, even to a file that does not exist yet.
// A device, a pipe or a name for an open descriptor, such as /dev/stdout, is not
// replaced but written to.
func Write(name string, fill func(io.Writer) error) error {
	return errors.Wrapf(write(name, fill), "writing %s", name)
}

// maxLinks is how many symbolic links Linux follows in one path.
const maxLinks = 40

func write(name string, fill func(io.Writer) error) error {
	for range maxLinks {
		// Split does not clean the path, which would take "link/.." for ".".
		dir, base := filepath.Split(name)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return err
		}
		name = filepath.Join(dir, base)
		if f, isDescriptor, err := openDescriptor(dir, base); isDescriptor {
			return writeTo(f, err, fill)
		}
		info, err := os.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular():
			return replace(name, fill)
		case err != nil || info.Mode()&fs.ModeSymlink == 0:
			f, err := os.OpenFile(name, os.O_WRONLY, 0)
			return writeTo(f, err, fill)
		}
		if name, err = os.Readlink(name); err != nil {
			return err
		}
		if !filepath.IsAbs(name) {
			name = dir + string(filepath.Separator) + name
		}
	}
	return errors.New("too many levels of symbolic links")
}

func writeTo(f *os.File, openErr error, fill func(io.Writer) error) error {
	if openErr != nil {
		return openErr
	}
	if err := fill(f); err != nil {
		f.Close()
		return err
	}
	return f.Close()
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
