//go:build !linux

package osmem

import (
	"errors"
	"fmt"
	"runtime"
)

// drop does nothing: only Linux promises that dropped pages read as zero. The memory
// goes back when Go's collector takes the chunk.
func drop([]byte) bool { return false }

// Resident returns the process's resident memory in bytes.
func Resident() (int, error) {
	return 0, fmt.Errorf("reading resident memory on %s: %w", runtime.GOOS, errors.ErrUnsupported)
}
