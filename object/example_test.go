package object_test

import (
	"fmt"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

func ExampleInspect() {
	s := refs.New("page")
	u := s.Unowned()
	defer u.Release()
	info := object.Inspect(s.ID())
	fmt.Println(info.State, info.Strong, info.Unowned, info.Word)

	s.Release()
	info = object.Inspect(u.ID())
	fmt.Println(info.State, info.Strong, info.Unowned, info.Word)
	// Output:
	// Live 1 2 0x00000000_00000005
	// Deinited 1 1 0x00000001_00000003
}

func ExampleObserve() {
	stop := object.Observe(func(e lifecycle.Event) {
		fmt.Printf("%-15s  %-9s  %d/%d/%d\n", e.Kind, e.State, e.Strong, e.Unowned, e.Weak)
	})
	defer stop()

	s := refs.New("page")
	w := s.Weak()
	s.Release()
	w.Release()
	// Output:
	// created          Live       1/1/1
	// side table made  Live       1/1/1
	// retained         Live       1/1/2
	// released         Deiniting  1/1/2
	// state changed    Deiniting  1/1/2
	// state changed    Deinited   1/0/2
	// state changed    Freed      1/0/1
	// released         Dead       0/0/0
	// state changed    Dead       0/0/0
}

func ExampleTypeOf() {
	type Node struct {
		Weight int
		Next   refs.Strong[Node]
	}
	t := object.TypeOf[Node]()
	fmt.Println(t, t.Size(), t.InstanceSize(), t.IsTrivial())
	// Output: object_test.Node 16 32 false
}
