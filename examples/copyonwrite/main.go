// Copyonwrite shows how an array can be a value and still be cheap to copy.
//
// An array is one word: a reference to a buffer on the heap. A copy shares the buffer,
// for the cost of one retain. Every write first asks whether the buffer's strong count
// is 1. If it is, nobody else can see the change, and it is made in place. If not, the
// writer moves to a buffer of its own. The type Text does that by hand.
//
// A slice shares the buffer too, and so keeps all of it alive, however little it shows.
//
// A string is two words, which is room for 15 bytes of UTF-8 and a byte for the length.
// Up to that size it needs no buffer and no counting. The limit is in bytes, not letters.
//
//	go run ./examples/copyonwrite
package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/examples/probe"
	"github.com/swiftarc/swiftarc/refs"
)

func arrays() {
	fmt.Println("An array is copied by the first write to a shared buffer")
	a := cow.NewArray(1, 2, 3)
	defer a.Release()
	var b cow.Array[int]
	defer b.Release()
	step := func(what string, work func()) {
		made := probe.Allocations(work)
		fmt.Printf("  %-10sa is %v, b is %v, shared: %-7vallocations: %d\n", what, a, b, a.ID() == b.ID(), made)
	}
	step("b = a", func() { b.Set(a.Copy()) })
	step("b[0] = 7", func() { b.Store(0, 7) })
	step("b[1] = 8", func() { b.Store(1, 8) })
	step("a[2] = 9", func() { a.Store(2, 9) }) // b has left, so a is the sole owner again
}

// A Text is copy-on-write made by hand.
type Text struct{ storage refs.Strong[string] }

func (t *Text) Append(more string) {
	if !t.storage.IsUnique() {
		fmt.Println("  shared, so it copies first")
		t.storage.Set(refs.New(*t.storage.Get()))
	}
	*t.storage.Get() += more
}

func byHand() {
	fmt.Println("The same by hand")
	a := Text{refs.New("copy")}
	defer refs.Destroy(&a)
	b := refs.Copy(&a)
	defer refs.Destroy(&b)
	b.Append(" on")
	b.Append(" write")
	fmt.Printf("  a is %q, b is %q\n", *a.storage.Get(), *b.storage.Get())
}

type Page struct{ number int }

func (p *Page) Deinit() { fmt.Println("  deinit page", p.number) }

func slices() {
	fmt.Println("A slice keeps every element alive")
	book := cow.NewArray(refs.New(Page{0}), refs.New(Page{1}), refs.New(Page{2}))
	last := book.Slice(2, 3)
	book.Release()
	fmt.Println("  the array has gone, and the slice starts at", last.Start())
	kept := last.Clone()
	defer kept.Release()
	last.Release()
	fmt.Println("  the slice has gone, and the array made from it holds", kept.Len())
}

func strings() {
	fmt.Println("A string keeps up to 15 bytes in place")
	for _, text := range []string{"Swift", "fifteen letters", "sixteen letters!", "ééééééé", "éééééééé"} {
		var s cow.String
		made := probe.Allocations(func() { s.Append(text) })
		fmt.Printf("  %-18sbytes: %-4dallocations: %d", s, s.Len(), made)
		if s.IsSmall() {
			fmt.Printf("  in place: %x", s.Bits())
		}
		fmt.Println()
		s.Release()
	}
}

func main() {
	arrays()
	byHand()
	slices()
	strings()

	probe.OnlyInGo()
	a := []int{1, 2, 3}
	b := a
	b[0] = 7
	fmt.Printf("A Go slice has no count to ask, so after b = a and b[0] = 7, a is %v too.\n", a)
}
