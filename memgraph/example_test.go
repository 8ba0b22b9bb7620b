package memgraph_test

import (
	"fmt"
	"log"

	"github.com/swiftarc/swiftarc/memgraph"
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
