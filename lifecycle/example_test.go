package lifecycle_test

import (
	"errors"
	"fmt"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

func ExampleTransitions() {
	for _, row := range lifecycle.Transitions() {
		fmt.Printf("%s -> %s: %s\n", row.From, row.ToWithSideTable, row.Cause)
	}
	// Output:
	// Live -> Deiniting: last strong reference released
	// Live -> Deiniting: init failed
	// Live -> Deiniting: cycle collected
	// Deiniting -> Deinited: deinit finished
	// Deinited -> Freed: last unowned reference released
	// Freed -> Dead: last weak reference released
}

func ExampleFault() {
	strong := refs.New("socket")
	unowned := strong.Unowned()
	defer unowned.Release()
	strong.Release()

	loaded, err := unowned.TryLoad()
	defer loaded.Release()
	fmt.Println(errors.Is(err, lifecycle.ErrNotLive))
	if fault, ok := errors.AsType[*lifecycle.Fault](err); ok {
		fmt.Println(fault.Op, fault.Type, fault.State)
	}
	// Output:
	// true
	// Unowned.TryLoad string Deinited
}
