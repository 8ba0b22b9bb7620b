package arctest_test

import (
	"fmt"
	"strings"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

func ExampleCheck() {
	// A fakeT stands for the *testing.T of a test function.
	test := new(fakeT).run(func(t *fakeT) {
		arctest.Check(t)
		parent := refs.New(Parent{child: refs.New(Child{})})
		defer parent.Release()
		parent.Get().child.Get().onTap = refs.NewAction(parent.Retain(), func(*refs.Strong[Parent]) {}) //arcvet:ignore the bug that Check finds
	})
	fmt.Println(strings.Split(test.failure(), "\n")[2])
	// Output: ROOT CYCLE: Parent.child -> Child.onTap -> captured Parent
}

func ExampleZombie() {
	new(fakeT).run(func(t *fakeT) {
		packet := refs.New(Packet{})
		pending := packet.Unowned()
		defer pending.Release()
		packet.Release()
		fmt.Println(arctest.Zombie(t, pending.ID()))
		fmt.Println(arctest.Faults(t, lifecycle.ErrNotLive, func() { pending.With(func(*Packet) {}) }))
	})
	// Output:
	// true
	// true
}

func ExampleInOrder() {
	new(fakeT).run(func(t *fakeT) {
		events := arctest.Record(t)
		p := refs.New(Parent{child: refs.New(Child{})})
		parent, child := p.ID(), p.Get().child.ID()
		p.Release()
		fmt.Println(arctest.InOrder(t, events,
			arctest.Became(parent, lifecycle.Deiniting),
			arctest.Became(child, lifecycle.Deinited),
			arctest.Became(parent, lifecycle.Deinited)))
	})
	// Output: true
}
