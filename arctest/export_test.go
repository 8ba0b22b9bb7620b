package arctest

import (
	"testing"
	"time"
)

// Most tests here leak on purpose, and would each wait in vain.
func init() { grace = 0 }

func SetGrace(t *testing.T, d time.Duration) {
	grace = d
	t.Cleanup(func() { grace = 0 })
}

// Remembered returns the number of entries in the package's tables.
func Remembered() int {
	mu.Lock()
	defer mu.Unlock()
	return active.Len() + byTest.Len() + byLabel.Len() + settled.Len()
}
