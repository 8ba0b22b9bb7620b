package rules

import (
	"maps"
	"slices"
	"sync"

	"github.com/swiftarc/swiftarc/refs"
)

type onceLease struct {
	h    handle
	once sync.Once
}

func newOnceLease() *onceLease { return &onceLease{h: fresh()} }

func (l *onceLease) close() { l.once.Do(func() { l.h.Release() }) }

type branching struct {
	h    handle
	next *branching
	kids []*branching
}

func (b *branching) close() {
	b.h.Release()
	if b.next != nil {
		b.next.close()
	}
	for _, kid := range b.kids {
		kid.close()
	}
}

func closesRecursively() {
	b := &branching{h: fresh(), next: &branching{h: fresh()}}
	b.kids = append(b.kids, &branching{h: fresh()})
	b.close()
}

type selfServing struct {
	h    handle
	quit chan struct{}
}

func (s *selfServing) loop() {
	defer s.h.Release()
	<-s.quit
}

func newSelfServing() *selfServing {
	s := &selfServing{h: fresh(), quit: make(chan struct{})}
	go s.loop()
	return s
}

type leaseList struct{ leases []*onceLease }

func (l *leaseList) add(lease *onceLease) { l.leases = append(l.leases, lease) }

func (l *leaseList) close() {
	for _, lease := range l.leases {
		lease.close()
	}
	l.leases = nil
}

func listNeverClosed() {
	var l leaseList
	l.add(newOnceLease()) // want `l.leases is never released`
	l.add(newOnceLease())
	l.pop()
}

func (l *leaseList) pop() {
	last := len(l.leases) - 1
	l.leases[last].close()
	l.leases = l.leases[:last]
}

type roster struct{ all []handle }

func (r *roster) close() { refs.Destroy(&r.all) }

func (r *roster) clone() *roster {
	return &roster{all: slices.Clone(r.all)} // want `the elements of r.all are borrowed`
}

func releasesByIterator(n *node) {
	for h := range maps.Values(n.byName) {
		h.Release()
	}
	n.byName = map[string]handle{}
}

type (
	folder struct{ first *file }
	file   struct {
		h      handle
		nested *folder
	}
)

func (f *folder) close() { f.first.close() }

func (l *file) close() {
	if l.h.Release(); l.nested != nil {
		l.nested.close()
	}
}

func closesMutually() {
	f := &folder{&file{fresh(), &folder{&file{h: fresh()}}}}
	f.close()
}
