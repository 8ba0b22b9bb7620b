package rules

import (
	"context"
	"errors"
	"io"

	"github.com/swiftarc/swiftarc/refs"
)

type iteration interface {
	next() bool
	close()
}

type scanner struct {
	table, block handle
	failure      error
}

func newScanner(table handle) *scanner { return &scanner{table: table.Retain()} }

func (s *scanner) next() bool {
	s.block.Set(fresh())
	return look(s.table) > 0
}

func (s *scanner) read() int { return s.table.Get().value }

func (s *scanner) err() error { return s.failure }

func (s *scanner) close() {
	s.block.Release()
	s.table.Release()
}

func scans(table handle) error {
	s := newScanner(table)
	for s.next() {
	}
	s.close()
	return s.err()
}

func neverTornDown(table handle) {
	s := newScanner(table) // want `s is never released: it is lost at line \d+; call its close, or pass it on`
	s.next()
}

func usedAfterTeardown(table handle) int {
	s := newScanner(table)
	s.close()
	return s.read() // want `s is used after it was torn down by close`
}

func asIteration(table handle) iteration { return newScanner(table) }

func behindAnInterface(table handle) error {
	w := asIteration(table)
	if !w.next() {
		return io.EOF // want `w, acquired at line \d+, is not released before this return; call its close`
	}
	w.close()
	return nil
}

func finishIteration(w iteration) { w.close() }

func passesTheDutyOn(table handle, later chan<- *scanner) {
	finishIteration(newScanner(table))
	later <- newScanner(table)
	s := newScanner(table)
	go func() { defer s.close(); s.next() }()
}

type forgetful struct {
	first, second handle
	inner         *scanner
}

func newForgetful() *forgetful {
	first := fresh()
	return &forgetful{first: first, second: fresh(), inner: newScanner(first)}
}

func (f *forgetful) close() { // want `close is the teardown of forgetful, and does not release its field second`
	f.first.Release()
	f.inner.close()
}

func (f *forgetful) restart(table handle) {
	if f.inner != nil {
		f.inner = newScanner(table) // want `f.inner, found to be full at line \d+, is overwritten without a release; tear it down first`
	}
}

type hasty struct{ first, second handle }

func (h *hasty) close() error {
	if err := h.first.Close(); err != nil {
		return err // want `h.second is not released before this return, although other fields are`
	}
	return h.second.Close()
}

type orphan struct{ held handle }

func noTeardown() *orphan {
	return &orphan{fresh()} // want `nothing releases its field held`
}

type view struct{ over handle }

func outlivesItsHandle() *view {
	h := fresh()
	defer h.Release()
	return &view{h} // want `h is stored in a new view, which outlives it`
}

type byValue struct{ held handle }

func (b byValue) release() { b.held.Release() } // want `b.held is released in a copy of the receiver`

func fullBesideAnError() (h handle, err error) {
	h = fresh()
	err = step()
	return // want `h is returned beside an error`
}

func zeroBesideAnError() (handle, error) {
	h := fresh()
	if err := step(); err != nil {
		return handle{}, errors.Join(err, h.Close())
	}
	return h, nil
}

func two() (handle, handle, error) { return fresh(), fresh(), nil }

func secondOfTwo() {
	a, b, err := two() // want `b is never released`
	if err != nil {
		return
	}
	a.Release()
	look(b)
}

func fullBesideFalse() (handle, bool) { return fresh(), false }

func trustsTheBool() {
	if h, ok := fullBesideFalse(); ok {
		h.Release()
	} // want `h, acquired at line \d+, is not released`
}

func retainedZero(source handle) {
	held := source.Retain()
	if !source.IsZero() {
		held.Release()
	}
}

func nonatomic(h handle) {
	kept := h.RetainNonatomic()
	kept.ReleaseNonatomic()
	h.RetainNonatomic() // want `is owned, and is dropped`
}

type mailbox struct{ closed, open, cancelled *refs.Queue[handle] }

func newMailbox(ctx context.Context) (*mailbox, func()) {
	own, cancel := context.WithCancel(ctx)
	return &mailbox{
		closed:    refs.NewQueue[handle](ctx, 1),
		open:      refs.NewQueue[handle](ctx, 1), // want `nothing closes the queue in the field open`
		cancelled: refs.NewQueue[handle](own, 1),
	}, cancel
}

func (m *mailbox) shut() error {
	m.open.CloseSend()
	return m.closed.Close()
}

type link struct {
	peer    handle
	waiting int
	closed  bool
}

func dial() *link { return &link{peer: fresh()} }

func (l *link) close() {
	l.closed = true
	l.peer.Release()
}

func (l *link) isBusy() bool { return l.waiting > 0 }

func (l *link) isOpen() bool { return !l.closed }

func testsSomethingElse() {
	l := dial()
	if l.isBusy() {
		return // want `l, acquired at line \d+, is not released before this return`
	}
	l.close()
}

func testsTheFlag() {
	if l := dial(); l.isOpen() {
		l.close()
	}
}

func failsHalfBuilt() (*link, error) {
	l := &link{peer: fresh()}
	if err := step(); err != nil {
		return nil, err // want `l.peer, acquired at line \d+, is not released before this return`
	}
	return l, nil
}

func elidedLiterals() int {
	return len([]*link{{peer: fresh()}}) // want `the new element is`
}
