package annex

import (
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

var totalBytes atomic.Int64

// SetBytes records that an object holds n bytes outside its payload, until it is
// Deinited. It reports false if it is that already.
func SetBytes(id lifecycle.ID, n int) bool {
	ok := editUntilDeinited(id, func(e entry) entry {
		countBytes(n - e.bytes)
		e.bytes = n
		return e
	})
	if onDeclare := OnDeclare.Load(); onDeclare != nil && n > 0 {
		(*onDeclare)()
	}
	return ok
}

// OnDeclare, if set, is called under no lock after an object has declared some bytes.
var OnDeclare atomic.Pointer[func()]

var declaredBytes atomic.Int64

// DeclaredBytes returns the sum of all the rises of [TotalBytes].
func DeclaredBytes() int64 { return declaredBytes.Load() }

func countBytes(change int) {
	if change != 0 {
		totalBytes.Add(int64(change))
	}
	if change > 0 {
		declaredBytes.Add(int64(change))
	}
}

// Bytes returns what [SetBytes] last set.
func Bytes(id lifecycle.ID) int { return read(id).bytes }

// TotalBytes returns the sum of [Bytes] over all objects.
func TotalBytes() int64 { return totalBytes.Load() }

// SetName records what the object holds, for reports to show after its type, until it
// is Deinited. All that C makes has one Go type, so nothing else tells such objects apart.
func SetName(id lifecycle.ID, name string) {
	if name != "" || Name(id) != "" {
		editUntilDeinited(id, func(e entry) entry { e.name = name; return e })
	}
}

// Name returns what [SetName] last set.
func Name(id lifecycle.ID) string { return read(id).name }

// An Audit is a check on a tracked object. Its dynamic type must be comparable.
type Audit interface {
	// Final is called when the object starts Deiniting, while its payload is whole.
	// The error goes to the error handler.
	Final(lifecycle.ID) error
}

// SetAudit gives a tracked object an audit, or with nil takes it away.
func SetAudit(id lifecycle.ID, a Audit) {
	editUntilDeinited(id, func(e entry) entry { e.audit = a; return e })
}

// AuditOf returns what [SetAudit] last set.
func AuditOf(id lifecycle.ID) Audit { return read(id).audit }

// SetSideTable lists the side table of a Freed object whose header has left the heap.
// The zero handle ends the listing.
func SetSideTable(id lifecycle.ID, table heap.Handle) {
	if step.Fine {
		step.At("write", nil)
	}
	edit(id, func(e entry) entry { e.sideTable = table; return e })
}

// SideTable returns what [SetSideTable] last set.
func SideTable(id lifecycle.ID) heap.Handle { return read(id).sideTable }

// An Escape is the strong references that were left when an object's teardown ended.
type Escape struct {
	References int
	Cause      lifecycle.Cause // of the teardown
}

// SetEscape records an escape, until [EndEscape] has been called for each reference.
func SetEscape(id lifecycle.ID, escape Escape) {
	edit(id, func(e entry) entry { e.escape = escape; return e })
}

// EscapeOf returns what is left of an escape, which is zero if nothing is.
func EscapeOf(id lifecycle.ID) Escape { return read(id).escape }

// EndEscape forgets n escaped references.
func EndEscape(id lifecycle.ID, n int) {
	edit(id, func(e entry) entry {
		if e.escape.References -= n; e.escape.References <= 0 {
			e.escape = Escape{}
		}
		return e
	})
}
