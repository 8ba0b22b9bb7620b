// Existentials opens the container behind Swift's any Shape.
//
// A variable of a protocol's type must hold a value of any size, yet have one size
// itself. So it is a container of five words: a buffer of three, the value's type, and
// a witness table, which lists the methods that meet the protocol. Each further protocol
// adds a table, and Any has none.
//
// A value that fits lies in the buffer. A larger one goes in a box on the heap, and so
// does one of any size that holds a weak reference, because that cannot be moved as
// plain bytes. The container is still a value: copies share a box only until one of
// them is mutated.
//
// A protocol that only classes can adopt needs neither the buffer nor the type, since
// the value is always one reference and the object knows its own type. That leaves two
// words, and copies share the object for good.
//
//	go run ./examples/existentials
package main

import (
	"fmt"
	"reflect"

	"github.com/swiftarc/swiftarc/examples/probe"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/refs"
)

type Shape interface {
	Area() int
	Grow()
}

type Named interface{ Name() string }

// A Square is one word.
type Square struct{ side int }

func (s Square) Area() int  { return s.side * s.side }
func (s *Square) Grow()     { s.side++ }
func (Square) Name() string { return "square" }

// A Tile is three words, and a Block four.
type (
	Tile struct {
		Square
		X, Y int
	}
	Block struct {
		Square
		X, Y, Z int
	}
)

// A Shadow is two words, of which one is a weak reference.
type Shadow struct {
	Square
	Of refs.Weak[Square]
}

func sizeOf[T any]() uintptr { return reflect.TypeFor[T]().Size() }

func sizes() {
	fmt.Println("Words in a container")
	fmt.Println("  Any:", sizeOf[existential.Any]()/8)
	fmt.Println("  one protocol:", sizeOf[existential.Container[Shape]]()/8)
	fmt.Println("  two protocols:", sizeOf[existential.Container2[Shape, Named]]()/8)
	fmt.Println("  one class-bound protocol:", sizeOf[existential.Class[Shape]]()/8)
}

// store consumes value.
func store[T any](value T) {
	var shape existential.Container[Shape]
	defer shape.Release()
	made := probe.Allocations(func() { shape.Set(existential.New[Shape](&value)) })
	fmt.Printf("  %-8sbytes: %-4dinline: %-7vallocations: %d\n", reflect.TypeFor[T]().Name(), sizeOf[T](), shape.IsInline(), made)
}

func inlineOrBoxed() {
	fmt.Println("Inline or boxed")
	store(Square{})
	store(Tile{})
	store(Block{})
	store(Shadow{})
}

// area reads through a container. With lends the value to a function, and Mutate does
// the same for a method that changes it.
func area(shape existential.Container[Shape]) (n int) {
	shape.With(func(s Shape) { n = s.Area() })
	return n
}

func boxes() {
	fmt.Println("Copies share a box until one is mutated")
	a := existential.New[Shape](&Block{Square: Square{2}})
	defer a.Release()
	var b existential.Container[Shape]
	defer b.Release()
	step := func(what string, work func()) {
		made := probe.Allocations(work)
		fmt.Printf("  %-10sareas: %d and %-4done box: %-7vallocations: %d\n", what, area(a), area(b), a.ID() == b.ID(), made)
	}
	step("b = a", func() { b.Set(a.Copy()) })
	step("b.grow()", func() { b.Mutate(Shape.Grow) })
	step("b.grow()", func() { b.Mutate(Shape.Grow) })
}

func composed() {
	fmt.Println("Two protocols, one value")
	both := existential.New2[Shape, Named](&Square{3})
	defer both.Release()
	both.With(func(shape Shape, named Named) { fmt.Println("  a", named.Name(), "of area", shape.Area()) })
	fmt.Println("  is a Square:", existential.Is[Square](both))
	fmt.Println("  is a Block:", existential.Is[Block](both))
}

func classBound() {
	fmt.Println("Class-bound copies share the object")
	a := existential.NewClass[Shape](refs.New(Square{2}))
	defer a.Release()
	b := a.Retain()
	defer b.Release()
	b.With(Shape.Grow)
	fmt.Printf("  after b.grow(), areas: %d and %d\n", a.Get().Area(), b.Get().Area())
}

func main() {
	sizes()
	inlineOrBoxed()
	boxes()
	composed()
	classBound()

	probe.OnlyInGo()
	fmt.Println("A container can describe itself")
	shape := existential.New[Shape](&Tile{Square{2}, 5, 6})
	defer shape.Release()
	fmt.Println(existential.Inspect(shape))
}
