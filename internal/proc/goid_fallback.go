//go:build !(amd64 || arm64) || purego

package proc

// GoroutineID returns the ID of [CurrentGoroutine], in a few instructions where it can.
func GoroutineID() uint64 { return CurrentGoroutine().ID }
