package arctest

import (
	"cmp"
	"context"
	"reflect"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/shrinkmap"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// This file decides which check answers for an object. A check puts a label on its
// goroutine, goroutines inherit it, and tracking notes it in each object's record.

// A check is one call of [Check], [Leaks] or [Explore].
type check struct {
	parent    *check // whose label the goroutine had before
	name      string // of the test, if it has one
	start     uint64 // track.Serial when it began
	hasLabel  bool   // false under the purego tag
	goroutine uint64
	stack     *track.Stack

	t          TestingT        // nil once it has ended
	labels     context.Context // likewise
	hadCompany bool            // a test that ran beside it has left objects with no label
}

var (
	mu      sync.Mutex
	active  shrinkmap.Map[*check, bool]
	byTest  shrinkmap.Map[TestingT, *check]      // the active calls of Check
	byLabel shrinkmap.Map[proc.LabelKey, *check] // for as long as a goroutine or a record has the label
	settled shrinkmap.Map[lifecycle.ID, bool]    // reported or exempt, and not yet known to be Dead

	underCheckMain atomic.Bool
)

// join labels the calling goroutine as t's.
func join(t CleanupT) (c *check, isNew bool) {
	mu.Lock()
	defer mu.Unlock()
	if !isKey(t) {
		return newCheck(t), true
	}
	if c = byTest.Get(t); c != nil {
		pprof.SetGoroutineLabels(c.labels)
		return c, false
	}
	c = newCheck(t)
	byTest.Set(t, c)
	return c, true
}

// begin starts a check for a part of a test. The caller must call leave.
func begin(t TestingT) *check {
	mu.Lock()
	defer mu.Unlock()
	return newCheck(t)
}

// leave ends a check from begin, and gives the goroutine back to the one around it.
func (c *check) leave() {
	mu.Lock()
	defer mu.Unlock()
	c.close()
	if outer := c.nearestActive(); outer != nil {
		pprof.SetGoroutineLabels(outer.labels)
	} else {
		pprof.SetGoroutineLabels(context.Background())
	}
}

// newCheck labels the calling goroutine, which holds mu.
func newCheck(t TestingT) *check {
	c := &check{t: t, parent: byLabel.Get(proc.CurrentLabel().Key()).nearestActive(), start: track.Serial(), goroutine: proc.GoroutineID(), stack: track.Here()}
	if named, ok := t.(interface{ Name() string }); ok {
		c.name = named.Name()
	}
	// The name is only for readers of profiles: labels are told apart by identity.
	c.labels = pprof.WithLabels(context.Background(), pprof.Labels("test", cmp.Or(c.name, "unnamed")))
	pprof.SetGoroutineLabels(c.labels)
	if label := proc.CurrentLabel(); label != (proc.Label{}) {
		c.hasLabel = true
		byLabel.Set(label.Key(), c)
		label.WhenUnused(forgetLabel)
	}
	active.Set(c, true)
	return c
}

func forgetLabel(key proc.LabelKey) {
	mu.Lock()
	defer mu.Unlock()
	byLabel.Delete(key)
}

// close lets go of the test, and of what has died since it was settled. The caller holds mu.
func (c *check) close() {
	if c.t != nil && isKey(c.t) && byTest.Get(c.t) == c {
		byTest.Delete(c.t)
	}
	active.Delete(c)
	c.t, c.labels = nil, nil
	// A map's order is random, so a long run of the living shows that few are dead.
	const longRun = 64
	var dead []lifecycle.ID
	living := 0
	for id := range settled.All() {
		if isDead(id) {
			dead, living = append(dead, id), 0
		} else if living++; living == longRun {
			break
		}
	}
	for _, id := range dead {
		settled.Delete(id)
	}
}

func isKey(t TestingT) bool { return reflect.ValueOf(t).Comparable() }

func isDead(id lifecycle.ID) bool { return object.Inspect(id).State == lifecycle.Dead }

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
// that no active check can call its own. While it has any of its own, it waits up to grace.
func (c *check) end(grace time.Duration) (own, strays leftovers) {
	alone := sync.OnceValue(c.ranAlone)
	mu.Lock()
	defer mu.Unlock()
	began := time.Now()
	for pause := 100 * time.Microsecond; ; pause *= 2 {
		own, strays = c.sort(alone)
		left := grace - time.Since(began)
		if len(own) == 0 || left <= 0 {
			break
		}
		mu.Unlock()
		time.Sleep(min(pause, left, grace/10))
		mu.Lock()
	}
	for _, l := range own {
		settled.Set(l.id, true)
	}
	if len(strays) > 0 {
		for other := range active.All() {
			other.hadCompany = other.hadCompany || !other.encloses(c)
		}
	}
	c.close()
	return own, strays
}

// sort is one look of end's. The caller holds mu.
func (c *check) sort(alone func() bool) (own, strays leftovers) {
	for _, l := range unsettled(c.start) {
		maker := byLabel.Get(l.record.Label.Key())
		switch owner := maker.nearestActive(); {
		case owner == c:
			own = append(own, l)
		case maker == nil && !c.hadCompany && alone() && !c.isAnotherTests(l.record):
			l.byTime = c.hasLabel
			own = append(own, l)
		case owner == nil:
			strays = append(strays, l)
		}
	}
	return own, strays
}

// nearestActive returns c, or else the check that took over its goroutines, or nil.
func (c *check) nearestActive() *check {
	for c != nil && c.t == nil {
		c = c.parent
	}
	return c
}

// claimAll returns whatever was made since start and is left, whoever made it.
func claimAll(start uint64) leftovers {
	mu.Lock()
	defer mu.Unlock()
	return unsettled(start)
}

// anyLeft reports whether claim would return anything.
func anyLeft(objects map[lifecycle.ID]int) bool {
	mu.Lock()
	defer mu.Unlock()
	for id := range objects {
		if !settled.Get(id) && !isDead(id) {
			return true
		}
	}
	return false
}

// claim settles those of some objects that are left, and returns them.
func claim(objects map[lifecycle.ID]int) (left []lifecycle.ID) {
	mu.Lock()
	defer mu.Unlock()
	for id := range objects {
		if !settled.Get(id) && !isDead(id) {
			settled.Set(id, true)
			left = append(left, id)
		}
	}
	return left
}

// unsettled returns the leftovers made since start, oldest first. The caller holds mu.
func unsettled(start uint64) (all leftovers) {
	for id, record := range track.Since(start) {
		if !settled.Get(id) && !isDead(id) {
			all = append(all, leftover{id: id, record: record})
		}
	}
	slices.SortFunc(all, func(a, b leftover) int { return cmp.Compare(a.record.Serial, b.record.Serial) })
	return all
}

func exempt(ids map[lifecycle.ID]bool) {
	mu.Lock()
	defer mu.Unlock()
	for id := range ids {
		settled.Set(id, true)
	}
}
