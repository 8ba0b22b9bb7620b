package existential

import (
	"fmt"
	"hash/maphash"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Go has no read-only interface, so nothing stops a write through Get. Instead a
// tracked box is fingerprinted while it is shared, and each later use of it through
// a container compares, as does its teardown.

// A use is what a container is about to do with its box.
type use uint8

const (
	reading use = iota // Get
	writing            // Mutable
	copying            // a cast, which copies the value out
	sharing            // Copy, which adds an owner
	leaving            // Release, which takes one away
)

// A fingerprint is a shared value as it was last seen. It never changes.
type fingerprint struct {
	typ     *object.Type
	bytes   []byte // the value itself
	sum     uint64
	lastGet *track.Stack // nil if there has been none since the box was shared
}

var seed = maphash.MakeSeed()

// Final makes a fingerprint an annex.Audit.
func (f *fingerprint) Final(id lifecycle.ID) error {
	if maphash.Bytes(seed, f.bytes) != f.sum {
		return f.fault("Release", id)
	}
	return nil
}

// audit faults, once, if the value of type t in a tracked box has changed since it
// was fingerprinted. It keeps a fingerprint if the box is shared after the use.
func audit(op string, u use, box object.Strong, t *object.Type) {
	// SAFETY: a box's payload is the value, and its bytes are only hashed.
	now := &fingerprint{typ: t, bytes: unsafe.Slice((*byte)(box.Payload()), t.Size())}
	id := box.ID()
	owners := object.Inspect(id).Strong
	switch u {
	case sharing:
		owners++
	case leaving:
		owners--
	}
	last, _ := annex.AuditOf(id).(*fingerprint)
	if last == nil && owners <= 1 {
		return
	}

	now.sum = maphash.Bytes(seed, now.bytes)
	if owners <= 1 {
		annex.SetAudit(id, nil)
	} else {
		if u == reading {
			now.lastGet = track.Here()
		} else if last != nil {
			now.lastGet = last.lastGet
		}
		annex.SetAudit(id, now)
	}
	if last != nil && last.sum != now.sum {
		panic(last.fault(op, id))
	}
}

func (f *fingerprint) fault(op string, id lifecycle.ID) *lifecycle.Fault {
	report := fault(op, lifecycle.ErrSharedWrite, f.typ,
		"it was changed through a projection from before its box was shared; call Mutable again after a copy")
	if trace := f.lastGet.Trace(); len(trace) > 0 {
		report.Detail = fmt.Sprintf("it was changed after the Get at %v, while copies shared its box; call Mutable to write", trace[0])
	}
	report.ID, report.State = id, object.Inspect(id).State
	if record := track.Find(id); record != nil {
		report.MadeAt = record.MadeAt.Trace()
	}
	return report
}
