package cow_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// orders follows the function of that name in testdata/facts.swift.
func (out *answers) orders() {
	var events []string
	note := func(event string) { events = append(events, event) }
	logged := func(n int) handle { return refs.New(probe{n, func() { note(fmt.Sprint(n)) }}) }
	drop := func(h handle) { h.Release() }
	order := func(name string, change func(*cow.Array[handle])) {
		var a cow.Array[handle]
		a.Reserve(7)
		for i := range 6 {
			a.Append(logged(i))
		}
		events = nil
		change(&a)
		a.Release()
		out.say(name+":", strings.Join(events, " "))
	}
	type part = *cow.ArraySlice[handle]
	for _, r := range [][2]int{{0, 6}, {2, 6}, {0, 4}, {1, 4}} {
		slice := func(name string, change func(part)) {
			order(fmt.Sprintf("[%d:%d] %s", r[0], r[1], name), func(a *cow.Array[handle]) {
				s := a.Slice(r[0], r[1])
				defer s.Release()
				a.Release()
				change(&s)
				note("|")
			})
		}
		slice("remove last", func(s part) { drop(s.RemoveLast()) })
		slice("remove first", func(s part) { drop(s.RemoveFirst()) })
		slice("store", func(s part) { s.Store(2, logged(8)) })
		slice("remove last, append", func(s part) { drop(s.RemoveLast()); note("."); s.Append(logged(8)) })
		slice("remove first, append twice", func(s part) {
			drop(s.RemoveFirst())
			for i := 8; i <= 9; i++ {
				note(".")
				s.Append(logged(i))
			}
		})
		slice("remove last while shared", func(s part) {
			other := s.Copy()
			defer other.Release()
			drop(s.RemoveLast())
			note(".")
		})
	}
	for _, mask := range []int{0b010101, 0b000011, 0b100110, 0b111111} {
		order(fmt.Sprint("remove matches of ", mask), func(a *cow.Array[handle]) {
			a.RemoveFunc(func(h handle) bool { return mask>>h.Get().n&1 == 1 })
			note("|")
		})
	}
	order("remove a range", func(a *cow.Array[handle]) { a.RemoveRange(1, 4); note("|") })
	order("remove all, keeping capacity", func(a *cow.Array[handle]) { a.Reset(); note("|") })
}

// A copy makes a new buffer, so a unique value must keep its ID through every change.
func TestAUniqueValueNeverCopies(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		array, whole := cow.NewArray(newProbe(0)), cow.NewArray(newProbe(0), newProbe(1), newProbe(2))
		defer array.Release()
		slice := whole.Slice(1, 2)
		defer slice.Release()
		whole.Release()
		table, set := cow.NewDictionary(map[int]handle{0: newProbe(0)}), cow.NewSet(0)
		defer table.Release()
		defer set.Release()
		text, box := cow.NewString(long), cow.NewBox(newProbe(0))
		defer text.Release()
		defer box.Release()
		ids := func() []lifecycle.ID {
			return []lifecycle.ID{array.ID(), slice.ID(), table.ID(), set.ID(), text.ID(), box.ID()}
		}
		drop := func(h handle) { h.Release() }
		changes := []func(){
			func() { array.Append(newProbe(1)) },
			func() { array.Insert(0, newProbe(2)); array.Store(0, newProbe(3)); array.Swap(0, array.Len()-1) },
			func() { array.Append(newProbe(1)); drop(array.Remove(0)) },
			func() { array.AppendSlice(array.View()[:min(2, array.Len())]) },
			func() { array.RemoveRange(span(r, 0, array.Len())) },
			func() { array.RemoveFunc(func(h handle) bool { return h.Get().n == 1 }) },
			func() { array.SortFunc(func(x, y handle) int { return x.Get().n - y.Get().n }) },
			func() { array.Reserve(r.IntN(40)) },
			array.Reset,
			func() { slice.Append(newProbe(1)); slice.Store(slice.Start(), newProbe(2)) },
			func() { slice.Append(newProbe(1)); slice.Append(newProbe(1)); drop(slice.RemoveLast()) },
			func() { slice.Append(newProbe(1)); drop(slice.RemoveFirst()) },
			func() { slice.Set(slice.Slice(span(r, slice.Start(), slice.End()))) },
			func() { table.Store(r.IntN(20), newProbe(1)); table.Delete(r.IntN(20)) },
			func() { table.Update(r.IntN(20), func(h *handle) { h.Set(newProbe(2)) }); table.Reserve(r.IntN(40)) },
			table.Reset,
			func() { set.Insert(r.IntN(20)); set.Delete(r.IntN(20)) },
			set.Reset,
			func() { text.Truncate(r.IntN(text.Len() + 1)); text.AppendString(text); text.Append(long) },
			func() { text.StoreBytes(r.IntN(40), func([]byte) {}); text.Reserve(r.IntN(80)) },
			func() { box.Store(newProbe(1)); box.Update(func(h *handle) { h.Set(newProbe(2)) }) },
		}
		want := ids()
		for range steps / 2 {
			i := r.IntN(len(changes))
			changes[i]()
			require.Equal(t, want, ids(), "change %d", i)
		}
	})
}
