package arctest

import (
	"cmp"
	"context"
	"maps"
	"os"
	"reflect"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// This file decides which check answers for an object. A check puts a label on its
// goroutine, goroutines inherit it, and tracking notes it in each object's record.

// A check is one test's call of [Check].
type check struct {
	labels context.Context
	label  proc.Label // zero under the purego tag
	parent *check     // whose label the goroutine had before
	start  uint64     // track.Serial when it began
	ended  bool
}

var (
	mu      sync.Mutex
	running = map[CleanupT]*check{}
	byLabel = map[proc.Label]*check{} // kept after a check ends, as its goroutines may be
	settled = map[lifecycle.ID]bool{} // reported or exempt

	underCheckMain atomic.Bool
)

// join labels the calling goroutine as t's.
func join(t CleanupT) (c *check, isNew bool) {
	mu.Lock()
	defer mu.Unlock()
	if isKey(t) && running[t] != nil {
		pprof.SetGoroutineLabels(running[t].labels)
		return running[t], false
	}
	c = &check{parent: byLabel[proc.CurrentLabel()], start: track.Serial()}
	c.labels = pprof.WithLabels(context.Background(), pprof.Labels("test", nameOf(t)))
	pprof.SetGoroutineLabels(c.labels)
	if c.label = proc.CurrentLabel(); c.label != (proc.Label{}) {
		byLabel[c.label] = c
	}
	if isKey(t) {
		running[t] = c
	}
	return c, true
}

// nameOf is only for readers of profiles: labels are told apart by identity.
func nameOf(t CleanupT) string {
	if named, ok := t.(interface{ Name() string }); ok {
		return named.Name()
	}
	return "unnamed"
}

func isKey(t CleanupT) bool { return reflect.ValueOf(t).Comparable() }

// A leftover is a tracked object that is not Dead.
type leftover struct {
	id     lifecycle.ID
	record *track.Record
	byTime bool // the check has it only because no other test was running
}

type leftovers []leftover

func (all leftovers) ids() (ids []lifecycle.ID) {
	for _, l := range all {
		ids = append(ids, l.id)
	}
	return ids
}

// end returns what the check answers for, and the strays: objects made while it ran
// that no running check can call its own.
func (c *check) end(t CleanupT) (own, strays leftovers) {
	alone := sync.OnceValue(func() bool { return c.ranAlone(t) })
	mu.Lock()
	defer mu.Unlock()
	for _, l := range unsettled(c.start) {
		maker := byLabel[l.record.Label]
		switch owner := maker.nearestRunning(); {
		case owner == c:
			own = append(own, l)
		case maker == nil && alone():
			l.byTime = c.label != proc.Label{}
			own = append(own, l)
		case owner == nil:
			strays = append(strays, l)
		}
	}
	for _, l := range own {
		settled[l.id] = true
	}
	if c.ended = true; isKey(t) {
		delete(running, t)
	}
	return own, strays
}

// nearestRunning returns c, or else the check that took over its goroutines, or nil.
func (c *check) nearestRunning() *check {
	for c != nil && c.ended {
		c = c.parent
	}
	return c
}

// ranAlone reports whether neither t nor a parent of it is parallel, so that no other
// test ran beside it. Package testing tells only by the panic of Setenv.
func (c *check) ranAlone(t CleanupT) (alone bool) {
	env, ok := t.(interface{ Setenv(key, value string) })
	if !ok {
		return c.label == proc.Label{} // with no labels either, the check would see nothing
	}
	defer func() { alone = recover() == nil }()
	env.Setenv(track.Variable, os.Getenv(track.Variable))
	return true
}

// claimAll returns whatever was made since start and is left, whoever made it.
func claimAll(start uint64) leftovers {
	mu.Lock()
	defer mu.Unlock()
	return unsettled(start)
}

// unsettled returns the leftovers made since start, oldest first. The caller holds mu.
func unsettled(start uint64) (all leftovers) {
	for id, record := range track.Since(start) {
		if !settled[id] && object.Inspect(id).State != lifecycle.Dead {
			all = append(all, leftover{id: id, record: record})
		}
	}
	slices.SortFunc(all, func(a, b leftover) int { return cmp.Compare(a.record.Serial, b.record.Serial) })
	return all
}

func settle(ids map[lifecycle.ID]bool) {
	mu.Lock()
	defer mu.Unlock()
	maps.Copy(settled, ids)
}
