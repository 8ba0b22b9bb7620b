//go:build amd64 && !purego

package proc

// Prefetch asks the processor to start loading size bytes from address, which need
// not be valid.
func Prefetch(address, size uintptr)
