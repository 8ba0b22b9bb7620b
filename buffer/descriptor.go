//go:build linux || darwin || windows

package buffer

import "os"

// withDescriptor calls use with f's descriptor, which cannot be closed meanwhile.
func withDescriptor(f *os.File, use func(fd uintptr) error) error {
	conn, err := f.SyscallConn()
	if err != nil {
		return err
	}
	if closed := conn.Control(func(fd uintptr) { err = use(fd) }); closed != nil {
		return closed
	}
	return err
}
