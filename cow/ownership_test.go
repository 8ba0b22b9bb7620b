package cow_test

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type handles = cow.Array[handle]

func TestACopyRetainsTheBufferAndAWriteRetainsTheElements(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		var gone journal
		a := cow.NewArray(gone.probe(1), gone.probe(2))
		first := a.Get(0).ID()
		b := a.Copy()
		assert.Equal(t, []int{2, 1}, []int{strongCount(a.ID()), strongCount(first)})
		b.Append(gone.probe(3))
		assert.Equal(t, []int{1, 2}, []int{strongCount(a.ID()), strongCount(first)})
		a.Release()
		assert.Empty(t, gone)
		b.Release()
		assert.Equal(t, journal{1, 2, 3}, gone)
	})
}

func TestBoxesAreValues(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		var gone journal
		var a cow.Box[handle]
		assert.True(t, a.Get().IsZero())
		a.Mutable().Set(gone.probe(1))
		id := a.ID()
		a.Store(gone.probe(2))
		assert.Equal(t, id, a.ID(), "a unique box is changed in place")
		b, c := a.Copy(), a.Copy()
		b.Store(gone.probe(3))
		c.Update(func(h *handle) { h.Set(gone.probe(4)) })
		assert.Equal(t, []int{2, 3, 4}, []int{numberOf(a.Get()), numberOf(b.Get()), handleElement.take(c.Load())})
		a.Set(b.Take())
		assert.True(t, b.IsZero())
		a.Release()
		c.Release()
		assert.Equal(t, journal{1, 2, 3, 4}, gone)
	})
}

func TestWeakAndUnownedElements(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		h := newProbe(1)
		id := h.ID()
		weak, unowned := cow.NewArray(h.Weak()), cow.NewArray(h.Unowned())
		weak.AppendSlice(weak.View())
		h.Release()
		assert.Equal(t, 3, object.Inspect(id).Weak)
		other := weak.Copy()
		defer other.Release()
		other.RemoveRange(0, 1)
		assert.True(t, other.Get(0).IsZero(), "as in Swift, a copy of a dead weak reference is zero")
		assert.Equal(t, lifecycle.Deinited, object.Inspect(id).State)
		unowned.Release()
		assert.Equal(t, lifecycle.Freed, object.Inspect(id).State)
		weak.Release()
		assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
	})
}

func TestAPanicInACallbackLosesNothing(t *testing.T) {
	for name, call := range map[string]func(*handles){
		"Update":     func(a *handles) { a.Update(func(elems []handle) { slices.Reverse(elems); panic("stop") }) },
		"RemoveFunc": func(a *handles) { a.RemoveFunc(func(h handle) bool { return numberOf(h) > 20 || stop() }) },
		"SortFunc": func(a *handles) {
			calls := 0
			a.SortFunc(func(x, y handle) int {
				if calls++; calls == 400 { // while it is merging
					stop()
				}
				return cmp.Compare(numberOf(x), numberOf(y))
			})
		},
		"All":      func(a *handles) { a.All()(func(int, handle) bool { return stop() }) },
		"Values":   func(a *handles) { a.Values()(func(handle) bool { return stop() }) },
		"Backward": func(a *handles) { a.Backward()(func(int, handle) bool { return stop() }) },
	} {
		t.Run(name, func(t *testing.T) {
			onBothPaths(t, func(t *testing.T) {
				var a handles
				defer a.Release()
				for n := range 50 {
					a.Append(newProbe(50 - n))
				}
				want := numbersOf(a.View())
				assert.PanicsWithValue(t, "stop", func() { call(&a) })
				assert.ElementsMatch(t, want, numbersOf(a.View()))
				assert.True(t, a.IsUnique())
			})
		})
	}
	t.Run("other types", func(t *testing.T) {
		onBothPaths(t, func(t *testing.T) {
			var box cow.Box[handle]
			defer box.Release()
			var d cow.Dictionary[int, handle]
			defer d.Release()
			fill := func(h *handle) { h.Set(newProbe(7)); stop() }
			assert.Panics(t, func() { box.Update(fill) })
			assert.Panics(t, func() { d.Update(1, fill) })
			assert.Panics(t, func() { d.All()(func(int, handle) bool { return stop() }) })
			assert.Equal(t, []any{7, true, true}, []any{numberOf(box.Get()), box.IsUnique(), d.IsUnique()})
			for _, text := range bothForms {
				s := cow.NewString(text)
				assert.Panics(t, func() { s.WithBytes(func([]byte) { stop() }) })
				assert.Panics(t, func() { s.StoreBytes(len(text), func(b []byte) { b[0] = '!'; stop() }) })
				assert.Equal(t, "!"+text[1:], s.String())
				s.Release()
			}
		})
	})
}

func stop() bool { panic("stop") }

// removals each give up the element 1 of [0 1 2].
var removals = map[string]struct {
	remove func(*handles)
	left   []int
}{
	"Store":       {func(a *handles) { a.Store(1, newProbe(9)) }, []int{0, 9, 2}},
	"RemoveRange": {func(a *handles) { a.RemoveRange(1, 3) }, []int{0}},
	"Replace":     {func(a *handles) { a.Replace(1, 2, a.View()[2:]) }, []int{0, 2, 2}},
	"RemoveFunc":  {func(a *handles) { a.RemoveFunc(func(h handle) bool { return numberOf(h) > 0 }) }, []int{0}},
	"Reset":       {(*handles).Reset, []int{}},
	"Release":     {(*handles).Release, []int{}},
}

func TestADeinitSeesTheNewStateAndMayChangeItOrPanic(t *testing.T) {
	for name, tc := range removals {
		t.Run(name, func(t *testing.T) {
			onBothPaths(t, func(t *testing.T) {
				var a handles
				defer a.Release()
				a.Set(cow.NewArray(newProbe(0), refs.New(probe{1, func() {
					assert.Equal(t, tc.left, numbersOf(a.View()))
					a.Append(newProbe(5))
					stop()
				}}), newProbe(2)))
				assert.PanicsWithValue(t, "stop", func() { tc.remove(&a) })
				assert.Equal(t, slices.Concat(tc.left, []int{5}), numbersOf(a.View()))
			})
		})
	}
}

func TestADeinitMayChangeItsDictionary(t *testing.T) {
	type dictionary = cow.Dictionary[int, handle]
	for name, remove := range map[string]func(*dictionary){
		"Store":  func(d *dictionary) { d.Store(0, handle{}) },
		"Delete": func(d *dictionary) { d.Delete(0) },
		"Reset":  (*dictionary).Reset,
	} {
		t.Run(name, func(t *testing.T) {
			noLeaks(t)
			var d dictionary
			defer d.Release()
			d.Store(0, refs.New(probe{deinit: func() {
				old, _ := d.Get(0)
				assert.True(t, old.IsZero())
				for n := range 10 {
					d.Store(n, newProbe(n))
				}
			}}))
			remove(&d)
			assert.ElementsMatch(t, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, numbersOf(slices.Collect(d.Values())))
		})
	}
}

func TestALoopSeesTheElementsAsTheyWere(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		a := cow.NewArray(newProbe(1), newProbe(2))
		d := cow.NewDictionary(map[int]handle{1: newProbe(3), 2: newProbe(4)})
		var seen []int
		for h := range a.Values() {
			a.Reset()
			a.Release()
			seen = append(seen, numberOf(h))
		}
		for h := range d.Values() {
			d.Reset()
			d.Release()
			seen = append(seen, numberOf(h))
		}
		assert.ElementsMatch(t, []int{1, 2, 3, 4}, seen)
	})
}

type link struct {
	boxed  cow.Box[link]
	listed cow.Array[link]
	keyed  cow.Dictionary[int, link]
	end    handle
}

// Swift overflows its stack on such a chain at under 75,000 links.
func TestALongChainThroughBuffersIsReleased(t *testing.T) {
	setTracking(t, 0)
	var gone journal
	chain := link{end: gone.probe(1)}
	for range 50_000 {
		chain = link{boxed: cow.NewBox(chain)}
		chain = link{listed: cow.NewArray(chain)}
		chain = link{keyed: cow.NewDictionary(map[int]link{0: chain})}
	}
	refs.Destroy(&chain)
	assert.Equal(t, journal{1}, gone)
}

func TestGoroutinesChangeTheirOwnCopies(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		type document struct {
			pages handles
			index cow.Dictionary[int, handle]
			title cow.String
		}
		for range 50 {
			original := document{cow.NewArray(newProbe(0)), cow.NewDictionary(map[int]handle{0: newProbe(0)}), cow.NewString(bothForms[1])}
			var workers sync.WaitGroup
			for n := range 4 {
				mine := refs.Copy(&original)
				workers.Go(func() { // the last to write may find itself the sole owner
					defer refs.Destroy(&mine)
					mine.pages.Append(newProbe(n))
					mine.index.Store(1, newProbe(n))
					mine.title.AppendRune('0' + rune(n))
					assert.Equal(t, []int{0, n}, numbersOf(mine.pages.View()))
					assert.ElementsMatch(t, []int{0, n}, numbersOf(slices.Collect(mine.index.Values())))
					assert.Equal(t, fmt.Sprint(bothForms[1], n), mine.title.String())
				})
			}
			refs.Destroy(&original)
			workers.Wait()
		}
	})
}

func edgesOf(id lifecycle.ID) map[string]lifecycle.ID {
	edges := map[string]lifecycle.ID{}
	for e := range object.Edges(id) {
		edges[e.Path] = e.Target
	}
	return edges
}

func TestEdgesLeadThroughBuffers(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		type owner struct {
			array, empty handles
			part         cow.ArraySlice[handle]
			byName       cow.Dictionary[string, handle]
			box          cow.Box[handle]
			set          cow.Set[int]
			small, large cow.String
			sub          cow.Substring
		}
		type edges = map[string]lifecycle.ID
		h := newProbe(1)
		defer h.Release()
		holder := refs.New(owner{
			array:  cow.NewArray(handle{}, h.Retain(), h.Retain()),
			byName: cow.NewDictionary(map[string]handle{"secret": h.Retain()}),
			box:    cow.NewBox(h.Retain()),
			set:    cow.NewSet(1),
			small:  cow.NewString(bothForms[0]),
			large:  cow.NewString(bothForms[1]),
		})
		defer holder.Release()
		o := holder.Get()
		o.array.RemoveRange(2, 3)
		o.part.Set(o.array.Slice(0, 1))
		o.sub.Set(o.large.Slice(1, 2))

		require.NotZero(t, o.large.ID())
		require.Zero(t, o.empty.ID())
		assert.Equal(t, edges{"array": o.array.ID(), "part": o.array.ID(), "byName": o.byName.ID(), "box": o.box.ID(),
			"set": o.set.ID(), "large": o.large.ID(), "sub": o.large.ID()}, edgesOf(holder.ID()))
		assert.Equal(t, edges{"[1]": h.ID()}, edgesOf(o.array.ID()))
		assert.Equal(t, edges{"values[0]": h.ID()}, edgesOf(o.byName.ID()))
		assert.Equal(t, edges{"": h.ID()}, edgesOf(o.box.ID()))

		o.small.Append(bothForms[1])
		assert.Equal(t, o.small.ID(), edgesOf(holder.ID())["small"])
	})
}
