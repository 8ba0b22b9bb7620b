package object

import (
	"fmt"
	"log"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/sidetable"
)

var advice = map[lifecycle.FaultKind]string{
	lifecycle.ErrZeroHandle:  "the handle was never set, or was released or taken",
	lifecycle.ErrStale:       "this reference was already released; Retain each copy that you keep or release",
	lifecycle.ErrNotLive:     "its last strong reference was released; hold a Weak if the object may go first",
	lifecycle.ErrOverRelease: "more references were released than were retained",
	lifecycle.ErrOverflow:    fmt.Sprintf("a count cannot pass %d", sidetable.MaxCount),
	lifecycle.ErrEscaped:     "a strong reference to it was left when its teardown ended; release what Deinit retains",
}

// fault describes the failure of op on the reference h. cause is a lifecycle.FaultKind.
func fault(op string, h heap.Handle, cause error) *lifecycle.Fault {
	if step.Fine {
		step.At(step.Faulting, nil)
	}
	kind := cause.(lifecycle.FaultKind)
	if h == 0 {
		kind = lifecycle.ErrZeroHandle
	}
	f := lifecycle.Fault{Kind: kind, Op: op, Detail: advice[kind]}
	if info := Inspect(idOf(h)); info.Type != nil {
		f.Type, f.ID, f.State = info.Type.name, info.ID, info.State
		if kind == lifecycle.ErrStale && mark.Has[mark.Storage](info.Type.goType) {
			f.Detail = "the value that it stores was already released; assignment only makes a second name for a value, so use Copy"
		}
	}
	if record := track.Find(f.ID); record != nil {
		f.MadeAt, f.ReleasedAt = record.MadeAt.Trace(), record.ReleasedAt().Trace()
	}
	if ticket := track.Lookup(h); ticket != nil && ticket.SpentAt() != nil {
		f.ReleasedAt = ticket.SpentAt().Trace()
	}
	raised := lifecycle.NewFault(f)
	step.Fault(raised)
	return raised
}

func (t *Type) fault(op string, kind lifecycle.FaultKind, detail string) *lifecycle.Fault {
	return lifecycle.NewFault(lifecycle.Fault{Kind: kind, Op: op, Type: t.name, Detail: detail})
}

var errorHandler atomic.Pointer[func(error)]

// SetErrorHandler sets the function that gets the errors that no caller can be
// given: what a Deinit returns under Release, a panic in an observer, and the later
// panics and faults of a teardown that has had one. It runs on the goroutine that
// met the error. The default, which nil restores, prints through package log.
// SetErrorHandler returns the handler that it replaces, which is nil for the default.
func SetErrorHandler(handler func(error)) (previous func(error)) {
	if old := errorHandler.Swap(&handler); old != nil {
		return *old
	}
	return nil
}

func report(err error) {
	if handler := errorHandler.Load(); handler != nil && *handler != nil {
		(*handler)(err)
	} else if !step.Unhandled(err) {
		log.Print(err)
	}
}

// reportPanic hands over a value from recover.
func reportPanic(where string, value any) {
	if err, ok := value.(error); ok {
		report(fmt.Errorf("swiftarc: panic in %s: %w", where, err))
	} else {
		report(fmt.Errorf("swiftarc: panic in %s: %v", where, value))
	}
}
