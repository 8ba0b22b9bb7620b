package layout_test

import (
	"fmt"
	"log"

	"github.com/swiftarc/swiftarc/layout"
)

func Example() {
	packet := layout.NewStruct("Packet").
		Field("urgent", layout.Bool).
		Field("id", layout.Optional(layout.Int)).
		Field("port", layout.UInt16)
	l, err := layout.Of(packet)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(l.Diagram())
	// Output:
	// Packet: size 20, stride 24, alignment 8
	//    0  |#       |  urgent: Bool
	//    1  | .......|  padding
	//    8  |########|  id: Int?
	//   16  |T       |  id: Int? (tag)
	//   17  | .      |  padding
	//   18  |  ##    |  port: UInt16
	//   20  |    ~~~~|  tail padding
}

func ExampleLayout_Reordered() {
	// Sorted by alignment, and still wasteful: each flag fits behind an Optional.
	l, _ := layout.Of(layout.NewStruct("Range").
		Field("low", layout.Optional(layout.Int32)).
		Field("high", layout.Optional(layout.Int32)).
		Field("step", layout.Int16).
		Field("open", layout.Bool).
		Field("reversed", layout.Bool))
	best, err := l.Reordered()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(l)
	fmt.Print(best.Diagram())
	// Output:
	// Range: size 18, stride 20, alignment 4
	// Range: size 14, stride 16, alignment 4
	//    0  |####    |  low: Int32?
	//    4  |    T   |  low: Int32? (tag)
	//    5  |     #  |  open: Bool
	//    6  |      ##|  step: Int16
	//    8  |####    |  high: Int32?
	//   12  |    T   |  high: Int32? (tag)
	//   13  |     #  |  reversed: Bool
	//   14  |      ~~|  tail padding
}

func ExampleInstanceOf() {
	view := layout.NewClass("View")
	view.Field("parent", layout.Weak(view)).Field("hidden", layout.Bool)
	l, _ := layout.InstanceOf(view.Subclass("Button").Field("pressed", layout.Bool))
	fmt.Print(l.Diagram())
	// Output:
	// Button instance: size 26, alignment 8
	//    0  |HHHHHHHH|  metadata pointer
	//    8  |HHHHHHHH|  reference counts
	//   16  |########|  parent: weak View?
	//   24  |#       |  hidden: Bool
	//   25  | #      |  pressed: Bool
}

func ExampleEnum() {
	expr := layout.NewEnum("Expr")
	expr.Case("zero").Case("number", layout.Int32).IndirectCase("sum", expr, expr)
	l, _ := layout.Of(expr)
	fmt.Print(l.Diagram())
	// Output:
	// Expr: size 8, stride 8, alignment 8
	//   0  |####### |  Expr
	//   7  |       t|  Expr (tag in bits 0xc0)
}

func ExampleStruct_NonFrozen() {
	options := layout.NewStruct("Options").NonFrozen().Field("name", layout.String).Field("retries", layout.Int)
	l, _ := layout.Of(options)
	fmt.Println(l, l.GlobalOnHeap)

	// The library's next version adds a field.
	l, _ = layout.Of(options.Field("verbose", layout.Bool))
	fmt.Println(l, l.GlobalOnHeap)
	// Output:
	// Options: size 24, stride 24, alignment 8 (known at run time) false
	// Options: size 25, stride 32, alignment 8 (known at run time) true
}

func ExampleCompareGo() {
	type Header struct {
		ID   int64
		Kind uint8
	}
	type Message struct {
		Header Header
		Flags  uint8
	}
	c, err := layout.CompareGo[Message]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Identical())
	fmt.Println(c)
	// Output:
	// false
	// Message.Flags: offset is 16 in Go and 9 in Swift
	// Message: stride is 24 in Go and 16 in Swift
}

func ExampleError() {
	node := layout.NewStruct("Node")
	node.Field("next", layout.Optional(node))
	_, err := layout.Of(node)
	fmt.Println(err)
	// Output:
	// layout: Node.next.some: type contains itself: Node would have no end; put it behind a class, an array or an indirect case
}
