package arctest

import (
	"errors"
	"fmt"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/seam"
)

// A refs.Backed that a test drops is a leak until Go's collector finds it, and then is
// released. This file keeps the report of that, so the test fails either way.

// losses has the reports for each active call of Check, and under nil for CheckMain.
// It is guarded by mu.
var losses = map[*check][]error{}

func init() { seam.OnLost = noteLoss }

func noteLoss(maker proc.Label, loss error) {
	mu.Lock()
	defer mu.Unlock()
	c := byLabel.Get(maker.Key()).nearestActive()
	for c != nil && (!isKey(c.t) || byTest.Get(c.t) != c) {
		c = c.parent.nearestActive()
	}
	if c != nil || underCheckMain.Load() {
		losses[c] = append(losses[c], loss)
	}
}

// takeLosses returns the reports for a check that has ended, or for CheckMain if c is nil.
func takeLosses(c *check) error {
	mu.Lock()
	defer mu.Unlock()
	defer delete(losses, c)
	if len(losses[c]) == 0 {
		return nil
	}
	return fmt.Errorf("%sGo's collector released what should have been closed:\n%w", prefix, errors.Join(losses[c]...))
}
