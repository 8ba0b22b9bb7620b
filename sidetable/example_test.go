package sidetable_test

import (
	"fmt"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/sidetable"
)

// An entry for an object with one reference of each kind, driven as package object would.
func Example() {
	var e sidetable.Entry
	e.Init(0x40, sidetable.Counts{State: lifecycle.Live, Strong: 1, Unowned: 2, Weak: 2})
	show := func(last bool, err error) {
		c := e.Counts()
		fmt.Printf("%-9s %d/%d/%d last=%v err=%v\n", c.State, c.Strong, c.Unowned, c.Weak, last, err)
	}
	show(e.Release(1))
	show(false, e.TryRetain(1))
	show(e.FinishDeinit(), nil)
	show(e.ReleaseUnowned(1))
	show(e.FinishFree(), nil)
	show(e.ReleaseWeak(1))
	// Output:
	// Deiniting 1/2/2 last=true err=<nil>
	// Deiniting 1/2/2 last=false err=object is not live
	// Deinited  1/1/2 last=false err=<nil>
	// Deinited  1/0/2 last=true err=<nil>
	// Freed     1/0/1 last=false err=<nil>
	// Dead      1/0/0 last=true err=<nil>
}
