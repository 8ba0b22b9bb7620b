// Storage shows where values live, and how a value differs from a reference.
//
// A program has three kinds of memory. Static memory holds the globals, and lasts as
// long as the process. The stack holds each running function's locals, and costs next
// to nothing: returning frees it. The heap holds whatever must outlive the call that
// made it, so something has to decide when each piece goes. In Swift a count does.
//
// "Structs are on the stack and classes are on the heap" is only half true. A struct
// is wherever its variable is, which may be any of the three. A class instance is two
// things: an object on the heap, and a one-word reference that is wherever its
// variable is.
//
// What matters more than the place is what a copy means. Copying a struct makes a
// second value. Copying a reference makes a second way to reach the one object.
//
//	go run ./examples/storage
package main

import (
	"fmt"
	"sync"

	"github.com/swiftarc/swiftarc/examples/probe"
	"github.com/swiftarc/swiftarc/refs"
)

// A Point is used as a value, like a Swift struct.
type Point struct{ x, y int }

// A Sprite is used through refs.New, like a Swift class.
type Sprite struct{ position Point }

var (
	origin Point
	later  func() string
)

func places() {
	fmt.Println("Where things live")
	fmt.Println("  a global struct:", probe.Place(&origin))

	local := Point{1, 2}
	fmt.Println("  a local struct:", probe.Place(&local))
	move(&local)

	sprite := refs.New(Sprite{})
	defer sprite.Release()
	fmt.Println("  a local reference:", probe.Place(&sprite))
	fmt.Println("  a struct inside its object:", probe.Place(&sprite.Get().position))

	// The closure outlives this call, so the variable has to as well.
	captured := Point{1, 2}
	later = func() string { return probe.Place(&captured) }
	fmt.Println("  a local that an escaping closure captures:", later())
}

// move changes the caller's variable where it is, as an inout parameter does.
func move(p *Point) {
	p.x++
	fmt.Println("  the same, passed inout:", probe.Place(p))
}

func copies() {
	fmt.Println("Copy a to b, then set b's x to 9")
	a := Point{1, 2}
	b := a
	b.x = 9
	fmt.Printf("  values: a has %d, b has %d\n", a.x, b.x)

	first := refs.New(Sprite{Point{1, 2}})
	defer first.Release()
	second := first.Retain() // Swift's compiler writes this retain, and both releases
	defer second.Release()
	second.Get().position.x = 9
	fmt.Printf("  references: a has %d, b has %d\n", first.Get().position.x, second.Get().position.x)
	fmt.Println("  one object:", first.ID() == second.ID())
}

// Swift reserves a static property's room at launch, but fills it at first use.
var player = sync.OnceValue(func() *Sprite {
	fmt.Println("  its initializer runs")
	return refs.NewImmortal(Sprite{Point{3, 4}}).Get()
})

func globals() {
	fmt.Println("A global that refers to an object")
	fmt.Println("  before its first use")
	fmt.Println("  first use:", player().position.x)
	fmt.Println("  second use:", player().position.y)
	fmt.Println("  the object:", probe.Place(player()))
}

func main() {
	places()
	copies()
	globals()

	probe.OnlyInGo()
	fmt.Println("A pointer to a local may outlive its function, which in Swift would dangle.")
	fmt.Println("Go's compiler then puts the local here:", probe.Place(newPoint()))
}

//go:noinline
func newPoint() *Point {
	local := Point{1, 2}
	return &local
}
