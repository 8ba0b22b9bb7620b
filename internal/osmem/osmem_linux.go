package osmem

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// drop discards whole pages of Go's heap, which then read as zero.
func drop(pages []byte) bool { return unix.Madvise(pages, unix.MADV_DONTNEED) == nil }

// Resident returns the process's resident memory in bytes.
func Resident() (int, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	return resident * os.Getpagesize(), err
}
