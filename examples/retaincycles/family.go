package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

type Parent struct{ child refs.Strong[Child] }

func (*Parent) Deinit() { fmt.Println("  deinit Parent") }

// A Child has both kinds of way back, so that each story can use one.
type Child struct {
	strongParent refs.Strong[Parent]
	weakParent   refs.Weak[Parent]
}

func (c *Child) Deinit() {
	alive := c.weakParent.With(func(*Parent) {})
	fmt.Println("  deinit Child, whose parent is already nil:", !alive)
}

func strongParent() lifecycle.ID {
	parent := refs.New(Parent{})
	defer parent.Release()
	parent.Get().child.Set(refs.New(Child{strongParent: parent.Retain()}))
	return parent.ID()
}

func weakParent() lifecycle.ID {
	parent := refs.New(Parent{})
	defer parent.Release()
	parent.Get().child.Set(refs.New(Child{weakParent: parent.Weak()}))
	return parent.ID()
}
