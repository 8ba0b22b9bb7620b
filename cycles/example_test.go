package cycles_test

import (
	"fmt"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/refs"
)

type Peer struct {
	name   string
	friend refs.Atomic[Peer]
}

func (p *Peer) Deinit() { fmt.Println("deinit", p.name) }

func ExampleCollect() {
	a, b := refs.New(Peer{name: "a"}), refs.New(Peer{name: "b"})
	a.Get().friend.Store(b.Retain())
	b.Get().friend.Store(a.Retain())
	a.Release()
	b.Release() // each still holds the other

	stats, err := cycles.Collect()
	fmt.Println("freed", stats.Freed, err)
	// Unordered output:
	// deinit a
	// deinit b
	// freed 2 <nil>
}

func ExampleCollectAutomatically() {
	stop := cycles.CollectAutomatically()
	defer stop()

	p := refs.New(Peer{name: "loner"})
	p.Get().friend.Store(p.Retain())
	p.Release() // freed in the background, once enough other objects have been made
}
