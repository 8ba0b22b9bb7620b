package object

import (
	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A strong reference that is left when a teardown ends has escaped. The object goes all
// the same, and the annex remembers those references until each is released, so that
// their faults can say what happened.

const initFailedAdvice = "its Init failed while something else held a strong reference to it; " +
	"let others have the object only after the last step that can fail"

// escape records n escaped references to a Deiniting object, and returns the fault.
func (o instance) escape(n int) *lifecycle.Fault {
	id := lifecycle.ID(o.id)
	cause := annex.EscapeOf(id).Cause
	annex.SetEscape(id, annex.Escape{References: n, Cause: cause})
	if cause == lifecycle.InitFailed {
		return escapeFault("Init", o.id, cause)
	}
	return escapeFault("Deinit", o.id, cause)
}

func escapeFault(op string, h heap.Handle, cause lifecycle.Cause) *lifecycle.Fault {
	f := fault(op, h, lifecycle.ErrEscaped)
	if cause == lifecycle.InitFailed {
		f.Detail = initFailedAdvice
	}
	return f
}

// strongFault is fault for the use of a strong reference, which may have escaped.
func strongFault(op string, h heap.Handle, cause error) *lifecycle.Fault {
	if cause == lifecycle.ErrStale {
		ticket := track.Lookup(h)
		if escape := annex.EscapeOf(idOf(h)); escape.References > 0 && (ticket == nil || ticket.SpentAt() == nil) {
			return escapeFault(op, h, escape.Cause)
		}
	}
	return fault(op, h, cause)
}

// releaseFault is strongFault for a release, after which the reference is over.
func releaseFault(op string, h heap.Handle, cause error) *lifecycle.Fault {
	f := strongFault(op, h, cause)
	if f.Kind == lifecycle.ErrEscaped {
		annex.EndEscape(f.ID, 1)
		if ticket := track.Lookup(h); ticket != nil {
			ticket.Spend(h, track.Here())
		}
	}
	return f
}
