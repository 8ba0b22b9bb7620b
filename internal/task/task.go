// Package task is for work that runs users' Deinit methods, and that other goroutines
// wait for: emptying a queue, tearing down cycles, or a call on a thread.
//
// A Deinit may call the very function that waits. So a task knows which goroutines
// work on it, each of those says what it is waiting for, and a wait that would come
// back to its caller is refused.
package task

import (
	"slices"
	"sync"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// A Task is one piece of work.
type Task struct {
	bubble uint64
	// Both are released when the task ends. A channel belongs to the synctest bubble that
	// made it: waiting on it there lets the bubble's clock advance, and is fatal elsewhere.
	done  chan struct{} // nil if it would have been made in the wrong bubble
	latch sync.RWMutex

	workers []uint64 // guarded by waits
	ended   bool     // likewise
}

var waits struct {
	sync.Mutex
	byGoroutine map[uint64]*Task // nil while nobody waits
}

// New returns a task with no workers yet. Whoever ends it must be in the caller's bubble.
func New(caller proc.Goroutine) *Task {
	t := &Task{bubble: caller.Bubble, done: make(chan struct{})}
	t.latch.Lock()
	return t
}

// NewFor returns a task that one worker does and ends. That may be outside the caller's bubble.
func NewFor(worker, caller proc.Goroutine) *Task {
	t := &Task{bubble: worker.Bubble, workers: []uint64{worker.ID}}
	if worker.Bubble == caller.Bubble {
		t.done = make(chan struct{})
	}
	t.latch.Lock()
	return t
}

// Join says that the task cannot end while the caller is waiting for something.
func (t *Task) Join(caller proc.Goroutine) {
	waits.Lock()
	defer waits.Unlock()
	t.workers = append(t.workers, caller.ID)
}

// HasWorker reports whether a goroutine has joined the task, and that has not ended.
func (t *Task) HasWorker(g proc.Goroutine) bool {
	waits.Lock()
	defer waits.Unlock()
	return slices.Contains(t.workers, g.ID)
}

// End wakes those that wait for the task. Later calls do nothing.
func (t *Task) End() {
	waits.Lock()
	defer waits.Unlock()
	if !t.ended {
		t.ended, t.workers = true, nil
		if t.done != nil {
			close(t.done)
		}
		t.latch.Unlock()
	}
}

// Wait waits for the task to end. It returns false at once if the task needs the caller:
// if that is one of its workers, or one of those is waiting for a task that needs it.
func (t *Task) Wait(caller proc.Goroutine) (ended bool) { return t.StartAndWait(caller, func() {}) }

// StartAndWait is [Task.Wait] for a task that start begins, which it calls unless it
// refuses. So work that waits for the caller in turn is the one to be refused.
func (t *Task) StartAndWait(caller proc.Goroutine, start func()) (ended bool) {
	if !t.startWaiting(caller.ID) {
		return false
	}
	start()
	if t.done != nil && (t.bubble == 0 || t.bubble == caller.Bubble) {
		<-t.done
	} else {
		t.latch.RLock()
		defer t.latch.RUnlock()
	}
	waits.Lock()
	defer waits.Unlock()
	if delete(waits.byGoroutine, caller.ID); len(waits.byGoroutine) == 0 {
		waits.byGoroutine = nil // a map never shrinks
	}
	return true
}

func (t *Task) startWaiting(caller uint64) bool {
	waits.Lock()
	defer waits.Unlock()
	if t.needs(caller, map[*Task]bool{}) {
		return false
	}
	if waits.byGoroutine == nil {
		waits.byGoroutine = map[uint64]*Task{}
	}
	waits.byGoroutine[caller] = t
	return true
}

func (t *Task) needs(goroutine uint64, seen map[*Task]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	return slices.ContainsFunc(t.workers, func(worker uint64) bool {
		return worker == goroutine || waits.byGoroutine[worker].needs(goroutine, seen)
	})
}
