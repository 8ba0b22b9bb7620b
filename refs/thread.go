package refs

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/object"
)

// An Executor is where a type's teardown runs, as with Swift's isolated deinit. A type
// chooses one with a method, which is called once, after the last release:
//
//	func (t *Texture) DeinitExecutor() refs.Executor { return t.thread }
//
// If that gives nil, or the last release is made on the executor, nothing changes.
// Otherwise the release returns at once and leaves the object Deiniting. Its Deinit runs
// and its fields are released on the executor, and their errors and panics go to the
// handler of [object.SetErrorHandler]. An owner does not wait for such a field. [Wait] does.
//
// If the executor refuses, as a closed one does, the teardown runs where the last release
// was made. The refusal is then among its errors.
//
// [Thread] is an Executor, and [AdoptOn] gives one to a value of any type.
type Executor = object.Executor

// ErrExecutorClosed is how a [Thread] that has been closed refuses work.
var ErrExecutorClosed = errors.New("swiftarc: the executor is closed")

// A Thread is an [Executor] that owns an OS thread, for a C library that must be called
// from only one. It runs its work in order, one piece at a time. Any goroutine may use it,
// but one that was made in a synctest bubble refuses those outside. Only [NewThread] makes one.
type Thread struct {
	worker proc.Goroutine
	life   *task.Task
	wake   chan struct{}

	mu      sync.Mutex
	jobs    []func()
	closing bool
	closed  bool // and the last job has run

	batch []func() // taken from jobs; only the worker touches it
}

// NewThread starts a thread, which lasts until [Thread.Close].
func NewThread() *Thread {
	t := &Thread{wake: make(chan struct{}, 1)}
	started := make(chan struct{})
	go func() {
		runtime.LockOSThread() // for good, so that the thread ends with the goroutine
		t.worker = currentGoroutine()
		t.life = task.NewFor(t.worker, t.worker)
		close(started)
		t.work()
	}()
	<-started
	return t
}

func currentGoroutine() proc.Goroutine {
	return proc.Goroutine{ID: proc.GoroutineID(), Bubble: proc.Bubble()}
}

func (t *Thread) work() {
	returned := false
	defer func() {
		if !returned { // runtime.Goexit, which must not take the thread with it
			t.work()
		}
	}()
	for len(t.batch) > 0 || t.refill() {
		job := t.batch[0]
		t.batch[0], t.batch = nil, t.batch[1:]
		task.Guard("a job of a Thread", func() error { job(); return nil })
	}
	returned = true
	t.life.End()
}

// refill waits for more jobs. It returns false if the thread has closed instead.
func (t *Thread) refill() bool {
	for ; ; <-t.wake {
		t.mu.Lock()
		t.batch, t.jobs = t.jobs, nil
		closed := t.closing && len(t.batch) == 0
		t.closed = closed
		t.mu.Unlock()
		if closed || len(t.batch) > 0 {
			return !closed
		}
	}
}

func (t *Thread) rouse() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// IsCurrent reports whether the caller is running on the thread.
func (t *Thread) IsCurrent() bool {
	t.mustBeMade("Thread.IsCurrent")
	return proc.GoroutineID() == t.worker.ID
}

// Enqueue has the thread call job after the work that it has already, and does not wait.
// A panic in job goes to the handler of [object.SetErrorHandler]. Once the thread has
// ended, Enqueue returns [ErrExecutorClosed].
func (t *Thread) Enqueue(job func()) error {
	const op = "Thread.Enqueue"
	if err := t.check(op, job != nil); err != nil {
		return err
	}
	return t.add(job, true)
}

func (t *Thread) add(job func(), evenIfClosing bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || t.closing && !evenIfClosing {
		return ErrExecutorClosed
	}
	t.jobs = append(t.jobs, job)
	t.rouse()
	return nil
}

// Do calls f on the thread, after the work that it has already, and returns f's error.
// On the thread itself it calls f at once. A panic or runtime.Goexit in f goes on in the
// caller, and the thread lives on.
//
// It does not call f, and returns [ErrExecutorClosed], once Close has been called. Nor
// does it if the thread is waiting for the caller, as when two threads call each other:
// that error wraps [ErrDeadlock].
func (t *Thread) Do(f func() error) (err error) {
	const op = "Thread.Do"
	if err := t.check(op, f != nil); err != nil {
		return err
	}
	if t.IsCurrent() {
		return f()
	}
	caller := currentGoroutine()
	call := task.NewFor(t.worker, caller)
	var panicked any
	returned := false
	job := func() {
		defer call.End()
		defer func() { panicked = recover() }()
		err, returned = f(), true
	}
	start := func() {
		if refusal := t.add(job, false); refusal != nil {
			err, returned = refusal, true
			call.End()
		}
	}
	switch {
	case !call.StartAndWait(caller, start):
		return fmt.Errorf("swiftarc: %s: %w: the thread is waiting for the caller", op, ErrDeadlock)
	case panicked != nil:
		panic(panicked)
	case !returned:
		runtime.Goexit()
	}
	return err
}

// Close ends the thread once it has no work left, and waits for that. Until then the
// thread still takes teardowns. Close does not wait if it is called on the thread, or by
// something that the thread is waiting for. It may be called more than once.
//
// An object that is released later is torn down off the thread, so wait for such objects
// first, with a [Group].
func (t *Thread) Close() {
	if err := t.check("Thread.Close", true); err != nil {
		panic(err)
	}
	t.mu.Lock()
	t.closing = true
	t.rouse()
	t.mu.Unlock()
	t.life.Wait(currentGoroutine())
}

// check begins an operation, and returns why it cannot go on.
func (t *Thread) check(op string, hasFunction bool) error {
	step.Before(op)
	t.mustBeMade(op)
	if !hasFunction {
		return nilFunction(op)
	}
	if t.worker.Bubble != 0 && t.worker.Bubble != proc.Bubble() {
		return badArgument(op, "the thread was made in a synctest bubble, and the caller is not in that")
	}
	return nil
}

func (t *Thread) mustBeMade(op string) {
	if t == nil || t.life == nil {
		panic(badArgument(op, "the thread was not made by NewThread"))
	}
}
