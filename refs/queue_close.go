package refs

import (
	"errors"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/task"
)

// Close makes all sends and receives fail, and releases the items in the queue, oldest
// first. Like [Strong.Close], it returns the errors of the Deinit methods that it causes
// to run. If a cancellation or another Close is releasing the items, it waits for that.
//
// An item may hold the last reference to the queue's owner, whose Deinit calls Close.
// That call releases the other items itself. From then on no Close waits for that
// Deinit, so it may go on to wait for goroutines that close the queue too.
func (q *Queue[T]) Close() error {
	q.mustBeMade("Queue.Close")
	step.Before("Queue.Close")
	q.end(ErrQueueClosed)
	q.unwatch()
	var errs []error
	returned := false
	defer func() {
		if !returned { // a panic or runtime.Goexit is leaving a Deinit
			defer q.emptyUnheard()
			task.Guard(emptyingAQueue, func() error { return errors.Join(errs...) })
		}
	}()
	q.empty(func(item *T) {
		if err := closeValue(item); err != nil {
			errs = append(errs, err)
		}
	})
	returned = true
	return errors.Join(errs...)
}

const emptyingAQueue = "the release of a queue's items"

// emptyUnheard is empty where no caller can be told what goes wrong.
func (q *Queue[T]) emptyUnheard() {
	returned := false
	defer func() {
		if !returned { // runtime.Goexit
			q.emptyUnheard()
		}
	}()
	q.empty(func(item *T) { task.Guard(emptyingAQueue, func() error { return closeValue(item) }) })
	returned = true
}

// maxNesting bounds the goroutine's stack when item after item closes the queue. A Close
// that deep leaves the rest to the calls that it is inside.
const maxNesting = 64

// empty returns once the items of an ended queue are released. One call at a time, the
// emptier, releases them, and the others wait for it.
func (q *Queue[T]) empty(release func(*T)) {
	q.CloseSend()
	var caller proc.Goroutine
	for {
		q.emptying.Lock()
		other := q.emptier
		if other == nil && len(q.items) == 0 {
			q.emptying.Unlock()
			return
		}
		if caller.ID == 0 {
			caller = proc.CurrentGoroutine()
		}
		if other != nil && other.HasWorker(caller) {
			// This call comes from the Deinit that the emptier is running.
			other.End()
			other, q.emptier = nil, nil
			if q.nesting >= maxNesting {
				q.emptying.Unlock()
				return
			}
		}
		if other == nil {
			mine := task.New(caller)
			mine.Join(caller)
			q.emptier = mine
			q.nesting++
			q.emptying.Unlock()
			q.releaseAs(mine, release)
			continue
		}
		q.emptying.Unlock()
		if !other.Wait(caller) {
			// The emptier's Deinit is waiting for this call, by way of another queue or
			// the cycle collector, and so takes no items meanwhile.
			for item := range q.items {
				release(&item)
			}
			return
		}
	}
}

// releaseAs releases items until none is left, or mine is no longer the emptier's task.
func (q *Queue[T]) releaseAs(mine *task.Task, release func(*T)) {
	defer func() {
		q.emptying.Lock()
		defer q.emptying.Unlock()
		if q.nesting--; q.emptier == mine {
			q.emptier = nil
		}
		mine.End()
	}()
	for item := range q.items {
		release(&item)
		q.emptying.Lock()
		replaced := q.emptier != mine
		q.emptying.Unlock()
		if replaced {
			return
		}
	}
}
