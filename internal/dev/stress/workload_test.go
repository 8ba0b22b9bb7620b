package stress

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// This file is the soak's work: a correct program in which goroutines share objects
// in every way that the library offers. Whatever is amiss panics.

// A board is the slots through which the workers share items.
type board struct {
	slots          [32]refs.Atomic[item]
	made, deinited atomic.Int64
}

// An item is never changed once it is shared, except for next.
type item struct {
	board   *board
	serial  int64 // 0 once it is deinited
	next    refs.Atomic[item]
	elder   refs.Weak[item]
	tree    refs.Strong[branch]
	serials cow.Array[int64] // all serial
	counter existential.Container[counter]
}

type recycledItem struct{ item }

// A largeItem has a chunk to itself, so its weak references outlive its header.
type largeItem struct {
	item
	_ [512]byte
}

type branch struct {
	serial      int64
	left, right refs.Strong[branch]
}

type counter interface{ Add(n int64) int64 }

type inlineCounter struct{ n int64 }

func (c *inlineCounter) Add(n int64) int64 { c.n += n; return c.n }

type boxedCounter struct {
	inlineCounter
	_ [3]int64
}

func init() {
	refs.Recycle[recycledItem]()
	refs.Recycle[branch]()
}

func (it *item) Deinit() {
	it.check()
	it.serial = 0
	it.board.deinited.Add(1)
}

func (it *item) check() {
	must(it.serial != 0, "an item was reached after its Deinit")
	must(it.tree.Get().serial == it.serial, "an item has another's tree")
}

func must(ok bool, complaint string) {
	if !ok {
		panic(complaint)
	}
}

func growTree(serial int64, depth int) (tree refs.Strong[branch]) {
	if depth == 0 {
		return tree
	}
	return refs.New(branch{serial, growTree(serial, depth-1), growTree(serial, depth-1)})
}

// A worker also keeps some weak and unowned references, which soon outlive their items.
type worker struct {
	*board
	random   *rand.Rand
	weaks    [8]refs.Weak[item]
	unowneds [8]refs.Unowned[item]
}

func (w *worker) slot() *refs.Atomic[item] { return &w.slots[w.random.IntN(len(w.slots))] }

func (w *worker) fill(it *item) error {
	it.board, it.serial = w.board, w.made.Add(1)
	it.tree = growTree(it.serial, 1+w.random.IntN(4))
	it.elder = w.weaks[w.random.IntN(len(w.weaks))].Retain()
	it.serials = cow.NewArray(slices.Repeat([]int64{it.serial}, 1+w.random.IntN(40))...)
	if n := (inlineCounter{it.serial}); it.serial%2 == 0 {
		it.counter = existential.New[counter](&n)
	} else {
		it.counter = existential.New[counter](&boxedCounter{inlineCounter: n})
	}
	return nil
}

func newItem[T any](fill func(*T) error) refs.Strong[item] {
	s, err := refs.Init(fill)
	if err != nil {
		panic(err)
	}
	defer s.Release()
	return refs.Upcast[item](s)
}

func (w *worker) step() {
	switch choice := w.random.IntN(1000); {
	case choice == 0:
		if _, err := cycles.Collect(); err != nil {
			panic(err)
		}
	case choice < 80:
		s, _ := refs.Init(w.fill)
		w.slot().Store(s)
	case choice < 160:
		w.slot().Store(newItem(func(it *recycledItem) error { return w.fill(&it.item) }))
	case choice < 180:
		w.slot().Store(newItem(func(it *largeItem) error { return w.fill(&it.item) }))
	default:
		if s := w.find(); !s.IsZero() {
			w.use(s)
			s.Release()
		}
	}
}

// find comes by an item in one of the ways that race with its last release.
func (w *worker) find() (s refs.Strong[item]) {
	var err error
	switch i := w.random.IntN(len(w.weaks)); w.random.IntN(4) {
	case 0:
		s, _ = w.weaks[i].Load()
	case 1:
		if !w.unowneds[i].IsZero() {
			s, err = w.unowneds[i].TryLoad()
		}
	default:
		s, _ = w.slot().Load()
	}
	if err != nil && !errors.Is(err, lifecycle.ErrNotLive) {
		panic(fmt.Errorf("loading an unowned reference: %w", err))
	}
	return s
}

func (w *worker) use(s refs.Strong[item]) {
	it := s.Get()
	it.check()
	switch i := w.random.IntN(len(w.weaks)); w.random.IntN(8) {
	case 0:
		w.weaks[i].Set(s.Weak())
	case 1:
		w.unowneds[i].Set(s.Unowned())
	case 2:
		it.elder.With((*item).check)
	case 3: // which now and then closes a cycle
		other, _ := w.slot().Load()
		it.next.Store(other)
	case 4: // which always does
		if other, ok := it.next.Load(); ok {
			other.Get().check()
			other.Get().next.Store(s.Retain())
			other.Release()
		}
	case 5:
		w.slot().Store(s.Retain())
	case 6:
		mine := it.serials.Copy()
		*mine.Mutable(0) = 0
		mine.Append(0)
		must(it.serials.Get(0) == it.serial && mine.Len() == it.serials.Len()+1, "a write showed in a copy of an array")
		mine.Release()
	case 7:
		mine := it.counter.Copy()
		must(mine.Mutable().Add(1) == it.serial+1, "a write showed in a copy of a container")
		mine.Release()
	}
}
