package refs_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

func ExampleAtomic() {
	var current refs.Atomic[Conn]
	defer current.Release()
	current.Store(refs.New(Conn{"primary"}))

	inUse, _ := current.Load() // on any goroutine
	current.Store(refs.New(Conn{"standby"}))
	fmt.Println("still using", inUse.Get().name)
	inUse.Release()
	// Output:
	// still using primary
	// closing primary
	// closing standby
}

func ExampleCache() {
	var conns refs.Cache[string, Conn]
	connect := func(host string) refs.Strong[Conn] {
		c, err := conns.LoadOrCreate(context.Background(), host, func() (refs.Strong[Conn], error) {
			fmt.Println("dialling", host)
			return refs.New(Conn{host}), nil
		})
		if err != nil {
			log.Fatal(err)
		}
		return c
	}

	first, second := connect("db"), connect("db")
	first.Release()
	fmt.Println("entries:", conns.Len())
	second.Release()
	fmt.Println("entries:", conns.Len())
	// Output:
	// dialling db
	// entries: 1
	// closing db
	// entries: 0
}

func ExampleQueue() {
	ctx := context.Background()
	accepted := refs.NewQueue[refs.Strong[Conn]](ctx, 8)
	defer accepted.Close() // releases those that nobody received

	for _, name := range []string{"first", "second", "third"} {
		if err := accepted.Send(ctx, refs.New(Conn{name})); err != nil {
			log.Fatal(err)
		}
	}
	c, err := accepted.Receive(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("serving", c.Get().name)
	c.Release()
	// Output:
	// serving first
	// closing first
	// closing second
	// closing third
}

func ExampleScope() {
	var scope refs.Scope
	defer scope.Release() // for a return or a panic inside the loop
	for _, job := range []string{"a", "b"} {
		source := refs.Hold(&scope, refs.New(Conn{job + ".source"}))
		target := refs.Hold(&scope, refs.New(Conn{job + ".target"}))
		fmt.Println("copying", source.Get().name, "to", target.Get().name)
		scope.Release()
	}
	// Output:
	// copying a.source to a.target
	// closing a.target
	// closing a.source
	// copying b.source to b.target
	// closing b.target
	// closing b.source
}

func ExampleScope_Take() {
	type Cluster struct{ conns refs.Scope }
	join := func(hosts ...string) (refs.Strong[Cluster], error) {
		var scope refs.Scope
		defer scope.Release()
		for _, host := range hosts {
			if host == "" {
				return refs.Strong[Cluster]{}, errors.New("a host has no name")
			}
			refs.Hold(&scope, refs.New(Conn{host}))
		}
		return refs.New(Cluster{scope.Take()}), nil
	}

	for _, hosts := range [][]string{{"a", "b", ""}, {"c", "d"}} {
		cluster, err := join(hosts...)
		fmt.Println("error:", err)
		cluster.Release()
	}
	// Output:
	// closing b
	// closing a
	// error: a host has no name
	// error: <nil>
	// closing d
	// closing c
}

func ExampleOwned() {
	owner := refs.NewOwned(Conn{"db"})
	borrower := owner.Strong()

	heir := owner.Take() // there is no Retain
	heir.Release()
	fmt.Println("still using", borrower.Get().name)
	borrower.Release()
	// Output:
	// still using db
	// closing db
}

func ExampleIsolate() {
	type Job struct{ conns []refs.Strong[Conn] }
	db := refs.New(Conn{"db"})
	job := refs.New(Job{[]refs.Strong[Conn]{db.Retain()}})
	defer job.Release()

	isolated, err := refs.Isolate(&job)
	if fault, ok := errors.AsType[*lifecycle.Fault](err); ok {
		fmt.Println(fault.Detail)
	}
	isolated.Release()

	db.Release()
	if isolated, err = refs.Isolate(&job); err != nil {
		log.Fatal(err)
	}
	var wg sync.WaitGroup
	wg.Go(func() {
		job := isolated.Extract()
		defer job.Release()
		fmt.Println("only this goroutine can reach", job.Get().conns[0].Get().name)
	})
	wg.Wait()
	// Output:
	// value.conns[0] has 1 strong reference from outside
	// only this goroutine can reach db
	// closing db
}
