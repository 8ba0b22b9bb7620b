package refs

import (
	"context"
	"errors"
	"fmt"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/internal/track/holders"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// ErrDeadlock is wrapped by the error of a wait that was refused, because what it waits
// for is waiting for its caller.
var ErrDeadlock = errors.New("waiting would deadlock")

var errImmortal = errors.New("an immortal object is never torn down")

// Wait returns nil once an object's teardown is over: its Deinit has returned and its
// fields are released. It holds no reference, so take the ID before you release yours:
//
//	id := index.ID()
//	index.Release()
//	err := refs.Wait(ctx, id)
//
// If ctx ends first, the error wraps [context.Cause] and lists the strong references,
// by line if it is tracked. Wait fails at once for an immortal object, for an ID that no
// object ever had, and with [ErrDeadlock] on the [Executor] that has yet to finish the
// teardown. Any other Deinit that waits for its own object does so until ctx ends.
//
// The teardown is synchronized before a return of nil.
func Wait(ctx context.Context, id lifecycle.ID) error {
	step.Before("Wait")
	return waitOrExplain(ctx, "Wait", id)
}

func waitOrExplain(ctx context.Context, op string, id lifecycle.ID) error {
	if fault := checkID(op, id); fault != nil {
		return fault
	}
	if cause := waitFor(ctx, id); cause != nil {
		return fmt.Errorf("swiftarc: %s: %w: %s", op, cause, whyNotGone(id))
	}
	return nil
}

// checkID refuses an ID that is not, and never was, an object's.
func checkID(op string, id lifecycle.ID) *lifecycle.Fault {
	switch {
	case id == 0:
		return lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrZeroHandle, Op: op,
			Detail: "the ID is 0, as that of a released handle is; take the ID before the release"})
	case object.Inspect(id).Type == nil:
		return badArgument(op, fmt.Sprintf("no object ever had the ID %v", id))
	}
	return nil
}

func isTornDown(id lifecycle.ID) bool { return object.Inspect(id).State >= lifecycle.Deinited }

// waitFor returns nil once an object is torn down, or else why it has stopped waiting.
func waitFor(ctx context.Context, id lifecycle.ID) error {
	if isTornDown(id) {
		return nil
	}
	if object.Inspect(id).Immortal {
		return errImmortal
	}
	bell := task.NewBell()
	defer annex.Watch(id, bell.Ring).Cancel()
	for !isTornDown(id) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if executor := annex.ExecutorOf(id); executor != nil && executor.IsCurrent() {
			return ErrDeadlock
		}
		bell.Wait(ctx)
	}
	return nil
}

// whyNotGone says what a wait for an object was still waiting for.
func whyNotGone(id lifecycle.ID) string {
	report := holders.Of(id)
	if report.State != lifecycle.Deiniting {
		return report.OnlyStrong().String()
	}
	reason := "its Deinit, or that of something that it held, has not returned"
	if annex.ExecutorOf(id) != nil {
		reason = "its executor has not finished its teardown"
	}
	return fmt.Sprintf("%s %v is Deiniting: %s", report.Type, id, reason)
}
