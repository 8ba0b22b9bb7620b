//go:build (amd64 || arm64) && !purego

package proc

// GoroutineID returns the ID of [CurrentGoroutine], in a few instructions where it can.
func GoroutineID() uint64 {
	if idIsWhereExpected {
		return readGoroutineID()
	}
	return CurrentGoroutine().ID
}

// readGoroutineID reads the word of the runtime's g at which Go 1.26 and 1.27 keep the
// number. Go does not promise that offset, so it is checked once against a traceback.
func readGoroutineID() uint64

var idIsWhereExpected = readGoroutineID() == CurrentGoroutine().ID
