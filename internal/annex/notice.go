package annex

import "github.com/swiftarc/swiftarc/lifecycle"

// A Notice is one subscription to an object's end. Those for one object form a list.
type Notice struct {
	id         lifecycle.ID
	tell       func()
	listed     bool // this and the links are guarded by the shard's mutex
	prev, next *Notice
}

// Subscribe arranges one call of tell, on the goroutine that tears the object down,
// after its Deinit has run and its fields are released. The caller needs no reference.
// If the teardown is over already, or id is no object's, Subscribe may make the call
// itself. tell must not panic.
func Subscribe(id lifecycle.ID, tell func()) *Notice {
	n := &Notice{id: id, tell: tell}
	entered := false
	editUntilDeinited(id, func(e entry) entry {
		if n.next = e.latest; n.next != nil {
			n.next.prev = n
		}
		e.latest, n.listed, entered = n, true, true
		return e
	})
	if !entered {
		tell()
	}
	return n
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
