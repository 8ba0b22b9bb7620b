package memgraph_test

import (
	"fmt"
	"log"
	"path/filepath"

	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

func ExampleSnapshot_Leaks() {
	s, err := memgraph.ReadFile("testdata/v1.memgraph")
	if err != nil {
		log.Fatal(err)
	}
	report, err := s.Leaks()
	if err != nil {
		log.Fatal(err)
	}
	for _, leak := range report.Leaks {
		if leak.Kind == memgraph.RootCycle {
			fmt.Println(leak.Count, leak.Kind, leak.Path.Text)
		} else {
			fmt.Println(leak.Count, leak.Kind, leak.Type, "in", leak.Holders[0].Field)
		}
	}
	// Output:
	// 3 root cycle Parent.child -> Child.onTap -> captured Parent
	// 2 zombie main.Socket in Server.pending[…]
	// 1 side table main.Session in Server.byName[…]
}

func ExampleSnapshot_Why() {
	s, err := memgraph.ReadFile("testdata/v1.memgraph")
	if err != nil {
		log.Fatal(err)
	}
	why, err := s.Why(0x8000000000000008)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why.Reason)
	fmt.Println(why.Path.Text)
	// Output:
	// It hangs off Parent #8000000000000003, which is in a root cycle, so it can never be released.
	// Parent.images[1] -> Image
}

type Person struct{ friend refs.Strong[Person] }

func ExampleCapture() {
	a := refs.New(Person{})
	a.Get().friend = refs.New(Person{friend: a.Retain()})
	weak := a.Weak()
	defer weak.Release()
	a.Release()

	s, err := memgraph.Capture()
	if err != nil {
		log.Fatal(err)
	}
	why, err := s.Why(weak.ID())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why.Leaked, why.Cycle.Text)
	weak.With(func(p *Person) { p.friend.Release() }) // break the cycle
	// Output: true Person.friend (×2) -> Person
}

func ExampleSetTracking() {
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
	p := refs.New(Person{})
	unowned := p.Unowned()
	defer unowned.Release()
	p.Release()

	s, err := memgraph.Capture(memgraph.HeadersOnly())
	if err != nil {
		log.Fatal(err)
	}
	history, err := s.History(unowned.ID())
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range history.Steps {
		fmt.Println(step.Text, "in", filepath.Base(step.Stack[0].File))
	}
	// Output:
	// created in example_test.go
	// unowned retain in example_test.go
	// strong release in example_test.go
	// became Deiniting in example_test.go
	// became Deinited in example_test.go
}

func ExampleStats() {
	p := refs.New(Person{friend: refs.New(Person{})})
	defer p.Release()
	for _, row := range memgraph.Stats().Types {
		if row.Type == "memgraph_test.Person" {
			fmt.Println(row.State, row.Total)
		}
	}
	// Output: Live 2 objects, 48 B
}
