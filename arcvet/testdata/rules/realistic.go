package rules

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

// All of this file is correct, and written in the many ways that people write Go.

type registry struct {
	mu      sync.Mutex
	entries map[string]handle
	order   []handle
	spare   pair
}

func newRegistry(first handle) *registry {
	r := &registry{entries: map[string]handle{}}
	r.entries["first"] = first.Retain()
	r.order = append(r.order, first.Retain())
	return r
}

func (r *registry) put(name string, h handle) {
	r.mu.Lock()
	old, existed := r.entries[name]
	r.entries[name] = h
	r.mu.Unlock()
	if existed {
		old.Release()
	}
}

func (r *registry) getOrMake(name string) handle {
	h, ok := r.entries[name]
	if !ok {
		h = fresh()
		r.entries[name] = h.Retain()
		return h
	}
	return h.Retain()
}

func (r *registry) evict(i int) {
	victim := r.order[i]
	r.order = slices.Delete(r.order, i, i+1)
	victim.Release()
}

func (r *registry) drain() {
	r.mu.Lock()
	order := r.order
	r.order = nil
	r.mu.Unlock()
	for i := range order {
		order[i].Release()
	}
	for name, h := range r.entries {
		h.Release()
		delete(r.entries, name)
	}
}

func (r *registry) rotate() {
	r.spare.a, r.spare.b = r.spare.b, r.spare.a
	r.order[0], r.order[1] = r.order[1], r.order[0]
}

func (r *registry) sorted() []handle {
	list := slices.Collect(maps.Values(r.entries))
	sort.Slice(list, func(i, j int) bool { return look(list[i]) < look(list[j]) })
	return list
}

func (r *registry) matching(least int) (list []handle) {
	for _, h := range r.order {
		if look(h) >= least {
			list = append(list, h)
		}
	}
	return list
}

func (r *registry) snapshot() []handle {
	list := make([]handle, 0, len(r.order))
	for _, h := range r.order {
		list = append(list, h.Retain())
	}
	return list
}

func (r *registry) compact() {
	kept := r.order[:0]
	for _, h := range r.order {
		if look(h) > 0 {
			kept = append(kept, h)
		} else {
			h.Release()
		}
	}
	r.order = kept
}

func usesRegistry(r *registry) (sum int) {
	for _, h := range r.matching(1) {
		sum += look(h)
	}
	all := r.snapshot()
	defer func() {
		for _, h := range all {
			h.Release()
		}
	}()
	if len(all) == 0 {
		return 0
	}
	return sum + look(all[0])
}

func retry() (h handle, err error) {
	for attempt := 0; attempt < 3; attempt++ {
		if h, err = open(flip()); err == nil {
			break
		}
	}
	return
}

func best(n int) handle {
	var winner handle
	for range n {
		candidate := fresh()
		if winner.IsZero() || look(candidate) > look(winner) {
			winner, candidate = candidate, winner
		}
		candidate.Release()
	}
	return winner
}

func firstIterationOnly(n int) handle {
	var first handle
	for i := range n {
		if i == 0 {
			first = fresh()
		}
	}
	return first
}

func lastIterationMoves(n *node, count int) {
	h := fresh()
	defer h.Release()
	for i := range count {
		if i == count-1 {
			n.children = append(n.children, h.Take())
		} else {
			n.children = append(n.children, h.Retain())
		}
	}
}

func reverse(list handle) handle {
	var reversed handle
	for !list.IsZero() {
		rest := list.Get().next
		list.Get().next = reversed
		reversed, list = list, rest
	}
	return reversed
}

func breadthFirst(root handle) (sum int) {
	for queue := []handle{root}; len(queue) > 0; queue = queue[1:] {
		sum += look(queue[0])
		queue = append(queue, queue[0].Get().children...)
	}
	return sum
}

func owningWorklist(root handle) {
	work := []handle{root.Retain()}
	for len(work) > 0 {
		h := work[len(work)-1]
		work = work[:len(work)-1]
		for _, child := range h.Get().children {
			work = append(work, child.Retain())
		}
		h.Release()
	}
}

func withCleanup() (handle, func()) {
	h := fresh()
	return h, func() { h.Release() }
}

func usesCleanup() int {
	h, done := withCleanup()
	defer done()
	return look(h)
}

func asCloser() io.Closer {
	h := fresh()
	return &h
}

func joinsErrors() (err error) {
	a, errA := open(flip())
	b, errB := open(flip())
	defer func() { err = errors.Join(err, a.Close(), b.Close()) }()
	return errors.Join(errA, errB)
}

func wrapsTheError() (handle, error) {
	h, err := open(flip())
	if err = annotate(err); err != nil {
		return handle{}, err
	}
	return h, nil
}

func annotate(err error) error {
	if err != nil {
		return fmt.Errorf("opening: %w", err)
	}
	return nil
}

func storedVerdict(w refs.Weak[node]) {
	h, ok := w.Load()
	gone := !ok
	if gone {
		return
	}
	h.Release()
}

func switchOnError() {
	h, err := open(flip())
	switch err {
	case nil:
		h.Release()
	default:
		fmt.Println(err)
	}
}

type result struct {
	h   handle
	err error
}

func results(ch chan result) error {
	go func() {
		h, err := open(flip())
		ch <- result{h, err}
	}()
	got := <-ch
	if got.err != nil {
		return got.err
	}
	return got.h.Close()
}

func attempt() result {
	h, err := open(flip())
	return result{h, err}
}

func usesAttempt() error {
	got := attempt()
	if got.err != nil {
		return got.err
	}
	return got.h.Close()
}

type cursor struct {
	over handle // borrowed
	at   int
}

func newCursor(h handle) *cursor { return &cursor{over: h} }

func usesCursor() int {
	h := fresh()
	defer h.Release()
	c := cursor{over: h}
	c.at++
	return look(newCursor(h).over) + look(c.over)
}

func each(h handle, visit func(handle)) {
	visit(h)
	for _, child := range h.Get().children {
		each(child, visit)
	}
}

func recursiveLiteral() (count int) {
	h := fresh()
	defer h.Release()
	var visit func(handle)
	visit = func(h handle) {
		count++
		for _, child := range h.Get().children {
			visit(child)
		}
	}
	visit(h)
	each(h, visit)
	return count
}

func joined(words []string) cow.String {
	var s cow.String
	for _, word := range words {
		fmt.Fprint(&s, word)
	}
	return s
}

func nothingToReturn(words []string) (cow.Array[string], bool) {
	var a cow.Array[string]
	for _, word := range words {
		a.Append(word)
	}
	if a.Len() == 0 {
		return cow.Array[string]{}, false
	}
	return a, true
}

func chosenByPointer() {
	var left, right handle
	defer left.Release()
	defer right.Release()
	target := &left
	if flip() {
		target = &right
	}
	target.Set(fresh())
}

func releasedThroughPointers() {
	a, b := fresh(), fresh()
	for _, p := range []*handle{&a, &b} {
		p.Release()
	}
}

func configured(n *node) {
	child := fresh()
	child.Get().value = 1
	n.next.Set(child.Take())
	n.next.Get().value++
}
