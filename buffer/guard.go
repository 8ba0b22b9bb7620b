package buffer

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// MaxGuard is the largest limit for [SetGuard]. Each guarded buffer can take two of
// the process's mappings, of which Linux allows 65,530 by default.
const MaxGuard = 16384

// maxGuardedBytes caps the address space that guard mode holds.
const maxGuardedBytes = 1 << 40

// SetGuard turns on guard mode, which finds slices and C pointers that outlive their
// buffer. The last release still gives up the memory and the file at once, but keeps
// the addresses, with no access: touching them crashes the program with the guilty
// stack, or panics under [runtime/debug.SetPanicOnFault].
//
// The latest limit buffers to be released are guarded, up to 1 TiB in all. Older
// ones give their addresses back. A limit of 0, the default, turns the mode off and
// gives them all back. The mode covers buffers that exist already.
func SetGuard(limit int) error {
	if limit < 0 || limit > MaxGuard {
		return refuse("buffer.SetGuard", lifecycle.ErrBadArgument, "the limit is %d: want 0 to %d", limit, MaxGuard)
	}
	if limit > 0 && !canMap {
		return fmt.Errorf("swiftarc: buffer.SetGuard on %s: %w", runtime.GOOS, errors.ErrUnsupported)
	}
	guard.mu.Lock()
	defer guard.mu.Unlock()
	// Sealing a slot can cut its slab's mapping in three. Counting that now keeps a
	// release from failing for it.
	more := 2 * (limit - guard.limit)
	if more <= 0 {
		defer mappings.give(-more)
	} else if err := mappings.take(more); err != nil {
		return fmt.Errorf("swiftarc: buffer.SetGuard: %w", err)
	}
	guard.limit = limit
	return guard.trim()
}

// A quarantine holds the addresses of released regions.
type quarantine struct {
	mu      sync.Mutex
	limit   int
	regions []*region // oldest first
	bytes   int
}

var guard quarantine

// retire gives up a region's memory, and its addresses too unless guard mode is on.
func (q *quarantine) retire(r *region) error {
	q.mu.Lock()
	if q.limit == 0 {
		q.mu.Unlock()
		return r.release()
	}
	defer q.mu.Unlock()
	if err := r.seal(); err != nil {
		return fmt.Errorf("the released bytes are not guarded: %w", err)
	}
	q.regions, q.bytes = append(q.regions, r), q.bytes+len(r.pages)
	return q.trim()
}

// trim gives back the oldest addresses until both caps are met. One region is
// guarded whatever its size.
func (q *quarantine) trim() (err error) {
	for len(q.regions) > q.limit || len(q.regions) > 1 && q.bytes > maxGuardedBytes {
		oldest := q.regions[0]
		q.regions[0] = nil
		q.regions, q.bytes = q.regions[1:], q.bytes-len(oldest.pages)
		err = errors.Join(err, oldest.release())
	}
	if len(q.regions) == 0 {
		q.regions = nil
	}
	return err
}
