package cycles

import (
	"sync"
	"time"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
)

var auto struct {
	allowance allowance

	// gate is locked from the start of a pass until its search is over. It is no channel,
	// because goroutines in any synctest bubble, or none, wait for it.
	gate sync.RWMutex

	mu          sync.Mutex
	users       int
	ages        *ages // for the holder of gate to use
	isSearching bool  // gate is locked
}

// CollectAutomatically collects in the background as the program makes objects that can
// be in a cycle: after every 4,096 of them or 8 MiB allocated, or more in a large heap.
// Most of those collections look only at young objects. A program that stops allocating
// keeps its garbage until [Collect].
//
// Nothing is collected inside refs.New, which would run strangers' Deinit methods under
// its caller's locks. But if the next collection is due while the last is still searching,
// refs.New of such an object waits for the search. A Deinit that blocks holds up neither.
//
// Deinit methods run on goroutines of the collector's, and those of separate cycles may
// run at the same time. Their errors and panics go to the handler of object.SetErrorHandler.
//
// The mode lasts until each caller has called its stop, which waits for the
// collections in progress.
func CollectAutomatically() (stop func()) {
	cyclicClasses() // for onGrow to know the types that are in use already
	auto.mu.Lock()
	defer auto.mu.Unlock()
	if auto.users++; auto.users == 1 {
		auto.ages = new(ages)
		auto.allowance.renew()
		auto.allowance.sampleSoon()
		heap.OnGrow.Store(new(onGrow))
		annex.OnDeclare.Store(new(onDeclare))
	}
	leave := sync.OnceFunc(leaveAuto)
	return func() {
		leave()
		caller := proc.CurrentGoroutine()
		for _, p := range passesInProgress() {
			if p.crew != nil {
				p.task.Wait(caller)
			}
		}
	}
}

func leaveAuto() {
	auto.mu.Lock()
	defer auto.mu.Unlock()
	if auto.users--; auto.users == 0 {
		heap.OnGrow.Store(nil)
		annex.OnDeclare.Store(nil)
		auto.ages = nil
	}
}

func onGrow(class *heap.Class, cells int) {
	if !canBeOnCycle(class) {
		return
	}
	auto.allowance.spend(cells, cells*int(class.Stride()))
	for auto.allowance.isUsedUp() && !startIfDue() {
		waitForSearch()
	}
}

func waitForSearch() {
	auto.gate.RLock()
	defer auto.gate.RUnlock()
}

// onDeclare never waits, because its object need not be one that can be on a cycle.
func onDeclare() {
	if known.cyclic.Load() != nil && auto.allowance.isUsedUp() {
		startIfDue()
	}
}

// startIfDue starts a pass if the allowance is used up. It returns false if it cannot
// yet, because the last is still searching.
//
// The pass's goroutines descend from the caller, and end with the pass. So a synctest
// bubble that makes garbage runs its Deinit methods, and is not kept open afterwards.
func startIfDue() bool {
	auto.mu.Lock()
	defer auto.mu.Unlock()
	switch {
	case auto.users == 0 || !auto.allowance.isUsedUp():
		return true
	case auto.isSearching:
		return false
	}
	auto.isSearching = true
	auto.gate.Lock()
	a, caller := auto.ages, proc.CurrentGoroutine()
	made, held := auto.allowance.renew()
	a.made, a.held = a.made+made, held
	p := newPass(caller, &crew{workers: 1})
	go func() {
		if caller.Bubble == 0 { // a bubble's clock would stand still while New waits
			p.waitForBacklog()
		}
		a.search(p)
		auto.mu.Lock()
		auto.isSearching = false
		auto.gate.Unlock()
		auto.mu.Unlock()
		p.work()
	}()
	return true
}

// More than maxBacklog passes in their teardown hold up the next search, and so refs.New.
// A pass that has taken no group for stuckTicks does not count, because its Deinit methods
// may need a lock that the caller of New holds. Only the pace depends on this clock.
const maxBacklog, stuckTicks, tick = 4, 20, time.Millisecond

// waitForBacklog keeps slow Deinit methods from being outrun. The caller holds auto.gate.
func (p *pass) waitForBacklog() {
	for slept := 0; ; slept = 1 {
		backlog := 0
		for _, other := range passesInProgress() {
			c := other.crew
			if c == nil || other == p {
				continue
			}
			if taken := c.taken.Load(); taken != c.lastTaken {
				c.lastTaken, c.idleTicks = taken, 0
			} else {
				c.idleTicks += slept
			}
			if c.idleTicks < stuckTicks {
				backlog++
			}
		}
		if backlog <= maxBacklog {
			return
		}
		time.Sleep(tick)
	}
}
