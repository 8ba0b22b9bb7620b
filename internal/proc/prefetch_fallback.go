//go:build !amd64 || purego

package proc

// Prefetch is a hint that this build ignores.
func Prefetch(address, size uintptr) {}
