package cow_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

func TestRecordedFactsAreSwifts(t *testing.T) {
	assert.Equal(t, swifttest.ReadFile(t, "testdata/facts.txt"), swifttest.Run(t, swifttest.Build(t, "testdata/facts.swift")))
}

// This follows testdata/facts.swift step for step.
func TestFactsMatchSwift(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		var out answers
		out.say("sizes:", unsafe.Sizeof(cow.Array[int]{}), unsafe.Sizeof(cow.Set[int]{}), unsafe.Sizeof(cow.Dictionary[int, int]{}),
			unsafe.Sizeof(cow.String{}), unsafe.Sizeof(cow.ArraySlice[int]{}), unsafe.Sizeof(cow.Substring{}))
		out.arrays()
		out.slices()
		out.orders()
		out.tables()
		out.strings()
		assert.Equal(t, swifttest.ReadFile(t, "testdata/facts.txt"), out.String())
	})
}

type answers struct{ strings.Builder }

func (out *answers) say(words ...any) { fmt.Fprintln(out, words...) }

type value[C any] interface {
	*C
	Copy() C
	Release()
	ID() lifecycle.ID
}

func shared[C any, P value[C]](out *answers, name string, original P, change func(P)) {
	other := original.Copy()
	defer P(&other).Release()
	change(&other)
	id := P(&other).ID()
	out.say(name+": copies", id != original.ID() && id != 0)
}

func capacities[C any, P value[C]](n int, add func(P, int) int) string {
	var c C
	defer P(&c).Release()
	var seen []int
	for i := range n {
		seen = append(seen, add(&c, i))
	}
	return strings.Trim(fmt.Sprint(slices.Compact(seen)), "[]")
}

func arrayCapacities[E any](n int) string {
	return capacities(n, func(a *cow.Array[E], _ int) int {
		var e E
		a.Append(e)
		return a.Cap()
	})
}

func (out *answers) arrays() {
	type ints = cow.Array[int]
	out.say("16-byte capacities:", arrayCapacities[[2]int](20))
	out.say("24-byte capacities:", arrayCapacities[[3]int](20))
	a := cow.NewArray(1, 2, 3, 4)
	a.Reserve(101)
	shared(out, "store an equal value", &a, func(a *ints) { a.Store(0, 1) })
	shared(out, "append", &a, func(a *ints) { a.Append(5) })
	shared(out, "append nothing", &a, func(a *ints) { a.AppendSlice(nil) })
	shared(out, "remove last", &a, func(a *ints) { a.RemoveLast() })
	shared(out, "reserve 1", &a, func(a *ints) { a.Reserve(1) })
	shared(out, "remove all, keeping capacity", &a, (*ints).Reset)
	shared(out, "swap two", &a, func(a *ints) { a.Swap(0, 1) })
	shared(out, "sort", &a, func(a *ints) { a.SortFunc(cmp.Compare) })
	shared(out, "insert", &a, func(a *ints) { a.Insert(0, 0) })
	shared(out, "remove a match", &a, func(a *ints) { a.RemoveFunc(func(n int) bool { return n == 2 }) })
	shared(out, "read", &a, func(a *ints) { a.Get(0) })
	shared(out, "swap with itself", &a, func(a *ints) { a.Swap(1, 1) })
	shared(out, "write nothing", &a, func(*ints) {})
	shared(out, "remove all", &a, (*ints).Release)

	b := a.Copy()
	defer b.Release()
	b.Append(5)
	out.say("capacity of the copy after append:", b.Cap())
	b.Set(a.Copy())
	b.Store(0, 1)
	out.say("the copy is trimmed after a store:", b.Cap() <= a.Len()+1)
	b.Set(a.Copy())
	b.RemoveLast()
	out.say("the copy is trimmed after remove last:", b.Cap() <= a.Len()+1)
	b.Set(a.Copy())
	b.Reset()
	out.say("capacity of the copy after remove all, keeping it:", b.Cap())
	for a.Len() > 0 {
		a.RemoveLast()
	}
	out.say("capacity after removing one by one:", a.Cap())
	a.Release()
	out.say("capacity after remove all:", a.Cap())

	outer := cow.NewArray(cow.NewArray(1), cow.NewArray(2))
	defer outer.Release()
	other := outer.Copy()
	defer other.Release()
	other.Mutable(1).Append(3)
	out.say("inner arrays shared:", other.Get(0).ID() == outer.Get(0).ID(), other.Get(1).ID() == outer.Get(1).ID())
}

func (out *answers) slices() {
	noisy := func(n int) handle { return refs.New(probe{n, func() { out.say("deinit", n) }}) }
	parent := cow.NewArray(noisy(0), noisy(1), noisy(2), noisy(3))
	slice := parent.Slice(1, 3)
	parent.Release()
	out.say("slice indices:", slice.Start(), slice.End(), "first:", slice.Get(1).Get().n)
	rest := slice.Clone()
	slice.Release()
	out.say("only the array made from it is left")
	rest.Store(0, noisy(4))
	out.say("stored")
	rest.Release()
}

func (out *answers) tables() {
	type dictionary = cow.Dictionary[int, int]
	type set = cow.Set[int]
	out.say("Dictionary capacities:", capacities(48, func(d *dictionary, i int) int { d.Store(i, i); return d.Cap() }))
	out.say("Set capacities:", capacities(48, func(s *set, i int) int { s.Insert(i); return s.Cap() }))
	d, s := cow.NewDictionary(map[int]int{1: 10, 2: 20}), cow.NewSet(1, 2)
	defer d.Release()
	defer s.Release()
	shared(out, "remove a missing key", &d, func(d *dictionary) { d.Delete(3) })
	shared(out, "remove a key", &d, func(d *dictionary) { d.Delete(1) })
	shared(out, "store an equal value for a key", &d, func(d *dictionary) { d.Store(1, 10) })
	shared(out, "insert a present member", &s, func(s *set) { s.Insert(1) })
	shared(out, "insert a member", &s, func(s *set) { s.Insert(3) })
	shared(out, "remove a missing member", &s, func(s *set) { s.Delete(3) })
}

func (out *answers) strings() {
	for _, text := range []string{"", "a", "\x00", "fifteen bytes..", "é", "日本語です"} {
		s := cow.NewString(text)
		fmt.Fprintf(out, "bits: %x\n", s.Bits())
		s.Release()
	}
	s, accents := cow.NewString("fifteen bytes.."), cow.NewString("éééééééé")
	defer accents.Release()
	s.Append("!")
	out.say("16 bytes are small:", s.IsSmall())
	out.say("8 two-byte letters are small:", accents.IsSmall())
	other := s.Copy()
	defer other.Release()
	out.say("a copy shares:", other.ID() == s.ID())
	other.Append("!")
	out.say("after append it shares:", other.ID() == s.ID())
	sub := other.Slice(1, other.Len())
	defer sub.Release()
	out.say("a substring shares:", sub.ID() == other.ID())
	clone := sub.Clone()
	defer clone.Release()
	out.say("a string made from it shares:", clone.ID() == other.ID())
	s.Truncate(s.Len() - 14)
	out.say("shortened to", s.Len(), "it is small:", s.IsSmall())
	s.Release()
	out.say("after remove all it is small:", s.IsSmall())
}

// Swift adds whatever malloc gives beyond the request; docs/differences.md says so.
func TestCapacitiesDoubleExactly(t *testing.T) {
	assert.Equal(t, "1 2 4 8 16", arrayCapacities[int](16))
	assert.Equal(t, "15 30 60 120", capacities(120, func(s *cow.String, _ int) int { s.Append("x"); return s.Cap() }))
}
