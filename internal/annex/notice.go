package annex

import "github.com/swiftarc/swiftarc/lifecycle"

// A Notice is one subscription to an object's end. Those for one object form a list.
type Notice struct {
	id         lifecycle.ID
	tell       func()
	isWatch    bool
	listed     bool // this and the links are guarded by the shard's mutex
	prev, next *Notice
}

// Subscribe arranges one call of tell, on the goroutine that tears the object down,
// after its Deinit has run and its fields are released. The caller needs no reference.
// If the teardown is over already, or id is no object's, Subscribe may make the call
// itself. tell must not panic.
func Subscribe(id lifecycle.ID, tell func()) *Notice { return enter(&Notice{id: id, tell: tell}) }

// Watch is [Subscribe], with one more call of tell for each [SetExecutor].
func Watch(id lifecycle.ID, tell func()) *Notice {
	return enter(&Notice{id: id, tell: tell, isWatch: true})
}

func enter(n *Notice) *Notice {
	entered := false
	editUntilDeinited(n.id, func(e entry) entry {
		if n.next = e.latest; n.next != nil {
			n.next.prev = n
		}
		e.latest, n.listed, entered = n, true, true
		return e
	})
	if !entered {
		n.tell()
	}
	return n
}

// Tell makes the calls of a list that [Closed] returned, which may be nil. The oldest is
// first, so one who waits for an object finds it gone from the caches that it was in.
func (n *Notice) Tell() {
	for ; n != nil; n = n.prev {
		n.tell()
	}
}

// Cancel withdraws the subscription, unless [Closed] has taken it up already.
func (n *Notice) Cancel() {
	edit(n.id, func(e entry) entry {
		if !n.listed {
			return e
		}
		if n.next != nil {
			n.next.prev = n.prev
		}
		if n.prev != nil {
			n.prev.next = n.next
		} else {
			e.latest = n.next
		}
		n.listed, n.prev, n.next = false, nil, nil
		return e
	})
}

// An Executor is the part of an object.Executor that one who waits needs.
type Executor interface{ IsCurrent() bool }

// SetExecutor records that an object's teardown has been handed to an executor.
func SetExecutor(id lifecycle.ID, executor Executor) {
	var watches []*Notice
	editUntilDeinited(id, func(e entry) entry {
		for n := e.latest; n != nil; n = n.next {
			if n.isWatch {
				watches = append(watches, n)
			}
		}
		e.executor = executor
		return e
	})
	for _, n := range watches {
		n.tell()
	}
}

// ExecutorOf returns what [SetExecutor] last set, until the object is Deinited.
func ExecutorOf(id lifecycle.ID) Executor { return read(id).executor }
