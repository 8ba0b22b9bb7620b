package object

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Executor is a place where teardowns can be sent, such as a thread or an event loop.
// refs.Executor has the rules. Any goroutine may call its methods.
type Executor interface {
	// IsCurrent reports whether the caller is running on the executor.
	IsCurrent() bool
	// Enqueue arranges one call of job on the executor, or returns why it will not. It
	// is called inside a Release, so it should not block.
	Enqueue(job func()) error
}

// An isolation is the part of a [Type] that has a DeinitExecutor method.
type isolation struct {
	executor func(unsafe.Pointer) Executor
	deinit   func(unsafe.Pointer) error // never nil
}

// errIsolated is all that such a type's usual deinit returns. The test for an executor
// is thus on the path of a failed Deinit, and costs other types nothing.
var errIsolated = errors.New("the Deinit is isolated")

// findIsolation completes the metadata of a T that has a DeinitExecutor method.
func findIsolation[T any](t *Type) {
	type isolated interface{ DeinitExecutor() Executor }
	if _, ok := any((*T)(nil)).(isolated); !ok {
		if t.unfit == "" {
			t.unfit = witness.CheckNoExecutor(reflect.TypeFor[T]())
		}
		return
	}
	t.isolation = &isolation{deinit: t.deinit, executor: func(p unsafe.Pointer) Executor {
		return any((*T)(p)).(isolated).DeinitExecutor() // SAFETY: it is only given payloads of the type
	}}
	if t.deinit == nil {
		t.isolation.deinit = func(unsafe.Pointer) error { return nil }
	}
	t.deinit = func(unsafe.Pointer) error { return errIsolated }
}

// deinitIsolated is deinit for an object with an executor, whose frame is on top. It
// either runs Deinit, or gives the object to the executor as a group of one.
func (t *teardown) deinitIsolated(o instance, iso *isolation) {
	executor, err := iso.ask(o)
	if executor != nil {
		rest := &group{members: []heap.Handle{o.id}, phase: deiniting, journey: &journey{}}
		if err = rest.sendTo(executor, o, t.pop); err == nil {
			return
		}
	}
	if err != nil {
		defer t.deinitReturned(o, ranInPlace(err)) // afterwards, in case the handler panics
	}
	t.deinitReturned(o, iso.deinit(o.header.Payload()))
}

// ask returns an object's executor, or nil if it has none or the caller is on it.
func (iso *isolation) ask(o instance) (elsewhere Executor, err error) {
	defer recoverAs(&err)
	if executor := iso.executor(o.header.Payload()); executor != nil && !executor.IsCurrent() {
		return executor, nil
	}
	return nil, nil
}

func ranInPlace(refusal error) error {
	return fmt.Errorf("its teardown ran off its executor: %w", refusal)
}

// recoverAs must be deferred. It keeps a broken executor from costing an object its Deinit.
func recoverAs(err *error) {
	switch value := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("panic: %w", value)
	default:
		*err = fmt.Errorf("panic: %v", value)
	}
}

// A journey is what a group knows of its members' executors. The whole group goes to each
// in turn, once for the member's Deinit and once for its fields, and nobody waits for it.
type journey struct {
	executors map[heap.Handle]Executor // as they were before each Deinit
	host      heap.Handle              // the member whose executor the group is on, if any
	survivors []heap.Handle            // that no collection hears of
	legs      int                      // how many moves have been tried

	// The rest is for those who wait for a member.
	mu      sync.Mutex
	at      Executor // the last that was given the group
	leg     int      // which move that was
	awaited map[heap.Handle]bool
}

// A traveller is a member's executor as package annex knows it: whichever has the group.
type traveller struct {
	*journey
	id heap.Handle
}

func (t traveller) IsCurrent() bool {
	t.mu.Lock()
	if t.awaited == nil {
		t.awaited = map[heap.Handle]bool{}
	}
	t.awaited[t.id] = true
	at := t.at
	t.mu.Unlock()
	return at.IsCurrent()
}

// moved records a move, and wakes those who wait for the given members or have asked where
// the group is. Its caller has let go of the group, so a later move may be recorded already.
func (j *journey) moved(leg int, to Executor, members []heap.Handle) {
	j.mu.Lock()
	if leg > j.leg {
		j.at, j.leg = to, leg
	}
	awaited := j.awaited
	j.awaited = nil
	j.mu.Unlock()
	for _, id := range members {
		annex.SetExecutor(lifecycle.ID(id), traveller{j, id})
	}
	for id := range awaited {
		annex.SetExecutor(lifecycle.ID(id), traveller{j, id})
	}
}

// movesToDeinit is moves for a member whose Deinit is next, and whose executor is not yet known.
func (g *group) movesToDeinit(t *teardown, o instance, iso *isolation) (moved bool) {
	if g.journey == nil {
		g.journey = &journey{}
	}
	if g.journey.host == o.id {
		return false
	}
	var err error
	func() {
		defer recoverAs(&err)
		if g.journey.executors == nil {
			g.journey.executors = map[heap.Handle]Executor{}
		}
		g.journey.executors[o.id] = iso.executor(o.header.Payload())
	}()
	if err != nil {
		t.deinitReturned(o, ranInPlace(err))
	}
	return g.moves(t, o)
}

// moves sends the rest of the group's teardown to the executor of the member whose turn
// has just begun, unless that can be taken here.
func (g *group) moves(t *teardown, o instance) (moved bool) {
	executor := g.journey.executors[o.id]
	if executor == nil || g.journey.host == o.id {
		return false
	}
	var err error
	func() {
		defer recoverAs(&err)
		if executor.IsCurrent() {
			return
		}
		rest := &group{members: g.members, phase: g.phase, next: g.next - 1, journey: g.journey}
		if g.journey.host == 0 {
			rest.members = slices.Clone(g.members) // the collector reuses its array
		}
		err = rest.sendTo(executor, o, func() { g.phase, moved = over, true })
	}()
	if err != nil {
		delete(g.journey.executors, o.id)
		t.deinitReturned(o, ranInPlace(err))
	}
	return moved
}

// sendTo gives a group to the executor of its member host. Either it calls letGo and the
// executor has the group, or it returns why the caller still has. Whatever Enqueue does,
// only one of the two gets it.
func (g *group) sendTo(executor Executor, host instance, letGo func()) (refusal error) {
	var taken atomic.Bool
	job := func() {
		if taken.CompareAndSwap(false, true) {
			g.journey.host, g.survivors = host.id, &g.journey.survivors
			there := teardown{collect: true, group: g}
			task.Guard("a teardown on its executor", func() error { return there.run(instance{}) })
		}
	}
	g.journey.legs++
	leg, accepted := g.journey.legs, false
	var leaving []heap.Handle // all, at the first move
	if g.journey.host == 0 {
		leaving = g.members
	}
	defer func() {
		if accepted || !taken.CompareAndSwap(false, true) {
			letGo()
			refusal = nil
			g.journey.moved(leg, executor, leaving)
		}
	}()
	defer recoverAs(&refusal)
	refusal = executor.Enqueue(job)
	accepted = refusal == nil
	return refusal
}
