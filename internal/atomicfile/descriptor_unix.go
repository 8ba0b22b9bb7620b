//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"golang.org/x/sys/unix"
)

// descriptors matches the folders whose entries are a process's open files.
var descriptors = regexp.MustCompile(`^/dev/fd$|^/proc/(\d+)(/task/\d+)?/fd$`)

// openDescriptor opens base if dir, which has no links in it, lists descriptors.
// This process's own is duplicated: Linux would open its file afresh, at the start,
// and cannot open a socket at all.
func openDescriptor(dir, base string) (_ *os.File, isDescriptor bool, _ error) {
	dir, _ = filepath.Abs(dir)
	match := descriptors.FindStringSubmatch(dir)
	fd, err := strconv.Atoi(base)
	if match == nil || err != nil {
		return nil, false, nil
	}
	name := filepath.Join(dir, base)
	if pid := match[1]; pid != "" && pid != strconv.Itoa(os.Getpid()) {
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		return f, true, err
	}
	if fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0); err != nil {
		return nil, true, err
	}
	return os.NewFile(uintptr(fd), name), true, nil
}
