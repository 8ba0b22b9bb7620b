//go:build arcgen

// Package refused has one of each thing that arcgen refuses, with a part of the reason.
package refused

import (
	"fmt"
	"iter"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type Node struct {
	next   Ref
	kids   []Ref
	ByKey  map[int]Ref
	hidden Ref `arc:"-"`
	peer   *Node
	count  int
}

type Ref = refs.Strong[Node]

type Pair struct{ a, b Ref }

func use(Ref) {}

func secondNames(n *Node, list []Ref) {
	kids := n.kids             // refused: gives n.kids a second name
	n.kids = list              // refused: gives list a second name
	_ = append(n.kids, Ref{})  // refused: a second name
	copy(kids, list)           // refused: copy overwrites references
	_ = slices.Repeat(kids, 2) // refused: slices.Repeat copies references
	list = nil                 // refused: list is a second name
	defer clear(n.kids)        // refused: cannot be called later
}

func literals(n Ref) func() {
	time.AfterFunc(time.Second, func() { use(n) }) // refused: captures n and can outlive it
	return func() { use(n) }                       // refused: captures n and can outlive it
}

func keptByTheLibrary(n Ref, thread *refs.Thread, executor refs.Executor) {
	thread.Enqueue(func() { use(n) })              // refused: captures n and can outlive it
	executor.Enqueue(func() { use(n) })            // refused: captures n and can outlive it
	object.SetErrorHandler(func(error) { use(n) }) // refused: captures n and can outlive it
	p := n.Get()
	thread.Enqueue(func() { p.count++ }) // refused: a func literal that can outlive it
	thread.Do(func() error { use(n); return nil })
}

func lentToACallback(b *refs.Backed[Node], w refs.Weak[Node], s cow.String, c existential.Any) (p *Node, text []byte, value any) {
	b.With(func(n *Node) { kept = n })       // refused: n points into b, and escapes to kept
	w.With(func(n *Node) { p = n })          // refused: escapes to p, which outlives the func literal
	s.WithBytes(func(b []byte) { text = b }) // refused: escapes to text
	c.With(func(v any) { value = v })        // refused: escapes to value
	var copied []byte
	s.WithBytes(func(b []byte) { copied = append(copied, b...) })
	w.With(func(n *Node) {
		same := n
		same.peer = n
	})
	refs.Init(func(n *Node) error {
		go n.run() // refused: n points into the object of Init, and escapes to a goroutine
		return nil
	})
	return
}

func keep(n *Node) { kept = n }

var visited map[*Node]bool

func keptElsewhere(n Ref, w refs.Weak[Node], latest *atomic.Pointer[Node], pool *sync.Pool) {
	w.With(keep) // refused: keep keeps a pointer that With only lends to it
	w.With((*Node).run)
	latest.Store(n.Get())   // refused: escapes to a function that keeps it
	pool.Put(n.Get())       // refused: escapes to a function that keeps it
	visited[n.Get()] = true // refused: escapes to a key of visited
	seen := map[*Node]bool{}
	seen[n.Get()] = true
}

func pulled(all cow.Array[Ref]) {
	next, stop := iter.Pull(all.Values()) // refused: iter.Pull copies references
	defer stop()
	next()
}

func methodValue(n Ref) func() bool {
	return n.IsZero // refused: the method value n.IsZero captures references
}

func interfaces(n Ref, m *sync.Map) any {
	m.Store(1, n) // refused: n would be kept in an interface
	return n      // refused: n would be kept in an interface
}

func pointers(n Ref) (*Pair, *Pair) {
	_ = new(Pair)           // refused: a value of type refused.Pair behind a Go pointer
	return &Pair{a: n}, nil // refused: behind a Go pointer
}

func addressOfLocal() *Pair {
	var p Pair
	return &p // refused: escapes to the caller
}

func addressOutlivesBlock() {
	var outer *Pair
	{
		var p Pair
		outer = &p // refused: escapes to outer, which outlives it
	}
	use(outer.a)
}

var kept *Node

func loans(a, b Ref, ch chan *Node) *Node {
	kept = a.Get()         // refused: escapes to kept
	b.Get().peer = a.Get() // refused: escapes to b.Get().peer
	ch <- a.Get()          // refused: escapes to a channel
	p := a.Get()
	go func() { p.count++ }()     // refused: a func literal that runs later
	return refs.New(Node{}).Get() // refused: escapes to the caller
}

func mappedBytes() []byte {
	b, _ := buffer.New(1)
	return b.Get().Bytes() // refused: escapes to the caller
}

func replaceable(n *Node) *Node {
	return n.next.Get() // refused: which could be replaced while the caller uses it
}

func elementPointer(n *Node) {
	first := &n.kids[0]
	n.kids = append(n.kids, Ref{}) // refused: can move the elements of n.kids
	*first = Ref{}
}

func moveOnly(o refs.Owned[Node]) refs.Owned[Node] {
	return o // refused: o cannot be copied
}

func goroutines(n Ref) {
	go func() { use(n) }()
	n = Ref{} // refused: would not share this change
}

type Counted struct {
	ref   Ref
	count int
}

func sharedCount() {
	var c Counted
	go func() { c.count++ }() // refused: would not share this change
}

func (n *Node) start() { go n.run() }

func (n *Node) run() {}

func keptByItsMethod(n Ref) {
	n.Get().start() // refused: escapes to a method that keeps it
}

func variadic(list ...Ref) {
	list[0] = Ref{} // refused: can be a borrowed argument
}

func lostWrite(all []struct{ kids []Ref }) {
	for _, one := range all {
		one.kids[0] = Ref{} // refused: this write would be lost
	}
}

func lentByALiteral(n Ref) {
	get := func() *Node { return n.Get() } // refused: escapes to the caller
	p := get()
	n = Ref{}
	p.count++
}

func goesWithItsBlock() {
	var n Node
	go n.run() // refused: the goroutine would use the variable n
}

func usedAgain(take func(refs.Owned[Node])) {
	o := refs.NewOwned(Node{})
	for {
		moved := o // refused: o cannot be copied
		take(moved)
	}
}

type Sinker interface{ Sink(Ref) }

type keeper struct{}

//arcvet:consumes n
func (keeper) Sink(n Ref) {}

var sinker Sinker = keeper{} // refused: does not keep to the interface's contract

func optedOut(n *Node, r Ref) {
	n.hidden = r // refused: owns nothing
}

func maps(n *Node, i, j int, floats map[float64]Ref) {
	_ = map[int]Ref{i: {}, j: {}} // refused: two keys of this map could be equal
	clear(floats)                 // refused: could be NaN
	for _, r := range n.ByKey {
		use(r)
		delete(n.ByKey, i) // refused: the loop walks a copy of n.ByKey
	}
}

func borrowedCopy(n Node) {
	n.kids[0] = Ref{} // refused: n is a borrowed copy
}

func turns(first Ref) {
	for n := first; ; n = n.Get().next { // refused: each turn of the loop has its own
		defer func() { use(n) }()
	}
}

func deferredView(v any) {
	switch list := v.(type) {
	case []Ref:
		defer func() { use(list[0]) }() // refused: list is only a view for its clause
	}
}

func recovers() {
	defer func() Ref { recover(); return Ref{} }() // refused: its recover would not work
}

//arcvet:consumes n
func sink(n Ref) {}

func contracts() {
	var f func(Ref) = sink // refused: sink does not keep to the contract
	f(Ref{})
}

//arcvet:borrowed
func lendsItsOwn() Ref {
	return refs.New(Node{}) // refused: cannot be a borrowed result
}

func allowed(n Ref) *Pair {
	//arcgen:allow its caller empties it
	return &Pair{a: n}
}

func handWritten(n *Node) {
	last(n.kids)       // refused: may return a reference that it has not retained
	n.following()      // refused: may return a reference that it has not retained
	releaseAll(n.kids) // refused: may or may not consume
}

func sinkBy[S Sinker](s S, n Ref) { s.Sink(n) }

func constraints(n Ref) {
	sinkBy(keeper{}, n) // refused: does not keep to the constraint's contract
}

func gathered(names []string, first Ref) {
	var all []*Node
	all = append(all, first.Get())
	for range names {
		n := refs.New(Node{})
		all = append(all, n.Get())    // refused: escapes to all
		_ = map[int]*Node{0: n.Get()} // refused: escapes to a map
	}
	copy(all, []*Node{refs.New(Node{}).Get()})   // refused: escapes to all
	owning := Node{peer: refs.New(Node{}).Get()} // refused: escapes to owning
	owning = Node{peer: first.Get()}
	owning.run()
	keepAll(first.Get()) // refused: escapes to a function that keeps it
}

var (
	allKept []*Node
	hooks   []func()
	values  []any
)

type Options struct {
	hook func()
	peer *Node
}

func keepAll(all ...*Node)  { allKept = append(allKept, all...) }
func keepHook(o Options)    { hooks = append(hooks, o.hook) }
func keepValues(all ...any) { values = append(values, all[0]) }

func keepHooks(all ...func()) {
	for _, hook := range all {
		hooks = append(hooks, hook)
	}
}

func keepStringer(v any) {
	switch s := v.(type) {
	case fmt.Stringer:
		values = append(values, s)
	}
}

func runHook(o Options) {
	kept = o.peer
	o.hook()
}

type failure struct{ n Ref }

func (failure) Error() string { return "" }

func packed(n Ref) error {
	runHook(Options{hook: func() { use(n) }})
	keepHook(Options{hook: func() { use(n) }})         // refused: captures n and can outlive it
	keepHooks(func() { use(n) })                       // refused: captures n and can outlive it
	hooks = slices.Insert(hooks, 0, func() { use(n) }) // refused: captures n and can outlive it
	keepValues(n)                                      // refused: would be kept in an interface
	keepStringer(n)                                    // refused: would be kept in an interface
	return fmt.Errorf("%w", failure{n})                // refused: would be kept in an interface
}

func fill(list []Ref) { list[0] = Ref{} }

func unsharedChanges(a, b Ref, wg *sync.WaitGroup) {
	list := make([]Ref, 1)
	list[0] = a
	wg.Go(func() { fill(list) })  // refused: would not share this change
	reset := func() { a = Ref{} } // refused: would not share this change
	wg.Go(func() { use(a) })
	reset()
	for range 2 {
		b = b.Get().next // refused: would not share this change
		wg.Go(func() { use(b) })
	}
}

func releasedWhileLent(lend func(refs.Owned[Node], func()), write func([]Ref, func())) {
	o, list := refs.NewOwned(Node{}), []Ref{{}}
	lend(o, func() { o.Release() })    // refused: o is lent without a copy
	write(list, func() { list = nil }) // refused: list is lent without a copy
	all := make([]refs.Owned[Node], 1)
	for i, one := range all { // refused: all is lent without a copy
		all[i].Release()
		one.Get().count++
	}
}

func movedFromUnderAPointer() {
	o := refs.NewOwned(Node{})
	p := o.Get()
	moved := o // refused: o cannot be copied
	moved.Release()
	p.count++
}

func popped(n *Node) {
	n.next, n.kids = n.kids[0], n.kids[1:] // refused: could depend on the change to n.kids
}

func unknownDirective() {
	//arcgen:ignore // refused: this directive means nothing
}

type Mapping struct {
	data, name []byte
	file       *os.File
}

func (m *Mapping) Deinit() error {
	fmt.Println(m.name, len(m.name))
	return m.unmap()
}

func (m *Mapping) unmap() error {
	giveBack(m.data[:cap(m.data)])
	return m.file.Close()
}

func (m *Mapping) Bytes() []byte { return m.data }

func giveBack([]byte) {}

func disposedFields(open func() refs.Strong[Mapping], files chan *os.File, kind int) []byte {
	files <- open().Get().file // refused: escapes to
	switch kind {
	case 0:
		return open().Get().data // refused: escapes to the caller
	case 1:
		return open().Get().Bytes()[1:] // refused: escapes to the caller
	}
	return open().Get().name
}

func releasesOnlyItsOwn(n Ref, wg *sync.WaitGroup) {
	mine := n
	go func() { mine.Release() }()   // refused: would release only its own copy of mine
	wg.Go(func() { mine.Release() }) // refused: would release only its own copy of mine
	wg.Go(func() { use(mine); mine.Release() })
}
