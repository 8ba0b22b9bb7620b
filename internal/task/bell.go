package task

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// A Bell wakes the goroutine that made it. Any goroutine may ring it.
//
// In a synctest bubble the wait must be durable, or no deadline would ever come. But Go
// ends the process if such a wait is woken from outside the bubble. So a ring from
// outside only sets a flag, which the waiter looks at once in each second of its clock.
type Bell struct {
	bubble uint64
	wake   chan struct{}
	rung   atomic.Bool // from outside the bubble
}

// NewBell returns a bell for the caller to wait on.
func NewBell() *Bell { return &Bell{bubble: proc.Bubble(), wake: make(chan struct{}, 1)} }

// Ring ends the current or the next [Bell.Wait]. It never blocks.
func (b *Bell) Ring() {
	if b.bubble != 0 && b.bubble != proc.Bubble() {
		b.rung.Store(true)
		return
	}
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// Wait returns when the bell has been rung or ctx has ended.
func (b *Bell) Wait(ctx context.Context) {
	for !b.rung.Swap(false) {
		var look <-chan time.Time
		if b.bubble != 0 {
			startErrands(b.bubble)
			look = time.After(time.Second)
		}
		select {
		case <-b.wake:
			return
		case <-ctx.Done():
			return
		case <-look:
		}
	}
}

var errands struct {
	sync.Mutex
	byBubble map[uint64][]func()
}

// StartIn runs work on a new goroutine of a synctest bubble, or of none if that is 0,
// for a caller that is in none. There is no way into a bubble from outside, so there the
// work starts only when one of the bubble's goroutines waits on a [Bell].
func StartIn(bubble uint64, work func()) {
	if bubble == 0 {
		go work()
		return
	}
	errands.Lock()
	defer errands.Unlock()
	if errands.byBubble == nil {
		errands.byBubble = map[uint64][]func(){}
	}
	errands.byBubble[bubble] = append(errands.byBubble[bubble], work)
}

func startErrands(bubble uint64) {
	errands.Lock()
	defer errands.Unlock()
	for _, work := range errands.byBubble[bubble] {
		go work()
	}
	delete(errands.byBubble, bubble)
}
