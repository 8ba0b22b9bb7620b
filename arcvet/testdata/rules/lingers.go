package rules

import (
	"bytes"
	"sync"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/refs"
)

func releasesUnderAGoroutine() {
	h := fresh()
	defer h.Release()
	go func() { look(h) }() // want `a goroutine borrows h, and may still run when h is released`
}

func releasesUnderAnArgument() {
	h := fresh()
	go look(h) // want `a goroutine borrows h`
	h.Release()
}

func retainsTooLate(h handle) {
	go func() { // want `a goroutine borrows h, which the caller may release`
		mine := h.Retain()
		defer mine.Release()
	}()
}

func spawn(wg *sync.WaitGroup, h handle) { wg.Go(func() { look(h) }) }

func waitsOrNot(wg *sync.WaitGroup) {
	early, late := fresh(), fresh()
	spawn(wg, early) // want `a goroutine borrows early`
	spawn(wg, late)
	early.Release()
	wg.Wait()
	late.Release()
}

func capturedAfterRelease(run func(func())) {
	h := fresh()
	h.Release()
	run(func() { look(h) }) // want `h is used after it was released`
}

type (
	flusher  struct{ file handle }
	handsOff struct{ file handle }
	listed   struct{ n int }
)

var lastListed *listed

func (f *flusher) Deinit() { // want Deinit:``
	go func() { look(f.file) }() // want `a goroutine borrows f.file, which is gone once Deinit returns`
}

func (f *handsOff) Deinit() { go consume(f.file.Take()) } // want Deinit:``

func (l *listed) Deinit() {
	lastListed = l // want `l is kept in lastListed, but is gone once Deinit returns`
}

type memo struct {
	byKey  map[int][]byte
	all    [][]byte
	data   []byte
	source refs.Strong[buffer.Buffer]
}

func (m *memo) put(key int, data []byte) { m.byKey[key] = data }

func keepsBytes(m *memo, w refs.Weak[buffer.Buffer]) {
	b, _ := w.Load()
	defer b.Release()
	m.byKey[0] = bytes.Clone(b.Get().Bytes())
	m.byKey[1] = b.Get().Bytes()[1:]       // want `is kept in m.byKey\[1\], but is good only until b is released`
	m.all = append(m.all, b.Get().Bytes()) // want `is kept in m.all`
	m.put(2, b.Get().Bytes())              // want `is kept in m`
}

func keepsBytesBesideAReference(m *memo, w refs.Weak[buffer.Buffer]) {
	b, _ := w.Load()
	defer b.Release()
	m.data = b.Get().Bytes()
	m.source.Set(b.Retain())
}

type record struct{ key []byte }

func returnsBytesInAStruct(w refs.Weak[buffer.Buffer]) record {
	b, _ := w.Load()
	defer b.Release()
	return record{b.Get().Bytes()} // want `is used after b was released`
}

func keepsWhatWithLends(w refs.Weak[node], c *existential.Container[counter]) (n *node, kept counter) {
	w.With(func(p *node) { p.value++ })
	c.Mutate(func(p counter) { p.add() })
	w.With(func(p *node) { n = p })      // want `keeps p, which as the callback of With it is lent only for the call`
	c.With(func(p counter) { kept = p }) // want `keeps p, which as the callback of With`
	return n, kept
}

type (
	phase   interface{ advance(*machine) }
	machine struct{ projected, scoped existential.Container[phase] }
	idle    struct{}
)

func (*idle) advance(m *machine) {
	m.scoped.Set(existential.New[phase](&idle{}))
	m.projected.Set(existential.New[phase](&idle{})) // want `projected is replaced while advance may be running on the value in it, through Get`
}

func (m *machine) run() {
	m.scoped.With(func(p phase) { p.advance(m) })
	m.projected.Get().advance(m)
}

func (n *node) watch(h handle) { n.onTap.Set(refs.NewAction(h.Retain(), func(*handle) {})) }

func (n *node) tapper() refs.Action { return refs.NewAction(n.StrongSelf(), func(*handle) {}) }

func cyclesThroughMethods(h, other handle) {
	h.Get().watch(other)
	h.Get().watch(h)                    // want `captures its owner strongly`
	h.Get().onTap.Set(h.Get().tapper()) // want `captures its owner strongly`
	h.Get().onTap.Set(other.Get().tapper())
}

func skipsDeinit(a, b *handsOff) {
	refs.Destroy(a)            // want `Destroy does not call the Deinit of the handsOff`
	refs.Assign(b, handsOff{}) // want `Assign does not call the Deinit`
}

func callsDeinitFirst(a *handsOff) {
	a.Deinit()
	refs.Destroy(a)
}
